//! What the small text formats share: reading the file, numbers, and errors that name a line.

use std::path::{Path, PathBuf};

/// Far above any real profile or table: a LUT of 129 points a side takes 60 MB.
pub const MAX_BYTES: u64 = 512 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("line {line}: {message}")]
    Line { line: usize, message: String },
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

/// Hands a file's text to `parse`, and names the file in any error.
pub(crate) fn with_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
    let read = || {
        if std::fs::metadata(path)?.len() > MAX_BYTES {
            return Err(Error::Unusable(format!("the file is past the limit of {MAX_BYTES} bytes")));
        }
        parse(&String::from_utf8_lossy(&std::fs::read(path)?))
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

pub(crate) fn number(line: usize, word: &str) -> Result<f32, Error> {
    let value = word.parse().ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| {
        let shown: String = word.chars().take(24).collect();
        Error::at(line, format!("expected a number such as 0.5, found {shown:?}"))
    })
}
