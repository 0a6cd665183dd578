//! Formats that are decoded a block at a time: BC, ETC2, EAC, ASTC and the subsampled ones.

use basisu::astc;
use glam::{Vec4, vec4};
use half::f16;

use super::{Texel, fields, s3tc};
use crate::texture::format::{Block, Codec, Format, Numeric};

/// The texels of the largest block, ASTC's 12x12.
const MAX_TEXELS: usize = 144;

/// Decodes one row of blocks into the rows of texels that it covers, clipped to `strip`.
pub(super) fn decode_strip<T: Texel>(format: Format, row: &[u8], width: usize, strip: &mut [T]) {
    let Block { width: block_width, height, bytes } = format.block;
    let mut tile = [T::zeroed(); MAX_TEXELS];
    let tile = &mut tile[..(block_width * height) as usize];
    let block_width = block_width as usize;
    for (block, x) in row.chunks_exact(bytes as usize).zip((0..width).step_by(block_width)) {
        decode_block(format, block, tile);
        let shown = block_width.min(width - x);
        for (from, to) in tile.chunks_exact(block_width).zip(strip.chunks_exact_mut(width)) {
            match shown {
                // A constant length copies without a call.
                4 => to[x..x + 4].copy_from_slice(&from[..4]),
                1 => to[x] = from[0],
                _ => to[x..x + shown].copy_from_slice(&from[..shown]),
            }
        }
    }
}

fn decode_block<T: Texel>(format: Format, block: &[u8], tile: &mut [T]) {
    let signed = matches!(format.numeric, Numeric::Snorm | Numeric::Sfloat);

    let etc = |decode: fn(&[u8], &mut [u32])| {
        let mut texels = [0; 16];
        decode(block, &mut texels);
        texels.map(u32::to_le_bytes).map(|[b, g, r, a]| [r, g, b, a])
    };
    let channels = |decode: fn(&[u8], bool) -> [f32; 16]| {
        let (red, green) = block.split_at(8);
        let (red, green) =
            (decode(red, signed), if green.is_empty() { [0.0; 16] } else { decode(green, signed) });
        (0..16).map(move |i| vec4(red[i], green[i], 0.0, 1.0))
    };
    let word = || bytemuck::pod_read_unaligned::<[u8; 4]>(block);
    match format.codec {
        Codec::Bc1 if format.channels == 3 => {
            bytes(tile, s3tc::bc1(block).map(|[r, g, b, _]| [r, g, b, 255]))
        }
        Codec::Bc1 => bytes(tile, s3tc::bc1(block)),
        Codec::Bc2 => bytes(tile, s3tc::bc2(block)),
        Codec::Bc3 => bytes(tile, s3tc::bc3(block)),
        Codec::Bc4 | Codec::Bc5 => floats(tile, channels(bc4)),
        Codec::Bc6h => {
            let mut texels = [[0; 3]; 16];
            bcdec_rs::bc6h_half(block, texels.as_flattened_mut(), 12, signed);
            floats(tile, texels.map(|[r, g, b]| halves([r, g, b, f16::ONE.to_bits()])));
        }
        Codec::Bc7 => {
            let mut texels = [[0; 4]; 16];
            bcdec_rs::bc7(block, texels.as_flattened_mut(), 16);
            bytes(tile, texels);
        }
        Codec::Etc2 => bytes(tile, etc(texture2ddecoder::decode_etc2_rgb_block)),
        Codec::Etc2A1 => {
            let texels = etc(texture2ddecoder::decode_etc2_rgba1_block);
            bytes(tile, texels.map(|texel| if texel[3] == 0 { [0; 4] } else { texel }));
        }
        Codec::Etc2A8 => bytes(tile, etc(texture2ddecoder::decode_etc2_rgba8_block)),
        Codec::Eac => floats(tile, channels(eac)),
        Codec::Astc => {
            if decode_astc(format, block, tile).is_none() {
                // The error colour that the specification gives to an illegal block.
                tile.fill(T::from_bytes([255, 0, 255, 255]));
            }
        }
        Codec::Pairs(layout) => floats(tile, fields::pair(block, layout)),
        Codec::Yuv(layout) => floats(tile, fields::yuv(block, layout, format.block.width)),
        Codec::Monochrome => bytes(tile, (0..8).map(|x| [(block[0] >> (7 - x) & 1) * 255, 0, 0, 255])),
        Codec::SharedExponent => floats(tile, [fields::shared_exponent(u32::from_le_bytes(word()))]),
        Codec::Rgbe => floats(tile, [fields::rgbe(word())]),
        Codec::Fields(layout) => fields::decode_row(format, layout, block, tile),
    }
}

fn bytes<T: Texel>(tile: &mut [T], texels: impl IntoIterator<Item = [u8; 4]>) {
    tile.iter_mut().zip(texels).for_each(|(out, texel)| *out = T::from_bytes(texel));
}

fn floats<T: Texel>(tile: &mut [T], texels: impl IntoIterator<Item = Vec4>) {
    tile.iter_mut().zip(texels).for_each(|(out, texel)| *out = T::from_float(texel));
}

fn halves(texel: [u16; 4]) -> Vec4 {
    fields::halves(texel.map(u32::from).into())
}

fn bc4(block: &[u8], signed: bool) -> [f32; 16] {
    let mut values = [0.0; 16];
    bcdec_rs::bc4_float(block, &mut values, 4, signed);
    values
}

/// One 11-bit channel, as in the Khronos Data Format Specification.
fn eac(block: &[u8], signed: bool) -> [f32; 16] {
    /// The negative half of each row; the positive half is `-m - 1`.
    #[rustfmt::skip]
    const MODIFIERS: [[i32; 4]; 16] = [
        [-3, -6, -9, -15], [-3, -7, -10, -13], [-2, -5, -8, -13], [-2, -4, -6, -13],
        [-3, -6, -8, -12], [-3, -7, -9, -11], [-4, -7, -8, -11], [-3, -5, -8, -11],
        [-2, -6, -8, -10], [-2, -5, -8, -10], [-2, -4, -8, -10], [-2, -5, -7, -10],
        [-3, -4, -7, -10], [-1, -2, -3, -10], [-4, -6, -8, -9], [-3, -5, -7, -9],
    ];
    let (base, lowest, highest) = match signed {
        true => (i32::from(block[0] as i8).max(-127) * 8, -1023, 1023),
        false => (i32::from(block[0]) * 8 + 4, 0, 2047),
    };
    let multiplier = (i32::from(block[1] >> 4) * 8).max(1);
    let modifiers = MODIFIERS[usize::from(block[1] & 15)];
    let palette: [f32; 8] = std::array::from_fn(|i| {
        let modifier = if i < 4 { modifiers[i] } else { -modifiers[i - 4] - 1 };
        (base + modifier * multiplier).clamp(lowest, highest) as f32 / highest as f32
    });
    let indices = u64::from_be_bytes(bytemuck::pod_read_unaligned(block));
    // Indices run down the columns, from the top bit.
    std::array::from_fn(|i| palette[(indices >> (45 - 3 * (i % 4 * 4 + i / 4)) & 7) as usize])
}

fn decode_astc<T: Texel>(format: Format, block: &[u8], tile: &mut [T]) -> Option<()> {
    let Block { width, height, .. } = format.block;
    let block = astc::unpack::unpack_block(block.first_chunk()?, width, height)?;
    if format.is_float() {
        let mut texels = [[0; 4]; MAX_TEXELS];
        astc::decode::decode_block_hdr16(&block, width, height, &mut texels)?;
        floats(tile, texels.into_iter().map(halves));
    } else {
        let mut texels = [[0; 4]; MAX_TEXELS];
        astc::decode::decode_block_ldr8(&block, width, height, false, &mut texels)?;
        bytes(tile, texels);
    }
    Some(())
}
