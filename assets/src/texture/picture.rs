//! Single images: PNG, JPEG, WebP and TGA.

use std::io::Cursor;

use glam::UVec2;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{Data, Description, Error, Format, Shape, Texture};
use crate::limits::FILE_BYTES;

/// Reads the header only.
fn decoder<'a>(bytes: impl AsRef<[u8]> + 'a) -> Result<(ImageFormat, impl ImageDecoder + 'a), Error> {
    // TGA has no signature, so it is what remains.
    let container = image::guess_format(bytes.as_ref())
        .ok()
        .filter(ImageFormat::reading_enabled)
        .unwrap_or(ImageFormat::Tga);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(FILE_BYTES as u64);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), container);
    reader.limits(limits);
    match reader.into_decoder() {
        Ok(decoder) => Ok((container, decoder)),
        Err(_) if container == ImageFormat::Tga => Err(Error::UnknownContainer),
        Err(error) => Err(error.into()),
    }
}

fn format_for(color: ColorType) -> Format {
    if color.bytes_per_pixel() == color.channel_count() { Format::RGBA8 } else { Format::RGBA16 }
}

pub(super) fn claim(start: &[u8]) -> Option<(Shape, Format)> {
    let (_, decoder) = decoder(start).ok()?;
    Some((Shape::flat(decoder.dimensions().into()), format_for(decoder.color_type())))
}

pub(super) fn read(bytes: Vec<u8>, about: &mut Description) -> Result<Texture, Error> {
    let found = bytes.len() as u64;
    // The decoder takes the file, which is then freed before the texels are widened to RGBA.
    let (container, decoder) = decoder(bytes)?;
    about.container = format!("{container:?}").to_uppercase();
    about.format = format!("{:?}", decoder.original_color_type()).to_uppercase();
    let format = format_for(decoder.color_type());
    let shape = Shape::flat(UVec2::from(decoder.dimensions()));
    shape.check(format)?;
    // Deflate expands at most 1032 times, a TGA packet of two bytes holds 128 texels, and a JPEG block
    // takes at least a bit.
    let unpacked = u64::from(shape.size.x) * u64::from(shape.size.y);
    let needed = match container {
        ImageFormat::Png => unpacked / 8 / 1032,
        ImageFormat::Tga => unpacked / 64,
        ImageFormat::Jpeg => unpacked / 64 / 8,
        _ => 0,
    };
    if needed > found {
        return Err(Error::Truncated { needed, found });
    }
    let image = DynamicImage::from_decoder(decoder)?;
    let data = match format {
        Format::RGBA8 => Data::Bytes(image.into_rgba8().into_raw()),
        _ => Data::Shorts(image.into_rgba16().into_raw()),
    };
    Ok(Texture::packed(format, shape, data))
}
