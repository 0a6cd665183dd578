//! Ways to make the showroom's shapes. Texture coordinates are in metres.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use crate::geometry::Source;
use crate::geometry::shapes::{CUBE_FACES, around, sheet};

pub fn moved(source: Source, offset: Vec3) -> Source {
    let mut moved = Source::default();
    moved.append(&source, Affine3A::from_translation(offset));
    moved
}

pub fn joined(parts: impl IntoIterator<Item = Source>) -> Source {
    let mut whole = Source::default();
    parts.into_iter().for_each(|part| whole.append(&part, Affine3A::IDENTITY));
    whole
}

/// A box with rounded edges, standing on `base`.
pub fn block(base: Vec3, size: Vec3, bevel: f32) -> Source {
    let (center, half) = (base + Vec3::Y * size.y / 2.0, size / 2.0);
    let core = half - bevel;
    joined(CUBE_FACES.map(|[out, right, down]| {
        // Each face is a flat middle with half of the bevel around it.
        let stop = |step: u32| if step < 2 { -1.0 } else { 1.0 };
        let flare = |step: u32| if matches!(step, 1 | 2) { 0.0 } else { stop(step) };
        let normal = |column, row| (out + right * flare(column) + down * flare(row)).normalize();
        let mut face = sheet(3, 3, |column, row| {
            let point =
                center + core * (out + right * stop(column) + down * stop(row)) + normal(column, row) * bevel;
            (point, Vec2::new(point.dot(right), point.dot(down)))
        });
        face.normals = (0..16).map(|at| normal(at % 4, at / 4)).collect();
        face
    }))
}

/// A solid of revolution about +Y. The `profile` gives radius and height from the top down, and
/// `relief` scales the radius by angle and height.
pub fn lathe(profile: &[Vec2], segments: u32, relief: impl Fn(f32, f32) -> f32) -> Source {
    let girth = TAU * profile.iter().fold(0.0, |widest, point| point.x.max(widest));
    let mut lengths = vec![0.0];
    profile.array_windows().for_each(|[a, b]| lengths.push(lengths[lengths.len() - 1] + a.distance(*b)));
    let surface = sheet(segments, profile.len() as u32 - 1, |column, row| {
        let (point, turn) = (profile[row as usize], (column % segments) as f32 / segments as f32);
        let position = around(column, segments) * point.x * relief(turn * TAU, point.y) + Vec3::Y * point.y;
        (position, Vec2::new(column as f32 / segments as f32 * girth, lengths[row as usize]))
    });
    surface.with_smooth_normals()
}

pub fn turned(profile: &[[f32; 2]], segments: u32) -> Source {
    lathe(&rounded(profile, 2), segments, |_, _| 1.0)
}

/// Cuts the corners of an outline `passes` times (Chaikin, 1974).
pub fn rounded(outline: &[[f32; 2]], passes: u32) -> Vec<Vec2> {
    (0..passes).fold(outline.iter().copied().map(Vec2::from).collect(), |points: Vec<Vec2>, _| {
        let cut = points.array_windows().flat_map(|&[a, b]| [a.lerp(b, 0.25), a.lerp(b, 0.75)]);
        points.first().copied().into_iter().chain(cut).chain(points.last().copied()).collect()
    })
}

/// A tube. For a fraction of its length, `spine` gives its centre and a direction that is not along it;
/// `radius` also takes the angle around it. A `looped` tube ends where it starts.
pub fn tube(
    [along, across]: [u32; 2],
    looped: bool,
    spine: impl Fn(f32) -> (Vec3, Vec3),
    radius: impl Fn(f32, f32) -> f32,
) -> Source {
    let ring = |row: u32| {
        let t = if looped { row % along } else { row } as f32 / along as f32;
        let (center, side) = spine(t);
        let forward = (spine(t + 1e-3).0 - spine(t - 1e-3).0).normalize();
        let up = forward.cross(side).normalize();
        (t, center, forward.cross(up), up)
    };
    let rings: Vec<_> = (0..=along).map(ring).collect();
    let surface = sheet(across, along, |column, row| {
        let ((t, center, side, up), direction) = (rings[row as usize], around(column, across));
        let angle = (column % across) as f32 * TAU / across as f32;
        let uv = Vec2::new(column as f32 / across as f32, 4.0 * row as f32 / along as f32);
        (center + (side * direction.z + up * direction.x) * radius(t, angle), uv)
    });
    surface.with_smooth_normals()
}
