//! Where a `.gltf` or `.glb` file keeps its JSON and its binary chunk.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Take};
use std::ops::Range;

use super::error::{Cause, Result, ensure, invalid};

pub const JSON_CHUNK: [u8; 4] = *b"JSON";
pub const BINARY_CHUNK: [u8; 4] = *b"BIN\0";
/// Those two belong first. A tail of zeros would read as millions of empty chunks.
const CHUNKS_SEARCHED: usize = 64;

pub struct Layout {
    pub json: Range<usize>,
    pub binary: Option<Range<usize>>,
}

impl Layout {
    /// Reads only headers.
    pub fn of(mut file: impl Read + Seek) -> Result<Self> {
        let found = file.seek(SeekFrom::End(0))? as usize;
        ensure!(found > 0, "the file is empty");
        let span = |start: usize, length: usize| {
            let needed = start + length;
            ensure!(needed <= found, "the file is cut short: it needs {needed} bytes but has {found}");
            Ok(start..needed)
        };
        let mut word = |at: usize| -> Result<[u8; 4]> {
            let mut bytes = [0; 4];
            file.seek(SeekFrom::Start(span(at, 4)?.start as u64))?;
            file.read_exact(&mut bytes)?;
            Ok(bytes)
        };
        let number = |bytes| u32::from_le_bytes(bytes) as usize;
        if found < 4 || word(0)? != *b"glTF" {
            return Ok(Self { json: 0..found, binary: None });
        }
        let version = number(word(4)?);
        if version != 2 {
            return Err(Cause::Unsupported(format!("GLB version {version}")));
        }
        let end = span(0, number(word(8)?))?.end;
        let (mut at, mut chunks) = (12, Vec::new());
        while at + 8 <= end && chunks.len() < CHUNKS_SEARCHED {
            let (kind, data) = (word(at + 4)?, span(at + 8, number(word(at)?))?);
            at = data.end;
            chunks.push((kind, data));
        }
        let first = |wanted| chunks.iter().find(|(kind, _)| *kind == wanted).map(|(_, data)| data.clone());
        let json = first(JSON_CHUNK).ok_or_else(|| invalid("the GLB has no JSON chunk"))?;
        Ok(Self { json, binary: first(BINARY_CHUNK) })
    }
}

/// A reader of just those bytes.
pub fn part<'a>(mut file: &'a File, bytes: &Range<usize>) -> Result<Take<&'a File>> {
    file.seek(SeekFrom::Start(bytes.start as u64))?;
    Ok(file.take(bytes.len() as u64))
}

pub fn read(file: &File, bytes: &Range<usize>) -> Result<Vec<u8>> {
    let mut content = Vec::with_capacity(bytes.len());
    part(file, bytes)?.read_to_end(&mut content)?;
    Ok(content)
}
