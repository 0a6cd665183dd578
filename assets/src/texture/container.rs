//! Tells a file's container by its first bytes, and hands it to that one's reader.

use std::path::Path;

use super::{Description, Error, Texture, dds, ktx, open_exr, picture, radiance};
use crate::file;
use crate::limits::{self, TooLarge};

/// Fills `about` as far as it gets.
pub(super) fn read(bytes: Vec<u8>, about: &mut Description) -> Result<Texture, Error> {
    if bytes.starts_with(dds::MAGIC) {
        dds::read(bytes, about)
    } else if bytes.starts_with(&ktx2::MAGIC) {
        ktx::read(bytes, about)
    } else if bytes.starts_with(radiance::MAGIC) {
        radiance::read(&bytes, about)
    } else if bytes.starts_with(open_exr::MAGIC) {
        open_exr::read(bytes, about)
    } else {
        picture::read(bytes, about)
    }
}

/// The memory that a file's texels will take, going by its start alone. 0 if that does not tell.
pub fn claimed_bytes(start: &[u8]) -> Result<usize, TooLarge> {
    let start = &start[..start.len().min(file::START_BYTES)];
    let claim = if start.starts_with(dds::MAGIC) {
        dds::claim(start)
    } else if start.starts_with(&ktx2::MAGIC) {
        ktx::claim(start)
    } else if start.starts_with(radiance::MAGIC) {
        radiance::claim(start)
    } else if start.starts_with(open_exr::MAGIC) {
        open_exr::claim(start)
    } else {
        picture::claim(start)
    };
    match claim.map(|(shape, format)| shape.check(format).map(|()| shape.bytes(format))) {
        Some(Ok(bytes)) => Ok(bytes),
        Some(Err(Error::TooLarge(error))) => Err(error),
        _ => Ok(0),
    }
}

/// Hands a file's bytes to `parse` unless its header is past a limit, and names the file in any error.
pub(super) fn with_file<T>(path: &Path, parse: impl FnOnce(Vec<u8>) -> Result<T, Error>) -> Result<T, Error> {
    let read = || {
        claimed_bytes(&file::start(path, limits::FILE_BYTES)?)?;
        parse(file::read(path, limits::FILE_BYTES)?)
    };
    read().map_err(|error| error.in_file(path))
}
