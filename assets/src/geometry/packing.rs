//! Vertex attributes to and from the encodings that [`Geometry`](super::Geometry) holds.

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::{Influences, Uvs};

/// The widest range of texture coordinates that 16 bits hold to a quarter of a texel in 4096.
const PACKED_UV_RANGE: f32 = 8.0;

fn fold(point: Vec2) -> Vec2 {
    (Vec2::ONE - point.yx().abs()).copysign(point)
}

pub fn pack_direction(direction: Vec3) -> u32 {
    let projected = direction / direction.abs().element_sum();
    if !projected.is_finite() {
        return 0;
    }
    let point = if projected.z < 0.0 { fold(projected.xy()) } else { projected.xy() };
    let snorm = |value: f32| u32::from((value * 32767.0 + 0.5f32.copysign(value)) as i16 as u16);
    snorm(point.x) | snorm(point.y) << 16
}

pub fn unpack_direction(packed: u32) -> Vec3 {
    let point = Vec2::new(f32::from(packed as i16), f32::from((packed >> 16) as i16)) / 32767.0;
    let z = 1.0 - point.abs().element_sum();
    (if z < 0.0 { fold(point) } else { point }).extend(z).normalize()
}

pub fn pack_tangent(tangent: Vec4) -> u32 {
    pack_direction(tangent.truncate()) & !1 | u32::from(tangent.w < 0.0)
}

pub fn unpack_tangent(packed: u32) -> Vec4 {
    unpack_direction(packed).extend(if packed & 1 == 1 { -1.0 } else { 1.0 })
}

fn pack_unorm2(value: Vec2) -> u32 {
    let scaled = value * 65535.0 + 0.5;
    u32::from(scaled.x as u16) | u32::from(scaled.y as u16) << 16
}

fn unpack_unorm2(packed: u32) -> Vec2 {
    Vec2::new(f32::from(packed as u16), f32::from((packed >> 16) as u16)) / 65535.0
}

pub fn pack_unorm4(value: Vec4) -> [u32; 2] {
    [pack_unorm2(Vec2::new(value.x, value.y)), pack_unorm2(Vec2::new(value.z, value.w))]
}

pub fn unpack_unorm4(packed: [u32; 2]) -> Vec4 {
    (unpack_unorm2(packed[0]), unpack_unorm2(packed[1])).into()
}

impl Influences {
    pub fn new(joints: [u16; 4], weights: Vec4) -> Self {
        let [a, b, c, d] = joints.map(u32::from);
        Self { joints: [a | b << 16, c | d << 16], weights: pack_unorm4(weights) }
    }

    /// Each joint that has any weight, with that weight.
    pub fn iter(&self) -> impl Iterator<Item = (u16, f32)> {
        let joints = self.joints.into_iter().flat_map(|pair| [pair as u16, (pair >> 16) as u16]);
        joints.zip(unpack_unorm4(self.weights).to_array()).filter(|(_, weight)| *weight > 0.0)
    }
}

impl Uvs {
    /// Packs the coordinates where that loses nothing visible.
    pub fn new(uvs: &[Vec2]) -> Self {
        if uvs.is_empty() {
            return Self::None;
        }
        let (min, max) =
            uvs.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), uv| (min.min(*uv), max.max(*uv)));
        let scale = max - min;
        if scale.max_element() > PACKED_UV_RANGE {
            return Self::Float(uvs.to_vec());
        }
        let divisor = scale.max(Vec2::splat(f32::MIN_POSITIVE));
        let values =
            uvs.par_iter().with_min_len(1 << 14).map(|uv| pack_unorm2((*uv - min) / divisor)).collect();
        Self::Packed { values, offset: min, scale }
    }

    /// `None` if the set is absent or has no such vertex.
    pub fn get(&self, vertex: usize) -> Option<Vec2> {
        match self {
            Self::None => None,
            Self::Packed { values, offset, scale } => {
                Some(*offset + *scale * unpack_unorm2(*values.get(vertex)?))
            }
            Self::Float(values) => values.get(vertex).copied(),
        }
    }
}
