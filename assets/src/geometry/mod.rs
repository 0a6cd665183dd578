//! Geometry as the renderer draws it: shared vertices, and clusters at every level of detail.

mod clustered;

pub use clustered::*;
