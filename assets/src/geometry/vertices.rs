//! The vertex arrays of a geometry under construction: encoded, welded, and told apart by position.

use glam::Vec3;
use rayon::prelude::*;

use super::lookup::{GRAIN, first_equal, mix};
use super::packing::{pack_direction, pack_tangent, pack_unorm4};
use super::source::{gather, places};
use super::{Geometry, MorphTarget, Source, Topology, Uvs};

pub struct Vertices {
    /// Only its vertex arrays are filled.
    pub geometry: Geometry,
    /// For each vertex, the first one at the same position.
    pub places: Vec<u32>,
    /// By place: every level of detail keeps it.
    pub locked: Vec<bool>,
    /// By place: texture coordinates or colours jump there.
    pub seams: Vec<bool>,
}

fn whole<T>(values: &[T], count: usize) -> &[T] {
    if values.len() == count { values } else { &[] }
}

fn packed<T: Copy + Sync, U: Send>(values: &[T], count: usize, pack: fn(T) -> U) -> Vec<U> {
    whole(values, count).par_iter().with_min_len(GRAIN).map(|value| pack(*value)).collect()
}

/// A geometry with the source's vertices and no clusters.
pub fn encode(source: &Source) -> Geometry {
    let count = source.positions.len();
    let mut morph_targets = source.morph_targets.clone();
    let morphs = morph_targets.iter_mut().flat_map(MorphTarget::arrays_mut);
    morphs.filter(|array| array.len() != count).for_each(Vec::clear);
    let skinned = source.influences.len().is_multiple_of(count);
    Geometry {
        topology: source.topology,
        positions: source.positions.clone(),
        normals: packed(&source.normals, count, pack_direction),
        tangents: packed(&source.tangents, count, pack_tangent),
        uvs: [0, 1].map(|set| Uvs::new(whole(&source.uvs[set], count))),
        colors: packed(&source.colors, count, pack_unorm4),
        influences: if skinned { source.influences.clone() } else { Vec::new() },
        morph_targets,
        ..Geometry::default()
    }
}

impl Vertices {
    /// Also returns the primitives, with equal vertices merged and without triangles that are lines.
    pub fn weld(source: Source) -> (Self, Vec<[u32; 3]>) {
        let (geometry, mut primitives) = (encode(&source), source.primitives());
        let count = geometry.positions.len();
        let places = places(&geometry.positions);
        let mut locked = vec![false; count];
        for (place, _) in places.iter().zip(&source.locked).filter(|(_, locked)| **locked) {
            locked[*place as usize] = true;
        }
        drop(source);

        let mut seams = vec![false; count];
        if places.iter().zip(0..).any(|(place, vertex)| *place != vertex) {
            let attributes = geometry.attribute_words();
            let words = |vertex: usize| {
                attributes.iter().flat_map(move |(words, width)| &words[vertex * width..][..*width])
            };
            let welded = first_equal(
                count,
                |vertex| words(vertex).fold(mix(0, places[vertex]), |hash, word| mix(hash, *word)),
                |a, b| places[a] == places[b] && words(a).eq(words(b)),
            );
            let corners = primitives.as_flattened_mut().par_iter_mut().with_min_len(GRAIN);
            corners.for_each(|vertex| *vertex = welded[*vertex as usize]);
            for (vertex, place) in places.iter().map(|place| *place as usize).enumerate() {
                seams[place] |= vertex != place
                    && (geometry.uvs.iter().any(|uvs| uvs.get(vertex) != uvs.get(place))
                        || geometry.colors.get(vertex) != geometry.colors.get(place));
            }
        }
        if geometry.topology == Topology::Triangles {
            // Vertices that coincide at rest may part when they move.
            let deformed = geometry.is_deformed();
            let identity = |vertex: u32| if deformed { vertex } else { places[vertex as usize] };
            primitives.retain(|&[a, b, c]| {
                let (a, b, c) = (identity(a), identity(b), identity(c));
                a != b && b != c && c != a
            });
        }
        (Self { geometry, places, locked, seams }, primitives)
    }

    /// Appends copies of vertices at new positions. Copies that follow each other and coincide stay joined.
    pub fn append_moved(&mut self, moved: &[(u32, Vec3)]) {
        let count = self.places.len() as u32;
        let chosen: Vec<u32> = (0..count).chain(moved.iter().map(|(origin, _)| *origin)).collect();
        self.geometry.keep_vertices(&chosen);
        let mut place = count;
        for (vertex, &(origin, position)) in (count..).zip(moved) {
            self.geometry.positions[vertex as usize] = position;
            if self.geometry.positions[place as usize] != position {
                place = vertex;
            }
            self.seams.push(self.seams[self.places[origin as usize] as usize]);
            self.locked.push(false);
            self.places.push(place);
        }
    }
}

impl Geometry {
    pub fn is_deformed(&self) -> bool {
        !self.influences.is_empty() || !self.morph_targets.is_empty()
    }

    /// Every vertex array but the positions, with the number of words that it gives each vertex.
    pub(super) fn attribute_words(&self) -> Vec<(&[u32], usize)> {
        use bytemuck::cast_slice;
        let mut arrays: Vec<(&[u32], usize)> =
            vec![(&self.normals, 1), (&self.tangents, 1), (cast_slice(&self.colors), 2)];
        arrays.extend(self.uvs.iter().map(|uvs| match uvs {
            Uvs::None => (&[][..], 0),
            Uvs::Packed { values, .. } => (&values[..], 1),
            Uvs::Float(values) => (cast_slice(values), 2),
        }));
        arrays.extend(self.influences.chunks(self.positions.len().max(1)).map(|set| (cast_slice(set), 4)));
        for target in &self.morph_targets {
            arrays.extend(
                [&target.positions, &target.normals, &target.tangents].map(|array| (cast_slice(array), 3)),
            );
        }
        arrays.retain(|(words, _)| !words.is_empty());
        arrays
    }

    /// Rebuilds every vertex array from the `chosen` vertices.
    pub(super) fn keep_vertices(&mut self, chosen: &[u32]) {
        let count = self.positions.len();
        for array in
            self.morph_targets.iter_mut().flat_map(MorphTarget::arrays_mut).chain([&mut self.positions])
        {
            *array = gather(array, count, chosen);
        }
        for uvs in &mut self.uvs {
            match uvs {
                Uvs::None => {}
                Uvs::Packed { values, .. } => *values = gather(values, count, chosen),
                Uvs::Float(values) => *values = gather(values, count, chosen),
            }
        }
        self.normals = gather(&self.normals, count, chosen);
        self.tangents = gather(&self.tangents, count, chosen);
        self.colors = gather(&self.colors, count, chosen);
        self.influences = gather(&self.influences, count, chosen);
    }
}
