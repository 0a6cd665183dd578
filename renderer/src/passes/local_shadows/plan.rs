//! Which lights get a shadow this frame, and how fine. It depends on this frame alone, so a cached
//! shadow is the one that would be drawn afresh.

use glam::{DQuat, DVec3, Vec2};
use sconce_assets::light::LightKind;

use crate::passes::eye::Viewpoint;
use crate::scene::{Contents, PlacedLight, Scene, WorldBox};
use crate::settings::Settings;

pub const LARGEST_SIDE: u32 = 2048;
const SMALLEST_SIDE: u32 = 32;
const LARGEST_ATLAS: u32 = 8192;
/// A work item has 13 bits for its view.
const MOST_FACES: u32 = 1 << 13;
/// A spot wider than this is shadowed like a point light.
const WIDEST_SINGLE_FACE_RAD: f32 = 1.05;
/// Texels around a face that repeat its neighbours', for the filter to read.
const MARGIN_PX: f32 = 3.0;

/// Everything about a light that decides its shadow map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub position: DVec3,
    pub rotation: DQuat,
    /// The first is in front of the light, the next four around it, and the sixth behind.
    pub faces: u32,
    /// The tangent of half the angle that a face serves.
    spread: f32,
    pub near_m: f32,
    /// Infinite if the light has no range.
    pub reach_m: f32,
    pub side: u32,
}

impl Shadow {
    fn new(placed: &PlacedLight) -> Self {
        let (faces, spread, radius_m, extent_m) = match placed.light.kind {
            LightKind::Spot { outer_rad, .. } if outer_rad <= WIDEST_SINGLE_FACE_RAD => {
                (1, outer_rad.max(0.01).tan(), 0.0, 0.0)
            }
            LightKind::Rect { size_m } => (5, 1.0, 0.0, size_m.length() * 0.5),
            LightKind::Sphere { radius_m } => (6, 1.0, radius_m, radius_m),
            LightKind::Tube { radius_m, length_m } => (6, 1.0, radius_m, radius_m + length_m * 0.5),
            LightKind::Line { length_m } => (6, 1.0, 0.0, length_m * 0.5),
            _ => (6, 1.0, 0.0, 0.0),
        };
        Self {
            position: placed.position,
            rotation: placed.rotation.normalize(),
            faces,
            spread,
            // What lies inside the emitter casts nothing. Float depth copes with any near plane.
            near_m: (radius_m * 0.57).max(1e-6),
            reach_m: placed.light.range_m.map_or(f32::INFINITY, |range_m| range_m + extent_m),
            side: 0,
        }
    }

    /// The tangent of half a face's field of view, margin included.
    pub fn half_extent(&self) -> f32 {
        self.spread * self.side as f32 / (self.side as f32 - 2.0 * MARGIN_PX)
    }

    pub fn reaches(&self, bounds: &WorldBox) -> bool {
        let within_range = bounds.distance_to(self.position) <= f64::from(self.reach_m);
        if self.faces > 1 || !within_range {
            return within_range;
        }
        let local = (self.rotation.inverse() * (bounds.center() - self.position)).as_vec3();
        sphere_in_pyramid(local, bounds.radius() as f32, Vec2::splat(self.half_extent()))
    }
}

/// The pyramid has its tip at the origin, and opens along -Z with those half extents at unit distance.
fn sphere_in_pyramid(center: glam::Vec3, radius: f32, half_extent: Vec2) -> bool {
    let outside =
        (center.truncate().abs() + half_extent * center.z) / (half_extent * half_extent + 1.0).map(f32::sqrt);
    outside.max_element() <= radius
}

/// The size on screen, in pixels, of the radius that the light reaches; `None` if that is out of view.
fn size_on_screen(shadow: &Shadow, viewpoint: &Viewpoint, bounds: WorldBox) -> Option<f32> {
    let eye = &viewpoint.eye;
    let seen = eye.basis.transpose() * (shadow.position - viewpoint.camera.position).as_vec3();
    let reach_m = shadow.reach_m.min((bounds.distance_to(shadow.position) + 2.0 * bounds.radius()) as f32);
    let (in_view, distance) = if eye.orthographic {
        (
            (seen.truncate().abs() - eye.half_extent).max_element() <= reach_m,
            (reach_m / eye.half_extent.y).max(1.0),
        )
    } else {
        (sphere_in_pyramid(seen.with_z(-seen.z), reach_m, eye.half_extent), seen.length().max(reach_m))
    };
    (in_view && shadow.reaches(&bounds)).then(|| reach_m / (distance * viewpoint.pixel_size()))
}

/// The shadows to have, by light in ascending order, and the side of an atlas that holds them.
pub fn plan(
    scene: &Scene,
    contents: &Contents,
    viewpoint: &Viewpoint,
    settings: &Settings,
) -> (Vec<(u32, Shadow)>, u32) {
    let lights = &contents.lights;
    let imported = lights.undecided_casters.iter().filter(|_| settings.shadows.imported_lights);
    let size = |index: &u32| {
        let shadow = Shadow::new(&scene.lights[*index as usize]);
        Some((*index, shadow, size_on_screen(&shadow, viewpoint, contents.bounds)?))
    };
    let mut wanted: Vec<_> = lights.casters.iter().chain(imported).filter_map(size).collect();
    if wanted.iter().map(|(_, shadow, _)| shadow.faces).sum::<u32>() > MOST_FACES {
        wanted.sort_by(|a, b| b.2.total_cmp(&a.2));
        wanted.truncate((MOST_FACES / 6) as usize);
    }
    wanted.sort_unstable_by_key(|(index, ..)| *index);

    // Every shadow gets coarser by the same steps until all fit.
    let mut texels_per_px = settings.shadows.local_detail;
    loop {
        let mut area = 0;
        for (_, shadow, size_px) in &mut wanted {
            let largest = if shadow.faces == 1 { LARGEST_SIDE } else { LARGEST_SIDE / 2 };
            let side = *size_px * texels_per_px * if shadow.faces == 1 { 1.5 } else { 1.0 };
            shadow.side = (side as u32).clamp(SMALLEST_SIDE, largest).next_power_of_two();
            area += u64::from(shadow.faces) * u64::from(shadow.side).pow(2);
        }
        // A quarter stays free, so that lights can change size without everything being packed again.
        let side = ((area * 4 / 3).isqrt() as u32 + 1).next_power_of_two();
        if side <= LARGEST_ATLAS {
            return (wanted.into_iter().map(|(index, shadow, _)| (index, shadow)).collect(), side);
        }
        texels_per_px *= 0.5;
    }
}
