//! The largest models that are read. Each is checked before memory is spent on it.

use super::error::{Cause, Result};

/// The model's file, and each file that it refers to. A GLB cannot be larger.
pub const FILE_BYTES: usize = u32::MAX as usize;
/// They may be nested to any depth.
pub const NODES: usize = 1 << 23;
/// Each other kind of object: meshes, accessors, materials and so on.
pub const OBJECTS: usize = 1 << 22;
/// Drawn primitives, counting every node and every `EXT_mesh_gpu_instancing` copy.
pub const INSTANCES: usize = 1 << 25;
/// The elements of one accessor: 100 million triangles.
pub const ACCESSOR_ELEMENTS: usize = 300_000_000;
/// The elements of an accessor that the file gives no data for.
pub const IMPLICIT_ELEMENTS: usize = 1 << 24;
/// Each of these in total: buffer files, decompressed buffer views, and decoded meshes, images and animations.
pub const DECODED_BYTES: usize = 1 << 34;
pub const MORPH_TARGETS: usize = 1024;

pub(super) fn at_most(what: &'static str, found: usize, limit: usize) -> Result<()> {
    if found > limit { Err(Cause::TooLarge { what, found, limit }) } else { Ok(()) }
}

pub(super) fn total(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(0, usize::saturating_add)
}
