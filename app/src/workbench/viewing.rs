//! What the Texture panel has open: a file or a render target, and perhaps another to compare it with.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::UVec2;
use log::Level;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use sconce_assets::texture::{Description, linear_from_srgb};
use sconce_renderer::{Levels, Sight, Source, Surface, Viewer};

use super::watching::{QUIET_S, real};
use super::{Purpose, Wish, Workbench};
use crate::output::Format;
use crate::{cli, files};

pub const TEXTURE_PANEL: &str = "Texture";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

pub enum Subject {
    File {
        path: PathBuf,
        about: Box<Description>,
        source: Source,
        _watcher: Option<RecommendedWatcher>,
    },
    /// A render target, as the latest frame has it.
    Live,
    Frozen(Source),
}

pub struct Viewed {
    pub name: String,
    pub subject: Subject,
    /// When to read its file again, in egui's time.
    reload_at: Option<f64>,
}

/// It differs whenever the texels of what is open may.
pub type Edition = (u64, u64);

#[derive(Default)]
pub struct Viewing {
    sides: [Option<Viewed>; 2],
    /// Counts the times that side A became something else.
    pub openings: u64,
    changes: u64,
    viewer: Option<Viewer>,
    /// What the panel asks for in this frame.
    pub wanted: Option<(Surface, Sight)>,
    drawn: Option<(Surface, Sight, Edition)>,
    pub failure: Option<String>,
}

impl Viewing {
    pub fn get(&self, side: Side) -> Option<&Viewed> {
        self.sides[side as usize].as_ref()
    }

    fn put(&mut self, side: Side, viewed: Option<Viewed>) {
        self.sides[side as usize] = viewed;
        self.changes += 1;
    }

    /// Closing A closes both, and frees their memory.
    pub fn close(&mut self, side: Side) {
        self.put(Side::B, None);
        if side == Side::A {
            (self.sides, self.viewer, self.failure) = Default::default();
        }
    }

    /// Files and live targets are shown again from another device. Frozen targets went with this one.
    pub(super) fn forget_gpu(&mut self) {
        for side in [Side::B, Side::A] {
            if self.get(side).is_some_and(|it| matches!(it.subject, Subject::Frozen(_))) {
                self.close(side);
            }
        }
        (self.viewer, self.failure, self.changes) = (None, None, self.changes + 1);
    }

    pub fn swap(&mut self) {
        self.sides.swap(0, 1);
        self.changes += 1;
    }
}

impl Workbench {
    fn show_viewed(&mut self, side: Side, name: String, subject: Subject) {
        let side = if self.viewing.get(Side::A).is_some() { side } else { Side::A };
        self.viewing.put(side, Some(Viewed { name, subject, reload_at: None }));
        self.viewing.openings += u64::from(side == Side::A);
        self.wishes.push(Wish::Panel(TEXTURE_PANEL));
    }

    pub fn view_target(&mut self, side: Side, name: &str) {
        self.show_viewed(side, name.into(), Subject::Live);
    }

    /// Keeps the target on side A as it is now, to compare the live one with.
    pub fn freeze_target(&mut self) {
        let Some(name) = self.viewing.get(Side::A).map(|it| it.name.clone()) else { return };
        match self.display.renderer_mut().freeze(&name) {
            Ok(copy) => self.show_viewed(Side::B, format!("{name}, frozen"), Subject::Frozen(copy)),
            Err(error) => self.report("The target was not frozen", &error.into()),
        }
    }

    pub fn view_file(&mut self, side: Side, path: PathBuf) {
        self.view_files(side, vec![path]);
    }

    /// Views the first file, and compares it with the second.
    pub fn view_files(&mut self, side: Side, mut paths: Vec<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        self.read_viewed(paths.remove(0), move |bench, name, read| match read {
            Ok(subject) => {
                bench.show_viewed(side, name, subject);
                bench.view_files(Side::B, if side == Side::A { paths } else { Vec::new() });
            }
            Err(error) => bench.report("The file could not be opened", &error),
        });
    }

    fn read_viewed(
        &mut self,
        path: PathBuf,
        then: impl FnOnce(&mut Self, String, Result<Subject>) + Send + 'static,
    ) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (gpu, watcher) = (self.display.gpu.clone(), self.watch_viewed(&path));
        let read = move |_: &_| {
            let (about, texture) = Description::open(&path)?;
            let refusal = || format!("{}: {}", path.display(), about.refused.as_deref().unwrap_or_default());
            let source = Source::of_texture(&gpu, texture.with_context(refusal)?)?;
            Ok(Subject::File { path, about: about.into(), source, _watcher: watcher })
        };
        self.jobs.start(format!("Reading {name}"), read, |bench, read| then(bench, name, read));
    }

    fn watch_viewed(&self, path: &Path) -> Option<RecommendedWatcher> {
        let (mailbox, named, file) = (self.jobs.mailbox(), path.to_owned(), real(path)?);
        let folder = files::folder_of(&file).to_owned();
        let notice = move |event: notify::Result<notify::Event>| {
            let writes = |it: &notify::Event| matches!(it.kind, EventKind::Create(_) | EventKind::Modify(_));
            if event.is_ok_and(|it| writes(&it) && it.paths.contains(&file)) {
                let named = named.clone();
                mailbox.post(move |bench| {
                    let due = bench.context.time() + QUIET_S;
                    let sides = bench.viewing.sides.iter_mut().flatten();
                    sides.filter(|it| it.path() == Some(&named)).for_each(|it| it.reload_at = Some(due));
                });
            }
        };
        notify::recommended_watcher(notice)
            .and_then(|mut watcher| watcher.watch(&folder, RecursiveMode::NonRecursive).map(|()| watcher))
            .inspect_err(|error| log::warn!("changes to {} will not be noticed: {error}", path.display()))
            .ok()
    }

    /// A file that cannot be read stays as it was.
    fn reload_viewed(&mut self, side: Side) {
        let now = self.context.time();
        let Some(viewed) = self.viewing.sides[side as usize].as_mut().filter(|it| it.reload_at.is_some())
        else {
            return;
        };
        let Some(path) = viewed.reload_at.take_if(|due| *due <= now).and(viewed.path().cloned()) else {
            return self.context.request_repaint_after_secs(QUIET_S as f32 * 0.5);
        };
        self.read_viewed(path.clone(), move |bench, name, read| {
            let viewed = bench.viewing.sides[side as usize].as_mut().filter(|it| it.path() == Some(&path));
            match (viewed, read) {
                (None, _) => {}
                (Some(viewed), Ok(subject)) => {
                    viewed.subject = subject;
                    bench.viewing.changes += 1;
                    bench.notify(Level::Info, format!("Reloaded {name}"));
                }
                (_, Err(error)) => {
                    bench.notify(Level::Warn, format!("Not reloaded: {}", cli::describe(&error)))
                }
            }
        });
    }

    /// `None` also for a target that the last frame did not have.
    pub fn viewed_source(&self, side: Side) -> Option<Source> {
        let viewed = self.viewing.get(side)?;
        match &viewed.subject {
            Subject::File { source, .. } | Subject::Frozen(source) => Some(source.clone()),
            Subject::Live => self.display.renderer().source(&viewed.name).ok(),
        }
    }

    pub fn views_live(&self) -> bool {
        self.viewing.sides.iter().flatten().any(|it| matches!(it.subject, Subject::Live))
    }

    pub fn viewed_edition(&self) -> Edition {
        (self.viewing.changes, if self.views_live() { self.display.frames() } else { 0 })
    }

    /// A failure is kept for the panel to show.
    pub fn with_viewer<T>(
        &mut self,
        work: impl FnOnce(&mut Viewer) -> sconce_renderer::Result<T>,
    ) -> Option<T> {
        let done = match &mut self.viewing.viewer {
            Some(viewer) => work(viewer),
            none => Viewer::new(&self.display.gpu).and_then(|viewer| work(none.insert(viewer))),
        };
        self.viewing.failure = done.as_ref().err().map(ToString::to_string);
        done.ok()
    }

    /// Follows the scene's frame, whose targets it may show.
    pub(super) fn draw_viewed(&mut self) {
        [Side::A, Side::B].into_iter().for_each(|side| self.reload_viewed(side));
        let wanted =
            self.viewing.wanted.take().map(|(surface, sight)| (surface, sight, self.viewed_edition()));
        let (Some((surface, sight, _)), true) = (wanted, wanted != self.viewing.drawn) else { return };
        let Some(source) = self.viewed_source(Side::A) else { return };
        let other = self.viewed_source(Side::B);
        self.viewing.drawn = wanted;
        self.display.viewed = self.with_viewer(|viewer| viewer.draw(&source, other.as_ref(), surface, sight));
    }

    /// Saves a surface of side A: as `levels` show it to a PNG, and its linear values to an EXR.
    pub fn save_viewed(&mut self, format: Format, surface: Surface, levels: Levels) {
        let Some((viewed, source)) = self.viewing.get(Side::A).zip(self.viewed_source(Side::A)) else {
            return;
        };
        let (purpose, extension) =
            if format == Format::Png { (Purpose::Png, "png") } else { (Purpose::Exr, "exr") };
        let stem = Path::new(&viewed.name).file_stem().unwrap_or_default().display();
        let beside = viewed.path().cloned().unwrap_or_else(|| self.suggest_path(""));
        let suggested = beside.with_file_name(format!("{stem}-mip{}.{extension}", surface.mip));
        let is_srgb =
            matches!(&viewed.subject, Subject::File { about, .. } if about.color_space == Some("srgb"));
        self.choose_output("Save Image", purpose, suggested, move |bench, path| {
            let (grid, levels) =
                ((UVec2::ZERO, source.size(surface), 1), (format == Format::Png).then_some(levels));
            let Some(mut pixels) = bench.with_viewer(|viewer| viewer.read(&source, surface, grid, levels))
            else {
                return;
            };
            let save = move |_: &_| {
                if is_srgb && format == Format::Exr {
                    pixels.texels.iter_mut().for_each(|texel| *texel = linear_from_srgb(*texel));
                }
                format.save(&pixels, &path).map(|()| path)
            };
            bench.jobs.start("Saving", save, |bench, saved| match saved {
                Ok(path) => bench.notify(Level::Info, format!("Saved {}", path.display())),
                Err(error) => bench.report("The image was not saved", &error),
            });
        });
    }
}

impl Viewed {
    pub fn path(&self) -> Option<&PathBuf> {
        if let Subject::File { path, .. } = &self.subject { Some(path) } else { None }
    }
}
