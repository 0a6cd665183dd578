//! A folder of disposable files with a size limit, which several programs can share. Any fault only
//! costs the time to make a file again.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

/// Marks the files that are ours to remove, half-written ones that a killed program left among them.
const SUFFIX: &str = ".sconce-cache";

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    limit_bytes: u64,
    grown: AtomicBool,
}

impl Folder {
    pub fn new(path: PathBuf, limit_bytes: u64) -> Self {
        Self { path, limit_bytes, grown: AtomicBool::new(false) }
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}{SUFFIX}"))
    }

    /// The entry and its length. It may hold anything, so the caller checks it.
    pub fn open(&self, name: &str) -> Option<(File, u64)> {
        let path = self.path_of(name);
        let metadata = fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= self.limit_bytes)?;
        // Trimming goes by this time. A read-only cache still serves.
        File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some((File::open(path).ok()?, metadata.len()))
    }

    /// Stores an entry of about `bytes`. Other programs see all of it or none.
    pub fn write(&self, name: &str, bytes: u64, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if bytes > self.limit_bytes {
            return;
        }
        let store = || {
            fs::create_dir_all(&self.path)?;
            let mut file = BufWriter::new(tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.path)?);
            fill(&mut file)?;
            file.into_inner()?.persist(self.path_of(name))?;
            io::Result::Ok(())
        };
        match store() {
            Ok(()) => self.grown.store(true, Relaxed),
            Err(error) => log::debug!("cannot write to the cache in {}: {error}", self.path.display()),
        }
    }

    /// If anything was stored, removes the entries used longest ago until the rest fit the limit.
    pub fn trim(&self) {
        if !self.grown.swap(false, Relaxed) {
            return;
        }
        let mut files = entries(&self.path);
        files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut kept_bytes = 0;
        for (metadata, path) in files {
            kept_bytes += metadata.len();
            if kept_bytes > self.limit_bytes {
                // Another program may have removed it already.
                fs::remove_file(path).ok();
            }
        }
    }
}

fn entries(folder: &Path) -> Vec<(fs::Metadata, PathBuf)> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = all.filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX));
    named.filter_map(|entry| Some((entry.metadata().ok().filter(|it| it.is_file())?, entry.path()))).collect()
}
