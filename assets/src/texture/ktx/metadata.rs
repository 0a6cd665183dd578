//! A KTX2 file's keys and values, and the two that change the picture: swizzle and orientation.

use std::collections::BTreeMap;

use ktx2::KeyValueDataIterator;

use crate::texture::{Channel, Data, Description, Error, Texture};

/// The values that are text.
pub(super) fn text(key_values: &[u8]) -> BTreeMap<String, String> {
    let pairs = KeyValueDataIterator::new(key_values).filter_map(|(key, value)| {
        Some((key.to_owned(), str::from_utf8(value).ok()?.trim_end_matches('\0').to_owned()))
    });
    pairs
        .filter(|(key, value)| !value.is_empty() && !key.chars().chain(value.chars()).any(char::is_control))
        .collect()
}

pub(super) fn apply(mut texture: Texture, about: &mut Description) -> Result<Texture, Error> {
    let value = |key| about.metadata.get(key).map_or("", String::as_str);
    let channel = |letter| Channel::ALL.into_iter().find(|channel| channel.letter() == letter);
    let swizzle: Option<Vec<_>> = value("KTXswizzle").chars().map(channel).collect();
    if let Some(Ok(swizzle)) = swizzle.map(<[Channel; 4]>::try_from) {
        texture.swizzle = swizzle.map(|from| texture.swizzle.get(from as usize).copied().unwrap_or(from));
    }
    // Right, down and in is the order that everything else uses.
    let backwards = ['l', 'u', 'o'].map(|direction| value("KTXorientation").contains(direction));
    if backwards.contains(&true) {
        about.notes.push("flipped to put the top left texel first".into());
        texture = flipped(texture, backwards)?;
    }
    Ok(texture)
}

fn flipped(texture: Texture, backwards: [bool; 3]) -> Result<Texture, Error> {
    let texture = if texture.format.block.width > 1 { texture.expanded_within_limit()? } else { texture };
    let texel = texture.format.block.bytes as usize;
    let mut bytes = Vec::with_capacity(texture.byte_size());
    for (mip, layer, face) in texture.shape().surfaces() {
        let size = texture.mip_size(mip).to_array().map(|side| side as usize);
        let source = |axis: usize, i: usize| if backwards[axis] { size[axis] - 1 - i } else { i };
        let surface = texture.surface(mip, layer, face);
        for row in (0..size[1] * size[2]).map(|i| source(2, i / size[1]) * size[1] + source(1, i % size[1])) {
            let row = &surface[row * size[0] * texel..][..size[0] * texel];
            match backwards[0] {
                true => bytes.extend(row.chunks_exact(texel).rev().flatten()),
                false => bytes.extend_from_slice(row),
            }
        }
    }
    let packed = Texture::packed(texture.format, texture.shape(), Data::Bytes(bytes));
    Ok(Texture { srgb: texture.srgb, swizzle: texture.swizzle, ..packed })
}
