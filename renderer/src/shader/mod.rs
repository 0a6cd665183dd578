//! GLSL generated from Rust types, compiled on first use and reloaded when its source is saved.

mod compile;
mod glsl;
mod header;
mod library;
mod live;
mod source;
mod tweak;

pub use compile::ShaderError;
pub(crate) use glsl::{
    Access, Block, ConstantsOf, Glsl, Literal, Usage, Variant, glsl_struct, params, shared,
};
pub(crate) use header::Header;
pub(crate) use library::{Compute, Library, Program, Raster, Wake};
pub use live::Tuning;
pub(crate) use live::{Printed, TAPS_OFFSET, Taps};
pub use source::{checkout_shaders, embedded_shaders};
pub use tweak::Tweak;
