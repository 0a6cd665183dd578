//! Screen-space reflections. They read this frame's own radiance, so every frame stands by itself.

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::shader::{Compute, params};

params! {
    struct Halve { depth: Sampled, light: Sampled, tames_highlights: bool, nearest: Storage, blurred: Storage }
}

params! {
    struct Trace { eye: Eye, gbuffer: GBuffer, nearest: Sampled, light: Sampled, blurred: Sampled, target: Storage }
    const SSR_LEVELS: u32 = 6;
}

params! {
    struct Apply {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        reflections: Sampled,
        radiance: Storage,
    }
}

const HALVE: Compute<Halve> = Compute::new("ssr_pyramid");
const TRACE: Compute<Trace> = Compute::new("ssr_trace");
const APPLY: Compute<Apply> = Compute::new("ssr_apply");

/// Replaces the environment in glossy surfaces' reflections with what the picture itself shows there.
pub fn reflect(frame: &mut Frame, shading: &Shading, radiance: &Image) -> Result<()> {
    if !frame.settings.ssr.enabled {
        return Ok(());
    }
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading.clone();
    // Padded, so that every level halves exactly.
    let half = eye.size.map(|side| side.next_multiple_of(1 << SSR_LEVELS) / 2);
    let nearest = frame.image("ssr-depth", Desc::new(Format::R32F, half, Hint::Depth).mips(SSR_LEVELS))?;
    let blurred =
        frame.image("ssr-light", Desc::new(Format::RGBA32F, half, Hint::Radiance).mips(SSR_LEVELS))?;
    let (mut depth, mut light) = (gbuffer.depth.clone(), radiance.sampled());
    for mip in 0..SSR_LEVELS {
        let params = Halve {
            depth,
            light,
            tames_highlights: mip < 3,
            nearest: nearest.storage_mip(mip),
            blurred: blurred.storage_mip(mip),
        };
        frame.dispatch(HALVE, nearest.mip_size(mip), params)?;
        (depth, light) = (nearest.sampled_mip(mip), blurred.sampled_mip(mip));
    }

    let found = frame.image("ssr", Desc::new(Format::RGBA32F, eye.size, Hint::Radiance))?;
    let trace = Trace {
        eye: eye.clone(),
        gbuffer: gbuffer.clone(),
        nearest: nearest.sampled(),
        light: radiance.sampled(),
        blurred: blurred.sampled(),
        target: found.storage(),
    };
    frame.dispatch(TRACE, eye.size, trace)?;
    let (reflections, radiance) = (found.sampled(), radiance.storage());
    frame.dispatch(
        APPLY,
        found.size(),
        Apply { scene, eye, visibility, gbuffer, lighting, reflections, radiance },
    )
}
