//! The connected pieces of a mesh, and whether they are closed.

use glam::Vec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::lookup::GRAIN;
use super::spatial::corners;

/// For each vertex, the first vertex of its piece. `parents` gives the first vertex at each one's position.
pub fn connected(mut parents: Vec<u32>, triangles: &[[u32; 3]]) -> Vec<u32> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    for &[a, b, c] in triangles {
        let roots = [root(&mut parents, a), root(&mut parents, b), root(&mut parents, c)];
        roots.iter().for_each(|root| parents[*root as usize] = roots[0].min(roots[1]).min(roots[2]));
    }
    // A parent always comes before its child.
    for vertex in 0..parents.len() {
        parents[vertex] = parents[parents[vertex] as usize];
    }
    parents
}

/// Whether every edge has an opposite, and every piece encloses a volume with its faces outwards.
pub fn is_closed(positions: &[Vec3], places: &[u32], triangles: &[[u32; 3]]) -> bool {
    // Opposite edges cancel in this sum, and any others leave 64 random bits.
    let edge = |from: u32, to: u32| {
        let hash = xxh3_64(bytemuck::bytes_of(&[from.min(to), from.max(to)]));
        hash.wrapping_mul(from.cmp(&to) as i64 as u64)
    };
    let edges = |&[a, b, c]: &[u32; 3]| {
        let (a, b, c) = (places[a as usize], places[b as usize], places[c as usize]);
        edge(a, b).wrapping_add(edge(b, c)).wrapping_add(edge(c, a))
    };
    if triangles.is_empty()
        || triangles.par_iter().with_min_len(GRAIN).map(edges).reduce(|| 0, u64::wrapping_add) != 0
    {
        return false;
    }
    let pieces = connected(places.to_vec(), triangles);
    let mut volumes = std::collections::BTreeMap::<usize, (f64, f64)>::new();
    for run in triangles.chunk_by(|a, b| pieces[a[0] as usize] == pieces[b[0] as usize]) {
        let piece = pieces[run[0][0] as usize] as usize;
        let (signed, unsigned) = volumes.entry(piece).or_default();
        for triangle in run {
            let [a, b, c] = corners(positions, triangle);
            let volume = (a - positions[piece]).as_dvec3().dot((b - a).as_dvec3().cross((c - a).as_dvec3()));
            (*signed, *unsigned) = (*signed + volume, *unsigned + volume.abs());
        }
    }
    // A sheet with faces on both sides has no volume beyond rounding.
    volumes.values().all(|(signed, unsigned)| *signed > unsigned * 1e-5)
}
