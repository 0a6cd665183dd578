//! Disposable files that save time on the next start. A cache that fails is only slower.

use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Debug, Default)]
pub struct Cache(pub Option<PathBuf>);

impl Cache {
    /// What was stored under the name, unless it has been damaged since.
    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = std::fs::read(self.0.as_ref()?.join(name)).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(8)?);
        (checksum == xxh3_64(&bytes).to_le_bytes()).then_some(bytes)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let Some(folder) = &self.0 else { return };
        let store = || -> std::io::Result<()> {
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(bytes)?;
            file.write_all(&xxh3_64(bytes).to_le_bytes())?;
            file.persist(folder.join(name))?;
            Ok(())
        };
        if let Err(error) = store() {
            log::debug!("cannot write to the cache in {}: {error}", folder.display());
        }
    }
}
