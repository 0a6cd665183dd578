//! How many surfaces a texture has, and how large they are.

use glam::{UVec2, UVec3};

use super::{Error, Format};
use crate::limits::{self, at_most};

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub size: UVec3,
    pub mips: u32,
    pub layers: u32,
    pub faces: u32,
}

impl Shape {
    pub fn flat(size: UVec2) -> Self {
        Self { size: size.extend(1), mips: 1, layers: 1, faces: 1 }
    }

    /// The number of mips down to one texel.
    pub fn full_mips(self) -> u32 {
        self.size.max_element().max(1).ilog2() + 1
    }

    /// Refuses a header's claims before anything is computed from them or allocated for them.
    pub fn check(self, format: Format) -> Result<(), Error> {
        if self.size.min_element() == 0 {
            return Err(Error::damaged("its width or height is 0"));
        }
        at_most("the longest side", self.size.max_element() as usize, limits::TEXTURE_SIDE)?;
        if self.mips > self.full_mips() {
            let (claimed, full) = (self.mips, self.full_mips());
            return Err(Error::Damaged(format!("it claims {claimed} mips, but its size allows {full}")));
        }
        let surfaces = self.layers as usize * (self.mips * self.faces) as usize;
        at_most("the number of surfaces", surfaces, limits::SURFACES)?;
        Ok(at_most("the texels' size in bytes", self.bytes(format), limits::FILE_BYTES)?)
    }

    pub fn mip_size(self, mip: u32) -> UVec3 {
        (self.size >> mip.min(31)).max(UVec3::ONE)
    }

    /// Every `(mip, layer, face)`, the face changing fastest.
    pub fn surfaces(self) -> impl Iterator<Item = (u32, u32, u32)> {
        let images = self.layers * self.faces;
        (0..self.mips * images).map(move |i| (i / images, i % images / self.faces, i % self.faces))
    }

    pub fn index(self, mip: u32, layer: u32, face: u32) -> Option<usize> {
        let exists = mip < self.mips && layer < self.layers && face < self.faces;
        exists.then(|| ((mip * self.layers + layer) * self.faces + face) as usize)
    }

    /// The size of all surfaces of one mip.
    pub fn level_bytes(self, format: Format, mip: u32) -> usize {
        format.surface_bytes(self.mip_size(mip)).saturating_mul(self.layers as usize * self.faces as usize)
    }

    pub fn bytes(self, format: Format) -> usize {
        (0..self.mips).map(|mip| self.level_bytes(format, mip)).fold(0, usize::saturating_add)
    }
}
