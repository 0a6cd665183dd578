//! Makes the smaller mips that a file lacks, for a texture that is too large to upload.

use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::{Texel, decode_slice, linear_from_srgb, srgb_from_linear};
use crate::texture::{Data, Format, Shape, Texture};

impl Texture {
    /// The first layer, box-filtered from the last mip down to `size`, as RGBA8 or as linear floats.
    pub fn reduced(&self, size: UVec2, srgb: bool) -> Self {
        let (mip, srgb) = (self.mips - 1, srgb && !self.format.is_linear_only());
        let from = self.mip_size(mip).truncate();
        let size = size.clamp(UVec2::ONE, from);
        let row = |index: u32| {
            let (face, y) = (index / size.y, index % size.y);
            let span = |at: u32, axis: usize| {
                [at, at + 1].map(|at| (u64::from(at) * u64::from(from[axis]) / u64::from(size[axis])) as u32)
            };
            let ([top, bottom], block) = (span(y, 1), self.format.block.height);
            let first = top / block * block;
            let strip = UVec2::new(from.x, bottom.next_multiple_of(block).min(from.y) - first);
            let start = self.format.surface_bytes(glam::uvec3(from.x, 1, 1)) * (top / block) as usize;
            let mut texels = vec![Vec4::ZERO; strip.element_product() as usize];
            decode_slice(self.format, &self.surface(mip, 0, face)[start..], strip, &mut texels);
            (0..size.x).map(move |x| {
                let [left, right] = span(x, 0);
                let under = (top - first..bottom - first)
                    .flat_map(|y| &texels[(y * from.x + left) as usize..(y * from.x + right) as usize]);
                let sum: Vec4 = under.map(|texel| if srgb { linear_from_srgb(*texel) } else { *texel }).sum();
                sum / ((right - left) * (bottom - top)) as f32
            })
        };
        let means = (0..self.faces * size.y).into_par_iter().flat_map_iter(row);
        let (format, data) = if self.format.bits() <= 8 && !self.format.is_linear_only() {
            let bytes = |mean| <[u8; 4]>::from_float(if srgb { srgb_from_linear(mean) } else { mean });
            (Format::RGBA8, Data::Bytes(means.flat_map_iter(bytes).collect()))
        } else {
            (Format::RGBA32F, Data::Vectors(means.collect()))
        };
        let shape = Shape { size: size.extend(1), mips: 1, layers: 1, faces: self.faces };
        let packed = Self::packed(format, shape, data);
        Self { srgb: packed.srgb.or(self.srgb), swizzle: self.swizzle, ..packed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_is_averaged_and_no_texel_of_an_odd_side_is_lost() {
        let stripes = (0..5 * 4).flat_map(|at| if at / 5 % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
        let texture = Texture::from_rgba8(UVec2::new(5, 4), stripes.collect());
        assert_eq!(texture.reduced(UVec2::splat(2), true).surface(0, 0, 0), [188, 188, 188, 255].repeat(4));
        assert_eq!(texture.reduced(UVec2::ONE, false).surface(0, 0, 0), [128, 128, 128, 255]);
        let ramp = Texture::from_rgba32f(UVec2::new(5, 1), (0..5).map(|at| Vec4::splat(at as f32)).collect());
        let halves = ramp.reduced(UVec2::new(2, 1), false).pixels(0, 0, 0, 0).unwrap().texels;
        assert_eq!(halves, [0.5, 3.0].map(Vec4::splat));
    }
}
