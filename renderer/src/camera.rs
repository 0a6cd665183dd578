//! The point of view, and its reversed-depth projection.

use glam::{DQuat, DVec3, DVec4, Mat4, UVec2, Vec2, Vec4};
pub use sconce_assets::model::Lens;

use crate::scene::WorldBox;

/// Looks along its -Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub rotation: DQuat,
    pub lens: Lens,
    /// `None` fits the near plane to the scene.
    pub near_m: Option<f32>,
    /// A world-space plane. The camera does not see points with `dot(xyz, point) + w < 0`; lights do.
    pub section: Option<DVec4>,
}

impl Camera {
    /// A perspective camera with +Y up.
    pub fn looking_at(eye: DVec3, target: DVec3, vertical_fov_rad: f32) -> Self {
        let forward = (target - eye).normalize_or(DVec3::NEG_Z);
        let yaw = if forward.x == 0.0 && forward.z == 0.0 { 0.0 } else { (-forward.x).atan2(-forward.z) };
        let rotation =
            DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(forward.y.clamp(-1.0, 1.0).asin());
        let lens = Lens::Perspective { vertical_fov_rad };
        Self { position: eye, rotation, lens, near_m: None, section: None }
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// Half the width and height of the view: at one metre for a perspective lens, else anywhere.
    pub fn half_extent(&self, size: UVec2) -> Vec2 {
        let half_height = match self.lens {
            Lens::Perspective { vertical_fov_rad } => (vertical_fov_rad * 0.5).tan(),
            Lens::Orthographic { half_height_m } => half_height_m,
        };
        Vec2::new(half_height * size.x as f32 / size.y as f32, half_height)
    }

    /// The world-space origin and unit direction of the ray through a point, in pixels from the top left.
    pub fn ray(&self, size: UVec2, point: Vec2) -> (DVec3, DVec3) {
        let ndc = (point / size.as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let across = self.rotation * (ndc * self.half_extent(size)).as_dvec2().extend(0.0);
        match self.lens {
            Lens::Perspective { .. } => (self.position, (across + self.forward()).normalize()),
            Lens::Orthographic { .. } => (self.position + across, self.forward()),
        }
    }

    /// The section plane for points relative to the camera, or zero.
    pub(crate) fn relative_section(&self) -> Vec4 {
        self.section.map_or(Vec4::ZERO, |plane| plane.with_w(plane.dot(self.position.extend(1.0))).as_vec4())
    }

    /// The nearest and farthest distances along the view axis that the projection holds.
    pub(crate) fn depth_range_m(&self, scene: WorldBox) -> (f32, f32) {
        let radius = scene.radius().max(1e-9);
        let along = (scene.center() - self.position).dot(self.forward());
        let near = self.near_m.map(f64::from).unwrap_or(match self.lens {
            // Reversed float depth keeps its precision however near this is.
            Lens::Perspective { .. } => (radius * 1e-4).min(0.05),
            Lens::Orthographic { .. } => along - radius * 1.01,
        });
        (near as f32, (along + radius * 1.01).max(near + radius * 0.01) as f32)
    }

    /// Depth runs from 1 at the near plane to 0 at the far one, which a perspective lens puts at
    /// infinity. Clip-space y points down.
    pub(crate) fn clip_from_view(&self, size: UVec2, (near_m, far_m): (f32, f32)) -> Mat4 {
        let scale = self.half_extent(size).recip();
        let (z, w) = match self.lens {
            Lens::Perspective { .. } => (Vec4::NEG_W, Vec4::Z * near_m),
            Lens::Orthographic { .. } => {
                (Vec4::Z / (far_m - near_m), Vec4::new(0.0, 0.0, far_m / (far_m - near_m), 1.0))
            }
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::NEG_Y * scale.y, z, w)
    }
}
