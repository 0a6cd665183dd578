//! Boxes, spheres and k-d ordering.

use glam::Vec3;
use meshopt::{PositionDataAdapter, RadiusDataAdapter, VertexDataAdapter};

use super::lookup::GRAIN;
use super::{Bounds, LodError};

pub fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter {
        reader: std::io::Cursor::new(bytemuck::cast_slice(positions)),
        vertex_count: positions.len(),
        vertex_stride: size_of::<Vec3>(),
        position_offset: 0,
    }
}

impl Bounds {
    /// The box around some points; a point at the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (min, max) = points.fold((first, first), |(min, max), point| (min.min(point), max.max(point)));
        Self::between(min, max)
    }

    pub fn enclosing(boxes: impl IntoIterator<Item = Self>) -> Self {
        Self::around(boxes.into_iter().flat_map(|bounds| [bounds.min(), bounds.max()]))
    }
}

/// A sphere around all the spheres, with the largest of their errors.
pub fn enclose(spheres: impl IntoIterator<Item = LodError>) -> LodError {
    let spheres: Vec<LodError> = spheres.into_iter().collect();
    let (data, count, stride) = (bytemuck::cast_slice(&spheres), spheres.len(), size_of::<LodError>());
    let fitted = meshopt::compute_sphere_bounds(
        PositionDataAdapter { data, position_count: count, position_stride: stride, position_offset: 0 },
        Some(RadiusDataAdapter { data, radius_count: count, radius_stride: stride, radius_offset: 12 }),
    );
    let center = Vec3::from(fitted.center);
    spheres.iter().fold(LodError { center, radius: 0.0, error: 0.0 }, |all, one| LodError {
        center,
        radius: all.radius.max(center.distance(one.center) + one.radius),
        error: all.error.max(one.error),
    })
}

/// The indices of `points`, ordered so that every run of `run` is compact. Each cut leaves about
/// `share` of the points on its lower side.
pub fn order(points: Vec<Vec3>, run: usize, share: f32) -> Vec<u32> {
    let mut items: Vec<(Vec3, u32)> = points.into_iter().zip(0..).collect();
    split(&mut items, run, share);
    items.iter().map(|item| item.1).collect()
}

fn split(items: &mut [(Vec3, u32)], run: usize, share: f32) {
    if items.len() <= run {
        return;
    }
    let sample = items.iter().step_by(items.len() / 256 + 1).map(|item| item.0);
    let axis = Bounds::around(sample).half_size.max_position();
    let runs = items.len().div_ceil(run);
    let cut = ((runs as f32 * share) as usize).clamp(1, runs - 1) * run;
    items.select_nth_unstable_by(cut, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (lower, upper) = items.split_at_mut(cut);
    if cut > GRAIN {
        rayon::join(|| split(lower, run, share), || split(upper, run, share));
    } else {
        split(lower, run, share);
        split(upper, run, share);
    }
}

pub fn corners(positions: &[Vec3], triangle: &[u32; 3]) -> [Vec3; 3] {
    [positions[triangle[0] as usize], positions[triangle[1] as usize], positions[triangle[2] as usize]]
}

pub fn area(positions: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
    let doubled =
        triangles.iter().map(|triangle| corners(positions, triangle)).map(|[a, b, c]| (b - a).cross(c - a));
    doubled.map(Vec3::length).sum::<f32>() / 2.0
}
