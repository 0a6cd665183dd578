//! Khronos KTX 2.0 files.

mod basis;
mod container;
mod levels;
mod metadata;
mod overrun;

use glam::UVec3;
use ktx2::{ColorModel, Header, TransferFunction};

use super::format::Codec;
use super::{Description, Error, Format, Shape, Texture};
use basis::Basis;
use container::Container;

/// Zero marks an unused dimension, or mips that the reader may generate.
fn shape(header: &Header) -> Shape {
    let size = UVec3::new(header.pixel_width, header.pixel_height, header.pixel_depth).max(UVec3::ONE);
    let (mips, layers) = (header.level_count.max(1), header.layer_count.max(1));
    Shape { size, mips, layers, faces: header.face_count }
}

pub(super) fn claim(start: &[u8]) -> Option<(Shape, Format)> {
    let header = Header::from_bytes(start.first_chunk()?).ok().filter(|it| matches!(it.face_count, 1 | 6))?;
    // Basis files name no format.
    let format = header.format.map_or(Some(Format::BC7), |it| Some(Format::from_vulkan(it.value())?.0));
    Some((shape(&header), format?))
}

pub(super) fn read(bytes: Vec<u8>, about: &mut Description) -> Result<Texture, Error> {
    about.container = "KTX2".into();
    let file = Container::parse(&bytes)?;
    let header = file.header;
    let shape = shape(&header);
    about.set_shape(shape);
    about.supercompression = header.supercompression_scheme.map(|scheme| format!("{scheme:?}"));
    about.metadata = metadata::text(&bytes[file.key_values.clone()]);
    if !matches!(shape.faces, 1 | 6) {
        return Err(Error::Damaged(format!("it has {} faces, where 1 or 6 are allowed", shape.faces)));
    }
    if file.premultiplied {
        about.notes.push("color is premultiplied by alpha, and is shown that way".into());
    }

    let mut srgb = match file.transfer {
        Some(TransferFunction::SRGB) => Some(true),
        Some(TransferFunction::Linear) => Some(false),
        other => {
            about.notes.extend(other.map(|curve| format!("the transfer function {curve:?} is not applied")));
            None
        }
    };

    let mut texture = if let Some(basis) = Basis::of(&file) {
        about.format = basis.name().into();
        basis.transcode(bytes, &file, shape, about)?
    } else {
        let (format, twin) = format(&file, about)?;
        srgb = if twin { Some(true) } else { srgb };
        file.read_levels(bytes, format, shape)?
    };
    texture.srgb = texture.srgb.or(srgb);
    metadata::apply(texture, about)
}

/// The format, and whether the file names its sRGB twin.
fn format(file: &Container, about: &mut Description) -> Result<(Format, bool), Error> {
    let named = file.header.format;
    let Some((mut format, srgb)) = named.and_then(|format| Format::from_vulkan(format.value())) else {
        let model = file.model.map_or("of no color model".into(), |model| format!("{model:?}"));
        return about.refuse(match named.map(|format| format!("{format:?}")) {
            Some(name) if !name.starts_with("Format(") => name,
            _ => format!("{model} (VkFormat {})", named.map_or(0, |format| format.value())),
        });
    };
    about.set_format(format.name, srgb);
    // Vulkan spells Y, Cb and Cr as G, B and R; only the color model tells them apart.
    if let (Codec::Pairs([v, y, u, second_y]), Some(ColorModel::YUVSDA)) = (format.codec, file.model) {
        format.codec = Codec::Yuv([y, u, v, second_y]);
    }
    Ok((format, srgb))
}
