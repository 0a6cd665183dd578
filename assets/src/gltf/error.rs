//! Why a model could not be read.

use std::fmt::Display;
use std::path::PathBuf;

use crate::limits::TooLarge;
use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Invalid(String),
    #[error("it requires {0}, which Sconce does not support")]
    Unsupported(String),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error("{object}: {cause}")]
    Within { object: String, cause: Box<Cause> },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(super) type Result<T, E = Cause> = std::result::Result<T, E>;

impl From<std::io::Error> for Cause {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<serde_json::Error> for Cause {
    fn from(error: serde_json::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// Returns [`Cause::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::gltf::Cause::Invalid(format!($($message)+)));
        }
    };
}
pub(super) use ensure;

pub(super) fn invalid(message: impl Display) -> Cause {
    Cause::Invalid(message.to_string())
}

/// How messages refer to an object of the file: `mesh 3 "Door"`.
pub(super) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} {name:?}") }
}

pub(super) trait Within {
    /// Names the object that an error is about.
    fn within(self, kind: &str, index: usize, name: &str) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, kind: &str, index: usize, name: &str) -> Self {
        self.map_err(|cause| match cause {
            Cause::Cancelled(_) => cause,
            _ => Cause::Within { object: label(kind, index, name), cause: Box::new(cause) },
        })
    }
}
