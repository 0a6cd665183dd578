//! The only code that calls Vulkan. Every object frees itself on drop; whoever records a use of one
//! keeps it alive until that work has finished.
#![allow(unsafe_code)]

mod acceleration;
mod adapter;
mod bindless;
mod buffer;
mod commands;
mod device;
mod image;
mod instance;
mod loss;
mod memory;
mod pipeline;
mod renderdoc;
mod transfer;

pub(crate) use acceleration::{Input, Placed, Structure};
pub use adapter::{DeviceInfo, survey};
pub(crate) use bindless::{SAMPLED_SLOTS, SAMPLER_SLOTS, STORAGE_SLOTS, SamplerDesc};
pub(crate) use buffer::{Memory, RawBuffer};
pub(crate) use commands::{Commands, Launch, RasterArea};
pub use device::{Gpu, GpuOptions};
pub use image::Format;
pub(crate) use image::{ImageDesc, RawImage, Shape};
pub use memory::MemoryUse;
pub(crate) use pipeline::{PARAMS_BYTES, Pipeline, Stage, TWEAKS_BYTES, UniformSet};
pub use renderdoc::RenderDoc;
pub(crate) use transfer::{BAND_BLOCKS, Region, Rows};
