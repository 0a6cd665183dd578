//! What a texel format is: its block, its numbers in Vulkan and DXGI, and how it is decoded.

use glam::{UVec3, Vec4};

/// The smallest unit of storage: one texel, or a compressed tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub width: u32,
    pub height: u32,
    pub bytes: u32,
}

/// How stored bits become a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Numeric {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Ufloat,
    Sfloat,
    /// Signed, with five fraction bits.
    Fixed5,
}

/// Where a channel lies in a little-endian block. No bits means no such channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub shift: u8,
    pub bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Codec {
    /// R, G, B and A.
    Fields([Field; 4]),
    /// Two texels that share R and B: the fields are R, the first G, B and the second G.
    Pairs([Field; 4]),
    /// Packed BT.601 video-range Y, U, V and A. A block two texels wide has a second Y in place of A.
    Yuv([Field; 4]),
    Monochrome,
    SharedExponent,
    Rgbe,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc6h,
    Bc7,
    Etc2,
    Etc2A1,
    Etc2A8,
    Eac,
    Astc,
}

/// A way of storing texels. Whether they are sRGB is the texture's business, not the format's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    pub(super) name: &'static str,
    pub(super) block: Block,
    pub(super) codec: Codec,
    pub(super) numeric: Numeric,
    pub(super) channels: u8,
    /// The VkFormat and its sRGB twin; 0 for none.
    pub(super) vk: [u32; 2],
    /// The DXGI_FORMAT, its sRGB twin and its typeless form; 0 for none.
    pub(super) dxgi: [u8; 3],
    /// Whether a colour image of format `vk` can be read through a floating-point sampler.
    pub(super) sampled: bool,
}

impl Format {
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn block(self) -> Block {
        self.block
    }

    /// The VkFormat that samples these bytes as they are. Float and signed formats ignore `srgb`.
    pub fn vulkan(self, srgb: bool) -> Option<u32> {
        let number = self.vk[usize::from(srgb && !self.is_linear_only())];
        (self.sampled && number != 0).then_some(number)
    }

    pub fn channels(self) -> u32 {
        self.channels.into()
    }

    /// Whether values run from -1 to 1 rather than from 0 to 1. Floats are not counted.
    pub fn is_signed(self) -> bool {
        matches!(self.numeric, Numeric::Snorm | Numeric::Sint)
    }

    pub fn is_float(self) -> bool {
        matches!(self.numeric, Numeric::Ufloat | Numeric::Sfloat | Numeric::Fixed5)
    }

    /// Integer channels are decoded as fractions of their range; this multiplies them back.
    pub fn integer_scale(self) -> Option<Vec4> {
        let (Codec::Fields(fields), Numeric::Uint | Numeric::Sint) = (self.codec, self.numeric) else {
            return None;
        };
        let largest = |field: Field| match field.bits {
            0 => 1.0,
            bits => ((1u64 << (bits - u8::from(self.is_signed()))) - 1) as f32,
        };
        Some(fields.map(largest).into())
    }

    /// The size of a surface of tightly packed blocks.
    pub fn surface_bytes(self, size: UVec3) -> usize {
        let Block { width, height, bytes } = self.block;
        [size.x.div_ceil(width), size.y.div_ceil(height), size.z, bytes]
            .into_iter()
            .fold(1, |product, factor| product.saturating_mul(factor as usize))
    }

    pub(super) fn is_linear_only(self) -> bool {
        self.is_float() || self.is_signed()
    }

    /// The precision of the widest channel.
    pub(super) fn bits(self) -> u8 {
        match self.codec {
            Codec::Fields(fields) | Codec::Pairs(fields) | Codec::Yuv(fields) => {
                fields.iter().map(|field| field.bits).max().unwrap_or(0)
            }
            Codec::Rgbe => 32,
            Codec::Eac => 11,
            _ if self.is_float() => 16,
            _ => 8,
        }
    }

    /// Whether the only channel is alpha.
    pub(super) fn is_alpha_only(self) -> bool {
        matches!(self.codec, Codec::Fields([.., alpha]) if alpha.bits > 0 && self.channels == 1)
    }
}
