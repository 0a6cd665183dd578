//! Halves one group of clusters, keeping the vertices that it shares with others.

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::clusterize::{self, Draft, MOST_TRIANGLES};
use super::deviation::deviation;
use super::lookup::{Subset, mix};
use super::packing::{unpack_direction, unpack_unorm4};
use super::spatial::{adapter, area, enclose};
use super::vertices::Vertices;
use super::{Geometry, LodError, foliage};

/// In [`Coarse::clusters`], vertices from here on stand for the entries of [`Coarse::moved`].
pub const MOVED: u32 = 1 << 31;
/// A group that keeps more than this share of its triangles is stuck.
const STUCK: f32 = 0.85;
/// A change of 1 in a weighted attribute, over some distance, counts as a move of that distance.
const NORMAL_WEIGHT: f32 = 0.25;
const COLOR_WEIGHT: f32 = 1.0;
const SKIN_WEIGHT: f32 = 1.0;
/// Weighted attributes beyond this would drown the quadrics in rounding error.
const LARGEST_ATTRIBUTE: f32 = 64.0;

pub struct Coarse {
    pub clusters: Vec<Draft>,
    pub lod: LodError,
    /// New vertices: the one that each copies, and its position.
    pub moved: Vec<(u32, Vec3)>,
}

/// A group as a mesh of its own.
pub struct Patch {
    /// The whole mesh's index of each vertex.
    pub names: Vec<u32>,
    pub places: Vec<u32>,
    pub positions: Vec<Vec3>,
    pub locked: Vec<bool>,
    pub triangles: Vec<[u32; 3]>,
}

impl Patch {
    fn new(vertices: &Vertices, clusters: &[Draft], is_shared: impl Fn(u32) -> bool) -> Self {
        let mut subset = Subset::new(clusters.iter().map(|cluster| cluster.vertices.len()).sum());
        let mut indices = Vec::with_capacity(clusters.len() * MOST_TRIANGLES * 3);
        for cluster in clusters {
            let local: Vec<u32> = cluster.vertices.iter().map(|vertex| subset.insert(*vertex)).collect();
            indices.extend(cluster.corners.iter().map(|corner| local[usize::from(*corner)]));
        }
        let places = subset.gather(&vertices.places);
        Self {
            positions: subset.gather(&vertices.geometry.positions),
            locked: places.iter().map(|place| is_shared(*place)).collect(),
            triangles: indices.as_chunks().0.to_vec(),
            names: subset.members,
            places,
        }
    }
}

/// `None` if the group is stuck.
pub fn group(vertices: &Vertices, clusters: &[Draft], is_shared: impl Fn(u32) -> bool) -> Option<Coarse> {
    let mut patch = Patch::new(vertices, clusters, is_shared);
    let leaves = foliage::Leaves::find(&patch);
    if leaves.is_some() {
        // Equal leaves go in the order of their triangles, which would strip whole branches bare.
        fastrand::Rng::with_seed(0).shuffle(&mut patch.triangles);
    }
    let (mut indices, estimate) = halve(vertices, &patch)?;
    let mut lod = enclose(clusters.iter().map(|cluster| cluster.lod));
    // Quadrics average over an area, and so miss spikes and parts that vanish. Successive levels stray
    // in unrelated directions, so their distances do not simply add.
    let measured = deviation(&patch.positions, indices.as_chunks().0, estimate * 0.5).hypot(lod.error * 0.5);
    lod.error = lod.error.max(estimate).max(measured).max(lod.radius * 1e-6).clamp(f32::MIN_POSITIVE, 1e30);

    let moved = leaves.map_or(Vec::new(), |leaves| foliage::restore_area(&mut patch, &leaves, &mut indices));
    for &(origin, point) in &moved {
        lod.error = lod.error.max(point.distance(vertices.geometry.positions[origin as usize]));
        lod.radius = lod.radius.max(point.distance(lod.center));
    }
    Some(Coarse { clusters: clusterize::small(&patch.positions, &patch.names, &indices), lod, moved })
}

/// The simplified indices and meshoptimizer's estimate of their error, by the gentlest means that works.
fn halve(vertices: &Vertices, patch: &Patch) -> Option<(Vec<u32>, f32)> {
    let (geometry, indices) = (&vertices.geometry, patch.triangles.as_flattened());
    let half = patch.triangles.len() / 2;
    // Aim for whole clusters.
    let whole = (half + MOST_TRIANGLES / 2) / MOST_TRIANGLES * MOST_TRIANGLES;
    let target = 3 * if half < MOST_TRIANGLES { half } else { whole };
    let enough =
        |result: &(Vec<u32>, f32)| (1..=(indices.len() as f32 * STUCK) as usize).contains(&result.0.len());

    let mut options =
        SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::PreserveFolds;
    options.set(SimplifyOptions::Regularize, geometry.is_deformed());
    options.set(SimplifyOptions::ErrorClamped, geometry.morph_targets.is_empty());
    let positions = adapter(&patch.positions);
    let columns = attributes(geometry, patch);
    let rows: Vec<f32> =
        (0..patch.names.len()).flat_map(|vertex| columns.iter().map(move |column| column[vertex])).collect();
    let collapse = |keep_seams: bool| {
        let flags = |(locked, place): (&bool, &u32)| {
            let mut flags = if *locked { SimplifyVertex::Lock } else { SimplifyVertex::None };
            flags.set(SimplifyVertex::Protect, keep_seams && vertices.seams[*place as usize]);
            flags
        };
        let flags: Vec<SimplifyVertex> = patch.locked.iter().zip(&patch.places).map(flags).collect();
        let (weights, stride, mut error) = (vec![1.0; columns.len()], columns.len() * 4, 0.0);
        let result = meshopt::simplify_with_attributes_and_locks(
            indices,
            &positions,
            &rows,
            &weights,
            stride,
            &flags,
            target,
            f32::MAX,
            options,
            Some(&mut error),
        );
        Some((result, error)).filter(enough)
    };
    let sloppy = || {
        let mut error = 0.0;
        let result = meshopt::simplify_sloppy_with_locks(
            indices,
            &positions,
            &patch.locked,
            target,
            f32::MAX,
            Some(&mut error),
        );
        // It heeds no attributes, so it shows sooner than its error says.
        Some((result, 2.0 * error * meshopt::simplify_scale(&positions))).filter(enough)
    };
    collapse(true).or_else(|| collapse(false)).or_else(sloppy)
}

/// The weighted attributes that simplification should keep, a column for each component.
fn attributes(geometry: &Geometry, patch: &Patch) -> Vec<Vec<f32>> {
    fn add<const N: usize>(columns: &mut Vec<Vec<f32>>, weight: f32, values: impl Iterator<Item = [f32; N]>) {
        let values: Vec<[f32; N]> = values.collect();
        for axis in 0..N {
            let mut column: Vec<f32> = values.iter().map(|value| value[axis] - values[0][axis]).collect();
            let range = column.iter().fold(0.0, |range: f32, value| range.max(value.abs()));
            if range.is_normal() {
                let weight = weight.min(LARGEST_ATTRIBUTE / range);
                column.iter_mut().for_each(|value| *value *= weight);
                columns.push(column);
            }
        }
    }
    // The quadric of a vertex covers six triangles. This weight makes a slide across the surface, of a
    // texture or of a morphed vertex, count as the distance that it is.
    let per_distance = |area: f32| (patch.triangles.len() as f32 / (6.0 * area)).sqrt();
    let names = || patch.names.iter().map(|vertex| *vertex as usize);
    let mut columns = Vec::new();
    add::<3>(
        &mut columns,
        NORMAL_WEIGHT,
        names().map_while(|v| Some(unpack_direction(*geometry.normals.get(v)?).into())),
    );
    add::<4>(
        &mut columns,
        COLOR_WEIGHT,
        names().map_while(|v| Some(unpack_unorm4(*geometry.colors.get(v)?).into())),
    );
    for uvs in &geometry.uvs {
        let uvs: Vec<Vec3> = names().map_while(|vertex| Some(uvs.get(vertex)?.extend(0.0))).collect();
        if !uvs.is_empty() {
            let weight = per_distance(area(&uvs, &patch.triangles));
            add(&mut columns, weight, uvs.iter().map(|uv| [uv.x, uv.y]));
        }
    }
    // Any number of joints and targets are projected onto three columns each.
    if !geometry.influences.is_empty() {
        let blend = |vertex: usize| {
            let sets = geometry.influences[vertex..].iter().step_by(geometry.positions.len());
            sets.flat_map(|set| set.iter())
                .map(|(joint, weight)| scatter(joint.into()) * weight)
                .sum::<Vec3>()
        };
        add(&mut columns, SKIN_WEIGHT, names().map(|vertex| blend(vertex).to_array()));
    }
    if !geometry.morph_targets.is_empty() {
        let blend = |vertex: usize| {
            let targets = geometry.morph_targets.iter().zip(0..);
            targets
                .filter_map(|(target, index)| Some(*target.positions.get(vertex)? * scatter(index).signum()))
                .sum::<Vec3>()
        };
        let weight = per_distance(area(&patch.positions, &patch.triangles));
        add(&mut columns, weight, names().map(|vertex| blend(vertex).to_array()));
    }
    columns
}

/// An arbitrary point of the cube from -1 to 1 for each index.
fn scatter(index: u32) -> Vec3 {
    let [x, y, z, ..] = mix(mix(1, index), index).to_be_bytes();
    Vec3::new(x.into(), y.into(), z.into()) / 127.5 - 1.0
}
