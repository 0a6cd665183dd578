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
/// A workgroup reduces a block of this many pixels across and down.
const BLOCK_PX: u32 = 1 << MIPS_A_PASS;

params! {
    #[derive(Default)]
    struct Reduce {
        source: Variant,
        visibility: Read<u64>,
        image: Sampled,
        size: UVec2,
        /// Optional: for each layer, the view whose needed pixels alone are reduced.
        views: Read<CullView>,
        /// Of an atlas, the blocks to reduce.
        blocks: Read<UVec2>,
        mips: [Storage; MIPS_A_PASS as usize],
    }
    const SOURCE_VISIBILITY: u32 = 0;
    const SOURCE_DEPTH: u32 = 1;
    const SOURCE_PYRAMID: u32 = 2;
    const SOURCE_ATLAS: u32 = 3;
}

const REDUCE: Compute<Reduce> = Compute::with_group("hiz", 16, 16);

#[derive(Clone)]
pub enum Depths {
    Visibility(Buffer<u64>, UVec2),
    Image(Image),
    /// The farthest and the nearest depth of each pixel.
    Ranges(Image),
    /// An image of which only those blocks have changed since its pyramid was built.
    Atlas(Image, Read<UVec2>),
}

impl Depths {
    /// An atlas in which those views are being drawn.
    pub fn atlas(frame: &mut Frame, image: &Image, views: &[CullView]) -> Result<Self> {
        let blocks = |view: &CullView| {
            let (first, across) = (view.corner / BLOCK_PX, view.size.x.div_ceil(BLOCK_PX));
            (0..across * across).map(move |index| first + UVec2::new(index % across, index / across))
        };
        Ok(Self::Atlas(image.clone(), frame.upload(&views.iter().flat_map(blocks).collect::<Vec<_>>())?))
    }
}

/// The camera's pyramid also holds the nearest depths, and has mips for tiles of up to 128 pixels.
pub fn describe(depths: &Depths) -> Desc {
    let (size, format, hint, layers) = match depths {
        Depths::Visibility(_, size) => (*size, Format::RG32F, Hint::Depth, 1),
        Depths::Ranges(image) => (image.size(), Format::RG32F, Hint::Depth, 1),
        Depths::Image(image) => (image.size(), Format::R32F, Hint::ShadowDepth, image.desc().layers()),
        Depths::Atlas(image, _) => (image.size(), Format::R32F, Hint::LocalShadowDepth, 1),
    };
    let used = (size + 1) / 2;
    let padded = used.map(|side| side.max(64).next_power_of_two());
    Desc { used: Some(used), ..Desc::new(format, padded, hint).shape(Shape::Layers(layers)).mips(u32::MAX) }
}

/// The shadow map's pyramid of that name, unless occlusion culling is off. A new one hides nothing.
pub fn of_shadows(frame: &mut Frame, name: &str, depths: &Depths) -> Result<Option<Image>> {
    if !frame.settings.culling.occlusion {
        return Ok(None);
    }
    let is_new = frame.kept_image(name, describe(depths)).is_none();
    let hiz = frame.image(name, describe(depths))?;
    if is_new {
        frame.clear_image(&hiz, [-1.0; 4]);
    }
    Ok(Some(hiz))
}

/// The mip of one texel.
pub fn top(hiz: &Image) -> Sampled {
    hiz.sampled_mip(hiz.mips() - 1)
}

pub fn build(frame: &mut Frame, depths: &Depths, hiz: &Image) -> Result<()> {
    build_for(frame, depths, hiz, Read::default())
}

/// Builds only the parts that the views need, each in its layer.
pub fn build_for(frame: &mut Frame, depths: &Depths, hiz: &Image, views: Read<CullView>) -> Result<()> {
    for first in (0..hiz.mips()).step_by(MIPS_A_PASS as usize) {
        let mips = std::array::from_fn(|step| {
            let mip = first + step as u32;
            if mip < hiz.mips() { hiz.storage_mip(mip) } else { Storage::default() }
        });
        let reading = |source, image: Sampled, size| Reduce {
            source: Variant(source),
            image,
            size,
            mips,
            views: if first == 0 && source != SOURCE_ATLAS { views.clone() } else { Read::default() },
            ..Reduce::default()
        };
        let params = match (first.checked_sub(1), depths) {
            (Some(above), _) => reading(SOURCE_PYRAMID, hiz.sampled_mip(above), hiz.mip_size(above)),
            (None, Depths::Visibility(buffer, size)) => {
                Reduce { visibility: buffer.read(), ..reading(SOURCE_VISIBILITY, Sampled::default(), *size) }
            }
            (None, Depths::Ranges(image)) => reading(SOURCE_PYRAMID, image.sampled(), image.size()),
            (None, Depths::Image(image)) => reading(SOURCE_DEPTH, image.sampled(), image.size()),
            (None, Depths::Atlas(image, blocks)) => {
                Reduce { blocks: blocks.clone(), ..reading(SOURCE_ATLAS, image.sampled(), image.size()) }
            }
        };
        if params.blocks.count() > 0 {
            frame.dispatch_linear(REDUCE, params.blocks.count() * (BLOCK_PX / THREAD_PX).pow(2), params)?;
        } else {
            let threads = (params.size + THREAD_PX - 1) / THREAD_PX;
            frame.dispatch_layers(REDUCE, threads.extend(hiz.desc().layers()), params)?;
        }
    }
    Ok(())
}
