//! Groups, simplifies and clusters again, a level at a time, after Karis et al., "Nanite: A Deep Dive"
//! (2021), and meshoptimizer's `clusterlod.h`.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

use super::LodError;
use super::clusterize::{self, Draft, GROUP_CLUSTERS};
use super::lookup::GRAIN;
use super::simplify::{self, MOVED};
use super::spatial::enclose;
use super::vertices::Vertices;
use crate::progress::{Cancelled, Progress};

/// A mesh with no more triangles than this is not simplified further.
const COARSEST_TRIANGLES: usize = 40;
const MOST_LEVELS: usize = 48;

pub struct Group {
    pub clusters: Vec<Draft>,
    pub parent: LodError,
}

impl Group {
    fn terminal(clusters: Vec<Draft>) -> Self {
        let parent = LodError { error: f32::MAX, ..enclose(clusters.iter().map(|cluster| cluster.lod)) };
        Self { clusters, parent }
    }
}

/// Levels of groups, finest first. A group's serial number counts through them all.
pub type Levels = Vec<Vec<Group>>;

pub fn single_level(positions: &[Vec3], primitives: &[[u32; 3]]) -> Levels {
    let clusters = clusterize::quick(positions, primitives).into_par_iter();
    vec![clusters.chunks(GROUP_CLUSTERS).map(Group::terminal).collect()]
}

pub fn build(
    vertices: &mut Vertices,
    triangles: Vec<[u32; 3]>,
    progress: &Progress,
) -> Result<Levels, Cancelled> {
    // Clustering is about a fifth of the work, and the levels add up to twice the mesh.
    let proceed = |triangles: usize| progress.advance(triangles as u64 / 5).is_ok();
    let mut pending = clusterize::large(&vertices.geometry.positions, &triangles, proceed);
    progress.advance(0)?;
    let mut most_triangles = triangles.len();
    drop(triangles);

    let (mut levels, mut serial) = (Levels::new(), 0);
    while !pending.is_empty() {
        let count: usize = pending.iter().map(Draft::triangle_count).sum();
        let groups = clusterize::group(vertices, std::mem::take(&mut pending), levels.len());
        if count <= COARSEST_TRIANGLES || count > most_triangles || levels.len() == MOST_LEVELS {
            levels.push(groups.into_iter().map(Group::terminal).collect());
            break;
        }
        most_triangles = count - count.div_ceil(16);

        let owners = owners(vertices, &groups);
        let is_shared = |place: u32| owners[place as usize].load(Relaxed) == SHARED;
        let simplify = |group: &Vec<Draft>| {
            progress.advance(group.iter().map(Draft::triangle_count).sum::<usize>() as u64 * 2 / 5)?;
            Ok(simplify::group(vertices, group, is_shared))
        };
        let results = groups.par_iter().map(simplify).collect::<Result<Vec<_>, Cancelled>>()?;

        let (mut level, mut moved) = (Vec::new(), Vec::new());
        for (clusters, result) in groups.into_iter().zip(results) {
            // A group that is stuck tries again among other neighbours.
            let Some(mut coarse) = result else {
                pending.extend(clusters);
                continue;
            };
            for cluster in &mut coarse.clusters {
                (cluster.lod, cluster.refined) = (coarse.lod, serial);
                if !coarse.moved.is_empty() {
                    let first = (vertices.places.len() + moved.len()) as u32;
                    let copies = cluster.vertices.iter_mut().filter(|vertex| **vertex >= MOVED);
                    copies.for_each(|vertex| *vertex = *vertex - MOVED + first);
                }
            }
            serial += 1;
            moved.append(&mut coarse.moved);
            pending.append(&mut coarse.clusters);
            level.push(Group { clusters, parent: coarse.lod });
        }
        if !moved.is_empty() {
            vertices.append_moved(&moved);
        }
        levels.push(level);
    }
    Ok(levels)
}

const UNUSED: u32 = u32::MAX;
const SHARED: u32 = u32::MAX - 1;

/// By place, the one group that uses it, or [`SHARED`].
fn owners(vertices: &Vertices, groups: &[Vec<Draft>]) -> Vec<AtomicU32> {
    let owner = |locked: &bool| AtomicU32::new(if *locked { SHARED } else { UNUSED });
    let owners: Vec<AtomicU32> = vertices.locked.par_iter().with_min_len(GRAIN).map(owner).collect();
    groups.par_iter().enumerate().for_each(|(index, group)| {
        for vertex in group.iter().flat_map(|cluster| &cluster.vertices) {
            let owner = &owners[vertices.places[*vertex as usize] as usize];
            if owner
                .compare_exchange(UNUSED, index as u32, Relaxed, Relaxed)
                .is_err_and(|held| held != index as u32)
            {
                owner.store(SHARED, Relaxed);
            }
        }
    });
    owners
}
