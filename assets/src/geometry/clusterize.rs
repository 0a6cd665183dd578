//! Cuts primitives into clusters, and gathers clusters into groups.

use glam::Vec3;
use rayon::prelude::*;

use super::lookup::{GRAIN, Subset};
use super::spatial::{self, adapter};
use super::vertices::Vertices;
use super::{Bounds, CLUSTER_TRIANGLES, CLUSTER_VERTICES, LodError, NO_GROUP};

pub const MOST_TRIANGLES: usize = CLUSTER_TRIANGLES as usize;
const MOST_VERTICES: usize = CLUSTER_VERTICES as usize;
/// A cluster may end here rather than take in a distant triangle.
const FEWEST_TRIANGLES: usize = 64;
/// The clusters that a group aims for. It can hold a third more.
pub const GROUP_CLUSTERS: usize = 16;
/// How many triangles one thread clusters at a time, and how many clusters it groups.
const BATCH_TRIANGLES: usize = 128 * MOST_TRIANGLES;
const BATCH_CLUSTERS: usize = 4096;
const NO_CONE: u32 = 127 << 24;

/// A cluster that owns its indices.
pub struct Draft {
    pub vertices: Vec<u32>,
    pub corners: Vec<u8>,
    pub bounds: Bounds,
    pub cone: u32,
    /// Its own error, and the sphere that its group's must enclose.
    pub lod: LodError,
    /// The serial number of the group that was simplified to make it.
    pub refined: u32,
}

impl Draft {
    fn new(positions: &[Vec3], vertices: Vec<u32>, corners: Vec<u8>) -> Self {
        let points = || vertices.iter().map(|vertex| positions[*vertex as usize]);
        let bounds = Bounds::around(points());
        let radius = points().map(|point| point.distance_squared(bounds.center)).fold(0.0, f32::max).sqrt();
        let lod = LodError { center: bounds.center, radius, error: 0.0 };
        Self { vertices, corners, bounds, cone: NO_CONE, lod, refined: NO_GROUP }
    }

    pub fn triangle_count(&self) -> usize {
        self.corners.len() / 3
    }
}

/// Clusters a small mesh, whose vertices the drafts know by their `names`.
pub fn small(positions: &[Vec3], names: &[u32], indices: &[u32]) -> Vec<Draft> {
    let adapter = adapter(positions);
    let fewest = if indices.len() <= 3 * MOST_TRIANGLES { MOST_TRIANGLES } else { FEWEST_TRIANGLES };
    let meshlets =
        meshopt::build_meshlets_flex(indices, &adapter, MOST_VERTICES, fewest, MOST_TRIANGLES, 0.0, 2.0);
    let draft = |meshlet: meshopt::Meshlet<'_>| {
        let mut draft = Draft::new(positions, meshlet.vertices.to_vec(), meshlet.triangles.to_vec());
        let cone = meshopt::compute_meshlet_bounds(meshlet, &adapter);
        let [x, y, z] = cone.cone_axis_s8;
        if [x, y, z] != [0; 3] {
            draft.cone = u32::from_le_bytes([x, y, z, cone.cone_cutoff_s8].map(|byte| byte as u8));
        }
        meshopt::optimize_meshlet_level(&mut draft.vertices, &mut draft.corners, 0);
        draft.vertices.iter_mut().for_each(|vertex| *vertex = names[*vertex as usize]);
        draft
    };
    meshlets.iter().map(draft).collect()
}

fn spatial_order(positions: &[Vec3], primitives: &[[u32; 3]], run: usize) -> Vec<u32> {
    let centre = |primitive| spatial::corners(positions, primitive).into_iter().sum();
    spatial::order(primitives.par_iter().with_min_len(GRAIN).map(centre).collect(), run, 0.5)
}

/// Clusters a mesh of any size, a compact batch at a time. `proceed` hears of each batch and can refuse it.
pub fn large(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    proceed: impl Fn(usize) -> bool + Sync,
) -> Vec<Draft> {
    let order = spatial_order(positions, triangles, BATCH_TRIANGLES);
    let cluster = |batch: &[u32]| {
        let mut subset = Subset::new(batch.len() * 3);
        let corners = batch.iter().flat_map(|triangle| triangles[*triangle as usize]);
        let indices: Vec<u32> = corners.map(|vertex| subset.insert(vertex)).collect();
        small(&subset.gather(positions), &subset.members, &indices)
    };
    order.par_chunks(BATCH_TRIANGLES).filter(|batch| proceed(batch.len())).flat_map_iter(cluster).collect()
}

/// Clusters triangles, lines or points by position alone.
pub fn quick(positions: &[Vec3], primitives: &[[u32; 3]]) -> Vec<Draft> {
    let cluster = |mut run: &[u32]| {
        let mut drafts = Vec::new();
        while !run.is_empty() {
            let (mut subset, mut corners) =
                (Subset::new(MOST_VERTICES + 3), Vec::with_capacity(run.len() * 3));
            while let Some((primitive, rest)) = run.split_first() {
                let used = subset.members.len();
                let local = primitives[*primitive as usize].map(|vertex| subset.insert(vertex) as u8);
                if subset.members.len() > MOST_VERTICES {
                    subset.members.truncate(used);
                    break;
                }
                corners.extend(local);
                run = rest;
            }
            drafts.push(Draft::new(positions, subset.members, corners));
        }
        drafts
    };
    spatial_order(positions, primitives, MOST_TRIANGLES)
        .par_chunks(MOST_TRIANGLES)
        .flat_map_iter(cluster)
        .collect()
}

/// Gathers clusters that share many vertices into groups.
pub fn group(vertices: &Vertices, clusters: Vec<Draft>, depth: usize) -> Vec<Vec<Draft>> {
    if clusters.len() <= GROUP_CLUSTERS {
        return vec![clusters];
    }
    // The cuts between batches move from level to level, or they would never be simplified.
    let share = [0.5, 0.36, 0.64][depth % 3];
    let order =
        spatial::order(clusters.iter().map(|cluster| cluster.bounds.center).collect(), BATCH_CLUSTERS, share);
    let partition = |batch: &[u32]| {
        let lists = batch.iter().map(|cluster| &clusters[*cluster as usize].vertices);
        let counts: Vec<u32> = lists.clone().map(|list| list.len() as u32).collect();
        let mut subset = Subset::new(counts.iter().sum::<u32>() as usize);
        let places: Vec<u32> =
            lists.flatten().map(|vertex| subset.insert(vertices.places[*vertex as usize])).collect();
        let positions = subset.gather(&vertices.geometry.positions);
        let (mut parts, adapter) = (vec![0; batch.len()], adapter(&positions));
        let count = meshopt::partition_clusters_with_positions(
            &mut parts,
            &places,
            &counts,
            &adapter,
            GROUP_CLUSTERS,
        );
        let mut groups = vec![Vec::new(); count];
        parts.iter().zip(batch).for_each(|(part, cluster)| groups[*part as usize].push(*cluster));
        groups
    };
    let groups: Vec<Vec<u32>> = order.par_chunks(BATCH_CLUSTERS).flat_map_iter(partition).collect();
    let mut clusters: Vec<Option<Draft>> = clusters.into_iter().map(Some).collect();
    groups
        .iter()
        .map(|group| group.iter().filter_map(|cluster| clusters[*cluster as usize].take()).collect())
        .collect()
}
