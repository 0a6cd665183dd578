//! From a document to an image file: the one path that the command line and the editor share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use glam::{DVec3, UVec2};
use sconce_assets::texture::Pixels;
use sconce_renderer::scene::WorldBox;
use sconce_renderer::settings::{ExposureMode, Settings};
use sconce_renderer::{Camera, Renderer, Request, Strips};

use crate::command::{self, Session, looks};
use crate::document::Id;
use crate::document::keys::{EXPOSURE, FOV};
use crate::files;
use crate::stage::Item;

/// The longest side of an image.
pub const LARGEST_SIDE: u32 = sconce_renderer::MAX_SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// What the editor shows.
    Png,
    /// The view's raw values.
    Exr,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match files::extension(path).as_str() {
            "png" => Ok(Self::Png),
            "exr" => Ok(Self::Exr),
            _ => bail!("{} must end in .png or .exr", path.display()),
        }
    }

    /// The last frame that was drawn.
    pub fn read(self, renderer: &mut Renderer) -> Result<Pixels> {
        Ok(match self {
            Self::Png => renderer.read_picture()?,
            Self::Exr => renderer.read_view()?,
        })
    }

    pub fn save(self, pixels: &Pixels, path: &Path) -> Result<()> {
        files::replace_with(path, |temporary| {
            Ok(if self == Self::Png { pixels.save_png(temporary) } else { pixels.save_exr(temporary) }?)
        })
    }
}

/// Draws a picture of any size, with exposure metered afresh. `finish` draws each of its frames to the end.
pub fn draw(
    renderer: &mut Renderer,
    strips: &Strips,
    format: Format,
    mut finish: impl FnMut(&mut Renderer, &Request) -> Result<()>,
) -> Result<Pixels> {
    renderer.meter();
    strips.draw(renderer, |renderer, request| finish(renderer, request).and_then(|()| format.read(renderer)))
}

/// A three-quarter view of everything.
pub fn overview(session: &Session, aspect: f64, vertical_fov_rad: Option<f32>) -> Camera {
    let fov = vertical_fov_rad.unwrap_or((crate::document::Record::empty().number(FOV) as f32).to_radians());
    let camera = Camera::looking_at(DVec3::new(0.55, 0.4, 1.0), DVec3::ZERO, fov);
    session.stage().frame(camera, &[Item::Root], WorldBox::EMPTY, aspect).0
}

/// The picture from one of the scene's cameras, or else an overview, with the document's settings.
pub fn request(session: &Session, camera: Option<Item>, size: UVec2) -> Request {
    let (document, tree) = (session.document(), session.tree());
    let view = match camera {
        Some(camera) => tree.camera(document, camera),
        None => overview(session, f64::from(size.x) / f64::from(size.y), None),
    };
    let mut settings = document.settings();
    if let Some(ev) = camera.and_then(|camera| camera_exposure(session, camera)) {
        command::fix_exposure(&mut settings, ev);
    }
    Request { settings, ..Request::new(view, size) }
}

/// The exposure that a bookmark keeps, in the lighting that is showing.
pub fn camera_exposure(session: &Session, camera: Item) -> Option<f32> {
    let edits = session.tree().edits(session.document(), camera);
    edits.has(EXPOSURE).then(|| edits.number(EXPOSURE) as f32 + looks::exposure_shift(session.document()))
}

/// The power of two that the last frame was scaled by, the meter's part included.
pub fn exposure_ev(settings: &Settings, renderer: &Renderer) -> f32 {
    let metered =
        if settings.exposure.mode == ExposureMode::Manual { 0.0 } else { renderer.report().metered_ev };
    metered + settings.exposure.ev
}

/// One picture of a batch.
pub struct Shot {
    pub camera: Option<Item>,
    pub look: Option<Id>,
    pub path: PathBuf,
}

/// Each camera in each look, with `{camera}` and `{look}` filled in in its file's name.
pub fn batch(session: &Session, pattern: &Path, cameras: &[Option<Item>], looks: &[Option<Id>]) -> Vec<Shot> {
    let name = |item: Option<Item>| item.map_or_else(|| "default".into(), |item| session.item_name(item));
    let pairs = || looks.iter().flat_map(|look| cameras.iter().map(move |camera| (*camera, *look)));
    let names: Vec<_> = pairs().map(|(camera, look)| (name(camera), name(look.map(Item::Entry)))).collect();
    let paths = batch_paths(pattern, names.iter().map(|(camera, look)| (camera.as_str(), look.as_str())));
    pairs().zip(paths).map(|((camera, look), path)| Shot { camera, look, path }).collect()
}

/// Names stay inside one file name, and pictures whose names would clash are numbered.
fn batch_paths<'a>(pattern: &Path, names: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<PathBuf> {
    let plain = |name: &str| {
        let safe = |letter: char| {
            if letter.is_control() || r#"/\:*?"<>|{}"#.contains(letter) { '_' } else { letter }
        };
        let name: String = name.trim().chars().take(60).map(safe).collect();
        if name.chars().all(|letter| letter == '.') { "_".into() } else { name }
    };
    let mut taken = std::collections::HashSet::new();
    let path = |(camera, look)| {
        let fill = |part: &std::ffi::OsStr| match part.to_str() {
            Some(part) => part.replace("{camera}", &plain(camera)).replace("{look}", &plain(look)).into(),
            None => part.to_owned(),
        };
        let first: PathBuf = pattern.iter().map(fill).collect();
        let stem = first.file_stem().unwrap_or_default().display();
        let numbered =
            (2..).map(|number| first.with_file_name(format!("{stem}-{number}.{}", files::extension(&first))));
        std::iter::once(first.clone())
            .chain(numbered)
            .find(|path| taken.insert(path.to_string_lossy().to_lowercase()))
    };
    names.filter_map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_leave_the_folder_or_overwrite_each_other() {
        let names = [("../up", "{camera}"), ("Hall", "Day"), ("hall", "Day"), ("..", "Day")];
        let paths = batch_paths(Path::new("out/{camera}/{look}.png"), names.into_iter());
        let expected = ["out/.._up/_camera_.png", "out/Hall/Day.png", "out/hall/Day-2.png", "out/_/Day.png"];
        assert_eq!(paths, expected.map(PathBuf::from));
    }
}
