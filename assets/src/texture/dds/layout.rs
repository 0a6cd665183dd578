//! Where a DDS file's surfaces lie. Exporters miscount mips and cubes, so the file's length has a say.

use crate::texture::{Data, Description, Error, Format, Shape, Texture};

pub(super) fn find(
    mut bytes: Vec<u8>,
    start: usize,
    format: Format,
    claimed: Shape,
    about: &mut Description,
) -> Result<Texture, Error> {
    let full = claimed.full_mips();
    let possible = Shape { mips: claimed.mips.min(full), ..claimed };
    possible.check(format)?;
    let length = bytes.len() - start;

    // Some count a cube's faces as layers.
    let cubes = (claimed.faces == 6 && claimed.layers.is_multiple_of(6)).then_some(claimed.layers / 6);
    let mips = [possible.mips, full, 1, (possible.mips - 1).max(1), (possible.mips + 1).min(full)];
    let mut guesses = [claimed.layers]
        .into_iter()
        .chain(cubes)
        .flat_map(|layers| mips.map(|mips| Shape { mips, layers, ..claimed }));
    let shape = guesses.find(|guess| guess.bytes(format) == length).unwrap_or(possible);
    shape.check(format)?;
    if shape.bytes(format) > length {
        return Err(Error::Truncated {
            needed: (start + shape.bytes(format)) as u64,
            found: bytes.len() as u64,
        });
    }
    for (what, said, found) in [("mips", claimed.mips, shape.mips), ("layers", claimed.layers, shape.layers)]
    {
        if said != found {
            about.notes.push(format!("the header counts {said} {what}, but the file holds {found}"));
        }
    }
    if shape.bytes(format) < length && remove_row_padding(&mut bytes[start..], format, shape) {
        about.notes.push("rows were padded to four bytes".into());
    }

    // Each image is followed by all of its mips.
    let image = Shape { layers: 1, faces: 1, ..shape };
    let offsets = shape.surfaces().map(|(mip, layer, face)| {
        let images_before = (layer * shape.faces + face) as usize;
        start + images_before * image.bytes(format) + Shape { mips: mip, ..image }.bytes(format)
    });
    Ok(Texture::scattered(format, shape, Data::Bytes(bytes), offsets.collect()))
}

/// Closes up the rows if padding each to four bytes, as DirectDraw did, explains the length exactly.
fn remove_row_padding(bytes: &mut [u8], format: Format, shape: Shape) -> bool {
    let levels = (0..shape.mips).map(|mip| shape.mip_size(mip)).map(|size| {
        let row = format.surface_bytes(glam::uvec3(size.x, 1, 1));
        (row, format.surface_bytes(size) / row)
    });
    let images = (shape.layers * shape.faces) as usize;
    if images * levels.clone().map(|(row, rows)| row.next_multiple_of(4) * rows).sum::<usize>() != bytes.len()
    {
        return false;
    }
    let (mut from, mut to) = (0, 0);
    for row in
        std::iter::repeat_n(levels, images).flatten().flat_map(|(row, rows)| std::iter::repeat_n(row, rows))
    {
        bytes.copy_within(from..from + row, to);
        from += row.next_multiple_of(4);
        to += row;
    }
    true
}
