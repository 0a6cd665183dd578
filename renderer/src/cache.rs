//! Compiled shaders, pipelines and measurements that save time on the next start.

use std::io::Read;
use std::path::PathBuf;

use sconce_assets::cache::Folder;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const LIMIT_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub struct Cache {
    folder: Option<Folder>,
    /// Another version may compile the same text differently.
    version: &'static str,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: folder.map(|path| Folder::new(path, LIMIT_BYTES)), version: env!("CARGO_PKG_VERSION") }
    }

    fn checksum(&self, name: &str, bytes: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(bytes, xxh3_64(format!("{name} {}", self.version).as_bytes())).to_le_bytes()
    }

    /// What this version stored under the name, unless it has been damaged since.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.folder.as_ref()?.open(name)?.0.read_to_end(&mut bytes).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(8)?);
        (checksum == self.checksum(name, &bytes)).then_some(bytes)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let Some(folder) = &self.folder else { return };
        folder.write(name, bytes.len() as u64, |file| {
            file.write_all(bytes)?;
            file.write_all(&self.checksum(name, bytes))
        });
    }

    pub fn trim(&self) {
        self.folder.iter().for_each(Folder::trim);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_an_intact_entry_of_this_name_and_version_is_served() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(Some(folder.path().into()));
        cache.write("a", b"some code");
        assert_eq!(cache.read("a").unwrap(), b"some code");
        assert_eq!(Cache { version: "0.0.1", ..Cache::new(Some(folder.path().into())) }.read("a"), None);

        let path = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
        fs::copy(&path, path.with_file_name("b").with_extension(path.extension().unwrap())).unwrap();
        assert_eq!(cache.read("b"), None);
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 1;
            for file in [&damaged[..], &whole[..at]] {
                fs::write(&path, file).unwrap();
                assert_eq!(cache.read("a"), None);
            }
        }
    }
}
