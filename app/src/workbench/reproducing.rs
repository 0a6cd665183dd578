//! The `sconce render` command that draws what the viewport shows.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::DVec3;
use sconce_renderer::settings::{ExposureMode, Setting, View};
use sconce_renderer::{Camera, Lens};

use super::Workbench;
use crate::command::{self, Session};
use crate::document::keys::PATH;
use crate::document::{Document, Id, Kind, SceneFile, paths};

/// As one word of a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_.,/:=".contains(it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Settings aside, since the command sets those.
fn same_scene(a: &Document, b: &Document) -> bool {
    let [a, b] = [a, b].map(|document| {
        document.entries().filter(|(id, _)| *id != Id::SETTINGS).map(|(_, entry)| entry).collect::<Vec<_>>()
    });
    a == b
}

/// `None` if they cannot express the camera.
fn camera_options(camera: Camera, distance_m: f64) -> Option<Vec<String>> {
    let Lens::Perspective { vertical_fov_rad } = camera.lens else { return None };
    let target = camera.position + camera.forward() * distance_m;
    let is_upright =
        Camera::looking_at(camera.position, target, 1.0).rotation.angle_between(camera.rotation) < 1e-5;
    let point = |it: DVec3| format!("{},{},{}", it.x, it.y, it.z);
    let fov = vertical_fov_rad.to_degrees().to_string();
    is_upright.then(|| {
        vec!["--eye".into(), point(camera.position), "--target".into(), point(target), "--fov".into(), fov]
    })
}

impl Workbench {
    /// The arguments after `sconce`. A scene that no file holds as it is now is saved to the state folder.
    pub fn command_line(&self) -> Result<Vec<String>> {
        let request = self.display.request().context("nothing has been drawn yet")?;
        let (mut settings, ev) = (request.settings.clone(), self.display.exposure_ev());
        if settings.exposure.mode != ExposureMode::Manual {
            command::fix_exposure(&mut settings, ev);
        }
        let mut document = self.session.document().clone();
        let camera = camera_options(request.camera, self.viewpoint.distance_m).unwrap_or_else(|| {
            let mut copy = Session::quietly(document.clone(), None, self.session.library().clone());
            copy.apply(command::add_bookmark(request.camera, ev));
            document = copy.document().clone();
            let added =
                document.of_kind(Kind::Camera).find(|(id, _)| self.session.document().get(*id).is_none());
            vec!["--camera".into(), added.map(|(_, camera)| camera.name().into()).unwrap_or_default()]
        });
        let (file, held) = self.file_holding(document)?;

        let mut words = vec!["render".to_owned()];
        words.extend(file.map(|path| path.display().to_string()));
        words.extend(["--size".into(), format!("{}x{}", request.size.x, request.size.y)]);
        words.extend(camera);
        let mut option = |name: &str, value: String| words.extend([name.into(), value]);
        if let Some(plane) = request.camera.section {
            option("--section", format!("{},{},{},{}", plane.x, plane.y, plane.z, plane.w));
        }
        if request.view != View::Final {
            option("--view", request.view.word().into());
        }
        let held = held.settings();
        for key in Setting::all().iter().map(|it| &it.key).filter(|key| settings.get(key) != held.get(key)) {
            settings.get(key).into_iter().for_each(|value| option("--set", format!("{key}={value}")));
        }
        if let Some(moment) = self.session.stage().moment() {
            option("--animation", moment.animation.clone());
            option("--time", moment.time_s.to_string());
        }
        if let Some(folder) = &self.setup.shader_dir {
            option("--shaders", paths::absolute(folder).display().to_string());
        }
        for tweak in self.display.renderer().tweaks() {
            let Some(value) = request.inspection.tuning.get(&tweak.key()) else { continue };
            let numbers: Vec<_> = value.to_array()[..tweak.components].iter().map(f32::to_string).collect();
            option("--tweak", format!("{}={}", tweak.key(), numbers.join(",")));
        }
        option("-o", "view.png".into());
        Ok(words)
    }

    /// With what it opens as. The showroom needs none.
    fn file_holding(&self, document: Document) -> Result<(Option<PathBuf>, Document)> {
        let model = || document.of_kind(Kind::Model).find_map(|(_, model)| model.values.path(PATH));
        let file = self.session.file().map(SceneFile::path).or_else(model).map(PathBuf::from);
        if let Some((held, _)) = Session::read(file.as_slice()).ok().filter(|it| same_scene(&it.0, &document))
        {
            return Ok((file, held));
        }
        let folder =
            self.setup.state_dir.as_ref().context("there is no folder for unsaved scenes")?.join("views");
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let any = folder.join("view.sconce");
        let text = SceneFile::new(&any).text_for(&document, &any)?;
        let path = folder.join(format!("{:016x}.sconce", xxhash_rust::xxh3::xxh3_64(text.as_bytes())));
        crate::files::replace(&path, text)?;
        Ok((Some(path), document))
    }

    pub fn copy_command_line(&mut self) {
        match self.command_line() {
            Ok(words) => {
                let line = words.iter().fold("sconce".to_owned(), |line, word| line + " " + &quoted(word));
                self.context.copy_text(line.clone());
                self.notify(log::Level::Info, format!("Copied: {line}"));
            }
            Err(error) => self.report("The view could not be written as a command", &error),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_one_word() {
        assert_eq!(["a/b.glb", "", "it's $(x)"].map(super::quoted), ["a/b.glb", "''", r"'it'\''s $(x)'"]);
    }
}
