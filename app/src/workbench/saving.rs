//! Saving and exporting, and the questions that keep work from being lost.

use std::path::{Path, PathBuf};

use log::Level;

use super::{Callback, Purpose, Wish, Workbench};
use crate::document::keys::PATH;
use crate::document::{Kind, paths};
use crate::export;

impl Workbench {
    /// Goes on at once if nothing is unsaved, and otherwise once it has been saved or given up.
    pub(super) fn settle_unsaved(&mut self, then: Callback) {
        self.apply_queue();
        self.drop_preview();
        if !self.is_modified() {
            return then(self);
        }
        let then = std::sync::Arc::new(parking_lot::Mutex::new(Some(then)));
        let go_on = move |bench: &mut Self| then.lock().take().into_iter().for_each(|then| then(bench));
        let saved = go_on.clone();
        let save: Callback = Box::new(|bench| bench.save_then(Box::new(saved)));
        let text = format!("Save the changes to {} first?", self.session.name());
        self.ask("Unsaved changes", text, vec![("Save", save), ("Don't Save", Box::new(go_on))]);
    }

    pub fn quit(&mut self) {
        self.dialogs.clear();
        self.settle_unsaved(Box::new(|bench| {
            bench.recovery.give_up();
            bench.wishes.push(Wish::Quit);
        }));
    }

    pub fn save_then(&mut self, then: Callback) {
        match self.session.file().map(|file| file.path().to_owned()) {
            Some(path) => self.save_to(path, then),
            None => self.save_as_then(then),
        }
    }

    pub fn save_as_then(&mut self, then: Callback) {
        let suggested = self.suggest_path("sconce");
        self.choose_output("Save Scene As", Purpose::SceneFile, suggested, |bench, path| {
            bench.save_to(path, then)
        });
    }

    fn save_to(&mut self, path: PathBuf, then: Callback) {
        if !self
            .session
            .file()
            .is_some_and(|file| file.path() == paths::absolute(&path) && file.changed_on_disk())
        {
            return self.write_to(&path, then);
        }
        let text =
            format!("{} has been changed by another program since it was opened here.", path.display());
        let save_as: Callback = Box::new(|bench| bench.save_as_then(Box::new(|_| {})));
        let overwrite: Callback = Box::new(move |bench| bench.write_to(&path, then));
        self.ask("The file changed on disk", text, vec![("Save As…", save_as), ("Overwrite", overwrite)]);
    }

    fn write_to(&mut self, path: &Path, then: Callback) {
        self.apply_queue();
        match self.session.save(path) {
            Ok(()) => {
                self.preferences.remember(path);
                self.notify(Level::Info, format!("Saved {}", path.display()));
                if self.display.is_up_to_date(&self.session)
                    && let Err(error) = crate::bake::save(&self.session, self.display.renderer_mut())
                {
                    log::warn!("The bounce light was not saved, and will be baked again: {error:#}");
                }
                then(self);
            }
            Err(error) => self.report("The scene was not saved", &error),
        }
    }

    /// Beside the scene's file or its first model, and named after it.
    pub fn suggest_path(&self, extension: &str) -> PathBuf {
        let model =
            self.session.document().of_kind(Kind::Model).find_map(|(_, model)| model.values.path(PATH));
        let beside = self.session.file().map(|file| file.path()).or(model).and_then(Path::parent);
        beside
            .map_or_else(|| paths::absolute(Path::new(".")), Into::into)
            .join(format!("{}.{extension}", self.session.name()))
    }

    pub fn export(&mut self) {
        let suggested = self.suggest_path("lit.glb");
        self.choose_output("Export glTF", Purpose::Export, suggested, |bench, path| {
            let (document, library) = (bench.session.document().clone(), bench.session.library().clone());
            let name = path.display().to_string();
            let work =
                move |_: &_| export::write(&crate::command::Session::quietly(document, None, library), &path);
            bench.jobs.start("Exporting", work, move |bench, written| match written {
                Ok(notes) => {
                    notes.iter().for_each(|note| log::warn!("{note}"));
                    bench.notify(Level::Info, format!("Exported {name}"));
                    if !notes.is_empty() {
                        bench.ask("Exported, with what glTF can hold", notes.join("\n"), Vec::new());
                    }
                }
                Err(error) => bench.report("The scene was not exported", &error),
            });
        });
    }
}
