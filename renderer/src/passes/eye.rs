//! The camera as shaders see it.

use glam::{DVec3, Mat3, Mat4, UVec2, Vec2, Vec3};

use crate::scene::WorldBox;
use crate::shader::params;
use crate::{Camera, Lens, Strip};

params! {
    /// What shaders know as `p.eye`. World positions are relative to the camera.
    pub struct Eye {
        pub clip_from_world: Mat4,
        /// This frame's and the last one's, without jitter.
        pub still_clip_from_world: Mat4,
        pub previous_clip_from_world: Mat4,
        /// Right, up and forward.
        pub basis: Mat3,
        pub size: UVec2,
        pub half_extent: Vec2,
        jitter_px: Vec2,
        across_per_px: Vec2,
        across_at_corner: Vec2,
        pub near_m: f32,
        /// Beyond the whole scene.
        pub far_m: f32,
        pub orthographic: bool,
    }
}

/// The camera of one frame, and how it stood to that of the frame before.
#[derive(Clone)]
pub struct Viewpoint {
    pub camera: Camera,
    pub eye: Eye,
    /// How far the camera has moved.
    pub step: DVec3,
    /// The last frame's projection as it drew, with jitter; `None` if its size was another.
    pub drawn_clip_from_world: Option<Mat4>,
}

impl Viewpoint {
    /// `jitter_px` moves the point within each pixel at which the scene is sampled.
    pub fn new(
        camera: Camera,
        size: UVec2,
        jitter_px: Vec2,
        bounds: WorldBox,
        previous: Option<&Self>,
    ) -> Self {
        let (near_m, far_m) = camera.depth_range_m(bounds);
        let rotation = Mat3::from_quat(camera.rotation.normalize().as_quat());
        let still = camera.clip_from_view(size, (near_m, far_m)) * Mat4::from_mat3(rotation.transpose());
        let jitter = Mat4::from_translation((jitter_px * -2.0 / size.as_vec2()).extend(0.0));
        let step = previous.map_or(DVec3::ZERO, |previous| camera.position - previous.camera.position);
        let rebase = Mat4::from_translation(step.as_vec3());
        let half_extent = camera.half_extent(size);
        let across_per_px = half_extent * Vec2::new(2.0, -2.0) / size.as_vec2();
        let eye = Eye {
            clip_from_world: jitter * still,
            still_clip_from_world: still,
            previous_clip_from_world: previous.map_or(still, |it| it.eye.still_clip_from_world * rebase),
            basis: rotation * Mat3::from_diagonal(Vec3::new(1.0, 1.0, -1.0)),
            size,
            half_extent,
            jitter_px,
            across_per_px,
            across_at_corner: (jitter_px - size.as_vec2() * 0.5) * across_per_px,
            near_m,
            far_m,
            orthographic: matches!(camera.lens, Lens::Orthographic { .. }),
        };
        let comparable = previous.filter(|previous| previous.eye.size == size);
        Self {
            camera,
            eye,
            step,
            drawn_clip_from_world: comparable.map(|it| it.eye.clip_from_world * rebase),
        }
    }

    /// Shifts the lens, to see one strip of a picture that is `factor` times as large as the strip says.
    pub fn within(mut self, strip: Strip, factor: u32) -> Self {
        let (eye, whole_px) = (&mut self.eye, (strip.whole_width * factor) as f32);
        let shift_px = (strip.left * factor) as f32 + (eye.size.x as f32 - whole_px) * 0.5;
        eye.clip_from_world =
            Mat4::from_translation(Vec3::X * shift_px * -2.0 / eye.size.x as f32) * eye.clip_from_world;
        eye.across_at_corner.x += shift_px * eye.across_per_px.x;
        eye.half_extent.x *= whole_px / eye.size.x as f32;
        self
    }

    /// The width of a pixel: at one metre, or anywhere in an orthographic view.
    pub fn pixel_size(&self) -> f32 {
        self.eye.across_per_px.x
    }
}
