//! Reads input files. A pipe or a device could block or never end, so only regular files are opened.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::limits::at_most;

/// Enough to hold a header.
pub const START_BYTES: usize = 64 << 10;

pub(crate) fn open(path: &Path, most_bytes: usize) -> io::Result<File> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    at_most("the file's size in bytes", metadata.len() as usize, most_bytes).map_err(io::Error::other)?;
    File::open(path)
}

pub fn read(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path, most_bytes)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first [`START_BYTES`], so that a file can be refused by its header without reading the rest.
pub fn start(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(START_BYTES);
    open(path, most_bytes)?.take(START_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
