//! Single images: PNG, JPEG, WebP, TGA and EXR.

use std::io::Cursor;

use glam::UVec2;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{Data, Error, Format, MAX_BYTES, Shape, Texture};

/// Reads the header only.
pub(super) fn decoder(bytes: &[u8]) -> Result<(ImageFormat, impl ImageDecoder), Error> {
    // TGA has no signature, so it is what remains.
    let container =
        image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).unwrap_or(ImageFormat::Tga);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), container);
    reader.limits(limits);
    match reader.into_decoder() {
        Ok(decoder) => Ok((container, decoder)),
        Err(_) if container == ImageFormat::Tga => Err(Error::UnknownContainer),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn format_for(color: ColorType) -> Format {
    match color.bytes_per_pixel() / color.channel_count() {
        1 => Format::RGBA8,
        2 => Format::RGBA16,
        _ => Format::RGBA32F,
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Texture, Error> {
    let (_, decoder) = decoder(bytes)?;
    let format = format_for(decoder.color_type());
    let shape = Shape::flat(UVec2::from(decoder.dimensions()));
    shape.check(format)?;
    let image = DynamicImage::from_decoder(decoder)?;
    let data = match format {
        Format::RGBA8 => Data::Bytes(image.into_rgba8().into_raw()),
        Format::RGBA16 => Data::Shorts(image.into_rgba16().into_raw()),
        _ => Data::Floats(image.into_rgba32f().into_raw()),
    };
    Ok(Texture::packed(format, shape, data))
}
