//! What `render`, `bench` and `probe` share: their options, and a scene and a renderer with no window.

use std::path::PathBuf;

use anyhow::Result;
use glam::{DQuat, UVec2};
use sconce_renderer::gpu::Gpu;
use sconce_renderer::{Camera, Renderer, RendererOptions, Request};

use super::options::{DeviceOptions, SceneOptions};
use super::values::{finite, size};
use crate::command::Session;
use crate::files;

#[derive(Clone, Debug, clap::Args)]
pub struct DrawOptions {
    /// A .gltf, .glb or .sconce file [default: the showroom]
    #[arg(value_name = "SCENE")]
    pub file: Option<PathBuf>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: UVec2,
    /// How many frames to draw [default: 1; 200 for bench]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// How far the camera turns left after each frame [default: 0; 0.05 for bench]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = finite)]
    pub yaw: Option<f64>,
    /// Writes the last frame's counters
    #[arg(long, value_name = "OUT.json")]
    pub stats: Option<PathBuf>,
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub device: DeviceOptions,
}

pub struct Studio {
    pub session: Session,
    pub renderer: Renderer,
    pub gpu: std::sync::Arc<Gpu>,
}

impl DrawOptions {
    /// Starts the GPU while the scene is read.
    pub fn open(&self) -> Result<Studio> {
        std::thread::scope(|scope| {
            let loading = scope.spawn(|| Session::open(self.file.as_slice()));
            let started = Gpu::new(&self.device.gpu()).and_then(|gpu| {
                let options =
                    RendererOptions { shader_dir: self.device.shaders.clone(), ..Default::default() };
                Ok((Renderer::new(gpu.clone(), options)?, gpu))
            });
            let session = loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            let (renderer, gpu) = started?;
            Ok(Studio { session, renderer, gpu })
        })
    }

    pub fn write_stats(&self, renderer: &mut Renderer) -> Result<()> {
        self.stats.iter().try_for_each(|path| {
            renderer.count_work()?;
            files::replace(path, format!("{:#}\n", serde_json::json!(renderer.report().stats)))
        })
    }
}

/// The request with its camera turned left about its own position.
pub fn turned(request: &Request, degrees: f64) -> Request {
    let rotation = DQuat::from_rotation_y(degrees.to_radians()) * request.camera.rotation;
    Request { camera: Camera { rotation, ..request.camera }, ..request.clone() }
}
