//! Plain data to images: a bindless, GPU-driven Vulkan renderer with no window and no user interface.
//!
//! Dependencies point one way: `pipeline`, `passes`, `scene`, `frame`, `shader`, `gpu`.

mod cache;
mod camera;
mod error;
mod frame;
pub mod gpu;
mod passes;
mod pipeline;
mod rays;
mod renderer;
mod report;
mod request;
pub mod scene;
pub mod settings;
mod shader;
mod strips;
mod targets;

pub use camera::{Camera, Lens};
pub use error::{Error, Result};
pub use frame::Hint;
pub use gpu::{Gpu, GpuOptions};
pub use passes::blend::Fragments;
pub use passes::local_shadows::AtlasOwner;
pub use passes::overlay::Overlay;
pub use passes::photometer::LightReading;
pub use passes::post::white_balance::color_of_temperature;
pub use passes::probes::Bake;
pub use renderer::{Renderer, RendererOptions};
pub use report::{Funnel, Report, Stats, Work};
pub use request::{MAX_SIDE, Preview, Request};
pub use shader::{ShaderError, checkout_shaders, embedded_shaders};
pub use strips::{FRAME_PIXELS, Strip, Strips};
pub use targets::{Displayed, Hit, Target};
