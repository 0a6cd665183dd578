//! What the editor remembers between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::document::paths;
use crate::{cli, files};

const RECENT_FILES: usize = 10;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// Latest first.
    pub recent: Vec<String>,
    pub workspace: String,
    /// The docks of each workspace.
    pub layouts: BTreeMap<String, serde_json::Value>,
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Preferences {
    /// A file that is missing or damaged gives the defaults.
    pub(super) fn load(folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| folder.join("editor.json"));
        let read = file.as_ref().and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
        Self { file, ..read.unwrap_or_default() }
    }

    pub fn store(&self) {
        let write = |file: &PathBuf| {
            std::fs::create_dir_all(files::folder_of(file))?;
            files::replace(file, serde_json::to_vec(self)?)
        };
        if let Some(Err(error)) = self.file.as_ref().map(write) {
            log::warn!("the layout and recent files are not remembered: {}", cli::describe(&error));
        }
    }

    pub fn remember(&mut self, path: &Path) {
        let path = paths::absolute(path).to_string_lossy().into_owned();
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(RECENT_FILES);
        self.store();
    }
}
