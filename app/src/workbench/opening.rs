//! Opening scenes, adding models and images to them, and files dropped on the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use sconce_assets::progress::Progress;

use super::jobs::Mailbox;
use super::{Callback, Purpose, Side, VIEWPORT, Wish, Workbench};
use crate::command::{self, Command, Session};
use crate::document::keys::{PATH, SHOWROOM};
use crate::document::{Document, Entry, Id, Key, Kind, SceneFile, paths};
use crate::files;
use crate::stage::{Item, Library, Need};

/// While files are dragged over a window it hears nothing of the pointer, so a drop waits this long
/// to learn where it fell.
const DROP_DELAY_S: f64 = 0.15;

/// A preview has no levels of detail. Drawing more than this on the CPU would stall the editor.
const CPU_PREVIEW_TRIANGLES: u64 = 5_000_000;

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// What a scene names may be missing, and is then reported; a model that was `asked_for` may not.
fn load(
    document: Document,
    file: Option<SceneFile>,
    asked_for: &[PathBuf],
    progress: &Arc<Progress>,
    mailbox: &Mailbox,
) -> Result<Session> {
    let mut library = Library::default();
    for need in Need::of_document(&document) {
        let earlier = library.clone();
        let preview = |model| {
            let mut library = earlier.clone();
            library.insert_model(need.clone(), model);
            let (session, job) =
                (Session::quietly(document.clone(), file.clone(), library), progress.clone());
            mailbox.post(move |bench| {
                if bench.jobs.is_running(&job) {
                    bench.show_preview(session);
                }
            });
        };
        let loaded = library.load(&need, progress, Some(&preview));
        progress.advance(0)?;
        if asked_for.iter().any(|path| need == Need::Model(paths::absolute(path))) {
            loaded?;
        }
    }
    library.sources().for_each(|source| source.prepare_for_editing());
    Ok(Session::new(document, file, library))
}

impl Workbench {
    /// Opens files in place of the scene, once unsaved work has been asked about.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.settle_unsaved(Box::new(|bench| {
            bench.wishes.push(Wish::Raise(VIEWPORT));
            bench.open_then(paths, Box::new(|_| {}));
        }));
    }

    pub fn open_then(&mut self, paths: Vec<PathBuf>, then: Callback) {
        let label =
            format!("Opening {}", paths.first().map_or("the showroom".into(), |path| file_name(path)));
        let recent = paths.clone();
        let finish = move |bench: &mut Self| {
            recent.iter().for_each(|path| bench.preferences.remember(path));
            then(bench);
        };
        // A bake takes a moment on a card, and minutes on the CPU.
        let bakes = !paths.is_empty() && !self.display.gpu.info().software;
        let asked_for = paths.clone();
        let read = move || {
            let (mut document, file) = Session::read(&paths)?;
            if bakes && file.is_none() {
                let mut settings = document.settings();
                settings.gi.enabled = true;
                document.set_settings(&settings);
            }
            Ok((document, file))
        };
        self.replace_scene(label, asked_for, read, Box::new(finish));
    }

    pub(super) fn replace_scene(
        &mut self,
        label: String,
        asked_for: Vec<PathBuf>,
        read: impl FnOnce() -> Result<(Document, Option<SceneFile>)> + Send + 'static,
        then: Callback,
    ) {
        let earlier =
            self.jobs.running().iter().filter(|job| job.replaces_scene).map(|job| job.progress.clone());
        earlier.collect::<Vec<_>>().iter().for_each(|job| self.cancel(job));
        let mailbox = self.jobs.mailbox();
        let work = move |progress: &Arc<Progress>| {
            read().and_then(|(document, file)| load(document, file, &asked_for, progress, &mailbox))
        };
        let finish = |bench: &mut Self, loaded: Result<Session>| match loaded {
            Ok(session) => {
                bench.install(session);
                then(bench);
                bench.mention_problems();
            }
            Err(error) => {
                bench.drop_preview();
                bench.report("The file could not be opened", &error);
            }
        };
        self.jobs.start(label, work, finish).replaces_scene = true;
    }

    pub fn new_scene(&mut self) {
        self.settle_unsaved(Box::new(|bench| {
            bench.wishes.push(Wish::Raise(VIEWPORT));
            bench.install(Session::new(Document::default(), None, Library::default()))
        }));
    }

    fn install(&mut self, session: Session) {
        self.queue.clear();
        let shown = (std::mem::replace(&mut self.session, session), self.viewpoint.clone());
        // The view may have been moved while the preview showed.
        let parked = self.parked.take();
        if parked.is_none() {
            self.show_first_camera();
        }
        self.replaced = parked.or(Some(shown));
        self.display.forget_scene();
        crate::bake::offer(&self.session, &self.session.document().settings(), self.display.renderer_mut());
    }

    fn show_preview(&mut self, session: Session) {
        let scene = &session.stage().scene;
        let drawn =
            scene.instances.iter().filter_map(|instance| scene.geometries.get(instance.geometry as usize));
        if self.display.gpu.info().software
            && drawn.map(|it| u64::from(it.primitive_count)).sum::<u64>() > CPU_PREVIEW_TRIANGLES
        {
            return;
        }
        let shown = std::mem::replace(&mut self.session, session);
        if self.parked.is_none() {
            self.parked = Some((shown, self.viewpoint.clone()));
            self.show_first_camera();
        }
        self.display.forget_scene();
    }

    pub(super) fn drop_preview(&mut self) {
        if let Some(parked) = self.parked.take() {
            (self.session, self.viewpoint) = parked;
            self.display.forget_scene();
        }
    }

    pub(super) fn mention_problems(&mut self) {
        if let [first, rest @ ..] = self.session.tree().problems() {
            let more = if rest.is_empty() {
                String::new()
            } else {
                format!(" (and {} more in the Outliner)", rest.len())
            };
            self.show_notice(log::Level::Warn, format!("{}{more}", first.message));
        }
    }

    /// Reads a file on another thread, and applies a command if it could be read.
    fn load_then(&mut self, need: Need, command: Command, then: fn(&mut Self)) {
        let label = format!("Reading {}", need.path().map(file_name).unwrap_or_default());
        let known = self.session.library().has(&need) && self.watching.is_watching(&need);
        let work = move |progress: &Arc<Progress>| {
            let mut library = Library::default();
            if !known {
                library.load(&need, progress, None)?;
            }
            library.sources().for_each(|source| source.prepare_for_editing());
            Ok(library)
        };
        self.jobs.start(label, work, move |bench, loaded: Result<Library>| match loaded {
            Ok(_) if bench.is_opening() => {}
            Ok(library) => {
                bench.display.hold_exposure();
                bench.viewpoint.through = bench.session.absorb(library, bench.viewpoint.through);
                bench.session.apply(command);
                then(bench);
            }
            Err(error) => bench.report("The file could not be read", &error),
        });
    }

    pub fn add_model(&mut self, path: &Path) {
        let command = command::add(Entry::model(path));
        self.load_then(Need::Model(paths::absolute(path)), command, |bench| {
            if bench.session.tree().placements().count() == 1 {
                bench.show_first_camera();
                bench.display.forget_scene();
            }
        });
    }

    /// Points a model's entry at another file. Its edits stay.
    pub fn relink(&mut self, model: Id, path: &Path) {
        let path = paths::absolute(path);
        let command = command::set(&[Item::Entry(model)], PATH, path.clone()).labelled("Relink model");
        self.load_then(Need::Model(path), command, |bench| {
            bench.viewpoint.scene = bench.session.stage().scene.bounds();
            bench.display.meter_again();
            bench.mention_problems();
        });
    }

    pub fn set_environment(&mut self, path: &Path) {
        let command = command::set_environment(Some(path));
        self.load_then(Need::Texture(paths::absolute(path)), command, |bench| bench.display.meter_again());
    }

    /// Gives a property a file, if that can be read. Otherwise the one that it had stays.
    pub fn set_file(&mut self, items: &[Item], key: Key, path: &Path) {
        let path = paths::absolute(path);
        let command = command::set(items, key, path.clone());
        match items {
            [Item::ENVIRONMENT] => self.set_environment(&path),
            [Item::SETTINGS] => match sconce_assets::lut::Lut::open(&path) {
                Ok(_) => self.emit(command),
                Err(error) => self.report("The file could not be read", &error.into()),
            },
            _ => self.load_then(Need::of_file(key, &path), command, |_| {}),
        }
    }

    pub(super) fn notice_drops(&mut self) {
        let paths: Vec<PathBuf> =
            self.context.input(|input| input.raw.dropped_files.iter().map(|it| it.path().into()).collect());
        if !paths.is_empty() {
            self.dropped
                .get_or_insert_with(|| (Vec::new(), self.context.time() + DROP_DELAY_S))
                .0
                .extend(paths);
        }
    }

    /// A file that was just dropped on this part of the window.
    pub fn take_dropped(&mut self, ui: &egui::Ui, rect: egui::Rect, purpose: Purpose) -> Option<PathBuf> {
        let (paths, due) = self.dropped.as_mut()?;
        let here = *due <= self.context.time() && ui.rect_contains_pointer(rect);
        paths.iter().position(|path| here && purpose.takes(path)).map(|at| paths.remove(at))
    }

    /// Deals with the dropped files that no panel took.
    pub(super) fn place_drops(&mut self) {
        let now = self.context.time();
        let Some((paths, _)) = self.dropped.take_if(|(_, due)| *due <= now) else {
            return self.dropped.iter().for_each(|_| self.context.request_repaint_after_secs(0.05));
        };
        let (images, scenes): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| Purpose::Image.takes(path));
        let has_models =
            self.session.document().of_kind(Kind::Model).any(|(_, model)| !model.values.switch(SHOWROOM));
        if let Some(first) = scenes.first().map(|path| file_name(path)) {
            if scenes.iter().any(|path| files::extension(path) == "sconce")
                || !(has_models || self.is_modified())
            {
                return self.open(scenes);
            }
            let added = scenes.clone();
            let add: Callback = Box::new(move |bench| added.iter().for_each(|path| bench.add_model(path)));
            let choices = vec![("Add to Scene", add), ("Open", Box::new(|bench| bench.open(scenes)))];
            self.ask(&first, "Add this model to the scene, or open it by itself?", choices);
        } else {
            self.view_files(Side::A, images);
        }
    }

    /// Asks what a dropped image is for. `material` is that of the surface that it fell on.
    pub fn offer_image(&mut self, image: PathBuf, material: Option<Item>) {
        let (name, mut choices) = (file_name(&image), Vec::<(_, Callback)>::new());
        if let Some((material, (_, slot))) = material.zip(crate::document::material_keys::textures().next()) {
            let image = image.clone();
            choices.push(("Base Color", Box::new(move |bench| bench.set_file(&[material], slot, &image))));
        }
        let (sprite, viewed) = (image.clone(), image.clone());
        choices.push(("View", Box::new(move |bench| bench.view_file(Side::A, viewed))));
        choices.push(("Environment", Box::new(move |bench| bench.set_environment(&image))));
        choices.push(("Sprite", Box::new(move |bench| bench.add_model(&sprite))));
        self.ask(&name, "Use this image as what?", choices);
    }
}
