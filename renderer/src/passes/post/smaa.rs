//! Subpixel morphological anti-aliasing, after Jimenez et al., "SMAA" (2012), with diagonals and corners.

use super::shown;
use super::tonemap::Tonemapped;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, params};

params! {
    struct FindEdges { luma: Sampled, edges: Storage }
}

params! {
    struct Weigh { edges: Sampled, weights: Storage }
}

params! {
    struct Blend { source: Sampled, weights: Sampled, target: Storage }
}

const FIND_EDGES: Compute<FindEdges> = Compute::new("post/smaa_edges");
const WEIGH: Compute<Weigh> = Compute::new("post/smaa_weights");
const BLEND: Compute<Blend> = Compute::new("post/smaa_blend");

pub fn apply(frame: &mut Frame, Tonemapped { color, luma }: &Tonemapped) -> Result<Image> {
    let size = color.size();
    let edges = frame.image("smaa-edges", Desc::new(Format::RG8, size, Hint::Data))?;
    frame.dispatch(FIND_EDGES, size, FindEdges { luma: luma.sampled(), edges: edges.storage() })?;
    let weights = frame.image("smaa-weights", Desc::new(Format::RGBA8, size, Hint::Data))?;
    frame.dispatch(WEIGH, size, Weigh { edges: edges.sampled(), weights: weights.storage() })?;
    let target = shown(frame, "smaa", size)?;
    frame.dispatch(
        BLEND,
        size,
        Blend { source: color.sampled(), weights: weights.sampled(), target: target.storage() },
    )?;
    Ok(target)
}
