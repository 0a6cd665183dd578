//! Writing files so that a failure leaves nothing behind, and where Sconce keeps its own.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Lets `write` fill a temporary file with the same extension, which then takes `path`'s place.
/// If anything fails, what was at `path` stays.
pub fn replace_with(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let attempt = || {
        // Through a link, replace its target. A device such as /dev/stdout cannot be replaced at all.
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return write(path);
        }
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let scratch = tempfile::Builder::new().prefix(".sconce-").tempdir_in(folder_of(&path));
        let scratch = scratch.map_err(|error| std::io::Error::from(error.kind()))?;
        let temporary = scratch.path().join(path.file_name().context("it has no file name")?);
        write(&temporary)?;
        fs::File::options().write(true).open(&temporary)?.sync_all()?;
        if let Some(existing) = existing {
            anyhow::ensure!(!existing.permissions().readonly(), "the file is read-only");
            fs::set_permissions(&temporary, existing.permissions())?;
        }
        Ok(fs::rename(&temporary, &path)?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// [`replace_with`] for bytes that are already in memory.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace_with(path, |temporary| Ok(fs::write(temporary, bytes)?))
}

/// The folder that holds a file; `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In lower case, without the dot; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Sconce's folder under an XDG variable, which `dirs` heeds only on Linux, or else in the system's place.
fn own_dir(variable: &str, usual: Option<PathBuf>) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(named.or(usual)?.join("sconce"))
}

/// For what can be made again.
pub fn cache_dir() -> Option<PathBuf> {
    own_dir("XDG_CACHE_HOME", dirs::cache_dir())
}

/// For layouts and recent files.
pub fn config_dir() -> Option<PathBuf> {
    own_dir("XDG_CONFIG_HOME", dirs::config_dir())
}

/// For unsaved work.
pub fn state_dir() -> Option<PathBuf> {
    own_dir("XDG_STATE_HOME", dirs::state_dir().or_else(dirs::data_local_dir))
}
