//! Reads models, textures and the scene file again when they change on disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use log::Level;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::jobs::Mailbox;
use super::{Callback, Workbench};
use crate::stage::{Library, Need};
use crate::{cli, files};

/// An exporter writes in bursts, and sometimes several files: wait until it has been quiet this long.
pub(super) const QUIET_S: f64 = 0.3;

/// What each watched file is for; `None` is the scene file.
type Watched = HashMap<PathBuf, Vec<Option<Need>>>;

pub struct Watching {
    watcher: Option<RecommendedWatcher>,
    files: Arc<Mutex<Watched>>,
    /// Folders are watched, since a program that saves by renaming would end a watch on the file.
    folders: HashSet<PathBuf>,
    wanted: BTreeSet<Option<Need>>,
    scene_file: Option<PathBuf>,
    changed: BTreeSet<Option<Need>>,
    due: f64,
}

/// As events will name it: through any link, if it exists.
pub(super) fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize()
        .ok()
        .or_else(|| Some(files::folder_of(path).canonicalize().ok()?.join(path.file_name()?)))
}

impl Watching {
    pub fn new(mailbox: Mailbox) -> Self {
        let files = Arc::<Mutex<Watched>>::default();
        let watched = files.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) =
                event.ok().filter(|it| matches!(it.kind, EventKind::Create(_) | EventKind::Modify(_)))
            else {
                return;
            };
            let watched = watched.lock();
            let changed: Vec<_> =
                event.paths.iter().filter_map(|path| watched.get(path)).flatten().cloned().collect();
            if !changed.is_empty() {
                mailbox.post(move |bench| {
                    bench.watching.changed.extend(changed);
                    bench.watching.due = bench.context.time() + QUIET_S;
                });
            }
        });
        let watcher = watcher
            .inspect_err(|error| log::warn!("files will not be reloaded when they change: {error}"))
            .ok();
        let (folders, wanted, changed) = Default::default();
        Self { watcher, files, folders, wanted, scene_file: None, changed, due: 0.0 }
    }

    /// Whether a file is known to be as it was read.
    pub fn is_watching(&self, need: &Need) -> bool {
        self.wanted.contains(&Some(need.clone()))
    }

    fn watch(&mut self, files: Watched) {
        let folders: HashSet<PathBuf> = files.keys().map(|file| files::folder_of(file).into()).collect();
        *self.files.lock() = files;
        let Some(watcher) = &mut self.watcher else { return };
        self.folders.difference(&folders).for_each(|folder| _ = watcher.unwatch(folder));
        for folder in folders.difference(&self.folders) {
            if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
                log::warn!("changes in {} will not be noticed: {error}", folder.display());
            }
        }
        self.folders = folders;
    }
}

impl Workbench {
    /// Watches what the document now needs.
    pub(super) fn watch_files(&mut self) {
        let wanted: BTreeSet<_> = Need::of_document(self.session.document()).into_iter().map(Some).collect();
        let scene_file = self.session.file().map(|file| file.path().to_owned());
        if (&wanted, &scene_file) != (&self.watching.wanted, &self.watching.scene_file) {
            (self.watching.wanted, self.watching.scene_file) = (wanted, scene_file);
            self.watch_again();
        }
    }

    /// For when a model has been read again, and may name other files than before.
    pub(super) fn watch_again(&mut self) {
        let mut watched = Watched::new();
        let of_needs = self.watching.wanted.iter().flatten().flat_map(|need| {
            self.session.library().files_of(need).into_iter().map(|file| (file, Some(need.clone())))
        });
        for (file, need) in of_needs.chain(self.watching.scene_file.clone().map(|file| (file, None))) {
            real(&file).into_iter().for_each(|file| watched.entry(file).or_default().push(need.clone()));
        }
        self.watching.watch(watched);
    }

    pub(super) fn reload_changed_files(&mut self) {
        if self.watching.changed.is_empty() {
            return;
        }
        if self.context.time() < self.watching.due
            || !self.jobs.running().is_empty()
            || !self.dialogs.is_empty()
        {
            return self.context.request_repaint_after_secs(QUIET_S as f32 * 0.5);
        }
        let changed = std::mem::take(&mut self.watching.changed);
        if changed.contains(&None) {
            self.scene_file_changed();
        }
        let needs: Vec<Need> =
            changed.into_iter().flatten().filter(|need| self.watching.is_watching(need)).collect();
        if !needs.is_empty() {
            self.reload(needs);
        }
    }

    /// Reads files again. One that cannot be read stays as it was.
    pub fn reload(&mut self, needs: Vec<Need>) {
        let names: Vec<_> =
            needs.iter().filter_map(|need| Some(need.path()?.file_name()?.to_string_lossy())).collect();
        let names = names.join(", ");
        let work = move |progress: &Arc<_>| {
            let mut library = Library::default();
            let failures: Vec<_> =
                needs.iter().filter_map(|need| library.load(need, progress, None).err()).collect();
            library.sources().for_each(|source| source.prepare_for_editing());
            (library, failures)
        };
        self.jobs.start(format!("Reloading {names}"), work, move |bench, (library, failures)| {
            bench.apply_queue();
            bench.viewpoint.through = bench.session.absorb(library, bench.viewpoint.through);
            bench.display.hold_exposure();
            bench.watch_again();
            match failures.first() {
                Some(error) => bench.notify(Level::Warn, format!("Not reloaded: {}", cli::describe(error))),
                None => {
                    bench.notify(Level::Info, format!("Reloaded {names}"));
                    bench.mention_problems();
                }
            }
        });
    }

    fn scene_file_changed(&mut self) {
        let Some(path) =
            self.session.file().filter(|file| file.changed_on_disk()).map(|file| file.path().to_owned())
        else {
            return;
        };
        let text = format!("{} has been changed by another program.", path.display());
        let viewpoint = self.viewpoint.clone();
        let reload: Callback = Box::new(|bench| {
            bench.open_then(vec![path], Box::new(|bench| bench.viewpoint = viewpoint.freed()))
        });
        if self.is_modified() {
            let text = format!("{text} Reloading it drops the unsaved changes made here.");
            self.ask(
                "The file changed on disk",
                text,
                vec![("Keep Mine", Box::new(|_| {})), ("Reload", reload)],
            );
        } else {
            reload(self);
        }
    }
}
