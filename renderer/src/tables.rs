//! The last frame's buffers as tables. Their columns come from the structs that shaders share.

use std::ops::Range;

use crate::frame::{Frame, Listing};
use crate::shader::Header;
use crate::{Error, Renderer, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// A field's name, after those of the structs around it.
    pub name: String,
    /// Its GLSL type.
    pub kind: String,
    words: Range<usize>,
}

impl Column {
    fn text(&self, row: &[u32]) -> String {
        let words = &row[self.words.clone()];
        let number = |word: &u32| match self.kind.as_bytes() {
            [b'f' | b'v' | b'm', ..] => format!("{:?}", f32::from_bits(*word)),
            [b'i', ..] => word.cast_signed().to_string(),
            _ => word.to_string(),
        };
        match words {
            [low, high] if self.kind == "uint64_t" => format!("{high:08x} {low:08x}"),
            _ => words.iter().map(number).collect::<Vec<_>>().join(", "),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: String,
    pub rows: u32,
    pub bytes: u64,
}

/// Some rows of a table, as text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    pub columns: Vec<Column>,
    pub cells: Vec<Vec<String>>,
}

fn flatten(header: &Header, name: &str, kind: &str, words: Range<usize>, columns: &mut Vec<Column>) {
    let Some(fields) = header.fields.get(kind) else {
        let name = if name.is_empty() { "value" } else { name }.into();
        return columns.push(Column { name, kind: kind.into(), words });
    };
    for (at, (field, kind, offset)) in fields.iter().enumerate() {
        let end = fields.get(at + 1).map_or(words.end, |next| words.start + next.2 / 4);
        let name = if name.is_empty() { field.clone() } else { format!("{name}.{field}") };
        flatten(header, &name, kind, words.start + offset / 4..end, columns);
    }
}

impl Renderer {
    fn listings(&self) -> Vec<(String, Listing)> {
        let Some(last) = &self.last else { return Vec::new() };
        let scene = &last.drawn.shading.scene;
        let resident = [("instances", scene.instances.listing()), ("lights", scene.lights.listing())];
        let resident = resident.into_iter().filter_map(|(name, listing)| Some((name.into(), listing?)));
        resident.chain(self.frames.listings()).collect()
    }

    /// In pass order.
    pub fn tables(&self) -> Vec<Table> {
        let describe = |(name, it): (_, Listing)| Table { name, rows: it.rows(), bytes: it.words.bytes() };
        self.listings().into_iter().map(describe).collect()
    }

    /// Those of the rows that the table has, as they stood at the end of the frame.
    pub fn read_table(&mut self, name: &str, rows: Range<u32>) -> Result<Rows> {
        let listings = self.listings();
        let (_, listing) = listings
            .iter()
            .find(|it| it.0 == name)
            .ok_or_else(|| Error::no_target(name, listings.iter().map(|it| it.0.as_str())))?;
        let (mut header, mut columns, stride) = (Header::default(), Vec::new(), listing.row_words);
        let kind = (listing.declare)(&mut header);
        flatten(&header, "", &kind, 0..stride as usize, &mut columns);
        let end = rows.end.min(listing.rows());
        let wanted = listing.words.slice(rows.start.min(end) * stride..end * stride);
        let words = self.ask(|frame: &mut Frame| frame.report(name, &wanted))?.report::<u32>(name);
        let cells = words.chunks(stride as usize).map(|row| columns.iter().map(|it| it.text(row)).collect());
        Ok(Rows { cells: cells.collect(), columns })
    }
}
