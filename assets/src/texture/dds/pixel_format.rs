//! From a DXGI number, a FourCC or a set of bit masks to a format.

use ddsfile::DxgiFormat;

use super::Header10;
use crate::texture::Channel::{self, A, B, G, One, R};
use crate::texture::format::{Codec, Field, Numeric};
use crate::texture::{Description, Error, Format, row};

const ALPHA_PIXELS: u32 = 0x1;
const ALPHA: u32 = 0x2;
const FOURCC: u32 = 0x4;
const PALETTE: u32 = 0x20;
const RGB: u32 = 0x40;
const YUV: u32 = 0x200;
const LUMINANCE: u32 = 0x2_0000;
const BUMP_LUMINANCE: u32 = 0x4_0000;
const SIGNED: u32 = 0x8_0000;
/// This and the next are NVIDIA Texture Tools' own.
const SRGB: u32 = 0x4000_0000;
const NORMAL_MAP: u32 = 0x8000_0000;

const FOURCCS: &[(&[&[u8; 4]], &str)] = &[
    (&[b"DXT1"], "BC1_RGBA_UNORM"),
    (&[b"DXT2", b"DXT3"], "BC2_UNORM"),
    (&[b"DXT4", b"DXT5", b"RXGB"], "BC3_UNORM"),
    (&[b"ATI1", b"BC4U"], "BC4_UNORM"),
    (&[b"BC4S"], "BC4_SNORM"),
    (&[b"ATI2", b"BC5U", b"A2XY"], "BC5_UNORM"),
    (&[b"BC5S"], "BC5_SNORM"),
    (&[b"BC6H"], "BC6H_UFLOAT"),
    (&[b"BC7L", b"BC7\0"], "BC7_UNORM"),
    (&[b"ETC ", b"ETC1", b"ETC2"], "ETC2_R8G8B8_UNORM"),
    (&[b"RGBG"], "R8G8_B8G8_UNORM"),
    (&[b"GRGB"], "G8R8_G8B8_UNORM"),
    (&[b"YUY2"], "YUY2"),
    (&[b"UYVY"], "UYVY"),
    // D3DFORMAT numbers.
    (&[&36u32.to_le_bytes()], "R16G16B16A16_UNORM"),
    (&[&110u32.to_le_bytes()], "R16G16B16A16_SNORM"),
    (&[&111u32.to_le_bytes()], "R16_SFLOAT"),
    (&[&112u32.to_le_bytes()], "R16G16_SFLOAT"),
    (&[&113u32.to_le_bytes()], "R16G16B16A16_SFLOAT"),
    (&[&114u32.to_le_bytes()], "R32_SFLOAT"),
    (&[&115u32.to_le_bytes()], "R32G32_SFLOAT"),
    (&[&116u32.to_le_bytes()], "R32G32B32A32_SFLOAT"),
    (&[&117u32.to_le_bytes()], "R8G8_SNORM"),
];

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct PixelFormat {
    _size: u32,
    flags: u32,
    fourcc: [u8; 4],
    bits: u32,
    masks: [u32; 4],
}

/// What the texels mean, beyond their format.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Plain,
    Palette,
    Premultiplied,
    NormalInAlpha,
}

pub(super) struct Stored {
    pub format: Format,
    /// A plain UNORM format is no claim to be linear: exporters write color that way by default.
    pub srgb: bool,
    pub swizzle: [Channel; 4],
    pub encoding: Encoding,
}

impl PixelFormat {
    pub fn is_dx10(&self) -> bool {
        &self.fourcc == b"DX10"
    }

    pub fn interpret(&self, dx10: Option<Header10>, about: &mut Description) -> Result<Stored, Error> {
        const PREMULTIPLIED: u32 = 2;
        const OPAQUE: u32 = 3;
        let (mut srgb, mut swizzle) = (self.has(SRGB), Channel::RGBA);
        let format = if let Some(dx10) = dx10 {
            let Some((format, twin)) = Format::from_dxgi(dx10.format) else {
                let name = DxgiFormat::try_from(dx10.format).map(|known| format!("{known:?}").to_uppercase());
                return about.refuse(name.unwrap_or_else(|_| format!("DXGI format {}", dx10.format)));
            };
            srgb = twin;
            format
        } else if self.has(FOURCC)
            || (self.fourcc != [0; 4] && !self.has(RGB | LUMINANCE | ALPHA | SIGNED | PALETTE))
        {
            let name = FOURCCS.iter().find(|(codes, _)| codes.contains(&&self.fourcc));
            match name.and_then(|(_, name)| Format::from_name(name)) {
                Some(format) => format,
                None => return about.refuse(format!("FourCC \"{}\"", self.fourcc.escape_ascii())),
            }
        } else {
            self.masked(&mut swizzle, about)?
        };
        about.set_format(format.name, srgb);

        let alpha_mode = dx10.map_or(0, |dx10| dx10.alpha_mode & 7);
        let premultiplied = matches!(&self.fourcc, b"DXT2" | b"DXT4") || alpha_mode == PREMULTIPLIED;
        let mut encoding = Encoding::Plain;
        match format.codec {
            Codec::Bc3 if &self.fourcc == b"RXGB" => swizzle = [A, G, B, One],
            Codec::Bc3 if self.has(NORMAL_MAP) => encoding = Encoding::NormalInAlpha,
            Codec::Bc2 | Codec::Bc3 if premultiplied => encoding = Encoding::Premultiplied,
            Codec::Fields(_) if dx10.is_none() && self.has(PALETTE) => {
                about.format = "P8".into();
                encoding = Encoding::Palette;
            }
            _ if alpha_mode == OPAQUE && format.channels == 4 => swizzle[3] = One,
            _ => {}
        }
        Ok(Stored { format, srgb, swizzle, encoding })
    }

    fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    fn masked(&self, swizzle: &mut [Channel; 4], about: &mut Description) -> Result<Format, Error> {
        let (mut bits, mut masks) = (self.bits, self.masks);
        if self.has(YUV | BUMP_LUMINANCE) {
            return about.refuse(if self.has(YUV) { "YUV by bit masks" } else { "bump map with luminance" });
        }
        if !self.has(ALPHA_PIXELS | ALPHA | SIGNED) {
            masks[3] = 0;
        }
        if self.has(PALETTE) {
            if self.has(ALPHA_PIXELS) && bits == 16 {
                return about.refuse("A8P8");
            }
            (bits, masks) = (8, [0xff, 0, 0, 0]);
        } else if self.has(LUMINANCE) {
            // Some writers count only the luminance's bits, and some put its mask outside the texel.
            bits = if masks[3] == 0xff00 { bits.max(16) } else { bits };
            let texel = u32::MAX.unbounded_shr(32u32.saturating_sub(bits));
            let luminance = if masks[0] & texel == 0 { texel & !masks[3] } else { masks[0] };
            // This exact header is how DirectXTex writes and reads a red and a green channel.
            if masks != [0xff, 0, 0, 0xff00] {
                *swizzle = [R, R, R, if masks[3] == 0 { One } else { G }];
            }
            masks = [luminance, masks[3], 0, 0];
        } else if self.has(ALPHA) && !self.has(RGB) {
            masks = [0, 0, 0, masks[3]];
        }
        if !matches!(bits, 8 | 16 | 24 | 32) {
            return about.refuse(format!("{bits} bits per texel by bit masks"));
        }
        let fields = masks
            .map(|mask| Field { shift: mask.trailing_zeros() as u8 % 32, bits: mask.count_ones() as u8 });
        let sound = |(mask, field): (u32, Field)| {
            (mask >> field.shift).trailing_ones() == u32::from(field.bits)
                && u32::from(field.shift + field.bits) <= bits
        };
        if masks == [0; 4] || !masks.into_iter().zip(fields).all(sound) {
            return Err(Error::Damaged(format!("{masks:x?} are not channel masks of a {bits}-bit texel")));
        }
        let numeric = if self.has(SIGNED) { Numeric::Snorm } else { Numeric::Unorm };
        let custom = row::fields("bit masks", fields, numeric, bits / 8);
        let same = |known: &&Format| {
            (known.codec, known.numeric, known.block) == (custom.codec, numeric, custom.block)
        };
        if let Some(known) = Format::all().iter().find(same) {
            return Ok(*known);
        }
        about.notes.push(format!("{bits} bits per texel, with the RGBA masks {masks:x?}"));
        Ok(custom)
    }
}
