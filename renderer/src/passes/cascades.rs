//! The sun's shadow cascades. The GPU fits them to the depths that the camera sees in the same frame.

use glam::{DMat3, DQuat, DVec3, Mat3, Mat4, UVec2, Vec3};

use sconce_assets::light::LightKind;

use super::cull::CullView;
use super::eye::{Eye, Viewpoint};
use super::hiz::{self, Depths};
use super::queues::{self, Capacities};
use super::raster::{Route, Target};
use super::tint::{self, Tint};
use super::visibility::{self, Views};
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Write};
use crate::gpu::{Format, Shape};
use crate::scene::{Contents, Scene};
use crate::settings::{Culling, Lod, Shadows};
use crate::shader::{Compute, Variant, params, shared};
use crate::{Camera, Result};

shared! {
    pub struct Cascade {
        pub clip_from_world: Mat4,
        /// It serves points up to this far along the view, and fades out over the last `blend_m`.
        end_m: f32,
        blend_m: f32,
        texel_m: f32,
        /// The length that its depths span.
        depth_m: f32,
    }
    pub const CASCADES: u32 = 4;
}

params! {
    /// The default has none.
    #[derive(Default)]
    pub struct Cascades {
        sun_shadows: Variant,
        /// The index of the sun that they belong to.
        light: u32,
        fits: Read<Cascade>,
        map: Sampled,
        tint: Tint,
    }
}

params! {
    struct Fit {
        eye: Eye,
        hiz_top: Sampled,
        /// A mip of a few hundred texels.
        hiz_tiles: Sampled,
        sun_radius_rad: f32,
        /// Two axes across the light, and its direction.
        light_basis: Mat3,
        /// In the light's axes, from the camera.
        scene_center: Vec3,
        /// Half the scene's extent across the light, and along it.
        scene_radius_m: f32,
        scene_depth_m: f32,
        /// For each texel size on offer: the camera's place within a texel, and that size.
        grids: Read<Vec3>,
        camera_step: Vec3,
        side_px: u32,
        has_history: bool,
        views: Write<CullView>,
        cascades: Write<Cascade>,
    }
    const GRIDS_PER_OCTAVE: u32 = 4;
    /// The share of a cascade's slice over which it fades into the next.
    const CASCADE_BLEND: f32 = 0.12;
    /// Room for snapping, the surface offset and the filter.
    const CASCADE_MARGIN_PX: f32 = 24.0;
    /// However near the nearest surface is, a cascade reaches no more than this many times as far as
    /// the one before.
    const MOST_SPLIT_RATIO: f32 = 5.0;
}

const FIT: Compute<Fit> = Compute::with_group("cascades", 64 * CASCADES, 1);
const GRID_OCTAVES: u32 = 20;

#[derive(Default)]
pub struct History {
    capacities: Capacities,
    tint_capacities: Capacities,
    /// The last frame whose cascades left a pyramid behind.
    occluded_frame: Option<u64>,
    /// The last cascades, the frame that drew them, and all that they depend on but the scene.
    kept: Option<(Cascades, u64, Inputs)>,
}

#[derive(PartialEq)]
struct Inputs {
    camera: Camera,
    size: UVec2,
    sun: (u32, DQuat, f32),
    settings: (Shadows, Lod, Culling, bool),
    shader_generation: u64,
}

/// Texel sizes up to one that covers the whole scene. Snapping to a grid needs the camera's position
/// modulo its size, which takes f64.
fn grids(camera: DVec3, scene_radius_m: f64, side_px: u32) -> Vec<Vec3> {
    let largest_m = 2.0 * scene_radius_m / (f64::from(side_px) - 2.0 * f64::from(CASCADE_MARGIN_PX));
    let mut size_m = (largest_m.log2().ceil() + 1.0 - f64::from(GRID_OCTAVES)).exp2();
    let growth = f64::from(GRIDS_PER_OCTAVE).recip().exp2();
    let grid = |_| {
        let texel_m = f64::from(size_m as f32);
        size_m *= growth;
        let cells = camera.truncate() / texel_m;
        ((cells - cells.floor()) * texel_m).extend(texel_m).as_vec3()
    };
    (0..GRID_OCTAVES * GRIDS_PER_OCTAVE).map(grid).collect()
}

/// Draws cascades for the brightest sun that casts shadows.
pub fn draw(
    frame: &mut Frame,
    (scene, contents): (&Scene, &Contents),
    (viewpoint, camera_hiz): (&Viewpoint, &Image),
    route: Route,
    history: &mut History,
) -> Result<Cascades> {
    let casts = |index: &&u32| scene.lights[**index as usize].light.shadows != Some(false);
    let sun = contents.lights.suns.iter().find(casts).filter(|_| frame.settings.shadows.enabled);
    let (Some(&light), false) = (sun, contents.bounds.is_empty()) else {
        history.kept = None;
        return Ok(Cascades::default());
    };

    let side_px = frame.settings.shadows.resolution;
    let desc = Desc::new(Format::R32F_ATOMIC, UVec2::splat(side_px), Hint::ShadowDepth);
    let map = frame.image("shadow-map", desc.shape(Shape::Layers(CASCADES)))?;
    let depths = Depths::Image(map.clone());
    let had_pyramid = frame.kept_image("shadow-hiz", hiz::describe(&depths)).is_some();
    let hiz = hiz::of_shadows(frame, "shadow-hiz", &depths)?;
    let has_history = had_pyramid && history.occluded_frame == Some(frame.index - 1);
    history.occluded_frame = hiz.is_some().then_some(frame.index);

    let views = frame.buffer("cascades views", CASCADES)?;
    let fits = frame.buffer("cascades fits", CASCADES)?;
    let settings = frame.settings;
    let sun_radius_rad = match scene.lights[light as usize].light.kind {
        LightKind::Sun { angular_diameter_rad } => angular_diameter_rad.abs() * 0.5,
        _ => 0.0,
    };
    let inputs = Inputs {
        camera: viewpoint.camera,
        size: viewpoint.eye.size,
        sun: (light, scene.lights[light as usize].rotation, sun_radius_rad),
        settings: (
            settings.shadows.clone(),
            settings.lod.clone(),
            settings.culling.clone(),
            settings.transparency.opaque_cores,
        ),
        shader_generation: frame.shader_generation(),
    };
    // Cascades are kept only once the frame that drew them is known to have drawn everything.
    let latest = frame.latest();
    let sound = |drawn: u64| {
        drawn <= latest.index && !visibility::ALL.iter().any(|name| queues::overflowed(latest, name))
    };
    let same_scene = settings.shadows.cache && !contents.surfaces_changed;
    let unchanged = history.kept.take().filter(|(_, _, before)| same_scene && *before == inputs);
    if let Some(kept) = unchanged.as_ref().filter(|(_, drawn, _)| sound(*drawn)) {
        let cascades = kept.0.clone();
        history.kept = unchanged;
        frame.keep_buffers_named(visibility::CASCADES);
        return Ok(cascades);
    }
    let drawn =
        unchanged.filter(|(_, drawn, _)| *drawn > latest.index).map_or(frame.index, |(_, drawn, _)| drawn);

    // Right, down and forward, as in the camera's clip space, so that triangles keep their winding.
    let rotation = DMat3::from_quat(scene.lights[light as usize].rotation.normalize());
    let basis = rotation * DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0));
    let (bounds, camera) = (contents.bounds, &viewpoint.camera);
    let half_size =
        (basis.transpose().abs() * bounds.size() * 0.5).max(DVec3::splat(bounds.radius() * 0.01 + 1e-9));
    let scene_radius_m = half_size.x.max(half_size.y);
    let params = Fit {
        eye: viewpoint.eye.clone(),
        hiz_top: hiz::top(camera_hiz),
        hiz_tiles: camera_hiz.sampled_mip(camera_hiz.mips() - 6),
        sun_radius_rad,
        light_basis: basis.as_mat3(),
        scene_center: (basis.transpose() * (bounds.center() - camera.position)).as_vec3(),
        scene_radius_m: scene_radius_m as f32,
        scene_depth_m: half_size.z as f32 * 1.05,
        grids: frame.upload(&grids(basis.transpose() * camera.position, scene_radius_m, side_px))?,
        camera_step: viewpoint.step.as_vec3(),
        side_px,
        has_history,
        views: views.write(),
        cascades: fits.write(),
    };
    frame.dispatch(FIT, UVec2::ONE, params)?;
    super::erase::layers(frame, &views, &map)?;

    let target =
        Target { depth_only: true.into(), depth: map.atomic(), size: map.size(), ..Target::default() };
    let set = Views { name: visibility::CASCADES, views: &views, target, depths: &depths, hiz: hiz.as_ref() };
    visibility::draw(frame, contents, set, route, &mut history.capacities)?;
    let tint = tint::draw(frame, contents, (&views, &map), route, &mut history.tint_capacities)?;
    let cascades = Cascades { sun_shadows: true.into(), light, fits: fits.read(), map: map.sampled(), tint };
    history.kept = Some((cascades.clone(), drawn, inputs));
    Ok(cascades)
}
