//! Ambient occlusion from the depth buffer, for indirect light only.

use super::eye::Eye;
use super::resolve::GBuffer;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, Variant, params};

params! {
    struct Search { eye: Eye, gbuffer: GBuffer, seed: u32, target: Storage }
}

params! {
    struct Blur { upsample: Variant, eye: Eye, gbuffer: GBuffer, source: Sampled, target: Storage }
}

const SEARCH: Compute<Search> = Compute::new("ao");
const BLUR: Compute<Blur> = Compute::new("ao_blur");

/// How open each pixel is to the sky; no image if the effect is off.
pub fn measure(frame: &mut Frame, eye: &Eye, gbuffer: &GBuffer, seed: u32) -> Result<Sampled> {
    if !frame.settings.ao.enabled {
        return Ok(Sampled::default());
    }
    // The second channel carries depth, which saves the blur a scattered read.
    let half = Desc::new(Format::RG32F, (eye.size + 1) / 2, Hint::Red);
    let noisy = frame.image("ao-noisy", half)?;
    let blurred = frame.image("ao-blurred", half)?;
    let full = frame.image("ao", Desc::new(Format::R8, eye.size, Hint::Red))?;
    frame.dispatch(
        SEARCH,
        noisy.size(),
        Search { eye: eye.clone(), gbuffer: gbuffer.clone(), seed, target: noisy.storage() },
    )?;
    for (upsample, from, to) in [(false, &noisy, &blurred), (true, &blurred, &full)] {
        let (eye, gbuffer) = (eye.clone(), gbuffer.clone());
        frame.dispatch(
            BLUR,
            to.size(),
            Blur { upsample: upsample.into(), eye, gbuffer, source: from.sampled(), target: to.storage() },
        )?;
    }
    Ok(full.sampled())
}
