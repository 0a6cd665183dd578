//! Finds the triangle size above which this device's hardware outruns the compute rasteriser, by
//! timing both on grids of ever larger triangles. The answer is cached for the device and driver.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2, Vec2};
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::material::Material;

use super::eye::Viewpoint;
use super::queues::Capacities;
use super::raster::Route;
use super::visibility;
use crate::frame::Frames;
use crate::gpu::Gpu;
use crate::scene::{Instance, Resident, Scene};
use crate::settings::{RasterPath, Settings};
use crate::{Camera, Lens, Result};

/// Raise it when the rasterisers change enough to move the crossover.
const VERSION: u32 = 2;
/// The lengths of the triangles' short sides, in pixels.
const EDGES_PX: [u32; 5] = [256, 64, 16, 6, 2];
/// Quads along a side of one instance, which makes one full cluster.
const CELLS: u32 = 8;
/// Hardware has to win by this much, so that noise does not decide.
const MARGIN: f32 = 1.1;

/// `layers` of clusters that each fill a view `side_px` across, at one unit a pixel.
fn grid(patch: &Arc<Geometry>, edge_px: u32, side_px: u32, layers: u32) -> Scene {
    let mut scene = Scene::default();
    scene.geometries.push(patch.clone());
    scene.materials.push(Material::default());
    let patch_px = edge_px * CELLS;
    let across = side_px.div_ceil(patch_px);
    let facing = DAffine3::from_rotation_x(FRAC_PI_2) * DAffine3::from_scale(DVec3::splat(patch_px.into()));
    scene.instances.extend((0..across * across * layers).map(|index| {
        let along = |cell: u32| (f64::from(cell) + 0.5 - f64::from(across) * 0.5) * f64::from(patch_px) + 0.3;
        let position = DVec3::new(
            along(index % across),
            along(index / across % across),
            -f64::from(1 + index / (across * across)),
        );
        Instance::new(0, 0, DAffine3::from_translation(position) * facing)
    }));
    scene
}

fn measure(gpu: &Gpu, frames: &mut Frames) -> Result<f32> {
    // Enough work to dwarf a launch, on a card and on a CPU.
    let (side_px, layers) = if gpu.info().software { (256, 1) } else { (1024, 8) };
    let patch = Arc::new(Geometry::from_source(shapes::plane(1.0, CELLS)));
    let mut settings = Settings::default();
    (settings.lod.error_px, settings.culling.occlusion) = (0.0, false);
    let lens = Lens::Orthographic { half_height_m: side_px as f32 * 0.5 };
    let camera = Camera { lens, ..Camera::looking_at(DVec3::ZERO, DVec3::NEG_Z, 1.0) };
    let hardware = if gpu.info().mesh_shaders { RasterPath::Mesh } else { RasterPath::Indirect };

    let mut crossover_px = f32::INFINITY;
    for edge_px in EDGES_PX {
        let mut scene = grid(&patch, edge_px, side_px, layers);
        let (mut resident, mut capacities) = (None, Capacities::default());
        let mut best_ms = |path| -> Result<f32> {
            let mut best = f32::INFINITY;
            for _ in 0..3 {
                let ((), finished) = frames.aside(&settings, |frame| {
                    let resident = match &mut resident {
                        Some(resident) => resident,
                        empty => empty.insert(Resident::new(frame, &mut scene)?),
                    };
                    frame.may_wait = true;
                    let contents = resident.update(frame, &mut scene, camera.position)?;
                    let viewpoint =
                        Viewpoint::new(camera, UVec2::splat(side_px), Vec2::ZERO, contents.bounds, None);
                    let route = Route::new(gpu, path, 0.0)?;
                    visibility::draw_camera(frame, &contents, (&viewpoint, None), route, &mut capacities)
                        .map(drop)
                })?;
                best = best.min(
                    finished
                        .passes
                        .iter()
                        .filter(|(pass, _)| pass.starts_with("raster"))
                        .map(|(_, ms)| ms)
                        .sum(),
                );
            }
            Ok(best)
        };
        let (hardware_ms, compute_ms) = (best_ms(hardware)?, best_ms(RasterPath::Compute)?);
        log::debug!("triangles of {edge_px} px: hardware {hardware_ms:.3} ms, compute {compute_ms:.3} ms");
        if hardware_ms * MARGIN > compute_ms {
            break;
        }
        // Between this size and the next.
        crossover_px = edge_px as f32 * 0.55;
    }
    Ok(crossover_px)
}

/// The length of a triangle's edge in pixels; infinite if compute always wins.
pub fn find(gpu: &Gpu, frames: &mut Frames) -> Result<f32> {
    let name = gpu.info().cache_name(&format!("crossover-{VERSION}"));
    if let Some(Ok(bytes)) = gpu.cache.read(&name).map(<[u8; 4]>::try_from) {
        return Ok(f32::from_le_bytes(bytes));
    }
    let crossover_px = measure(gpu, frames)?;
    gpu.cache.write(&name, &crossover_px.to_le_bytes());
    Ok(crossover_px)
}
