//! Counts a long file's objects without holding it in memory, so that too many are refused cheaply.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::error::Result;
use crate::file;
use crate::limits::{self, at_most};

/// A shorter file costs little to read whole, and the parser counts too.
const LONG_BYTES: u64 = 96 << 20;
/// A GLB's header, and that of its first chunk, which is the JSON.
const GLB_START: usize = 20;

/// Any other fault is left for the parser to name.
pub fn check(path: &Path) -> Result<()> {
    let file = file::open(path, limits::FILE_BYTES)?;
    if file.metadata()?.len() < LONG_BYTES {
        return Ok(());
    }
    let mut text = BufReader::with_capacity(file::START_BYTES, file).take(u64::MAX);
    if let Some(start) = text.fill_buf()?.first_chunk::<GLB_START>().filter(|it| it.starts_with(b"glTF")) {
        let length = u32::from_le(bytemuck::pod_read_unaligned(&start[12..16]));
        text.consume(GLB_START);
        text.set_limit(length.into());
    }
    let (mut depth, mut commas, mut in_string, mut escaped) = (0i64, 0, false, false);
    while let bytes @ [_, ..] = text.fill_buf()? {
        let length = bytes.len();
        // Embedded buffers are long strings, which a quicker search passes over.
        if !in_string || escaped || bytes.contains(&b'"') || bytes.contains(&b'\\') {
            for &byte in bytes {
                match byte {
                    _ if escaped => escaped = false,
                    b'"' => in_string = !in_string,
                    _ if in_string => escaped = byte == b'\\',
                    b'[' | b'{' => depth += 1,
                    b']' | b'}' => depth -= 1,
                    b',' if depth == 1 => commas = 0,
                    b',' if depth == 2 => {
                        commas += 1;
                        at_most("the number of objects in a list, so far,", commas + 1, limits::OBJECTS)?;
                    }
                    _ => {}
                }
            }
        }
        text.consume(length);
    }
    Ok(())
}
