//! A primitive as plain arrays, before it is clustered.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::cast_slice;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::lookup::{GRAIN, first_equal, hash_position};
use super::spatial::corners;
use super::{Influences, MorphTarget, Topology};

/// An optional array is empty when absent; one of the wrong length counts as absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub topology: Topology,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// The bitangent's sign is in w.
    pub tangents: Vec<Vec4>,
    /// If there are no tangents, makes MikkTSpace ones from this UV set.
    pub tangents_from: Option<usize>,
    pub uvs: [Vec<Vec2>; 2],
    pub colors: Vec<Vec4>,
    /// One entry per vertex for each set of four joints, set after set.
    pub influences: Vec<Influences>,
    pub morph_targets: Vec<MorphTarget>,
    /// Vertices that every level of detail keeps.
    pub locked: Vec<bool>,
    /// Three for each triangle, two for each line, one for each point.
    pub indices: Vec<u32>,
}

impl Topology {
    pub fn corner_count(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// The values of the `chosen` vertices, from an array of any number of sets of `count` vertices.
pub(super) fn gather<T: Copy + Send + Sync>(values: &[T], count: usize, chosen: &[u32]) -> Vec<T> {
    let mut gathered = Vec::new();
    for set in values.chunks_exact(count.max(1)) {
        gathered.par_extend(chosen.par_iter().with_min_len(GRAIN).map(|vertex| set[*vertex as usize]));
    }
    gathered
}

impl MorphTarget {
    pub(super) fn arrays_mut(&mut self) -> [&mut Vec<Vec3>; 3] {
        [&mut self.positions, &mut self.normals, &mut self.tangents]
    }
}

impl Source {
    pub fn primitive_count(&self) -> usize {
        self.indices.len() / self.topology.corner_count()
    }

    /// Equal for sources that build the same geometry.
    pub fn content_hash(&self) -> u128 {
        let kind = [self.topology.corner_count(), self.tangents_from.map_or(0, |set| set + 1)];
        let arrays: [&[u8]; 10] = [
            cast_slice(&kind),
            cast_slice(&self.positions),
            cast_slice(&self.normals),
            cast_slice(&self.tangents),
            cast_slice(&self.uvs[0]),
            cast_slice(&self.uvs[1]),
            cast_slice(&self.colors),
            cast_slice(&self.influences),
            cast_slice(&self.locked),
            cast_slice(&self.indices),
        ];
        let morphs = self
            .morph_targets
            .iter()
            .flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
        let mut hasher = Xxh3::new();
        for bytes in arrays.into_iter().chain(morphs.map(|array| cast_slice(array))) {
            hasher.update(&bytes.len().to_le_bytes());
            hasher.update(bytes);
        }
        hasher.digest128()
    }

    /// Every primitive whose vertices exist, as a triangle.
    pub(super) fn primitives(&self) -> Vec<[u32; 3]> {
        let last = self.topology.corner_count() - 1;
        let exists = |vertex: &u32| (*vertex as usize) < self.positions.len();
        let mut primitives = Vec::with_capacity(self.primitive_count());
        let whole = self.indices.chunks_exact(last + 1).filter(|corners| corners.iter().all(exists));
        primitives.extend(whole.map(|corners| [corners[0], corners[last.min(1)], corners[last]]));
        primitives
    }

    /// Replaces the normals with area-weighted ones, smooth wherever triangles meet.
    pub fn with_smooth_normals(mut self) -> Self {
        let places = places(&self.positions);
        let mut sums = vec![Vec3::ZERO; places.len()];
        for triangle in self.primitives() {
            let [a, b, c] = corners(&self.positions, &triangle);
            let normal = (b - a).cross(c - a);
            triangle.iter().for_each(|vertex| sums[places[*vertex as usize] as usize] += normal);
        }
        self.normals = places.iter().map(|place| sums[*place as usize].normalize_or(Vec3::Y)).collect();
        self
    }

    /// Adds a rigidly moved copy of another shape's positions, normals, UVs and triangles.
    pub fn append(&mut self, other: &Self, self_from_other: Affine3A) {
        let first = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|vertex| first + vertex));
        self.positions.extend(other.positions.iter().map(|point| self_from_other.transform_point3(*point)));
        self.normals.extend(other.normals.iter().map(|normal| self_from_other.transform_vector3(*normal)));
        self.uvs.iter_mut().zip(&other.uvs).for_each(|(ours, theirs)| ours.extend(theirs));
    }

    /// Generates tangents if `tangents_from` asks for them, giving each corner its own vertex.
    pub(super) fn with_tangents(mut self) -> Self {
        let count = self.positions.len();
        let has_uvs = |set: &usize| self.uvs.get(*set).is_some_and(|uvs| uvs.len() == count);
        let wanted = self.topology == Topology::Triangles && self.tangents.len() != count;
        let Some(set) = self.tangents_from.filter(|set| wanted && has_uvs(set)) else { return self };
        let mut indices = self.primitives().into_flattened();
        if self.normals.len() != count {
            self.keep_vertices(&indices);
            let faces = self.positions.as_chunks().0.iter().map(|&[a, b, c]| (b - a).cross(c - a));
            self.normals = faces.flat_map(|normal| [normal.normalize_or(Vec3::Z); 3]).collect();
            indices = (0..indices.len() as u32).collect();
        }
        // MikkTSpace has v pointing up, and glTF down.
        let uvs: Vec<[f32; 2]> = self.uvs[set].iter().map(|uv| [uv.x, -uv.y]).collect();
        let (positions, normals) = (cast_slice(&self.positions), cast_slice(&self.normals));
        let options = meshopt::TangentOptions::Compatible;
        let tangents = meshopt::generate_tangents(Some(&indices), positions, normals, &uvs, options);
        let distinct = first_equal(
            indices.len(),
            |corner| super::lookup::mix(hash_position(Vec3::from_slice(&tangents[corner])), indices[corner]),
            |a, b| indices[a] == indices[b] && tangents[a] == tangents[b],
        );
        let (mut kept, mut renumbered) = (Vec::new(), Vec::with_capacity(indices.len()));
        let mut kept_tangents = Vec::new();
        for (corner, first) in distinct.into_iter().enumerate() {
            renumbered.push(renumbered.get(first as usize).copied().unwrap_or_else(|| {
                kept.push(indices[corner]);
                kept_tangents.push(Vec4::from(tangents[corner]));
                kept.len() as u32 - 1
            }));
        }
        self.keep_vertices(&kept);
        Self { tangents: kept_tangents, indices: renumbered, ..self }
    }

    fn keep_vertices(&mut self, chosen: &[u32]) {
        let count = self.positions.len();
        let morphs = self.morph_targets.iter_mut().flat_map(MorphTarget::arrays_mut);
        for array in morphs.chain([&mut self.positions, &mut self.normals]) {
            *array = gather(array, count, chosen);
        }
        self.uvs.iter_mut().for_each(|uvs| *uvs = gather(uvs, count, chosen));
        self.colors = gather(&self.colors, count, chosen);
        self.influences = gather(&self.influences, count, chosen);
        self.locked = gather(&self.locked, count, chosen);
    }
}

/// For each vertex, the first one at the same position.
pub(super) fn places(positions: &[Vec3]) -> Vec<u32> {
    first_equal(
        positions.len(),
        |vertex| hash_position(positions[vertex]),
        |a, b| positions[a] == positions[b],
    )
}

/// Locks the vertices where the primitives of one mesh meet, so that no crack opens between them.
pub fn lock_shared_vertices(sources: &mut [&mut Source]) {
    if sources.len() < 2 {
        return;
    }
    let positions: Vec<Vec3> = sources.iter().flat_map(|source| &source.positions).copied().collect();
    let places = places(&positions);
    let shared: Vec<_> = places.iter().map(|_| AtomicBool::new(false)).collect();
    let mut ranges = Vec::with_capacity(sources.len());
    for source in sources.iter() {
        let start = ranges.last().map_or(0, |last: &std::ops::Range<usize>| last.end);
        ranges.push(start..start + source.positions.len());
    }
    ranges.par_iter().for_each(|range| {
        let earlier = places[range.clone()].iter().filter(|place| (**place as usize) < range.start);
        earlier.for_each(|place| shared[*place as usize].store(true, Relaxed));
    });
    sources.par_iter_mut().zip(ranges).for_each(|(source, range)| {
        let locked: Vec<bool> =
            places[range].iter().map(|place| shared[*place as usize].load(Relaxed)).collect();
        if locked.contains(&true) {
            source.locked = locked;
        }
    });
}
