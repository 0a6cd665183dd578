//! Decodes any format on all cores.

mod blocks;
mod fields;
mod reduce;
mod s3tc;

use bytemuck::Pod;
use glam::{UVec2, Vec4, Vec4Swizzles};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::format::Codec;
use super::{Channel, Data, Error, Format, Pixels, Texture};
use crate::limits;

/// What a decoder can write: it hands over bytes or floats, whichever its format holds.
pub(super) trait Texel: Pod + Send {
    fn from_float(texel: Vec4) -> Self;

    fn from_bytes(texel: [u8; 4]) -> Self {
        Self::from_float(Vec4::from(texel.map(f32::from)) / 255.0)
    }
}

impl Texel for [u8; 4] {
    fn from_float(texel: Vec4) -> Self {
        // The cast saturates, and takes NaN to 0.
        (texel * 255.0 + 0.5).to_array().map(|value| value as u8)
    }

    fn from_bytes(texel: [u8; 4]) -> Self {
        texel
    }
}

impl Texel for [f16; 4] {
    fn from_float(texel: Vec4) -> Self {
        let mut halves = [f16::ZERO; 4];
        halves.convert_from_f32_slice(&texel.to_array());
        halves
    }
}

impl Texel for Vec4 {
    fn from_float(texel: Vec4) -> Self {
        texel
    }
}

/// Decodes the sRGB transfer function of R, G and B.
pub fn linear_from_srgb(texel: Vec4) -> Vec4 {
    let decode = |v: f32| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    texel.xyz().map(decode).extend(texel.w)
}

/// Applies the sRGB transfer function to R, G and B.
pub fn srgb_from_linear(texel: Vec4) -> Vec4 {
    let encode = |v: f32| if v <= 0.003_130_8 { v * 12.92 } else { 1.055 * v.powf(1.0 / 2.4) - 0.055 };
    texel.xyz().map(encode).extend(texel.w)
}

impl Texture {
    /// The same picture in a format that every card samples: RGBA8, or floats where 8 bits would lose.
    /// With `srgb`, values that end up as floats are made linear, since a sampler will not do it.
    pub fn expanded(&self, srgb: bool) -> Self {
        let srgb = srgb && !self.format.is_linear_only();
        let format = self.expanded_format(srgb);
        let length = self.shape().bytes(format);
        let data = match format {
            Format::RGBA8 => Data::Bytes(self.decode_all::<_, [u8; 4]>(length)),
            Format::RGBA16F if srgb => Data::Shorts(self.decode_all::<_, Linearised>(length)),
            Format::RGBA16F => Data::Shorts(self.decode_all::<_, [f16; 4]>(length)),
            _ => Data::Floats(self.decode_all::<_, [f32; 4]>(length)),
        };
        let packed = Self::packed(format, self.shape(), data);
        Self { srgb: packed.srgb.or(self.srgb), swizzle: self.swizzle, ..packed }
    }

    /// [`Self::expanded`], for a reader that must change the texels: blocks grow up to 72 times.
    pub(super) fn expanded_within_limit(&self) -> Result<Self, Error> {
        self.shape().check(self.expanded_format(false))?;
        Ok(self.expanded(false))
    }

    fn expanded_format(&self, srgb: bool) -> Format {
        let bits = self.format.bits();
        let half_holds_it = bits <= 11 || srgb || (bits == 16 && self.format.is_float());
        if bits <= 8 && !self.format.is_linear_only() {
            Format::RGBA8
        } else if half_holds_it && self.format.numeric != super::format::Numeric::Fixed5 {
            Format::RGBA16F
        } else {
            Format::RGBA32F
        }
    }

    /// One slice as a sampler would see it through the swizzle, but with no colour conversion.
    pub fn pixels(&self, mip: u32, layer: u32, face: u32, slice: u32) -> Result<Pixels, Error> {
        let size = self.mip_size(mip);
        let asked = [
            ("mip", mip, self.mips),
            ("layer", layer, self.layers),
            ("face", face, self.faces),
            ("slice", slice, size.z),
        ];
        if let Some((what, index, count)) = asked.into_iter().find(|(_, index, count)| index >= count) {
            return Err(Error::NoSuchSurface { what, index, count });
        }
        let count = size.x as usize * size.y as usize;
        limits::at_most("the decoded size in bytes", 16 * count, limits::FILE_BYTES)?;
        let mut slices = self.surface(mip, layer, face).chunks(self.format.surface_bytes(size.with_z(1)));
        let mut texels = bytemuck::zeroed_vec(count);
        decode_slice(
            self.format,
            slices.nth(slice as usize).unwrap_or_default(),
            size.truncate(),
            &mut texels,
        );
        if self.swizzle != Channel::RGBA {
            texels
                .par_iter_mut()
                .for_each(|texel| *texel = self.swizzle.map(|from| from.pick(*texel)).into());
        }
        Ok(Pixels { size: size.truncate(), texels })
    }

    /// Every surface as texels `T`, in `length` bytes of their components `C`.
    fn decode_all<C: Pod, T: Texel>(&self, length: usize) -> Vec<C> {
        let mut components = bytemuck::zeroed_vec(length / size_of::<C>());
        let mut rest: &mut [T] = bytemuck::cast_slice_mut(&mut components);
        let mut jobs = Vec::new();
        for (mip, layer, face) in self.shape().surfaces() {
            let size = self.mip_size(mip).with_z(1);
            for slice in self.surface(mip, layer, face).chunks(self.format.surface_bytes(size)) {
                jobs.extend(
                    rest.split_off_mut(..size.x as usize * size.y as usize).map(|out| (slice, size, out)),
                );
            }
        }
        jobs.into_par_iter()
            .for_each(|(slice, size, out)| decode_slice(self.format, slice, size.truncate(), out));
        components
    }
}

impl Texel for [f32; 4] {
    fn from_float(texel: Vec4) -> Self {
        texel.into()
    }
}

/// Half floats, written through the sRGB transfer function.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Linearised([f16; 4]);

impl Texel for Linearised {
    fn from_float(texel: Vec4) -> Self {
        Self(Texel::from_float(linear_from_srgb(texel)))
    }
}

fn decode_slice<T: Texel>(format: Format, bytes: &[u8], size: UVec2, out: &mut [T]) {
    let width = size.x as usize;
    let rows = bytes.par_chunks(format.surface_bytes(glam::uvec3(size.x, 1, 1)));
    let strips = out.par_chunks_mut(width * format.block.height as usize);
    rows.zip(strips).with_min_len(4096 / width + 1).for_each(|(row, strip)| match format.codec {
        Codec::Fields(layout) => fields::decode_row(format, layout, row, strip),
        _ => blocks::decode_strip(format, row, width, strip),
    });
}
