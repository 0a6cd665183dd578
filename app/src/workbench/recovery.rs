//! Keeps unsaved work on disk, and offers what an editor that died left there.
//!
//! Each editor has a folder of its own, with a lock that it holds while it lives. A copy of the
//! document is written there, off the editor's thread, as each edit ends and every second of a drag.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::jobs::Mailbox;
use super::{Callback, VIEWPORT, Wish, Workbench};
use crate::command::Session;
use crate::document::{Document, SceneFile};
use crate::{cli, files};

const COPY: &str = "unsaved.json";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
struct Unsaved {
    name: String,
    /// What the paths in `text` are relative to.
    path: PathBuf,
    /// What that file held, if the scene had one.
    on_disk: Option<String>,
    text: String,
}

/// `None` when nothing is unsaved.
type Snapshot = Option<(String, Document, Option<SceneFile>)>;

pub struct Recovery {
    writer: Option<(Sender<Snapshot>, JoinHandle<()>)>,
    kept: (u64, Instant),
}

fn root(state_dir: &Path) -> PathBuf {
    state_dir.join("recovery")
}

/// The editor's own folder, made when it first has something to keep.
struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    fn create(root: &Path) -> Result<Self> {
        fs::create_dir_all(root).with_context(|| format!("cannot create {}", root.display()))?;
        let path = tempfile::Builder::new().prefix("editor-").tempdir_in(root)?.keep();
        let lock = File::create(path.join(LOCK))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    /// One that holds work, and whose editor is gone.
    fn adopt(path: PathBuf) -> Option<(Self, Unsaved)> {
        let unsaved = serde_json::from_slice(&fs::read(path.join(COPY)).ok()?).ok()?;
        let lock = File::create(path.join(LOCK)).ok()?;
        lock.try_lock().ok()?;
        Some((Self { path, _lock: lock }, unsaved))
    }

    fn remove(self) {
        let path = self.path.clone();
        drop(self);
        fs::remove_dir_all(&path)
            .unwrap_or_else(|error| log::warn!("cannot remove {}: {error}", path.display()));
    }
}

fn write(root: &Path, folder: &mut Option<Folder>, snapshot: Snapshot) -> Result<()> {
    let Some((name, document, file)) = snapshot else {
        folder.take().into_iter().for_each(Folder::remove);
        return Ok(());
    };
    let folder = match folder {
        Some(folder) => folder,
        None => folder.insert(Folder::create(root)?),
    };
    let on_disk = file.as_ref().map(|file| file.on_disk().into());
    let file = file.unwrap_or_else(|| SceneFile::new(&root.join("untitled.sconce")));
    let unsaved =
        Unsaved { name, path: file.path().into(), on_disk, text: file.text_for(&document, file.path())? };
    files::replace(&folder.path.join(COPY), serde_json::to_vec(&unsaved)?)
}

impl Recovery {
    pub fn start(state_dir: Option<&Path>, mailbox: Mailbox) -> Self {
        let writer = state_dir.map(root).map(|root| {
            let (sender, snapshots) = channel::<Snapshot>();
            let thread = std::thread::spawn(move || {
                let (mut folder, mut failing) = (None, false);
                while let Ok(snapshot) = snapshots.recv() {
                    let written = write(&root, &mut folder, snapshots.try_iter().last().unwrap_or(snapshot));
                    let was_failing = std::mem::replace(&mut failing, written.is_err());
                    if let (Err(error), false) = (written, was_failing) {
                        let text = format!("Autosave is not working: {}", cli::describe(&error));
                        mailbox.post(|bench| bench.notify(log::Level::Warn, text));
                    }
                }
            });
            (sender, thread)
        });
        Self { writer, kept: (0, Instant::now()) }
    }

    pub fn keep(&mut self, session: &Session, modified: bool, dragging: bool) {
        let due = !dragging || self.kept.1.elapsed() > Duration::from_secs(1);
        if let Some((sender, _)) = self.writer.as_ref().filter(|_| due && self.kept.0 != session.edition()) {
            self.kept = (session.edition(), Instant::now());
            _ = sender.send(
                modified.then(|| (session.name(), session.document().clone(), session.file().cloned())),
            );
        }
    }

    /// Removes the copy and keeps no more: the work has been saved, or is not wanted.
    pub fn give_up(&mut self) {
        self.writer.iter().for_each(|(sender, _)| _ = sender.send(None));
        self.finish_writing();
    }

    fn finish_writing(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.finish_writing();
    }
}

impl Workbench {
    /// Asks about the latest work that was left unsaved. Unless it is discarded, it stays for next time.
    pub fn offer_recovery(&mut self) {
        let folders =
            self.setup.state_dir.as_deref().and_then(|state_dir| fs::read_dir(root(state_dir)).ok());
        let mut folders: Vec<PathBuf> =
            folders.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        folders.sort_by_key(|folder| fs::metadata(folder.join(COPY)).and_then(|about| about.modified()).ok());
        let Some((folder, unsaved)) = folders.into_iter().rev().find_map(Folder::adopt) else { return };
        let text = format!("Sconce closed while {} had unsaved changes.", unsaved.name);
        let folder = std::sync::Arc::new(parking_lot::Mutex::new(Some(folder)));
        let remove = move || folder.lock().take().into_iter().for_each(Folder::remove);
        let discard = remove.clone();
        let recover = move |bench: &mut Self| {
            let Unsaved { name, path, on_disk, text } = unsaved;
            let read = move || {
                let file = SceneFile::from_text(&path, text, on_disk.clone().unwrap_or_default())?;
                Ok((file.document().clone(), on_disk.is_some().then_some(file)))
            };
            let then = move |bench: &mut Self| {
                bench.wishes.push(Wish::Raise(VIEWPORT));
                bench.session.mark_unsaved();
                bench.recovery.keep(&bench.session, true, false);
                remove();
            };
            bench.replace_scene(format!("Recovering {name}"), Vec::new(), read, Box::new(then));
        };
        let recover: Callback = Box::new(|bench| bench.settle_unsaved(Box::new(recover)));
        self.ask(
            "Recover unsaved work?",
            text,
            vec![("Recover", recover), ("Discard", Box::new(move |_| discard()))],
        );
    }
}
