//! Why a texture could not be read or written.

use std::path::{Path, PathBuf};

use crate::limits::TooLarge;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: Box<Error> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Image(#[from] image::ImageError),
    #[error("not a DDS, KTX2, PNG, JPEG, WebP, TGA, Radiance HDR or EXR image")]
    UnknownContainer,
    #[error("the format {0} is not supported")]
    UnsupportedFormat(String),
    #[error("the file is cut short: it needs at least {needed} bytes but has {found}")]
    Truncated { needed: u64, found: u64 },
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("there is no {what} {index}: the last is {}", count.saturating_sub(1))]
    NoSuchSurface { what: &'static str, index: u32, count: u32 },
    #[error("the images differ in size: {}x{} and {}x{}", .0.x, .0.y, .1.x, .1.y)]
    SizesDiffer(glam::UVec2, glam::UVec2),
}

impl Error {
    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    /// The cause alone, for a caller that names the file itself.
    pub fn without_file(self) -> Self {
        if let Self::File { cause, .. } = self { *cause } else { self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self::File { path: path.to_owned(), cause: Box::new(self) }
    }
}
