//! Finds what a URI refers to: its own data, or a regular file at a relative path. Nothing else.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::error::{Cause, Result, ensure, invalid};
use crate::{file, limits};

/// The folder that a model's URIs are relative to.
pub struct Base<'a> {
    folder: &'a Path,
    /// The entries of each folder that had to be searched, by their names in lower case.
    listings: Mutex<HashMap<PathBuf, HashMap<String, OsString>>>,
}

impl<'a> Base<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, listings: Mutex::default() }
    }

    pub fn locate<'u>(&self, uri: &'u str) -> Result<Location<'u>> {
        if let Some((_, data)) =
            uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:"))
        {
            return Ok(Location::Data(data));
        }
        ensure!(uri.len() <= LONGEST_PATH, "its URI of {} bytes is too long for a path", uri.len());
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // A colon marks a scheme or a drive.
        let absolute =
            relative.starts_with('/') || relative.split('/').next().is_some_and(|first| first.contains(':'));
        ensure!(!absolute, "{uri:?} is neither a relative path nor a data URI");
        let path = relative.split('/').fold(self.folder.to_owned(), |folder, name| self.entry(&folder, name));
        Ok(Location::File(path))
    }

    /// The entry of that name, or else one that differs only in letter case, as Windows would find.
    fn entry(&self, folder: &Path, name: &str) -> PathBuf {
        let exact = folder.join(name);
        if exact.exists() {
            return exact;
        }
        let list = || {
            let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
            let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
            // Of names that are alike, the least is kept.
            names.sort_unstable();
            names.into_iter().rev().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        };
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let listing = listings.entry(folder.to_owned()).or_insert_with(list);
        listing.get(&name.to_lowercase()).map_or(exact, |found| folder.join(found))
    }
}

/// Linux's longest path with every byte escaped.
const LONGEST_PATH: usize = 3 * 4096;

pub enum Location<'a> {
    /// What follows `data:`.
    Data(&'a str),
    File(PathBuf),
}

impl Location<'_> {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Data(_) => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => file::read(path, limits::FILE_BYTES).map_err(|error| Cause::Within {
                object: path.display().to_string(),
                cause: Box::new(error.into()),
            }),
            Self::Data(data) => {
                let (kind, text) = data.split_once(',').ok_or_else(|| invalid("its data URI has no data"))?;
                if !kind.ends_with(";base64") {
                    return Ok(percent_decode_str(text).collect());
                }
                STANDARD_NO_PAD
                    .decode(text.trim_end_matches('='))
                    .map_err(|error| invalid(format!("its data URI is damaged: {error}")))
            }
        }
    }
}
