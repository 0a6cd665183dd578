//! Lights the G-buffer.

use glam::UVec2;

use super::cascades::Cascades;
use super::environment::EnvironmentLight;
use super::eye::Eye;
use super::light_bins::LightBins;
use super::local_shadows::LocalShadows;
use super::probes::Probes;
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::shader::{Compute, Variant, params};

params! {
    /// What shaders know as `p.lighting`: all that `shade` in `lib/shading.glsl` reads.
    pub struct Lighting {
        /// Whether any material goes beyond metallic-roughness.
        pub lobes: Variant,
        pub environment: EnvironmentLight,
        /// Indices of lights.
        pub suns: Read<u32>,
        pub cascades: Cascades,
        pub local_shadows: LocalShadows,
        pub bins: LightBins,
        /// Whether any light has a size, and whether any has a profile, a slide or a hull.
        pub area_lights: Variant,
        pub shaped_lights: Variant,
        /// Only where there are area lights.
        pub ltc_table: Sampled,
        pub albedo_table: Sampled,
        /// Optional; in the first channel, 1 is open to the sky.
        pub ambient_occlusion: Sampled,
        pub probes: Probes,
        /// Optional: the share of each opaque pixel's direct light that arrives, in place of shadow maps.
        pub traced_shadows: Sampled,
        pub any_excludes: bool,
    }
}

/// The opaque surfaces that the camera sees, and their light.
#[derive(Clone)]
pub struct Shading {
    pub scene: SceneData,
    pub eye: Eye,
    pub visibility: Visibility,
    pub gbuffer: GBuffer,
    pub lighting: Lighting,
}

params! {
    struct Shade {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        radiance: Storage,
    }
}

params! {
    struct Integrate { table: Storage }
}

const SHADE: Compute<Shade> = Compute::new("lighting");
const INTEGRATE: Compute<Integrate> = Compute::new("albedo_table");
const FIT: Compute<Integrate> = Compute::new("ltc_table");

/// How much light the specular lobe returns, by view angle and roughness.
pub fn albedo_table(frame: &mut Frame) -> Result<Sampled> {
    table(frame, INTEGRATE)
}

/// The matrices that take the specular lobe to a cosine, for area lights.
pub fn ltc_table(frame: &mut Frame) -> Result<Sampled> {
    table(frame, FIT)
}

fn table(frame: &mut Frame, pass: Compute<Integrate>) -> Result<Sampled> {
    let desc = Desc::new(Format::RGBA32F, UVec2::splat(32), None);
    // Naming it after the generation has it made again when a shader is edited.
    let name = format!("{} {}", pass.0.name, frame.shader_generation());
    let is_new = frame.kept_image(&name, desc).is_none();
    let table = frame.image(&name, desc)?;
    if is_new {
        frame.dispatch(pass, table.size(), Integrate { table: table.storage() })?;
    }
    Ok(table.sampled())
}

/// Returns linear radiance, with coverage in alpha.
pub fn shade(frame: &mut Frame, shading: &Shading) -> Result<Image> {
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading.clone();
    let radiance = frame.image("radiance", Desc::new(Format::RGBA32F, eye.size, Hint::Radiance))?;
    frame.dispatch(
        SHADE,
        eye.size,
        Shade { scene, eye, visibility, gbuffer, lighting, radiance: radiance.storage() },
    )?;
    Ok(radiance)
}
