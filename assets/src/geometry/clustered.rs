//! The layout of a cluster LOD hierarchy. Every array is uploaded to the GPU as it stands.
//!
//! A cluster is drawn when its own error is small enough on screen and its parent's is not. Both come
//! from [`Branch`]es, so each cluster decides by itself; levels and bundles only prune the search.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

pub const CLUSTER_TRIANGLES: u32 = 128;
pub const CLUSTER_VERTICES: u32 = 128;
/// The most groups in a bundle.
pub const BUNDLE_GROUPS: u32 = 32;
/// The `refined` group of a cluster of original triangles.
pub const NO_GROUP: u32 = u32::MAX;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Bounds {
    pub center: Vec3,
    pub half_size: Vec3,
}

impl Bounds {
    pub fn between(min: Vec3, max: Vec3) -> Self {
        let center = min * 0.5 + max * 0.5;
        Self { center, half_size: (max - center).max(center - min) }
    }

    pub fn min(&self) -> Vec3 {
        self.center - self.half_size
    }

    pub fn max(&self) -> Vec3 {
        self.center + self.half_size
    }
}

/// How far a simplified surface strays from the original, and a sphere around where it does.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct LodError {
    pub center: Vec3,
    pub radius: f32,
    /// In the geometry's units. Always above zero, so that a threshold of zero picks the original
    /// triangles; `f32::MAX` where nothing coarser exists.
    pub error: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Cluster {
    pub bounds: Bounds,
    /// Axis xyz and cutoff w as four snorm bytes: meshoptimizer's `cone_axis_s8` and `cone_cutoff_s8`.
    /// A cutoff of 127 never culls.
    pub cone: u32,
    /// Where its entries start in [`Geometry::cluster_vertices`].
    pub first_vertex: u32,
    /// Where its bytes start in [`Geometry::cluster_corners`].
    pub first_corner: u32,
    /// Vertices in bits 0 to 7, primitives in bits 8 to 15, level of detail in bits 16 to 23. The top
    /// byte says how many 256ths short of the box's corners a sphere around the vertices stays.
    pub counts: u32,
    /// The group that holds it, whose error is that of its coarser replacement.
    pub group: u32,
    /// The group that was simplified to make it, whose error is its own; or [`NO_GROUP`].
    pub refined: u32,
}

impl Cluster {
    pub fn vertex_count(&self) -> u32 {
        self.counts & 0xff
    }

    pub fn primitive_count(&self) -> u32 {
        (self.counts >> 8) & 0xff
    }

    pub fn level(&self) -> u32 {
        (self.counts >> 16) & 0xff
    }
}

/// A group of consecutive clusters that are simplified together, or a bundle of consecutive groups.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Branch {
    /// Encloses every cluster below it.
    pub bounds: Bounds,
    /// The error of what replaces its clusters. Monotonic: the sphere encloses, and the error is at
    /// least, that of every group that they were refined from. A bundle's encloses its groups'.
    pub parent: LodError,
    /// The smallest own error among the clusters below it; 0 if any is original.
    pub least_error: f32,
    pub first_child: u32,
    pub child_count: u32,
}

/// The bundles, groups and clusters of one depth of the hierarchy. Each range starts where that of
/// the level before it ends.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Level {
    /// The largest parent error in this level and all finer ones.
    pub most_error: f32,
    /// The smallest own error in this level and all coarser ones.
    pub least_error: f32,
    pub bundle_end: u32,
    pub group_end: u32,
    pub cluster_end: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    #[default]
    Triangles,
    /// Stored as triangles `(a, b, b)`, in one level.
    Lines,
    /// Stored as triangles `(a, a, a)`, in one level.
    Points,
}

/// One set of texture coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Uvs {
    #[default]
    None,
    /// Two unorm16 each, standing for `offset + scale * value`.
    Packed {
        values: Vec<u32>,
        offset: Vec2,
        scale: Vec2,
    },
    Float(Vec<Vec2>),
}

/// The four strongest joints of a vertex, as indices into its node's skin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Influences {
    /// Four u16, the first in the low half of the first word.
    pub joints: [u32; 2],
    /// Four unorm16 that add up to one.
    pub weights: [u32; 2],
}

/// Per-vertex displacements. An array that the target does not have is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// One primitive's shape, without its material. An optional vertex array is empty when absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub topology: Topology,
    pub bounds: Bounds,
    /// A sphere around every group's LOD sphere; its error is unused.
    pub lod_sphere: LodError,
    /// Triangles, lines or points at full detail.
    pub primitive_count: u32,
    /// The surface is watertight, and each piece of it faces outwards. Never set in a preview.
    pub closed: bool,

    pub positions: Vec<Vec3>,
    /// Octahedral, folded about z, as two snorm16. Without normals, shading is flat.
    pub normals: Vec<u32>,
    /// Encoded like normals; bit 0 is set where the bitangent's sign is negative.
    pub tangents: Vec<u32>,
    pub uvs: [Uvs; 2],
    /// Linear RGBA as four unorm16.
    pub colors: Vec<[u32; 2]>,
    /// One entry per vertex for each set of four joints, set after set.
    pub influences: Vec<Influences>,
    pub morph_targets: Vec<MorphTarget>,

    /// Indices into the vertex arrays.
    pub cluster_vertices: Vec<u32>,
    /// Three bytes per primitive, counter-clockwise, each an index into its cluster's vertices.
    pub cluster_corners: Vec<u8>,
    /// Coarsest level first, as are groups, bundles and levels. Neighbours in an array are near in space.
    pub clusters: Vec<Cluster>,
    pub groups: Vec<Branch>,
    pub bundles: Vec<Branch>,
    pub levels: Vec<Level>,
}

impl Geometry {
    /// The vertex indices of one cluster's primitives.
    pub fn cluster_primitives(&self, cluster: &Cluster) -> impl Iterator<Item = [u32; 3]> {
        let vertices = &self.cluster_vertices[cluster.first_vertex as usize..];
        self.corners_of(cluster).iter().map(|corners| corners.map(|corner| vertices[usize::from(corner)]))
    }

    /// Each primitive of a cluster, as indices into the cluster's vertices.
    pub fn corners_of(&self, cluster: &Cluster) -> &[[u8; 3]] {
        &self.cluster_corners[cluster.first_corner as usize..].as_chunks().0
            [..cluster.primitive_count() as usize]
    }

    /// The vertex indices of every primitive at full detail.
    pub fn primitives(&self) -> impl Iterator<Item = [u32; 3]> {
        let original = self.clusters.iter().filter(|cluster| cluster.refined == NO_GROUP);
        original.flat_map(|cluster| self.cluster_primitives(cluster))
    }
}
