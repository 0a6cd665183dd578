//! What the small text formats share: reading the file, numbers, and errors that name a line.

use std::path::{Path, PathBuf};

use crate::file;
use crate::limits::{self, TooLarge};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("line {line}: {message}")]
    Line { line: usize, message: String },
    #[error("line {line}: {cause}")]
    TooLarge { line: usize, cause: TooLarge },
    #[error("{0}")]
    Unusable(String),
    #[error(transparent)]
    Texture(#[from] crate::texture::Error),
}

impl Error {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self::Line { line, message: message.into() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), cause: Box::new(self) }
    }
}

/// Hands a file's text to `parse` unless its header is past a limit, and names the file in any error.
pub(crate) fn with_file<T>(path: &Path, parse: impl Fn(&str) -> Result<T, Error>) -> Result<T, Error> {
    let read = || {
        let start = file::start(path, limits::TEXT_BYTES)?;
        if let Err(error @ Error::TooLarge { .. }) = parse(&String::from_utf8_lossy(&start)) {
            return Err(error);
        }
        parse(&String::from_utf8_lossy(&file::read(path, limits::TEXT_BYTES)?))
    };
    read().map_err(|error| error.in_file(path))
}

/// The lines that hold anything, numbered from 1, trimmed, and without `#` comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    (1..)
        .zip(lines.map(|line| line.split('#').next().unwrap_or(line).trim()))
        .filter(|(_, line)| !line.is_empty())
}

pub(crate) fn at_most(line: usize, what: &'static str, found: f32, limit: usize) -> Result<(), Error> {
    limits::at_most(what, found as usize, limit).map_err(|cause| Error::TooLarge { line, cause })
}

pub(crate) fn number(line: usize, word: &str) -> Result<f32, Error> {
    let value = word.parse().ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| {
        let shown: String = word.chars().take(24).collect();
        Error::at(line, format!("expected a number such as 0.5, found {shown:?}"))
    })
}
