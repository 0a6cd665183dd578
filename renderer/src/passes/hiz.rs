//! Depth pyramids. Mip 0 has half the source's size, and every size is rounded up, so each texel covers
//! exactly the pixels under it whatever the source's size.

use glam::UVec2;

use super::cull::CullView;
use crate::Result;
use crate::frame::{Buffer, Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::{Format, Shape};
use crate::shader::{Compute, Variant, params};

const MIPS_A_PASS: u32 = 6;
/// A thread reads this many pixels across and down.
const THREAD_PX: u32 = 4;

params! {
    struct Reduce {
        source: Variant,
        visibility: Read<u64>,
        image: Sampled,
        size: UVec2,
        /// Optional: for each layer, the view whose needed pixels alone are reduced.
        views: Read<CullView>,
        mips: [Storage; MIPS_A_PASS as usize],
    }
    const SOURCE_VISIBILITY: u32 = 0;
    const SOURCE_DEPTH: u32 = 1;
    const SOURCE_PYRAMID: u32 = 2;
}

const REDUCE: Compute<Reduce> = Compute::with_group("hiz", 16, 16);

#[derive(Clone)]
pub enum Depths {
    Visibility(Buffer<u64>, UVec2),
    Image(Image),
    /// The farthest and the nearest depth of each pixel.
    Ranges(Image),
}

/// The camera's pyramid also holds the nearest depths, and has mips for tiles of up to 128 pixels.
pub fn describe(depths: &Depths) -> Desc {
    let (size, format, hint, layers) = match depths {
        Depths::Visibility(_, size) => (*size, Format::RG32F, Hint::Depth, 1),
        Depths::Ranges(image) => (image.size(), Format::RG32F, Hint::Depth, 1),
        Depths::Image(image) => (image.size(), Format::R32F, Hint::ShadowDepth, image.desc().layers()),
    };
    let used = (size + 1) / 2;
    let padded = used.map(|side| side.max(64).next_power_of_two());
    Desc { used: Some(used), ..Desc::new(format, padded, hint).shape(Shape::Layers(layers)).mips(u32::MAX) }
}

/// The mip of one texel.
pub fn top(hiz: &Image) -> Sampled {
    hiz.sampled_mip(hiz.mips() - 1)
}

pub fn build(frame: &mut Frame, depths: &Depths, hiz: &Image) -> Result<()> {
    build_for(frame, depths, hiz, Read::default())
}

/// Builds only the parts that the views need, each in its layer.
pub fn build_for(frame: &mut Frame, depths: &Depths, hiz: &Image, mut views: Read<CullView>) -> Result<()> {
    for first in (0..hiz.mips()).step_by(MIPS_A_PASS as usize) {
        let (source, visibility, image, size) = match (first.checked_sub(1), depths) {
            (Some(above), _) => {
                (SOURCE_PYRAMID, Read::default(), hiz.sampled_mip(above), hiz.mip_size(above))
            }
            (None, Depths::Visibility(buffer, size)) => {
                (SOURCE_VISIBILITY, buffer.read(), Sampled::default(), *size)
            }
            (None, Depths::Ranges(image)) => (SOURCE_PYRAMID, Read::default(), image.sampled(), image.size()),
            (None, Depths::Image(image)) => (SOURCE_DEPTH, Read::default(), image.sampled(), image.size()),
        };
        let mips = std::array::from_fn(|step| {
            let mip = first + step as u32;
            if mip < hiz.mips() { hiz.storage_mip(mip) } else { Storage::default() }
        });
        let threads = ((size + THREAD_PX - 1) / THREAD_PX).extend(hiz.desc().layers());
        frame.dispatch_layers(
            REDUCE,
            threads,
            Reduce {
                source: Variant(source),
                visibility,
                image,
                size,
                views: std::mem::take(&mut views),
                mips,
            },
        )?;
    }
    Ok(())
}
