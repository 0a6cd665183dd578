//! Keyframe animation and skins, as glTF defines them.

mod curve;
mod pose;
mod skin;

use std::sync::Arc;

use glam::{Affine2, Vec2};

pub use pose::Pose;
pub use skin::{Reach, Skin, joints_used};

use crate::light::Light;
use crate::material::{Material, Slot};
use crate::model::Camera;

/// Finds the numbers of one field in an object.
pub type Field<T> = fn(&mut T) -> &mut [f32];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Hermite splines. Each key has an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    pub offset: Vec2,
    /// Counter-clockwise, as the image is seen.
    pub rotation_rad: f32,
    pub scale: Vec2,
}

impl UvTransform {
    pub fn texture_from_uv(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, -self.rotation_rad, self.offset)
    }
}

/// What a channel changes. Indices are into the model's arrays.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Translation(u32),
    Rotation(u32),
    Scale(u32),
    /// A node's morph weights, from `first` on.
    Weights {
        node: u32,
        first: u32,
    },
    Visible(u32),
    Material(u32, Field<Material>),
    UvTransform {
        material: u32,
        slot: Slot,
        rest: UvTransform,
        field: Field<UvTransform>,
    },
    Light(u32, Field<Light>),
    Camera(u32, Field<Camera>),
}

#[derive(Clone, Debug)]
pub struct Channel {
    pub target: Target,
    /// An index into [`Animation::timelines`].
    pub timeline: u32,
    pub interpolation: Interpolation,
    /// The target's numbers at each time.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub name: String,
    /// The times of keys in seconds, each list in order and not empty.
    pub timelines: Vec<Arc<[f32]>>,
    pub channels: Vec<Channel>,
}

impl Animation {
    /// One that plays them all at once. Where they change the same thing, the last wins.
    pub fn together(animations: &[Self]) -> Self {
        let mut all = Self::default();
        for Self { timelines, channels, .. } in animations {
            let first = all.timelines.len() as u32;
            all.channels
                .extend(channels.iter().map(|it| Channel { timeline: first + it.timeline, ..it.clone() }));
            all.timelines.extend_from_slice(timelines);
        }
        all
    }

    /// How many numbers one of its channels sets.
    pub fn width(&self, channel: &Channel) -> usize {
        let keys = self.timelines[channel.timeline as usize].len();
        channel.values.len() / (keys * channel.interpolation.values_per_key())
    }

    /// The time of its last key.
    pub fn duration_s(&self) -> f32 {
        self.timelines.iter().filter_map(|times| times.last()).fold(0.0, |latest, time| time.max(latest))
    }
}
