//! What every GPU test shares: a renderer under validation, and small scenes.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use glam::{DAffine3, DVec3, UVec2, Vec3};
use sconce_assets::geometry::{Geometry, Source};
use sconce_assets::light::{Light, LightKind};
use sconce_assets::material::Material;
use sconce_assets::texture::Pixels;
use sconce_renderer::scene::{Instance, PlacedLight, Scene, Sky};
use sconce_renderer::settings::{ExposureMode, View};
use sconce_renderer::{Camera, Gpu, GpuOptions, Renderer, RendererOptions, Request};

pub fn new_gpu() -> Arc<Gpu> {
    let cache_dir = Some(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    Gpu::new(&GpuOptions { validate: true, cache_dir, ..GpuOptions::default() })
        .expect("a GPU with validation")
}

/// A renderer whose test fails on any validation error.
pub struct Stage {
    pub renderer: Renderer,
}

impl Stage {
    pub fn new() -> Self {
        static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(new_gpu);
        Self::on(GPU.clone(), RendererOptions::default())
    }

    pub fn on(gpu: Arc<Gpu>, options: RendererOptions) -> Self {
        let mut renderer = Renderer::new(gpu, options).unwrap();
        // A fixed crossover makes `auto` use both rasterisers on any device.
        renderer.set_crossover_px(12.0);
        Self { renderer }
    }

    /// Draws a complete frame, and returns the raw values of the request's view.
    pub fn render(&mut self, scene: &mut Scene, request: &Request) -> Pixels {
        self.renderer.draw_complete(scene, request).unwrap();
        let pixels = self.renderer.read_view().unwrap();
        self.renderer.gpu().check_validation().unwrap();
        pixels
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.renderer.wait().unwrap();
            self.renderer.gpu().check_validation().unwrap();
        }
    }
}

/// The plain preset with manual exposure and small cascades, which keep software rendering quick.
pub fn request(eye: [f64; 3], target: [f64; 3], size: [u32; 2], view: View) -> Request {
    let camera = Camera::looking_at(eye.into(), target.into(), 0.9);
    let mut request = Request { view, ..Request::new(camera, UVec2::from(size)) };
    request.settings.make_plain();
    request.settings.shadows.resolution = 512;
    request.settings.exposure.mode = ExposureMode::Manual;
    request
}

/// A scene with no sky.
pub fn dark_scene() -> Scene {
    let mut scene = Scene::default();
    scene.environment.sky = Sky::Dark;
    scene
}

pub fn matte(color: [f32; 3]) -> Material {
    Material {
        base_color: Vec3::from(color).extend(1.0),
        metallic: 0.0,
        roughness: 1.0,
        ..Material::default()
    }
}

/// Adds a shape with a material of its own, and returns the instance's index.
pub fn add(scene: &mut Scene, shape: Source, material: Material, world_from_local: DAffine3) -> u32 {
    let geometry = scene.geometries.push(Arc::new(Geometry::from_source(shape)));
    let material = scene.materials.push(material);
    scene.instances.push(Instance::new(geometry, material, world_from_local))
}

pub fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

pub fn add_light(
    scene: &mut Scene,
    kind: LightKind,
    intensity: f32,
    position: [f64; 3],
    direction: [f64; 3],
) -> u32 {
    scene.lights.push(PlacedLight::new(
        Light::new("light", kind, intensity),
        position.into(),
        direction.into(),
    ))
}

pub fn pixel(pixels: &Pixels, x: u32, y: u32) -> glam::Vec4 {
    pixels.texels[(y * pixels.size.x + x) as usize]
}

/// The share of pixels in which some channel differs by more than `tolerance`, relative to the
/// larger value or to 1.
pub fn share_differing(a: &Pixels, b: &Pixels, tolerance: f32) -> f32 {
    assert_eq!(a.size, b.size);
    let close = |(a, b): &(&glam::Vec4, &glam::Vec4)| {
        (**a - **b).abs().cmple(a.abs().max(b.abs()).max(glam::Vec4::ONE) * tolerance).all()
    };
    1.0 - a.texels.iter().zip(&b.texels).filter(close).count() as f32 / a.texels.len() as f32
}
