//! Decoded texels as an image file should hold them.

use glam::Vec4;
use rayon::prelude::*;

use super::{Channel, Pixels, Texture, linear_from_srgb};

impl Texture {
    /// This texture's `pixels` as stored values from 0 to 1, for a PNG: one channel is grey, and signed
    /// channels are mapped from -1..1.
    pub fn stored(&self, mut pixels: Pixels) -> Pixels {
        let signed = self.format.is_signed();
        let has_alpha = self.format.channels() == 4 && self.swizzle[3] != Channel::One;
        let bias = Vec4::new(0.5, 0.5, 0.5, if has_alpha { 0.5 } else { 0.0 });
        self.convert(&mut pixels, |texel| if signed { texel * (1.0 - bias) + bias } else { texel });
        pixels
    }

    /// This texture's `pixels` as linear values, for an EXR: one channel is grey, integers are whole,
    /// and sRGB is decoded where `srgb` says that it was encoded.
    pub fn linear(&self, mut pixels: Pixels, srgb: bool) -> Pixels {
        let scale = self.format.integer_scale();
        self.convert(&mut pixels, |texel| match scale {
            Some(scale) => (texel * Vec4::from(self.swizzle.map(|from| from.pick(scale)))).round(),
            None if srgb && !self.format.is_linear_only() => linear_from_srgb(texel),
            None => texel,
        });
        pixels
    }

    pub(super) fn is_grey(&self) -> bool {
        self.format.channels() == 1 && !self.format.is_alpha_only() && self.swizzle == Channel::RGBA
    }

    fn convert(&self, pixels: &mut Pixels, change: impl Fn(Vec4) -> Vec4 + Sync) {
        let grey = self.is_grey();
        pixels.texels.par_iter_mut().for_each(|texel| {
            let changed = change(*texel);
            *texel = if grey { Vec4::splat(changed.x).with_w(changed.w) } else { changed };
        });
    }
}
