//! Plain data to images: a bindless, GPU-driven Vulkan renderer with no window and no user interface.
//!
//! Dependencies point one way: `pipeline`, `passes`, `scene`, `frame`, `shader`, `gpu`.

mod answers;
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
mod tables;
mod targets;
mod viewer;

pub use answers::{Cause, Contribution, Occlusion, Opaque, Outcome, Probe, Verdict, corners};
pub use camera::{Camera, Lens};
pub use error::{Error, Result};
pub use frame::{Hint, Invalid, Watch};
pub use gpu::{Gpu, GpuOptions};
pub use passes::blend::Fragments;
pub use passes::local_shadows::AtlasOwner;
pub use passes::overlay::Overlay;
pub use passes::photometer::LightReading;
pub use passes::post::white_balance::color_of_temperature;
pub use passes::probes::Bake;
pub use passes::viewer::{Comparison, Levels, Sight, Spread};
pub use renderer::{Renderer, RendererOptions};
pub use report::{Funnel, Report, Stats, Work};
pub use request::{Inspection, MAX_SIDE, Preview, Request};
pub use shader::{ShaderError, Tuning, Tweak, checkout_shaders, embedded_shaders};
pub use strips::{FRAME_PIXELS, Strip, Strips};
pub use tables::{Column, Rows, Table};
pub use targets::{Displayed, Hit, Target};
pub use viewer::{Source, Surface, Viewer};
