//! Paths are absolute in a document, and relative to the scene file on disk.

use std::path::{Component, Path, PathBuf};

/// Without `.` or `..`. Links are kept as they are named, except where `..` steps out of one.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            if clean.is_symlink() {
                clean = clean.canonicalize().unwrap_or(clean);
            }
            clean.pop();
        } else {
            clean.push(component);
        }
    }
    clean
}

/// A path as a scene file in `folder` gives it, with either kind of slash.
pub fn resolve(text: &str, folder: &Path) -> PathBuf {
    if text.is_empty() { PathBuf::new() } else { absolute(&folder.join(text.replace('\\', "/"))) }
}

/// The way from `folder` to `path`, with forward slashes; all of `path` where there is none.
pub fn relative(path: &Path, folder: &Path) -> String {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = real(folder);
    let way = path.ancestors().skip(1).find_map(|shared| {
        let up = folder.strip_prefix(real(shared)).ok()?.iter().map(|_| "..".into());
        let down = path.strip_prefix(shared).ok()?.iter().map(|name| name.to_string_lossy());
        Some(up.chain(down).collect::<Vec<_>>().join("/"))
    });
    way.unwrap_or_else(|| path.to_string_lossy().into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_reached_through_a_link_still_gives_short_paths() {
        let root = tempfile::tempdir().unwrap();
        let (real, link) = (root.path().join("deep/project"), root.path().join("link"));
        std::fs::create_dir_all(&real).unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        assert_eq!(relative(&link.join("models/room.glb"), &real), "models/room.glb");
        let outside = root.path().canonicalize().unwrap().join("deep/sky.hdr");
        assert_eq!(relative(&outside, &link), "../sky.hdr");
        assert_eq!(resolve("..\\sky.hdr", &link), outside);
    }
}
