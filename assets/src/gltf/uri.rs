//! Finds what a URI refers to: its own data, or a regular file at a relative path. Nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::error::{Cause, Result, ensure, invalid};
use super::limits::{self, at_most};

pub enum Location<'a> {
    /// What follows `data:`.
    Data(&'a str),
    File(PathBuf),
}

impl<'a> Location<'a> {
    pub fn new(uri: &'a str, folder: &Path) -> Result<Self> {
        if let Some((_, data)) =
            uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:"))
        {
            return Ok(Self::Data(data));
        }
        let relative = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // A colon marks a scheme or a drive.
        let absolute =
            relative.starts_with('/') || relative.split('/').next().is_some_and(|first| first.contains(':'));
        ensure!(!absolute, "{uri:?} is neither a relative path nor a data URI");
        Ok(Self::File(relative.split('/').fold(folder.to_owned(), |folder, name| entry(&folder, name))))
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Data(_) => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => read_file(path)
                .map_err(|cause| Cause::Within { object: path.display().to_string(), cause: cause.into() }),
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

/// The entry of that name in a folder, or else one that differs only in letter case, as Windows would find.
fn entry(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let (wanted, entries) =
        (name.to_lowercase(), fs::read_dir(folder.join(".")).into_iter().flatten().flatten());
    let alike = entries
        .map(|entry| entry.file_name())
        .filter(|found| found.to_string_lossy().to_lowercase() == wanted);
    alike.min().map_or(exact, |found| folder.join(found))
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "not a regular file");
    at_most("the file's size in bytes", metadata.len().try_into().unwrap_or(usize::MAX), limits::FILE_BYTES)?;
    Ok(fs::read(path)?)
}
