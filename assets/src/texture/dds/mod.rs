//! DirectDraw Surface files, with legacy or DX10 headers.

mod layout;
mod pixel_format;

use ddsfile::{Caps2, HeaderFlags};
use glam::{UVec3, vec2};
use rayon::prelude::*;

use super::{Channel, Data, Description, Error, Format, Shape, Texture};
use pixel_format::{Encoding, PixelFormat};

pub(super) const MAGIC: &[u8] = b"DDS ";

const PALETTE_BYTES: usize = 1024;

/// The file's first bytes, as words. The size fields are not among them: exporters get those wrong.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    _magic_and_size: [u32; 2],
    flags: u32,
    height: u32,
    width: u32,
    _pitch: u32,
    depth: u32,
    mips: u32,
    _reserved: [u32; 11],
    pixel_format: PixelFormat,
    _caps: u32,
    caps2: u32,
    _unused: [u32; 3],
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header10 {
    format: u32,
    dimension: u32,
    misc: u32,
    layers: u32,
    alpha_mode: u32,
}

fn headers(bytes: &[u8], start: &mut usize) -> Result<(Header, Option<Header10>), Error> {
    let header: Header = take(bytes, start)?;
    Ok((header, header.pixel_format.is_dx10().then(|| take(bytes, start)).transpose()?))
}

pub(super) fn claim(start: &[u8]) -> Option<(Shape, Format)> {
    let ((header, dx10), about) = (headers(start, &mut 0).ok()?, &mut Description::default());
    let shape = shape(&header, dx10, about);
    let possible = Shape { mips: shape.mips.min(shape.full_mips()), ..shape };
    Some((possible, header.pixel_format.interpret(dx10, about).ok()?.format))
}

pub(super) fn read(bytes: Vec<u8>, about: &mut Description) -> Result<Texture, Error> {
    let mut start = 0;
    let (header, dx10) = headers(&bytes, &mut start)?;
    about.container = if dx10.is_some() { "DDS (DX10 header)" } else { "DDS" }.into();
    let claimed = shape(&header, dx10, about);
    about.set_shape(claimed);

    let stored = header.pixel_format.interpret(dx10, about)?;
    let palette = stored.encoding == Encoding::Palette;
    let palette = palette.then(|| take::<[[u8; 4]; PALETTE_BYTES / 4]>(&bytes, &mut start)).transpose()?;
    let mut texture = layout::find(bytes, start, stored.format, claimed, about)?;
    texture.swizzle = stored.swizzle;
    texture.srgb = texture.srgb.or(stored.srgb.then_some(true));

    let (note, texture) = match (stored.encoding, palette) {
        (_, Some(palette)) => {
            ("the palette was applied", rewritten(&texture, |[i, ..]| palette[usize::from(i)]))
        }
        (Encoding::Premultiplied, _) => {
            ("premultiplied color was divided by alpha", rewritten(&texture, straight))
        }
        (Encoding::NormalInAlpha, _) => ("the normal's X was taken from alpha", rewritten(&texture, normal)),
        _ => return Ok(texture),
    };
    about.notes.push(note.into());
    texture
}

fn take<T: bytemuck::Pod>(bytes: &[u8], start: &mut usize) -> Result<T, Error> {
    let range = *start..*start + size_of::<T>();
    *start = range.end;
    let cut = Error::Truncated { needed: range.end as u64, found: bytes.len() as u64 };
    bytes.get(range).map(bytemuck::pod_read_unaligned).ok_or(cut)
}

fn shape(header: &Header, dx10: Option<Header10>, about: &mut Description) -> Shape {
    const TEXTURE_1D: u32 = 2;
    const TEXTURE_3D: u32 = 4;
    const CUBE: u32 = 4;
    let caps = Caps2::from_bits_truncate(header.caps2);
    let mut size = UVec3::new(header.width, header.height, 1);
    let (mut layers, mut faces) = (1, 1);
    match dx10 {
        Some(dx10) if dx10.dimension == TEXTURE_3D => size.z = header.depth.max(1),
        Some(dx10) => {
            size.y = if dx10.dimension == TEXTURE_1D { size.y.max(1) } else { size.y };
            layers = dx10.layers.max(1);
            faces = if dx10.misc & CUBE == 0 { 1 } else { 6 };
        }
        None if caps.contains(Caps2::CUBEMAP) => match (caps & Caps2::CUBEMAP_ALLFACES).bits().count_ones() {
            0 | 6 => faces = 6,
            some => {
                about.notes.push(format!("the cube has only {some} faces, which are read as layers"));
                layers = some;
            }
        },
        None if caps.contains(Caps2::VOLUME) || header.flags & HeaderFlags::DEPTH.bits() != 0 => {
            size.z = header.depth.max(1);
        }
        None => {}
    }
    Shape { size, mips: header.mips.max(1), layers, faces }
}

/// For the few encodings that no sampler undoes.
fn rewritten(texture: &Texture, change: impl Fn([u8; 4]) -> [u8; 4] + Sync) -> Result<Texture, Error> {
    let mut texture = Texture { swizzle: Channel::RGBA, ..texture.expanded_within_limit()? };
    if let (Format::RGBA8, Data::Bytes(bytes)) = (texture.format, &mut texture.data) {
        bytes.as_chunks_mut().0.par_iter_mut().for_each(|texel| *texel = change(*texel));
    }
    Ok(texture)
}

fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let divide =
        |value: u8| (u32::from(value) * 255).checked_div(a.into()).map_or(value, |v| v.min(255) as u8);
    [divide(r), divide(g), divide(b), a]
}

fn normal([_, y, _, x]: [u8; 4]) -> [u8; 4] {
    let z = (1.0 - (vec2(x.into(), y.into()) / 127.5 - 1.0).length_squared()).max(0.0).sqrt();
    [x, y, (z * 127.5 + 128.0) as u8, 255]
}
