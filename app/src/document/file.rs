//! A `.sconce` file on disk, remembered as it was last read or written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sconce_assets::file;
use sconce_assets::limits::SCENE_BYTES;

use super::{Document, paths, read, write};
use crate::files;

#[derive(Clone, Debug)]
pub struct SceneFile {
    path: PathBuf,
    /// The text that `saved` stands for, whose comments and layout the next save keeps.
    text: String,
    saved: Document,
    /// What the file is believed to hold.
    on_disk: String,
}

impl SceneFile {
    /// A file that has yet to be written.
    pub fn new(path: &Path) -> Self {
        Self {
            path: paths::absolute(path),
            text: String::new(),
            saved: Document::default(),
            on_disk: String::new(),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let text = String::from_utf8(file::read(path, SCENE_BYTES)?).context("it is not UTF-8 text")?;
            Self::from_text(path, text.clone(), text)
        };
        read().with_context(|| format!("cannot open {}", path.display()))
    }

    /// As if `text` had been read from a file that now holds `on_disk`.
    pub fn from_text(path: &Path, text: String, on_disk: String) -> Result<Self> {
        let path = paths::absolute(path);
        let saved = read::read(&text, files::folder_of(&path))?;
        Ok(Self { path, text, saved, on_disk })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn document(&self) -> &Document {
        &self.saved
    }

    pub fn on_disk(&self) -> &str {
        &self.on_disk
    }

    /// Whether someone else has written to the file since it was read or saved.
    pub fn changed_on_disk(&self) -> bool {
        file::read(&self.path, SCENE_BYTES).is_ok_and(|bytes| bytes != self.on_disk.as_bytes())
    }

    /// What saving at `path` would write.
    pub fn text_for(&self, document: &Document, path: &Path) -> Result<String> {
        Ok(write::write(&self.text, &self.saved, document, files::folder_of(path))?)
    }

    /// Saves at `path`, which then is this file's. If it fails, nothing has changed.
    pub fn save(&mut self, document: &Document, path: &Path) -> Result<()> {
        let path = paths::absolute(path);
        let text = self.text_for(document, &path)?;
        files::replace(&path, &text)?;
        *self = Self { path, on_disk: text.clone(), text, saved: document.clone() };
        Ok(())
    }
}
