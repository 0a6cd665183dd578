//! An open document: the one place where commands are applied, recorded and shown.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, bail};
use sconce_assets::progress::Progress;
use sconce_renderer::scene::Scene;

use super::draft::Before;
use super::{Command, Draft, History};
use crate::document::keys::DEFAULT_SUN;
use crate::document::{Document, Entry, Id, Kind, SceneFile};
use crate::files;
use crate::stage::{self, Item, Library, Moment, Need, Spot, Stage, Tree};

pub struct Session {
    document: Document,
    library: Library,
    stage: Stage,
    history: History,
    selection: Vec<Item>,
    file: Option<SceneFile>,
    /// The document as it was opened or last saved; `None` if it was recovered.
    clean: Option<Document>,
    revision: u64,
    structure: u64,
    edition: u64,
}

/// Revisions differ between sessions too, so that a cache needs no other key.
fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Session {
    /// The document that opening these files gives: one scene file or none, and any number of models.
    /// With neither it is the showroom.
    pub fn read(paths: &[PathBuf]) -> Result<(Document, Option<SceneFile>)> {
        let (scenes, models): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| files::extension(path) == "sconce");
        let file = match scenes[..] {
            [] => None,
            [path] => Some(SceneFile::open(path)?),
            [first, second, ..] => {
                bail!("{} and {} cannot be open together", first.display(), second.display())
            }
        };
        let mut document = file.as_ref().map(|file| file.document().clone()).unwrap_or_default();
        let models = models.into_iter().map(|path| Entry::model(path));
        models.chain(paths.is_empty().then(Entry::showroom)).for_each(|model| _ = document.add(model));
        Ok((document, file))
    }

    /// Opens files and all that they need, and fails if any of that cannot be read.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let (document, file) = Self::read(paths)?;
        let mut library = Library::default();
        Need::of_document(&document)
            .iter()
            .try_for_each(|need| library.load(need, &Progress::default(), None))?;
        let session = Self::quietly(document, file, library);
        if let Some((error, path)) = session.stage.refusal.as_ref().zip(paths.first()) {
            bail!("{}: {error}", path.display());
        }
        session.report_problems();
        Ok(session)
    }

    /// Logs each entry that refers to something that is gone.
    pub fn new(document: Document, file: Option<SceneFile>, library: Library) -> Self {
        let session = Self::quietly(document, file, library);
        session.report_problems();
        session
    }

    pub fn quietly(mut document: Document, file: Option<SceneFile>, library: Library) -> Self {
        if stage::wants_default_sun(&document, &library) {
            document.add(stage::lights::default_sun());
        }
        Self {
            stage: Stage::new(&document, &library),
            clean: Some(document.clone()),
            history: History::default(),
            selection: Vec::new(),
            revision: next_revision(),
            structure: next_revision(),
            edition: next_revision(),
            document,
            library,
            file,
        }
    }

    fn report_problems(&self) {
        self.tree().problems().iter().for_each(|problem| log::warn!("{}: {}", self.name(), problem.message));
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn tree(&self) -> &Tree {
        &self.stage.tree
    }

    /// For the renderer, which notes in it what it has uploaded.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.stage.scene
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn selection(&self) -> &[Item] {
        &self.selection
    }

    pub fn file(&self) -> Option<&SceneFile> {
        self.file.as_ref()
    }

    /// Changes whenever the scene does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes whenever the document does, or is saved.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Changes whenever the hierarchy, or a name in it, may have.
    pub fn structure(&self) -> u64 {
        self.structure
    }

    /// That of its file, or else of its first model.
    pub fn name(&self) -> String {
        let of_file = self.file.as_ref().and_then(|file| file.path().file_stem()?.to_str());
        of_file
            .or(self.document.of_kind(Kind::Model).next().map(|(_, model)| model.name()))
            .unwrap_or("Untitled")
            .into()
    }

    pub fn item_name(&self, item: Item) -> String {
        self.tree().name(&self.document, item)
    }

    /// An item's values with their edits.
    pub fn values(&self, item: Item) -> crate::document::Record {
        self.tree().values(&self.document, item)
    }

    pub fn is_modified(&self) -> bool {
        self.clean.as_ref() != Some(&self.document)
    }

    pub fn mark_clean(&mut self) {
        (self.clean, self.edition) = (Some(self.document.clone()), next_revision());
    }

    pub fn mark_unsaved(&mut self) {
        (self.clean, self.edition) = (None, next_revision());
    }

    /// Applies a command as a step of its own.
    pub fn apply(&mut self, command: Command) {
        self.end_gesture();
        self.continue_gesture(command);
        self.end_gesture();
    }

    /// Applies a command, as part of the last step if that has the same label and has not been ended.
    pub fn continue_gesture(&mut self, command: Command) {
        let mut draft = Draft::new(&mut self.document, &self.stage);
        (command.run)(&mut draft);
        // Otherwise the sun that was just deleted would be back on opening.
        if stage::wants_default_sun(draft.document(), &self.library) {
            draft.write(Id::ENVIRONMENT, DEFAULT_SUN, Some(false.into()));
        }
        let (before, selection) = draft.finish();
        if !before.is_empty() {
            self.history.record(command.label, before.clone());
            self.follow(before);
        }
        selection.into_iter().for_each(|items| self.select(items));
    }

    /// Becomes what another session would be after a command, at the cost of the difference.
    pub fn mirror(&mut self, other: &Self, command: Command) {
        let mut document = other.document.clone();
        (command.run)(&mut Draft::new(&mut document, &other.stage));
        let old = std::mem::replace(&mut self.document, document);
        let ids = old.entries().chain(self.document.entries()).map(|(id, _)| id);
        let before =
            ids.filter(|id| old.get(*id) != self.document.get(*id)).map(|id| (id, old.get(id).cloned()));
        self.library = other.library.clone();
        self.follow(before.collect());
        self.seek(other.stage.moment().cloned());
    }

    /// Shows a moment of an animation, or the rest pose.
    pub fn seek(&mut self, moment: Option<Moment>) {
        if self.stage.moment() != moment.as_ref() {
            self.stage.seek(&self.document, &self.library, moment);
            self.revision = next_revision();
        }
    }

    /// The moment that is shown, else the start of the first animation; and that animation's length in seconds.
    pub fn moment_or_first(&self) -> Option<(Moment, f32)> {
        let mut all = self.tree().animations().into_iter();
        let shown = self
            .stage
            .moment()
            .and_then(|it| Some((it.clone(), all.clone().find(|(name, _)| *name == it.animation)?.1)));
        shown
            .or_else(|| all.next().map(|(animation, length_s)| (Moment { animation, time_s: 0.0 }, length_s)))
    }

    pub fn end_gesture(&mut self) {
        self.history.close_step();
    }

    pub fn cancel_gesture(&mut self) {
        self.history.cancel_step(&mut self.document).into_iter().for_each(|before| self.follow(before));
    }

    /// Undoes or redoes until this many steps of the history are in effect.
    pub fn travel(&mut self, done: usize) {
        let before = self.history.travel(&mut self.document, done);
        self.follow(before);
    }

    pub fn undo(&mut self) {
        self.travel(self.history.done().saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.travel(self.history.done() + 1);
    }

    fn follow(&mut self, before: Before) {
        (self.revision, self.edition) = (next_revision(), next_revision());
        if self.stage.update(&self.document, &self.library, &before.into_iter().collect::<Vec<_>>()) {
            self.structure = next_revision();
            self.select(self.selection.clone());
        }
    }

    pub fn select(&mut self, mut items: Vec<Item>) {
        items.retain(|item| self.tree().exists(&self.document, *item));
        for piece in items.iter().filter(|item| matches!(item, Item::Object(_, Spot { piece: Some(_), .. })))
        {
            self.stage.isolate(&self.document, *piece);
            self.structure = next_revision();
        }
        self.stage.select(&items);
        self.selection = items;
        self.revision = next_revision();
    }

    /// Takes up files that have been read, or read again. The edits and their history stay. Returns
    /// what `followed` has become, if it is still there.
    pub fn absorb(&mut self, files: Library, mut followed: Option<Item>) -> Option<Item> {
        let mut selection = std::mem::take(&mut self.selection);
        if self.library.absorb(files) {
            let moment = self.stage.moment().cloned();
            let old = std::mem::replace(&mut self.stage, Stage::new(&self.document, &self.library)).tree;
            self.seek(moment);
            let again = |item| match item {
                Item::Object(model, spot) => {
                    let placement = self.tree().placement(model)?;
                    Some(placement.item(placement.source.find(&old.placement(model)?.source.mark(spot))?))
                }
                Item::Material(model, index) => {
                    let mark = old.placement(model)?.source.mark_material(index);
                    Some(Item::Material(model, self.tree().placement(model)?.source.find_material(&mark)?))
                }
                _ => Some(item),
            };
            selection = selection.into_iter().filter_map(again).collect();
            followed = followed.and_then(again);
            self.report_problems();
        } else {
            self.stage.refresh_images(&self.document, &self.library);
        }
        self.structure = next_revision();
        self.select(selection);
        followed
    }

    /// If it fails, nothing has changed.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let mut file = self.file.clone().unwrap_or_else(|| SceneFile::new(path));
        file.save(&self.document, path)?;
        self.file = Some(file);
        self.mark_clean();
        Ok(())
    }
}
