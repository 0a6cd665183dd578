//! Geometry as the renderer draws it: shared vertices, and clusters at every level of detail.

mod arrays;
mod assemble;
mod cache;
mod clustered;
mod clusterize;
mod deviation;
mod foliage;
mod hierarchy;
mod lookup;
pub mod packing;
mod pieces;
pub mod shapes;
mod simplify;
mod source;
mod spatial;
mod vertices;

pub use cache::Cache;
pub use clustered::*;
pub use source::{Source, lock_shared_vertices};

use crate::progress::{Cancelled, Progress};
use vertices::Vertices;

impl Geometry {
    /// Builds the whole hierarchy, on every core. The result does not depend on how many there are.
    pub fn from_source(source: Source) -> Self {
        // Nobody else holds this progress, so it is never cancelled.
        Self::build(source, &Progress::default()).unwrap_or_default()
    }

    /// Like [`Self::from_source`], advancing `progress` by about one unit for each primitive.
    pub fn build(source: Source, progress: &Progress) -> Result<Self, Cancelled> {
        let (mut vertices, primitives) = Vertices::weld(source.with_tangents());
        let levels = if vertices.geometry.topology == Topology::Triangles {
            vertices.geometry.closed =
                pieces::is_closed(&vertices.geometry.positions, &vertices.places, &primitives);
            hierarchy::build(&mut vertices, primitives, progress)?
        } else {
            progress.advance(primitives.len() as u64)?;
            hierarchy::single_level(&vertices.geometry.positions, &primitives)
        };
        Ok(assemble::geometry(vertices.geometry, levels))
    }

    /// Full detail only, clustered quickly, to show while the hierarchy is built.
    pub fn preview(source: &Source) -> Self {
        let (geometry, primitives) = (vertices::encode(source), source.primitives());
        let levels = hierarchy::single_level(&geometry.positions, &primitives);
        assemble::geometry(geometry, levels)
    }
}
