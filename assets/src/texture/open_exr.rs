//! OpenEXR files: color, or a lone channel such as depth or luminance.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers};
use glam::{UVec2, Vec4};
use rayon::prelude::*;

use super::{Description, Error, Format, Shape, Texture};
use crate::limits::{FILE_BYTES, at_most};

pub(super) const MAGIC: &[u8] = &[0x76, 0x2f, 0x31, 0x01];

fn flat(size: exr::math::Vec2<usize>) -> Shape {
    Shape::flat(UVec2::new(size.0 as u32, size.1 as u32))
}

pub(super) fn claim(start: &[u8]) -> Option<(Shape, Format)> {
    let meta = MetaData::read_from_buffered(start, false).ok()?;
    Some((flat(meta.headers.first()?.shared_attributes.display_window.size), Format::RGBA32F))
}

pub(super) fn read(bytes: Vec<u8>, about: &mut Description) -> Result<Texture, Error> {
    about.container = "EXR".into();
    let meta = MetaData::read_from_buffered(&bytes[..], false).map_err(Error::damaged)?;
    let header = meta.headers.first().ok_or_else(|| Error::damaged("it has no image"))?;
    let channels = &header.channels.list;
    let names: Vec<String> = channels.iter().map(|channel| channel.name.to_string()).collect();
    let kind = channels.first().map(|channel| format!("{:?}", channel.sample_type)).unwrap_or_default();
    about.format = format!("{kind} {}", names.join(" ").escape_debug());

    let window = header.shared_attributes.display_window;
    let (shape, stored) = (flat(window.size), flat(header.layer_size));
    about.set_shape(shape);
    shape.check(Format::RGBA32F)?;
    stored.check(Format::RGBA32F)?;
    let unpacked = header.layer_size.area() * header.channels.bytes_per_pixel;
    at_most("the texels' size in bytes", unpacked, FILE_BYTES)?;
    // Each chunk has an offset and a header.
    if header.chunk_count > bytes.len() / 16 {
        return Err(Error::Truncated { needed: 16 * header.chunk_count as u64, found: bytes.len() as u64 });
    }
    if header.deep || channels.iter().any(|channel| channel.sampling.area() > 1) {
        return about.refuse(if header.deep { "deep EXR" } else { "EXR with subsampled chroma" });
    }

    // The reader takes the file, which is then freed before the texels are allocated.
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes));
    let layer = image.map_err(Error::damaged)?.layer_data;
    let samples = choose(&names).map(|index| Some(&layer.channel_data.list.get(index?)?.sample_data));
    let origin = layer.attributes.layer_position;
    let (left, top) = (
        i64::from(window.position.0) - i64::from(origin.0),
        i64::from(window.position.1) - i64::from(origin.1),
    );

    // What the display window has beyond the stored pixels is empty.
    let mut texels = bytemuck::zeroed_vec::<Vec4>(window.size.area());
    let within = |at: i64, count: usize| usize::try_from(at).ok().filter(|&at| at < count);
    texels.par_chunks_mut(window.size.0).enumerate().for_each(|(y, row)| {
        let Some(y) = within(top + y as i64, layer.size.1) else { return };
        for (x, texel) in (left..).zip(row) {
            if let Some(index) = within(x, layer.size.0).map(|x| y * layer.size.0 + x) {
                let value =
                    |c: usize| samples[c].map_or(Vec4::W[c], |it| it.value_by_flat_index(index).to_f32());
                *texel = Vec4::new(value(0), value(1), value(2), value(3));
            }
        }
    });
    Ok(Texture::from_rgba32f(shape.size.truncate(), texels))
}

/// Which channels are shown as R, G, B and A: the plain ones, else those of the first layer that has
/// color (`Combined.R`), else one channel as grey.
fn choose(names: &[String]) -> [Option<usize>; 4] {
    let find = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let layers =
        || names.iter().filter_map(|name| name.strip_suffix(['R', 'r']).filter(|it| it.ends_with('.')));
    let layer = if find("R").is_some() { "" } else { layers().next().unwrap_or_default() };
    let [r, g, b, a] = ["R", "G", "B", "A"].map(|channel| find(&format!("{layer}{channel}")));
    if g.or(b).is_some() {
        return [r, g, b, a];
    }
    let grey = r.or(find("Y")).or((0..names.len()).find(|&index| Some(index) != a));
    [grey, grey, grey, a]
}
