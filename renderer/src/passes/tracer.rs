//! What every pass that follows paths shares.

use glam::UVec2;

use super::lighting::Lighting;
use crate::Result;
use crate::frame::{Desc, Frame, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, params};

params! {
    struct Weigh { lighting: Lighting, weights: Storage }
}

const WEIGH: Compute<Weigh> = Compute::new("sky_weights");

/// The environment's brightness over an equal-area map, with mips to descend when sampling it. It is
/// made again if the environment has `changed`.
pub fn sky_weights(frame: &mut Frame, lighting: &Lighting, changed: bool) -> Result<Sampled> {
    let desc = Desc::new(Format::R32F, UVec2::splat(256), None).mips(u32::MAX);
    let is_new = frame.kept_image("sky weights", desc).is_none();
    let weights = frame.image("sky weights", desc)?;
    if changed || is_new {
        frame.dispatch(
            WEIGH,
            weights.size(),
            Weigh { lighting: lighting.clone(), weights: weights.storage() },
        )?;
        frame.downsample(&weights, 1);
    }
    Ok(weights.sampled())
}
