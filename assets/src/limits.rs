//! The largest inputs that are read, as `docs/limits.md` states them. Each is checked before memory is
//! spent on what it counts.

/// A model's file, each file that it refers to, a texture's file, and one texture's texels.
pub const FILE_BYTES: usize = 4 << 30;
/// Each kind of object in a model: nodes, which may be nested to any depth, meshes, accessors and so on.
pub const OBJECTS: usize = 1 << 22;
/// Drawn primitives, counting every node and every copy. The renderer has 24 bits for one.
pub const INSTANCES: usize = 1 << 24;
/// The elements of one accessor: 100 million triangles.
pub const ACCESSOR_ELEMENTS: usize = 300_000_000;
/// Each of these in total: buffer files, decompressed buffer views, and decoded meshes, images and animations.
pub const DECODED_BYTES: usize = 16 << 30;
pub const MORPH_TARGETS: usize = 1024;

/// Texels along any axis of a texture.
pub const TEXTURE_SIDE: usize = 65_536;
/// No Basis encoder writes more, and a stream's length says nothing about the size of its image.
pub const BASIS_STREAM_SIDE: usize = 16_384;
/// Mips times layers times faces.
pub const SURFACES: usize = 1 << 18;

/// An IES or `.cube` file. A LUT of 129 points a side takes 60 MB.
pub const TEXT_BYTES: usize = 512 << 20;
/// Along either axis of an IES profile.
pub const ANGLES: usize = 10_000;
/// Points along an axis, as in Adobe's specification.
pub const LUT_SIDE: usize = 256;
/// A `.sconce` file, which holds edits and no geometry.
pub const SCENE_BYTES: usize = 256 << 20;

/// The elements of an accessor that the file gives no data for. Such a one goes with real data, as a morph
/// target does with its mesh, so a small file has no use for a large one.
pub fn implicit_elements(buffer_bytes: usize) -> usize {
    buffer_bytes.saturating_mul(64).clamp(1 << 16, 1 << 24)
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{what} is {found}, past the limit of {limit}")]
pub struct TooLarge {
    what: &'static str,
    found: usize,
    limit: usize,
}

pub fn at_most(what: &'static str, found: usize, limit: usize) -> Result<(), TooLarge> {
    if found > limit { Err(TooLarge { what, found, limit }) } else { Ok(()) }
}

pub fn total(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(0, usize::saturating_add)
}
