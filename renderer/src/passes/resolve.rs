//! From the visibility buffer to the G-buffer: attributes and their derivatives are rebuilt from each
//! pixel's triangle, and its material is sampled once.

use super::eye::Eye;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::shader::{Compute, params};

params! {
    /// What shaders know as `p.gbuffer`. See `lib/gbuffer.glsl`.
    pub struct GBuffer {
        pub depth: Sampled,
        albedo: Sampled,
        /// The shading normal and the triangle's.
        normals: Sampled,
        /// Roughness, metalness, occlusion and flags.
        material: Sampled,
        emissive: Sampled,
        /// To where each point was a frame ago, in pixels.
        pub motion: Sampled,
    }
    const GBUFFER_UNLIT: u32 = 1;
    const GBUFFER_EMISSIVE: u32 = 2;
    const GBUFFER_LOBES: u32 = 4;
}

params! {
    struct Resolve {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        depth: Storage,
        albedo: Storage,
        normals: Storage,
        material: Storage,
        emissive: Storage,
        motion: Storage,
    }
    const UNLIT_FLAG: u32 = GBUFFER_UNLIT;
    const EMISSIVE_FLAG: u32 = GBUFFER_EMISSIVE;
    const LOBES_FLAG: u32 = GBUFFER_LOBES;
}

const RESOLVE: Compute<Resolve> = Compute::new("resolve");

pub fn materials(
    frame: &mut Frame,
    scene: &SceneData,
    eye: &Eye,
    visibility: &Visibility,
) -> Result<GBuffer> {
    let desc = |format, hint| Desc::new(format, eye.size, hint);
    let depth = frame.image("depth", desc(Format::R32F, Hint::Depth))?;
    let albedo = frame.image("albedo", desc(Format::SRGBA8, Hint::Color))?;
    let normals = frame.image("normal", desc(Format::RGBA16, Hint::Normal))?;
    frame.expose("geometric-normal", &normals, Hint::SecondNormal);
    let material = frame.image("roughness", desc(Format::RGBA16, Hint::Red))?;
    frame.expose("metallic", &material, Hint::Green);
    frame.expose("occlusion", &material, Hint::Blue);
    let emissive = frame.image("emissive", desc(Format::RGBA16F, Hint::ScaledRadiance))?;
    let motion = frame.image("motion", desc(Format::RG16F, Hint::Motion))?;
    let images = [depth, albedo, normals, material, emissive, motion];

    let [depth, albedo, normals, material, emissive, motion] = images.each_ref().map(|image| image.storage());
    let (scene, visibility) = (scene.clone(), visibility.clone());
    let params =
        Resolve { scene, eye: eye.clone(), visibility, depth, albedo, normals, material, emissive, motion };
    frame.dispatch(RESOLVE, eye.size, params)?;
    let [depth, albedo, normals, material, emissive, motion] = images.map(|image| image.sampled());
    Ok(GBuffer { depth, albedo, normals, material, emissive, motion })
}
