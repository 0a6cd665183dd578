//! Uncompressed texels: bit fields, pairs, packed YUV and shared exponents.

use glam::{UVec4, Vec3, Vec4, uvec4, vec3, vec4};

use super::Texel;
use crate::texture::format::{Field, Format, Numeric};

/// What a channel that is not stored reads as.
const MISSING: Vec4 = Vec4::W;

pub(super) fn decode_row<T: Texel>(format: Format, fields: [Field; 4], row: &[u8], out: &mut [T]) {
    let texels = row.chunks_exact(format.block.bytes as usize).zip(out);
    let all_are = |bits| fields.iter().all(|f| f.bits == 0 || (f.bits == bits && f.shift % bits == 0));
    let at = fields.map(|field| if field.bits == 0 { usize::MAX } else { usize::from(field.shift / 8) });
    if format.numeric == Numeric::Unorm && all_are(8) {
        for (bytes, out) in texels {
            let byte = |c: usize, missing| bytes.get(at[c]).copied().unwrap_or(missing);
            *out = T::from_bytes([byte(0, 0), byte(1, 0), byte(2, 0), byte(3, 255)]);
        }
    } else if format.numeric == Numeric::Sfloat && all_are(32) {
        for (bytes, out) in texels {
            let word = |c: usize| bytes.get(at[c]..).and_then(<[u8]>::first_chunk);
            let float = |c| word(c).map_or(MISSING[c], |word| f32::from_le_bytes(*word));
            *out = T::from_float(vec4(float(0), float(1), float(2), float(3)));
        }
    } else {
        // A constant size lets each load compile to one or two instructions.
        let decode = match format.block.bytes {
            1 => decode_sized::<T, 1>,
            2 => decode_sized::<T, 2>,
            3 => decode_sized::<T, 3>,
            4 => decode_sized::<T, 4>,
            6 => decode_sized::<T, 6>,
            8 => decode_sized::<T, 8>,
            12 => decode_sized::<T, 12>,
            _ => decode_sized::<T, 16>,
        };
        decode(format.numeric, fields, texels);
    }
}

type Texels<'a, T> = std::iter::Zip<std::slice::ChunksExact<'a, u8>, std::slice::IterMut<'a, T>>;

fn decode_sized<T: Texel, const BYTES: usize>(numeric: Numeric, fields: [Field; 4], texels: Texels<T>) {
    let largest = UVec4::from(fields.map(|field| u32::MAX.unbounded_shr(32 - u32::from(field.bits))));
    let missing = Vec4::select(largest.as_vec4().cmpeq(Vec4::ZERO), MISSING, Vec4::ZERO);
    let raw = |bytes: &[u8]| {
        let block = little_endian(&bytes[..BYTES]) as u64;
        let at = |c: usize| (block >> (fields[c].shift & 63)) as u32;
        uvec4(at(0), at(1), at(2), at(3)) & largest
    };
    // The common kinds are decoded four channels at a time, with no branch.
    match numeric {
        Numeric::Unorm if BYTES <= 8 => {
            let range = largest.as_vec4().max(Vec4::ONE);
            texels.for_each(|(bytes, out)| *out = T::from_float(raw(bytes).as_vec4() / range + missing));
        }
        Numeric::Ufloat | Numeric::Sfloat if fields.iter().all(|field| field.bits <= 16) => {
            // The unsigned ones are halves with no sign and a shorter mantissa.
            let widen = UVec4::from(fields.map(|field| 15u32.saturating_sub(field.bits.into())));
            texels.for_each(|(bytes, out)| *out = T::from_float(halves(raw(bytes) << widen) + missing));
        }
        _ => texels.for_each(|(bytes, out)| *out = T::from_float(values(&bytes[..BYTES], fields, numeric))),
    }
}

/// Widens four half floats. Scaling by a power of two rebiases the exponent, subnormals included.
#[inline(always)]
pub(super) fn halves(bits: UVec4) -> Vec4 {
    let floats = |bits: UVec4| bytemuck::cast::<UVec4, Vec4>(bits);
    let moved: UVec4 = (bits & 0x8000) << 16 | (bits & 0x7fff) << 13;
    let value = floats(moved) * f32::from_bits((127 + 112) << 23);
    Vec4::select(value.abs().cmpge(Vec4::splat(65_536.0)), floats(moved | 0x7f80_0000), value)
}

#[inline(always)]
fn little_endian(bytes: &[u8]) -> u128 {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    u128::from_le_bytes(padded)
}

#[inline(always)]
fn values(bytes: &[u8], fields: [Field; 4], numeric: Numeric) -> Vec4 {
    let block = little_endian(bytes);
    let channel = |c: usize| if fields[c].bits == 0 { MISSING[c] } else { value(block, fields[c], numeric) };
    vec4(channel(0), channel(1), channel(2), channel(3))
}

#[inline(always)]
fn value(block: u128, Field { shift, bits }: Field, numeric: Numeric) -> f32 {
    let largest = u32::MAX >> (32 - bits);
    let raw = (block >> shift) as u32 & largest;
    let signed = (raw << (32 - bits)) as i32 >> (32 - bits);
    match (numeric, bits) {
        (Numeric::Snorm | Numeric::Sint, _) => (signed as f32 / (largest >> 1).max(1) as f32).max(-1.0),
        (Numeric::Fixed5, _) => signed as f32 / 32.0,
        (Numeric::Sfloat, 32) => f32::from_bits(raw),
        // Also the stencil beside a floating-point depth.
        _ => raw as f32 / largest as f32,
    }
}

pub(super) fn pair(bytes: &[u8], fields: [Field; 4]) -> [Vec4; 2] {
    let [r, first, b, second] = values(bytes, fields, Numeric::Unorm).into();
    [vec4(r, first, b, 1.0), vec4(r, second, b, 1.0)]
}

/// The second texel only means something in a block of two.
pub(super) fn yuv(bytes: &[u8], fields: [Field; 4], width: u32) -> [Vec4; 2] {
    let stored = values(bytes, fields, Numeric::Unorm);
    // Black and neutral are 16 and 128 shifted up to the sample's width.
    let step = (1u32 << (fields[0].bits - 8)) as f32 / ((1u32 << fields[0].bits) - 1) as f32;
    let (u, v) = ((stored.y / step - 128.0) / 224.0, (stored.z / step - 128.0) / 224.0);
    let chroma = vec3(1.402 * v, -0.344_136 * u - 0.714_136 * v, 1.772 * u);
    let rgb = |y: f32| (chroma + (y / step - 16.0) / 219.0).clamp(Vec3::ZERO, Vec3::ONE);
    [rgb(stored.x).extend(if width == 1 { stored.w } else { 1.0 }), rgb(stored.w).extend(1.0)]
}

pub(super) fn shared_exponent(word: u32) -> Vec4 {
    let scale = f32::from_bits(((word >> 27) + 127 - 24) << 23);
    (Vec3::from([0, 9, 18].map(|shift| (word >> shift & 511) as f32)) * scale).extend(1.0)
}

pub(super) fn rgbe([r, g, b, exponent]: [u8; 4]) -> Vec4 {
    let scale = f32::from_bits(u32::from(exponent).saturating_sub(9) << 23);
    (Vec3::from([r, g, b].map(f32::from)) * scale).extend(1.0)
}
