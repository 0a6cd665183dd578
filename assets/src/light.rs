//! Lights, without their placement. A light shines along its local -Z.

use glam::{Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Sun {
        angular_diameter_rad: f32,
    },
    Point,
    /// Angles are measured from the axis.
    Spot {
        inner_rad: f32,
        outer_rad: f32,
    },
    Sphere {
        radius_m: f32,
    },
    /// A capsule along local Z; `length_m` is that of its straight part.
    Tube {
        radius_m: f32,
        length_m: f32,
    },
    /// A thin cylinder along local Z.
    Line {
        length_m: f32,
    },
    /// Spans local X and Y.
    Rect {
        size_m: Vec2,
    },
}

impl LightKind {
    /// The sun as seen from Earth.
    pub const SUN: Self = Self::Sun { angular_diameter_rad: 0.0093 };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    /// Linear.
    pub color: Vec3,
    /// Lux for a sun; otherwise candela in the brightest direction.
    pub intensity: f32,
    /// Where the light fades to nothing, as in `KHR_lights_punctual`. `None` reaches as far as it shows.
    pub range_m: Option<f32>,
    /// `None` for lights from glTF, which cannot say; the renderer's settings then decide.
    pub shadows: Option<bool>,
}

impl Light {
    pub fn new(name: impl Into<String>, kind: LightKind, intensity: f32) -> Self {
        Self { name: name.into(), kind, color: Vec3::ONE, intensity, range_m: None, shadows: None }
    }
}
