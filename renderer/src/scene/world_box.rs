//! Axis-aligned boxes in world space.

use glam::{DAffine3, DVec3};
use sconce_assets::geometry::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldBox {
    pub min: DVec3,
    pub max: DVec3,
}

impl WorldBox {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(local: Bounds, world_from_local: &DAffine3) -> Self {
        let center = world_from_local.transform_point3(local.center.as_dvec3());
        let half_size = world_from_local.matrix3.abs() * local.half_size.as_dvec3();
        Self { min: center - half_size, max: center + half_size }
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The origin if the box is empty.
    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) * 0.5 }
    }

    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    /// Half the diagonal.
    pub fn radius(&self) -> f64 {
        self.size().length() * 0.5
    }

    /// 0 inside.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length()
    }
}
