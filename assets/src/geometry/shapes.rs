//! Generated shapes, with normals and one set of texture coordinates.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3};

use super::Source;

/// A sheet of `columns` by `rows` quads, without normals. `point` gives the position and texture
/// coordinates at a column and row. Seen from the front, columns run rightwards and rows downwards.
pub fn sheet(columns: u32, rows: u32, point: impl Fn(u32, u32) -> (Vec3, Vec2)) -> Source {
    let lattice = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
    let (positions, uvs) = lattice.map(|(column, row)| point(column, row)).unzip();
    let width = columns + 1;
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| row * width + column));
    let indices = cells.flat_map(|at| [at, at + width, at + 1, at + 1, at + width, at + width + 1]).collect();
    Source { positions, uvs: [uvs, Vec::new()], indices, ..Source::default() }
}

fn rectangle(center: Vec3, right: Vec3, down: Vec3, cells: u32) -> Source {
    let sheet = sheet(cells, cells, |column, row| {
        let uv = Vec2::new(column as f32, row as f32) / cells as f32;
        (center + right * (uv.x - 0.5) + down * (uv.y - 0.5), uv)
    });
    let normal = down.normalize_or_zero().cross(right.normalize_or_zero());
    Source { normals: vec![normal; sheet.positions.len()], ..sheet }
}

/// A centred square in XZ that faces +Y. Its u runs along +X and its v along +Z, from 0 to 1.
pub fn plane(size: f32, cells: u32) -> Source {
    rectangle(Vec3::ZERO, Vec3::X * size, Vec3::Z * size, cells.max(1))
}

/// The outward, rightward and downward directions of each face of a cube.
pub const CUBE_FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

/// A centred box with flat faces.
pub fn cuboid(size: Vec3) -> Source {
    let mut cuboid = Source::default();
    for [out, right, down] in CUBE_FACES {
        cuboid.append(&rectangle(out * size / 2.0, right * size, down * size, 1), Affine3A::IDENTITY);
    }
    cuboid
}

/// The direction in XZ at one of `segments` steps around +Y. The last step repeats the first exactly.
pub fn around(step: u32, segments: u32) -> Vec3 {
    let (sin, cos) = ((step % segments) as f32 * TAU / segments as f32).sin_cos();
    Vec3::new(sin, 0.0, cos)
}

/// A closed sphere with `segments` around its equator.
pub fn sphere(radius: f32, segments: u32) -> Source {
    let (columns, rows) = (segments.max(3), (segments / 2).max(2));
    let unit = sheet(columns, rows, |column, row| {
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let ring = if row == rows { 0.0 } else { (uv.y * PI).sin() };
        (around(column, columns) * ring + Vec3::Y * (uv.y * PI).cos(), uv)
    });
    let positions = unit.positions.iter().map(|direction| *direction * radius).collect();
    Source { normals: unit.positions.clone(), positions, ..unit }
}
