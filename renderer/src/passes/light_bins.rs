//! Which lights reach each screen tile, as bit masks: they cannot overflow, and lights are always
//! added up in the same order.

use glam::UVec2;

use super::eye::Eye;
use crate::Result;
use crate::frame::{Frame, Image, Read, Sampled, Write};
use crate::scene::{Contents, SceneData};
use crate::shader::{Compute, Variant, params};

params! {
    #[derive(Default)]
    struct LightGrid {
        tiles: UVec2,
        /// A tile's side in pixels is two to this power.
        shift: u32,
        /// In each tile's mask.
        words: u32,
    }
}

params! {
    /// The default has no lights.
    #[derive(Default)]
    pub struct LightBins { local_lights: Variant, grid: LightGrid, masks: Read<u32>, summaries: Read<u32> }
}

params! {
    struct Bin {
        scene: SceneData,
        eye: Eye,
        hiz: Sampled,
        parent_grid: LightGrid,
        parents: Read<u32>,
        grid: LightGrid,
        masks: Write<u32>,
        summaries: Write<u32>,
    }
}

const BIN: Compute<Bin> = Compute::with_group("light_bins", 64, 1);
const SMALL_SHIFT: u32 = 4;
const LARGE_SHIFT: u32 = 7;
/// Past this many words of masks, tiles grow.
const MOST_WORDS: u64 = 1 << 24;

pub fn build(frame: &mut Frame, scene: &Contents, eye: &Eye, hiz: &Image) -> Result<LightBins> {
    if scene.lights.local_count == 0 {
        return Ok(LightBins::default());
    }
    let words = scene.data.lights.count().div_ceil(32);
    let grid = |shift: u32| LightGrid { tiles: (eye.size + (1 << shift) - 1) >> shift, shift, words };
    let fits = |shift: &u32| u64::from(grid(*shift).tiles.element_product()) * u64::from(words) <= MOST_WORDS;
    let (large, small) =
        (grid(LARGE_SHIFT), grid((SMALL_SHIFT..LARGE_SHIFT).find(fits).unwrap_or(LARGE_SHIFT)));
    let parents = frame.buffer("large light masks", large.tiles.element_product() * words)?;
    let masks = frame.buffer("light masks", small.tiles.element_product() * words)?;
    let summaries =
        frame.buffer("light mask summaries", small.tiles.element_product() * words.div_ceil(32))?;
    frame.clear(&summaries);

    let coarse = Bin {
        scene: scene.data.clone(),
        eye: eye.clone(),
        hiz: hiz.sampled(),
        parent_grid: large.clone(),
        parents: Read::default(),
        grid: large,
        masks: parents.write(),
        summaries: Write::default(),
    };
    frame.dispatch_linear(BIN, parents.count(), coarse.clone())?;
    let fine = Bin {
        parents: parents.read(),
        grid: small.clone(),
        masks: masks.write(),
        summaries: summaries.write(),
        ..coarse
    };
    frame.dispatch_linear(BIN, masks.count(), fine)?;
    Ok(LightBins { local_lights: true.into(), grid: small, masks: masks.read(), summaries: summaries.read() })
}
