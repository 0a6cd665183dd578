//! Builds and finds the rows of the format table. An uncompressed format's layout is read from its name.

use super::format::{Block, Codec, Field, Format, Numeric};
use super::table::FORMATS;

/// A format whose blocks, `[width, height, bytes]`, need a decoder of their own.
pub(super) const fn coded(
    name: &'static str,
    codec: Codec,
    numeric: Numeric,
    channels: u8,
    block: [u32; 3],
) -> Format {
    let block = Block { width: block[0], height: block[1], bytes: block[2] };
    Format { name, block, codec, numeric, channels, vk: [0; 2], dxgi: [0; 3], sampled: true }
}

/// One texel of bit fields.
pub(super) const fn fields(name: &'static str, fields: [Field; 4], numeric: Numeric, bytes: u32) -> Format {
    let (mut channels, mut i) = (0, 0);
    while i < 4 {
        channels += (fields[i].bits > 0) as u8;
        i += 1;
    }
    let format = coded(name, Codec::Fields(fields), numeric, channels, [1, 1, bytes]);
    if matches!(numeric, Numeric::Uint | Numeric::Sint) { format.unsampled() } else { format }
}

pub(super) const fn plain(name: &'static str) -> Format {
    use Numeric::*;
    let words = [
        ("SNORM", Snorm),
        ("UINT", Uint),
        ("SINT", Sint),
        ("UFLOAT", Ufloat),
        ("SFLOAT", Sfloat),
        ("SFIXED5", Fixed5),
    ];
    let (mut numeric, mut i) = (Unorm, 0);
    while i < words.len() {
        if contains(name, words[i].0) {
            numeric = words[i].1;
        }
        i += 1;
    }
    let (layout, bytes) = layout(name);
    fields(name, layout, numeric, bytes)
}

pub(super) const fn pairs(name: &'static str) -> Format {
    let (fields, bytes) = layout(name);
    coded(name, Codec::Pairs(fields), Numeric::Unorm, 3, [2, 1, bytes])
}

/// `order` spells Y, U and V as R, G and B.
pub(super) const fn yuv(name: &'static str, order: &str, width: u32) -> Format {
    let (fields, bytes) = layout(order);
    coded(name, Codec::Yuv(fields), Numeric::Unorm, 5 - width as u8, [width, 1, bytes])
}

/// Reads a name as Vulkan does: channels come in memory order, but from the top bit down within each
/// `PACK` word. A second G takes the place of A.
const fn layout(name: &str) -> ([Field; 4], u32) {
    let word = match (contains(name, "PACK8"), contains(name, "PACK16"), contains(name, "PACK32")) {
        (true, ..) => 8,
        (_, true, _) => 16,
        (.., true) => 32,
        _ => 0,
    };
    let mut fields = [Field { shift: 0, bits: 0 }; 4];
    let (mut rest, mut used) = (name.as_bytes(), 0);
    while let [letter @ (b'R' | b'G' | b'B' | b'A' | b'X'), b'0'..=b'9', ..] = rest {
        let mut bits = 0;
        rest = rest.split_at(1).1;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (bits, rest) = (bits * 10 + (*digit - b'0'), after);
        }
        if let [b'_', after @ ..] = rest {
            rest = after;
        }
        let shift = match u8::checked_div(used, word) {
            Some(words_before) => (words_before + 1) * word - used % word - bits,
            None => used,
        };
        used += bits;
        let channel = match letter {
            b'X' => continue,
            b'R' => 0,
            b'G' if fields[1].bits == 0 => 1,
            b'B' => 2,
            _ => 3,
        };
        fields[channel] = Field { shift, bits };
    }
    (fields, used as u32 / 8)
}

const fn contains(text: &str, word: &str) -> bool {
    let mut rest = text.as_bytes();
    while let Some((head, _)) = rest.split_at_checked(word.len()) {
        if head.eq_ignore_ascii_case(word.as_bytes()) {
            return true;
        }
        rest = rest.split_at(1).1;
    }
    false
}

impl Format {
    pub(super) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(super) const fn vk(self, linear: u32, srgb: u32) -> Self {
        Self { vk: [linear, srgb], ..self }
    }

    pub(super) const fn dxgi(self, linear: u8, srgb: u8, typeless: u8) -> Self {
        Self { dxgi: [linear, srgb, typeless], ..self }
    }

    pub(super) const fn unsampled(self) -> Self {
        Self { sampled: false, ..self }
    }

    pub fn all() -> &'static [Self] {
        FORMATS
    }

    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().copied().find(|format| format.name == name)
    }

    /// The format of a VkFormat number, and whether that number is the sRGB twin.
    pub fn from_vulkan(number: u32) -> Option<(Self, bool)> {
        let format = FORMATS.iter().find(|format| number != 0 && format.vk.contains(&number))?;
        Some((*format, format.vk[1] == number))
    }

    /// The format of a DXGI_FORMAT number, and whether that number is the sRGB twin.
    pub fn from_dxgi(number: u32) -> Option<(Self, bool)> {
        let number = u8::try_from(number).ok().filter(|&number| number != 0)?;
        let format = FORMATS.iter().find(|format| format.dxgi.contains(&number))?;
        Some((*format, format.dxgi[1] == number))
    }
}
