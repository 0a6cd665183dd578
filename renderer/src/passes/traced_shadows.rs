//! Ray-traced shadows for all lights at once: the share of each pixel's direct light that arrives, from a
//! ray for each light, and then smoothed. Heitz, Hill and McGuire, "Combining Analytic Direct Illumination
//! and Stochastic Shadows".

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Sampled, Storage};
use crate::gpu::Format;
use crate::rays::Rays;
use crate::scene::SceneData;
use crate::shader::{Compute, params};

params! {
    struct Trace {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        rays: Rays,
        seed: u32,
        /// Alpha is the penumbra's radius in pixels.
        shares: Storage,
    }
}

params! {
    struct Smooth { eye: Eye, gbuffer: GBuffer, source: Sampled, stride: i32, target: Storage }
}

const TRACE: Compute<Trace> = Compute::with_group("traced_shadows", 8, 8);
const SMOOTH: Compute<Smooth> = Compute::new("traced_shadows_smooth");

pub fn draw(frame: &mut Frame, shading: &Shading, rays: &Rays, seed: u32) -> Result<Sampled> {
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading.clone();
    let desc = Desc::new(Format::RGBA16F, eye.size, Hint::Data);
    let noisy = frame.image("traced-shadows-noisy", desc)?;
    frame.dispatch(
        TRACE,
        eye.size,
        Trace {
            scene,
            eye,
            visibility,
            gbuffer,
            lighting,
            rays: rays.clone(),
            seed,
            shares: noisy.storage(),
        },
    )?;
    let mut source = noisy.sampled();
    for (stride, name) in [(1, "traced-shadows-smoother"), (3, "traced-shadows")] {
        let target = frame.image(name, desc)?;
        let (eye, gbuffer) = (shading.eye.clone(), shading.gbuffer.clone());
        frame.dispatch(
            SMOOTH,
            target.size(),
            Smooth { eye, gbuffer, source, stride, target: target.storage() },
        )?;
        source = target.sampled();
    }
    Ok(source)
}
