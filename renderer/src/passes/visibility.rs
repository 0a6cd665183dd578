//! Culling and rasterising a set of views in two phases, and the camera's visibility buffer.

use glam::{Mat4, UVec2, Vec3};

use super::cull::{CullView, Culling, Phase, VIEW_HAS_HISTORY, VIEW_ORTHOGRAPHIC};
use super::explain::Culled;
use super::eye::Viewpoint;
use super::hiz::{self, Depths};
use super::queues::{Capacities, Lists};
use super::raster::{Rasterising, Route, Target};
use crate::Result;
use crate::frame::{Buffer, Frame, Image, Read};
use crate::scene::Contents;
use crate::shader::params;

/// The names of the sets of views, under which their lists and counters are reported.
pub const CAMERA: &str = "camera";
pub const CASCADES: &str = "cascades";
pub const LOCAL_SHADOWS: &str = "local shadow";
pub const BLENDED: &str = "blended";
pub const TINT: &str = "tint";
pub const FROZEN: &str = "frozen";
pub const ALL: &[&str] = &[CAMERA, FROZEN, CASCADES, LOCAL_SHADOWS, BLENDED, TINT];

params! {
    /// What shaders know as `p.visibility`. See `lib/visible.glsl`.
    #[derive(Default)]
    pub struct Visibility {
        pub pixels: Read<u64>,
        pub clusters: Read<UVec2>,
        pub list_capacity: u32,
    }
}

/// Views that draw into one cleared target.
pub struct Views<'a> {
    pub name: &'static str,
    pub views: &'a Buffer<CullView>,
    pub target: Target,
    /// The target, to be read.
    pub depths: &'a Depths,
    /// The last frame's pyramid, which becomes that of this frame's early phase. `None` draws in one
    /// phase, without occlusion culling.
    pub hiz: Option<&'a Image>,
}

/// Returns the visible clusters, and the capacity of each of their lists.
pub fn draw(
    frame: &mut Frame,
    scene: &Contents,
    set: Views,
    route: Route,
    capacities: &mut Capacities,
) -> Result<(Buffer<UVec2>, u32)> {
    let Views { name, views, target, depths, hiz } = set;
    let mut lists = Lists::new(frame, name)?;
    let mut culling = Culling::new(frame, name, (&mut lists, capacities), scene, views, route)?;
    culling.blended = target.blend.is_used();
    let raster = Rasterising::new(frame, name, (&mut lists, capacities), (scene, views), route, target)?;
    culling.run(frame, Phase::Early, hiz, raster.lists(Phase::Early))?;
    raster.draw(frame, Phase::Early)?;
    // What is see-through hides nothing, and is tested against a finished pyramid.
    if let Some(hiz) = hiz.filter(|_| !culling.blended) {
        hiz::build_for(frame, depths, hiz, views.read())?;
        culling.run(frame, Phase::Late, Some(hiz), raster.lists(Phase::Late))?;
        raster.draw(frame, Phase::Late)?;
    }
    Ok((raster.visible.clone(), raster.list_capacity()))
}

/// `history` is what the depth pyramid to test against was drawn with.
pub fn camera_view(frame: &Frame, viewpoint: &Viewpoint, history: Option<Mat4>) -> CullView {
    let eye = &viewpoint.eye;
    CullView {
        clip_from_world: eye.clip_from_world,
        previous_clip_from_world: history.unwrap_or_default(),
        eye: if eye.orthographic { eye.basis.z_axis } else { Vec3::ZERO },
        flags: (u32::from(eye.orthographic) * VIEW_ORTHOGRAPHIC)
            | (u32::from(history.is_some()) * VIEW_HAS_HISTORY),
        size: eye.size,
        error_per_m: frame.settings.lod.error_px * viewpoint.pixel_size(),
        near_m: eye.near_m,
        ..CullView::default()
    }
}

pub fn camera_target(Viewpoint { camera, eye, .. }: &Viewpoint, pixels: &Buffer<u64>) -> Target {
    let section = camera.relative_section();
    Target { visibility: pixels.accumulate(), size: eye.size, section, ..Target::default() }
}

/// Draws what the camera sees, and returns it with its finished depth pyramid.
pub fn draw_camera(
    frame: &mut Frame,
    scene: &Contents,
    (viewpoint, overdraw): (&Viewpoint, Option<Buffer<u32>>),
    route: Route,
    capacities: &mut Capacities,
) -> Result<(Visibility, Image, Culled)> {
    let eye = &viewpoint.eye;
    let pixels = frame.buffer("visibility", eye.size.element_product())?;
    let depths = Depths::Visibility(pixels.clone(), eye.size);
    let history =
        viewpoint.drawn_clip_from_world.filter(|_| frame.kept_image("hiz", hiz::describe(&depths)).is_some());
    let hiz = frame.image("hiz", hiz::describe(&depths))?;

    let view = camera_view(frame, viewpoint, history);
    let views = frame.buffer("camera view", 1)?;
    frame.write(&views, &[view])?;
    frame.clear(&pixels);

    let target = Target {
        counts_fragments: overdraw.is_some().into(),
        fragments: overdraw.map(|counts| counts.accumulate()).unwrap_or_default(),
        ..camera_target(viewpoint, &pixels)
    };
    let set = Views {
        name: CAMERA,
        views: &views,
        target,
        depths: &depths,
        hiz: frame.settings.culling.occlusion.then_some(&hiz),
    };
    let (clusters, list_capacity) = draw(frame, scene, set, route, capacities)?;
    hiz::build(frame, &depths, &hiz)?;
    let culled = Culled { eye: eye.clone(), view, hiz: hiz.clone(), has_lines: scene.has_lines };
    Ok((Visibility { pixels: pixels.read(), clusters: clusters.read(), list_capacity }, hiz, culled))
}
