//! Fractal value noise that tiles.

use glam::{UVec2, Vec2};

fn lattice(point: UVec2, seed: u32) -> f32 {
    let hash = point.x.wrapping_mul(0x8da6_b343)
        ^ point.y.wrapping_mul(0xd816_3841)
        ^ seed.wrapping_mul(0xcb1a_b31f);
    let hash = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    (hash ^ hash >> 12).wrapping_mul(0x297a_2d39) as i32 as f32 / i32::MAX as f32
}

/// Roughly from -1 to 1 over the unit square. The first octave has `cells`, which are powers of two.
pub fn fractal(uv: Vec2, cells: [u32; 2], octaves: u32, seed: u32) -> f32 {
    let mut sum = 0.0;
    let mut amplitude = 0.6;
    for octave in 0..octaves {
        let cells = UVec2::from(cells) << octave;
        // Shifting each octave keeps their lattices from lining up.
        let point = (uv + 1.0) * cells.as_vec2() + 0.37 * octave as f32;
        let cell = point.as_uvec2();
        let t = point - cell.as_vec2();
        let t = t * t * (3.0 - 2.0 * t);
        let corner = |x, y| lattice((cell + UVec2::new(x, y)) & (cells - 1), seed * 16 + octave);
        let row = |y| corner(0, y) * (1.0 - t.x) + corner(1, y) * t.x;
        sum += amplitude * (row(0) * (1.0 - t.y) + row(1) * t.y);
        amplitude *= 0.55;
    }
    sum
}
