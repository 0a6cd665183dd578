//! The view that just holds some things.

use glam::DVec3;
use rayon::prelude::*;
use sconce_renderer::scene::{Instance, WorldBox};
use sconce_renderer::{Camera, Lens};

use super::{Item, Stage};

const MARGIN: f64 = 1.15;
/// With more vertices than this, instances are framed by their boxes.
const MOST_VERTICES: usize = 2_000_000;

/// How far a box reaches along a direction.
fn reach(bounds: WorldBox, direction: DVec3) -> f64 {
    if bounds.is_empty() {
        f64::NEG_INFINITY
    } else {
        (bounds.min * direction).max(bounds.max * direction).element_sum()
    }
}

impl Stage {
    /// Moves a camera, without turning it, to where the items' geometry and one more box just fit its
    /// view. Also returns how far their middle then is. `aspect` is width over height.
    pub fn frame(&self, camera: Camera, items: &[Item], also: WorldBox, aspect: f64) -> (Camera, f64) {
        let scene = &self.scene;
        let instances =
            self.tree.instances(items).into_iter().flatten().map(|at| &scene.instances[at as usize]);
        let shown: Vec<&Instance> = instances.filter(|it| !it.is_hidden()).collect();
        let geometry = |instance: &Instance| scene.geometries.get(instance.geometry as usize);
        let is_small = shown.iter().filter_map(|it| geometry(it)).map(|it| it.positions.len()).sum::<usize>()
            <= MOST_VERTICES;
        let bounds = shown
            .par_iter()
            .map(|it| scene.instance_bounds(it))
            .reduce(|| WorldBox::EMPTY, WorldBox::union)
            .union(also);
        let center = bounds.center();
        let also =
            if bounds.radius() > 0.0 { also } else { WorldBox { min: center - 1.0, max: center + 1.0 } };
        let radius = bounds.union(also).radius();

        // From the middle, along a direction that is given in the camera's axes.
        let farthest = |direction: DVec3| {
            let direction = camera.rotation * direction;
            let of_instance = |instance: &&Instance| match geometry(instance)
                .filter(|it| is_small && !it.is_deformed())
            {
                Some(geometry) => {
                    let local = instance.world_from_local.matrix3.transpose() * direction;
                    let reaches = geometry.positions.iter().map(|position| position.as_dvec3().dot(local));
                    reaches.fold(f64::NEG_INFINITY, f64::max)
                        + instance.world_from_local.translation.dot(direction)
                }
                None => reach(scene.instance_bounds(instance), direction),
            };
            shown.par_iter().map(of_instance).reduce(|| reach(also, direction), f64::max)
                - center.dot(direction)
        };
        // Where two opposite sides of the view must meet to touch the things: how far across, and how far apart.
        let between = |axis: DVec3, slope: f64| {
            let [high, low] = [axis, -axis].map(|side| farthest(side + DVec3::Z * slope));
            ((high - low) * 0.5, (high + low) * 0.5)
        };
        let (lens, offset) = match camera.lens {
            Lens::Perspective { vertical_fov_rad } => {
                let slope = f64::from(vertical_fov_rad * 0.5).tan() / MARGIN;
                let ((x, width), (y, height)) = (between(DVec3::X, slope * aspect), between(DVec3::Y, slope));
                let back = (width / aspect).max(height) / slope;
                (camera.lens, DVec3::new(x, y, back.max(farthest(DVec3::Z) + radius * 0.2)))
            }
            Lens::Orthographic { .. } => {
                let ((x, width), (y, height)) = (between(DVec3::X, 0.0), between(DVec3::Y, 0.0));
                let half_height_m = ((width / aspect).max(height) * MARGIN).max(radius * 1e-3) as f32;
                (Lens::Orthographic { half_height_m }, DVec3::new(x, y, radius * 3.0))
            }
        };
        (Camera { position: center + camera.rotation * offset, lens, near_m: None, ..camera }, offset.z)
    }
}
