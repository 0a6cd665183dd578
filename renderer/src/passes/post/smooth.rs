//! The anti-aliasing methods of a single pass. Like SMAA, they work on the displayed colours, where a
//! bright sample cannot outweigh the rest of its pixel.

use glam::UVec2;

use super::tonemap::Tonemapped;
use super::{Filter, Sampling, shown};
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::passes::resolve::GBuffer;
use crate::shader::{Compute, params};

params! {
    struct Fxaa { source: Sampled, luma: Sampled, target: Storage }
}

params! {
    struct Taa { source: Sampled, history: Sampled, depth: Sampled, motion: Sampled, target: Storage }
}

params! {
    struct AddFrame { source: Sampled, share: f32, mean: Storage }
}

const FXAA: Compute<Fxaa> = Compute::new("post/fxaa");
const SSAA: Compute<Filter> = Compute::new("post/ssaa");
const TAA: Compute<Taa> = Compute::new("post/taa");
const ADD_FRAME: Compute<AddFrame> = Compute::new("post/accumulate");

pub fn fxaa(frame: &mut Frame, Tonemapped { color, luma }: &Tonemapped) -> Result<Image> {
    let target = shown(frame, "fxaa", color.size())?;
    frame.dispatch(
        FXAA,
        color.size(),
        Fxaa { source: color.sampled(), luma: luma.sampled(), target: target.storage() },
    )?;
    Ok(target)
}

pub fn ssaa(frame: &mut Frame, color: &Image, size: UVec2) -> Result<Image> {
    let target = shown(frame, "ssaa", size)?;
    frame.dispatch(SSAA, size, Filter { source: color.sampled(), target: target.storage() })?;
    Ok(target)
}

pub fn taa(frame: &mut Frame, color: &Image, last: &Image, gbuffer: &GBuffer) -> Result<Image> {
    // Two images take turns, and both must be asked for to be kept.
    let desc = Desc::new(Format::RGBA16F, color.size(), None);
    let (even, odd) = (frame.image("taa even", desc)?, frame.image("taa odd", desc)?);
    let target = if even.raw.id() == last.raw.id() { odd } else { even };
    frame.expose("taa", &target, Hint::Color);
    let (depth, motion) = (gbuffer.depth.clone(), gbuffer.motion.clone());
    let params =
        Taa { source: color.sampled(), history: last.sampled(), depth, motion, target: target.storage() };
    frame.dispatch(TAA, color.size(), params)?;
    Ok(target)
}

/// The mean of the frames since the view came to rest; `None` while it moves.
pub fn accumulate(frame: &mut Frame, sample: &Image, sampling: Sampling) -> Result<Option<Image>> {
    let frames = frame.settings.aa.still_frames;
    if frames <= 1 {
        return Ok(None);
    }
    // Asked for even while moving, so that coming to rest allocates nothing.
    let mean = frame.image("still-mean", Desc::new(Format::RGBA32F, sample.size(), None))?;
    if sampling.still == 0 {
        return Ok(None);
    }
    frame.expose("accumulated", &mean, Hint::Color);
    if sampling.still <= frames {
        let share = 1.0 / sampling.still as f32;
        frame.dispatch(
            ADD_FRAME,
            mean.size(),
            AddFrame { source: sample.sampled(), share, mean: mean.storage() },
        )?;
    }
    Ok(Some(mean))
}
