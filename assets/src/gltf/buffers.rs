//! The bytes behind buffer views, read and decompressed. A fault shows only when the view is used.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::document::Document;
use super::error::{Result, Within, invalid};
use super::schema::{Resource, View, Whole, text};
use super::uri::{Base, Location};
use crate::limits::{self, at_most};

pub struct Buffers<'a> {
    pub document: &'a Document,
    /// The size of all that was read and decompressed.
    pub bytes: usize,
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    /// By view.
    decompressed: Vec<Option<Result<Vec<u8>>>>,
}

impl<'a> Buffers<'a> {
    /// Adds the files that it reads to `files`. It asks for a GLB's binary chunk once sizes are checked.
    pub fn read(
        document: &'a Document,
        chunk: impl FnOnce() -> Result<Option<Cow<'a, [u8]>>>,
        base: &Base,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let compressed = document.views.iter().filter(|view| view.compressed().is_some());
        let size = limits::total(compressed.map(View::decoded_bytes));
        at_most("the decompressed size in bytes", size, limits::DECODED_BYTES)?;

        let locate = |buffer: &'a Resource| buffer.uri.as_ref().map(|uri| base.locate(uri));
        let locations: Vec<_> = document.buffers.iter().map(locate).collect();
        let paths = locations.iter().flatten().flatten().filter_map(Location::file);
        files.extend(paths.clone().map(Path::to_owned));
        let size = limits::total(paths.flat_map(Path::metadata).map(|metadata| metadata.len() as usize));
        at_most("the buffers' size in bytes", size, limits::DECODED_BYTES)?;

        let read =
            |location: Option<Result<Location>>| Some(location?.and_then(|it| it.read()).map(Cow::Owned));
        let mut found: Vec<_> = locations.into_par_iter().map(read).collect();
        if let Some(first @ None) = found.first_mut() {
            *first = chunk()?.map(Ok);
        }
        let named = |(index, bytes): (usize, Option<Result<_>>)| {
            let bytes = bytes.unwrap_or_else(|| Err(invalid("it has no data")));
            bytes.within("buffer", index, text(&document.buffers[index].name))
        };
        let buffers = found.into_iter().enumerate().map(named).collect();

        let mut this = Self { document, bytes: 0, buffers, decompressed: Vec::new() };
        let decompress = |view: &View| super::meshopt::decode(view, this.stored(view)?);
        this.decompressed = document.views.par_iter().map(|view| view.compressed().map(decompress)).collect();
        let stored = this.buffers.iter().flatten().map(|bytes| bytes.len());
        this.bytes = stored.chain(this.decompressed.iter().flatten().flatten().map(Vec::len)).sum();
        Ok(this)
    }

    pub fn view(&self, index: Whole) -> Result<&[u8]> {
        let view = index.of(&self.document.views, "buffer view")?;
        match &self.decompressed[index.0] {
            Some(bytes) => bytes.as_deref().map_err(Clone::clone),
            None => self.stored(view),
        }
        .within("buffer view", index.0, "")
    }

    fn stored(&self, view: &View) -> Result<&[u8]> {
        let buffer = view.buffer.of(&self.buffers, "buffer")?.as_ref().map_err(Clone::clone)?;
        span(buffer, view.byte_offset.0, view.byte_length.0).within("buffer", view.buffer.0, "")
    }
}

pub fn span(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    let end = offset.saturating_add(length);
    bytes.get(offset..end).ok_or_else(|| {
        invalid(format!("the data is cut short: {end} bytes are needed but it has {}", bytes.len()))
    })
}
