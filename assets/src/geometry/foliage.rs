//! Keeps foliage from thinning out: as leaves are simplified away, the others grow to cover for them.
//! After Cook et al., "Stochastic Simplification of Aggregate Detail" (2007).

use glam::Vec3;

use super::lookup::Subset;
use super::pieces::connected;
use super::simplify::{MOVED, Patch};
use super::spatial::{area, corners};

/// The fewest loose pieces that count as foliage, and the most triangles that each may have on average.
const FEWEST_LEAVES: usize = 16;
const LEAF_TRIANGLES: usize = 32;
/// A smaller loss of area does not show, and a larger one is not made up in full.
const GROWTH: std::ops::Range<f32> = 1.05..2.5;

/// The pieces of a patch that nothing joins to the rest of the mesh.
pub struct Leaves {
    /// For each vertex, the first vertex of its piece.
    pieces: Vec<u32>,
    /// By piece.
    loose: Vec<bool>,
}

impl Leaves {
    /// `None` unless the patch has many small loose pieces.
    pub fn find(patch: &Patch) -> Option<Self> {
        let pieces = pieces(patch);
        let mut loose: Vec<bool> = pieces.iter().zip(0..).map(|(piece, vertex)| *piece == vertex).collect();
        pieces.iter().zip(&patch.locked).for_each(|(piece, locked)| loose[*piece as usize] &= !locked);
        let count = loose.iter().filter(|loose| **loose).count();
        Some(Self { pieces, loose }).filter(|leaves| {
            count >= FEWEST_LEAVES && leaves.among(&patch.triangles).len() <= count * LEAF_TRIANGLES
        })
    }

    fn among(&self, triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let is_loose = |vertex: &u32| self.loose[self.pieces[*vertex as usize] as usize];
        triangles.iter().filter(|triangle| triangle.iter().all(is_loose)).copied().collect()
    }
}

/// Enlarges the leaves among the simplified `indices` to the area that they had in the patch.
/// Returns the vertices that this adds to it, those of one place together.
pub fn restore_area(patch: &mut Patch, leaves: &Leaves, indices: &mut [u32]) -> Vec<(u32, Vec3)> {
    let (pieces, before) = (&leaves.pieces, leaves.among(&patch.triangles));
    let after = leaves.among(indices.as_chunks().0);
    let growth = area(&patch.positions, &before) / area(&patch.positions, &after);
    if !growth.is_finite() || growth < GROWTH.start {
        return Vec::new();
    }

    let mut sums = vec![(Vec3::ZERO, 0.0); pieces.len()];
    for triangle in &after {
        for (vertex, point) in triangle.iter().zip(corners(&patch.positions, triangle)) {
            let sum = &mut sums[pieces[*vertex as usize] as usize];
            *sum = (sum.0 + point, sum.1 + 1.0);
        }
    }
    let mut grown = after.into_flattened();
    grown.sort_unstable_by_key(|vertex| (patch.places[*vertex as usize], *vertex));
    grown.dedup();
    let mut copies: Vec<u32> = (0..pieces.len() as u32).collect();
    let mut moved = Vec::with_capacity(grown.len());
    for vertex in grown.into_iter().map(|vertex| vertex as usize) {
        let (sum, count) = sums[pieces[vertex] as usize];
        let position = (sum / count).lerp(patch.positions[vertex], growth.min(GROWTH.end).sqrt());
        copies[vertex] = patch.names.len() as u32;
        patch.names.push(MOVED + moved.len() as u32);
        patch.positions.push(position);
        moved.push((patch.names[vertex], position));
    }
    indices.iter_mut().for_each(|vertex| *vertex = copies[*vertex as usize]);
    moved
}

/// For each vertex, the first vertex of its connected piece.
fn pieces(patch: &Patch) -> Vec<u32> {
    let (mut places, mut firsts) = (Subset::new(patch.places.len()), Vec::new());
    let mut parents = Vec::with_capacity(patch.places.len());
    for (place, vertex) in patch.places.iter().zip(0..) {
        let place = places.insert(*place) as usize;
        if place == firsts.len() {
            firsts.push(vertex);
        }
        parents.push(firsts[place]);
    }
    connected(parents, &patch.triangles)
}
