//! Why a pixel has its colour: the shading code runs again there, and reports each share that it adds.

use glam::{IVec2, UVec2, Vec3};

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Buffer, Frame, Read, Sampled, Write};
use crate::scene::SceneData;
use crate::shader::{Compute, params, shared};

pub const POINT: &str = "probed point";
pub const SHARES: &str = "probed shares";

shared! {
    pub struct Share { pub kind: u32, pub light: u32, pub radiance: Vec3, pub shadow: f32 }
    pub const SHARE_LIGHT: u32 = 0;
    pub const SHARE_ENVIRONMENT: u32 = 1;
    pub const SHARE_BOUNCE: u32 = 2;
    pub const SHARE_EMISSION: u32 = 3;
    pub const SHARE_BACKGROUND: u32 = 4;
    pub const SHARE_REFLECTIONS: u32 = 5;
    const SHARE_BLENDED: u32 = 6;
}

shared! {
    pub struct Point {
        pub radiance: Vec3,
        pub shares: u32,
        /// 0 where there is no opaque surface, and the rest says nothing.
        pub depth_m: f32,
        pub instance: u32,
        pub level: u32,
        pub by_hardware: u32,
        /// One more than its index, or 0.
        pub cascade: u32,
        pub albedo: Vec3,
        pub normal: Vec3,
        pub emissive: Vec3,
        pub roughness: f32,
        pub metallic: f32,
        pub occlusion: f32,
        pub ambient_occlusion: f32,
    }
}

params! {
    struct Probe {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        pixel: IVec2,
        radiance: Sampled,
        /// Both are optional.
        reflections: Sampled,
        blended: Read<u64>,
        point: Write<Point>,
        shares: Write<Share>,
    }
}

const PROBE: Compute<Probe> = Compute::with_group("probe", 1, 1);

/// Reports a [`Point`] and its [`Share`]s. The pixel must lie in the picture.
pub fn at(frame: &mut Frame, shading: Shading, blended: Read<u64>, pixel: UVec2) -> Result<()> {
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading;
    let point = Buffer::new(frame.gpu, POINT, 1)?;
    let shares = Buffer::new(frame.gpu, SHARES, scene.lights.count() + 2 * SHARE_BLENDED)?;
    frame.clear(&point);
    let [radiance, reflections] =
        ["radiance", "ssr"].map(|name| frame.reading(name).map(|it| it.image.sampled()).unwrap_or_default());
    let params = Probe {
        scene,
        eye,
        visibility,
        gbuffer,
        lighting,
        pixel: pixel.as_ivec2(),
        radiance,
        reflections,
        blended,
        point: point.write(),
        shares: shares.write(),
    };
    frame.dispatch(PROBE, UVec2::ONE, params)?;
    frame.report(POINT, &point)?;
    frame.report(SHARES, &shares)
}
