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

/// A light that may get a shadow, and how far it reaches within the scene.
struct Candidate {
    light: u32,
    shadow: Shadow,
    reach_m: f32,
}

impl Candidate {
    /// The size on screen, in pixels, of the radius that the light reaches; `None` if that is out of view.
    fn size_on_screen(&self, viewpoint: &Viewpoint, pixel_size: f32) -> Option<f32> {
        let (eye, reach_m) = (&viewpoint.eye, self.reach_m);
        let seen = eye.basis.transpose() * (self.shadow.position - viewpoint.camera.position).as_vec3();
        let distance = if eye.orthographic {
            ((seen.truncate().abs() - eye.half_extent).max_element() <= reach_m)
                .then(|| (reach_m / eye.half_extent.y).max(1.0))
        } else {
            sphere_in_pyramid(seen.with_z(-seen.z), reach_m, eye.half_extent)
                .then(|| seen.length().max(reach_m))
        };
        Some(reach_m / (distance? * pixel_size))
    }
}

/// Keeps what does not depend on the camera, and the last plan.
#[derive(Default)]
pub struct Planner {
    /// By light, in ascending order.
    candidates: Vec<Candidate>,
    found_for: Option<(u64, WorldBox, bool)>,
    /// The place among the candidates, and the side, of each shadow to have.
    chosen: Vec<(u32, u32)>,
    /// Of an atlas that holds them.
    pub least_side: u32,
}

impl Planner {
    /// Returns whether the plan may differ from the last.
    pub fn plan(
        &mut self,
        (scene, contents): (&Scene, &Contents),
        viewpoint: &Viewpoint,
        settings: &Settings,
    ) -> bool {
        let (lights, bounds) = (&contents.lights, contents.bounds);
        let inputs = Some((scene.lights.revision, bounds, settings.shadows.imported_lights));
        let is_stale = std::mem::replace(&mut self.found_for, inputs) != inputs;
        if is_stale {
            let imported = lights.undecided_casters.iter().filter(|_| settings.shadows.imported_lights);
            let candidate = |&light: &u32| {
                let shadow = Shadow::new(&scene.lights[light as usize]);
                let across_m = bounds.distance_to(shadow.position) + 2.0 * bounds.radius();
                let reach_m = shadow.reach_m.min(across_m as f32);
                Shadow { side: SMALLEST_SIDE, ..shadow }.reaches(&bounds).then_some(Candidate {
                    light,
                    shadow,
                    reach_m,
                })
            };
            self.candidates = lights.casters.iter().chain(imported).filter_map(candidate).collect();
            self.candidates.sort_by_key(|it| it.light);
        }
        let (chosen, least_side) = self.choose(viewpoint, settings.shadows.local_detail);
        let differs = is_stale || chosen != self.chosen;
        (self.chosen, self.least_side) = (chosen, least_side);
        differs
    }

    /// The shadows to have, by light in ascending order.
    pub fn shadows(&self) -> Vec<(u32, Shadow)> {
        let shadow = |&(at, side): &(u32, u32)| {
            let Candidate { light, shadow, .. } = self.candidates[at as usize];
            (light, Shadow { side, ..shadow })
        };
        self.chosen.iter().map(shadow).collect()
    }

    fn choose(&self, viewpoint: &Viewpoint, mut texels_per_px: f32) -> (Vec<(u32, u32)>, u32) {
        let pixel_size = viewpoint.pixel_size();
        let size = |(at, it): (u32, &Candidate)| {
            Some((at, it.shadow.faces, it.size_on_screen(viewpoint, pixel_size)?))
        };
        let mut seen: Vec<_> = (0..).zip(&self.candidates).filter_map(size).collect();
        if seen.iter().map(|(_, faces, _)| faces).sum::<u32>() > MOST_FACES {
            let most = (MOST_FACES / 6) as usize;
            seen.select_nth_unstable_by(most, |a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
            seen.truncate(most);
            seen.sort_unstable_by_key(|(at, ..)| *at);
        }
        // Every shadow gets coarser by the same steps until all fit.
        loop {
            let mut area = 0;
            let sized = |&(at, faces, size_px): &(u32, u32, f32)| {
                let (largest, share) = if faces == 1 { (LARGEST_SIDE, 1.5) } else { (LARGEST_SIDE / 2, 1.0) };
                let side = ((size_px * texels_per_px * share) as u32).clamp(SMALLEST_SIDE, largest);
                area += u64::from(faces) * u64::from(side.next_power_of_two()).pow(2);
                (at, side.next_power_of_two())
            };
            let chosen = seen.iter().map(sized).collect();
            // A quarter stays free, so that lights can change size without everything being packed again.
            let side = ((area * 4 / 3).isqrt() as u32 + 1).next_power_of_two();
            if side <= LARGEST_ATLAS {
                return (chosen, side);
            }
            texels_per_px *= 0.5;
        }
    }
}
