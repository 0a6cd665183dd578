//! The exact texels of integer formats, which floats hold only up to 2^24.

use glam::UVec3;

use super::format::{Codec, Field};
use super::{Channel, Texture};

impl Texture {
    /// A texel as [`Self::linear`] gives it, but unrounded. `None` outside the texture, and for a format
    /// that holds no integers.
    pub fn whole_texel(&self, mip: u32, layer: u32, face: u32, at: UVec3) -> Option<[i64; 4]> {
        let (Codec::Fields(fields), Some(_)) = (self.format.codec, self.format.integer_scale()) else {
            return None;
        };
        let size = Some(self.mip_size(mip)).filter(|size| at.cmplt(*size).all())?;
        let index = (at.z as usize * size.y as usize + at.y as usize) * size.x as usize + at.x as usize;
        let bytes = self.surface(mip, layer, face).chunks(self.format.block.bytes as usize).nth(index)?;
        let block = bytes.iter().rev().fold(0, |block, byte| block << 8 | u128::from(*byte));
        let stored = |channel: Channel| match (channel, fields.get(channel as usize)) {
            (_, Some(&Field { shift, bits: bits @ 1.. })) => {
                let top = ((block >> shift) as u64) << (64 - bits);
                if self.format.is_signed() { top as i64 >> (64 - bits) } else { (top >> (64 - bits)) as i64 }
            }
            (Channel::A | Channel::One, _) => 1,
            _ => 0,
        };
        let grey = [Channel::R, Channel::R, Channel::R, Channel::A];
        Some(if self.is_grey() { grey } else { self.swizzle }.map(stored))
    }
}
