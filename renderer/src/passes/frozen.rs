//! Frozen culling: one camera decides what is drawn, and another looks at it.

use glam::{Mat4, Vec2};

use super::cull::{Culling, Phase};
use super::explain::Culled;
use super::eye::Viewpoint;
use super::hiz::{self, Depths};
use super::queues::{Capacities, Lists};
use super::raster::{Rasterising, Route};
use super::visibility::{self, FROZEN, Visibility};
use crate::frame::{Frame, Image};
use crate::scene::Contents;
use crate::{Camera, Result};

/// Culls for `frozen` as for any camera, then draws what passed as `viewpoint` sees it.
pub fn draw_camera(
    frame: &mut Frame,
    scene: &Contents,
    (viewpoint, frozen): (&Viewpoint, Camera),
    route: Route,
    (own_lists, frozen_lists): (&mut Capacities, &mut Capacities),
) -> Result<(Visibility, Image, Culled)> {
    let size = viewpoint.eye.size;
    let mut from = Viewpoint::new(frozen, size, Vec2::ZERO, scene.bounds, None);
    // The scene's origin is at the camera that looks.
    let offset = (frozen.position - viewpoint.camera.position).as_vec3();
    from.eye.clip_from_world *= Mat4::from_translation(-offset);
    let mut view = visibility::camera_view(frame, &from, Some(from.eye.clip_from_world));
    if !from.eye.orthographic {
        view.eye = offset;
    }

    let pixels = frame.buffer("visibility", size.element_product())?;
    let depths = Depths::Visibility(pixels.clone(), size);
    let is_new = frame.kept_image("frozen-hiz", hiz::describe(&depths)).is_none();
    let frozen_hiz = frame.image("frozen-hiz", hiz::describe(&depths))?;
    if is_new {
        frame.clear_image(&frozen_hiz, [-1.0; 4]);
    }
    let (frozen_views, views) = (frame.buffer("frozen view", 1)?, frame.buffer("camera view", 1)?);
    frame.write(&frozen_views, &[view])?;
    frame.write(&views, &[visibility::camera_view(frame, viewpoint, None)])?;
    let (target, occluders) = (
        visibility::camera_target(viewpoint, &pixels),
        frame.settings.culling.occlusion.then_some(&frozen_hiz),
    );
    frame.clear(&pixels);
    let set = visibility::Views {
        name: visibility::CAMERA,
        views: &frozen_views,
        target: target.clone(),
        depths: &depths,
        hiz: occluders,
    };
    visibility::draw(frame, scene, set, route, own_lists)?;
    hiz::build(frame, &depths, &frozen_hiz)?;

    // Against a finished pyramid, one phase decides.
    frame.clear(&pixels);
    let mut lists = Lists::new(frame, FROZEN)?;
    let culling = Culling::new(frame, FROZEN, (&mut lists, frozen_lists), scene, &frozen_views, route)?;
    let raster = Rasterising::new(frame, FROZEN, (&mut lists, frozen_lists), (scene, &views), route, target)?;
    culling.run(frame, Phase::Early, occluders, raster.lists(Phase::Early))?;
    raster.draw(frame, Phase::Early)?;
    let hiz = frame.image("hiz", hiz::describe(&depths))?;
    hiz::build(frame, &depths, &hiz)?;

    let seen = Visibility {
        pixels: pixels.read(),
        clusters: raster.visible.read(),
        list_capacity: raster.list_capacity(),
    };
    Ok((seen, hiz, Culled { eye: from.eye, view, hiz: frozen_hiz, has_lines: scene.has_lines }))
}
