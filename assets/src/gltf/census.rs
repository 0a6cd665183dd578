//! Counts a long file's objects without holding it in memory, so that too many are refused cheaply.

use std::io::{BufRead, BufReader, Read, Take};

use super::error::Result;
use crate::file;
use crate::limits::{self, at_most};

/// Shorter JSON costs little to read whole, and the parser counts too.
const LONG_BYTES: u64 = 96 << 20;

/// Any other fault is left for the parser to name.
pub fn check(json: Take<impl Read>) -> Result<()> {
    if json.limit() < LONG_BYTES {
        return Ok(());
    }
    let mut text = BufReader::with_capacity(file::START_BYTES, json);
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
