//! Scenes of any size, place and brightness, and what opening and closing them costs.

use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2, Vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::{Binding, Slot};
use sconce_assets::texture::Texture;
use sconce_renderer::RendererOptions;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::{ExposureMode, RasterPath, View};

use crate::stage::*;

fn still_life(world_from_local: DAffine3, lux: f32) -> Scene {
    let mut scene = Scene::default();
    let checks = (0..64 * 64)
        .flat_map(|index| [if (index / 8 + index / 512) % 2 == 0 { 230 } else { 90 }; 4])
        .collect();
    let mut floor = matte([1.0; 3]);
    floor.set_texture(
        Slot::BaseColor,
        Some(Binding::new(scene.images.push(Arc::new(Texture::from_rgba8(UVec2::splat(64), checks))))),
    );
    add(&mut scene, shapes::plane(6.0, 1), floor, world_from_local);
    add(&mut scene, shapes::sphere(0.7, 48), matte([0.8, 0.3, 0.2]), world_from_local * at(0.0, 0.7, 0.0));
    add_light(&mut scene, LightKind::SUN, lux, [0.0; 3], [-0.5, -0.7, -0.3]);
    scene
}

#[test]
fn the_picture_is_the_same_at_any_scale_place_and_brightness() {
    let mut stage = Stage::new();
    let mut draw = |scale: f64, offset: f64, lux: f32| {
        let transform = at(offset, offset, -offset) * DAffine3::from_scale(DVec3::splat(scale));
        let eye = transform.transform_point3(DVec3::new(2.0, 2.0, 3.0));
        let mut request = request(eye.into(), transform.translation.into(), [160, 120], View::Final);
        request.settings.exposure.mode = ExposureMode::Metered;
        stage.render(&mut still_life(transform, lux), &request);
        stage.renderer.read_picture().unwrap()
    };
    let expected = draw(1.0, 0.0, 1.0);
    let mean = expected.texels.iter().map(|texel| texel.y).sum::<f32>() / expected.texels.len() as f32;
    assert!((0.35..0.7).contains(&mean), "exposed to {mean}");
    for (scale, offset, lux) in [(2e-4, 0.0, 100_000.0), (2000.0, 0.0, 0.01), (1.0, 6.4e6, 1.0)] {
        let differing = share_differing(&expected, &draw(scale, offset, lux), 0.04);
        assert!(differing < 0.015, "{differing} differs at scale {scale}, offset {offset} and {lux} lux");
    }
}

#[test]
fn closing_a_scene_frees_its_memory_and_its_slots_are_reused() {
    let gpu = new_gpu();
    let mut stage = Stage::on(gpu.clone(), RendererOptions::default());
    let request = request([2.0, 2.0, 3.0], [0.0; 3], [32, 32], View::Final);
    let mut open_and_close = || {
        stage.render(&mut still_life(DAffine3::IDENTITY, 1.0), &request);
        let open_bytes = gpu.memory_bytes();
        stage.renderer.close_scene().unwrap();
        (open_bytes, gpu.memory_bytes(), gpu.image_slots_peak())
    };
    let first = (0..3).map(|_| open_and_close()).last().unwrap();
    assert!(first.1 < first.0 / 2, "{first:?}");
    for _ in 0..8 {
        assert_eq!(open_and_close(), first);
    }
}

#[test]
fn an_empty_scene_draws_its_sky() {
    let picture = Stage::new()
        .render(&mut Scene::default(), &request([0.0; 3], [0.0, 0.0, -1.0], [16, 16], View::Radiance));
    assert!(picture.texels.iter().all(|texel| texel.w == 0.0 && texel.x > 0.0));
}

#[test]
fn a_list_that_overflows_grows_until_everything_is_drawn() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::cuboid(Vec3::ONE), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    let first = scene.instances[0];
    let place = |index: u32| at(f64::from(index % 300), f64::from(index / 300), 0.0);
    scene.instances.extend(
        (1..90_000).map(|index| sconce_renderer::scene::Instance { world_from_local: place(index), ..first }),
    );
    let mut request = request([149.5, 149.5, 300.0], [149.5, 149.5, 0.0], [300, 300], View::Depth);
    request.settings.raster.path = RasterPath::Compute;
    assert!(stage.render(&mut scene, &request).texels.iter().all(|texel| texel.w == 1.0));
    assert!(stage.renderer.report().stats.clusters.visible > 1 << 16);
}

#[test]
fn default_detail_stays_within_a_pixel_of_full_detail() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let mut rock = shapes::sphere(1.0, 256);
    rock.positions.iter_mut().for_each(|it| {
        *it *= 1.0 + 0.15 * (it.x * 7.0).sin() * (it.y * 9.0).sin() + 0.02 * (it.z * 40.0).sin()
    });
    add(&mut scene, rock, matte([0.5; 3]), at(0.0, 0.0, 0.0));
    // The first is near enough to need almost every triangle.
    for eye in [[0.3, 0.2, 2.0], [4.0, 1.0, -2.0], [-9.0, 6.0, 7.0]] {
        let mut request = request(eye, [0.0; 3], [240, 180], View::Depth);
        let [(coarse, drawn), (full, all)] = [1.0, 0.0].map(|error_px| {
            request.settings.lod.error_px = error_px;
            (stage.render(&mut scene, &request), stage.renderer.report().stats.triangles_drawn)
        });
        assert!(eye[2] == 2.0 || drawn * 2 < all, "{drawn} of {all}");
        // A pixel passes if full detail has, within a pixel of it, depths on both sides of its own.
        let strays = (0..240 * 180).filter(|index| {
            let (x, y) = (index % 240, index / 240);
            let around = (0..9)
                .map(|tap| pixel(&full, (x + tap % 3).clamp(1, 240) - 1, (y + tap / 3).clamp(1, 180) - 1).x);
            let (least, most) =
                around.fold((f32::MAX, 0.0_f32), |(least, most), depth| (least.min(depth), most.max(depth)));
            let depth = pixel(&coarse, x, y).x;
            let pixel_m = depth * 2.0 * 0.45_f32.tan() / 180.0;
            !(least - pixel_m..=most + pixel_m).contains(&depth)
        });
        let covered = full.texels.iter().filter(|texel| texel.w > 0.0).count();
        assert!(strays.count() * 200 <= covered, "from {eye:?}");
    }
}

#[test]
fn picking_finds_the_instance_and_the_point() {
    let (mut stage, mut scene) = (Stage::new(), still_life(at(100.0, 0.0, 0.0), 1.0));
    stage.render(&mut scene, &request([100.0, 0.7, 3.0], [100.0, 0.7, 0.0], [65, 65], View::Final));
    let hit = stage.renderer.pick(UVec2::splat(32)).unwrap().unwrap();
    assert!(
        hit.instance == 1 && hit.position.distance(DVec3::new(100.0, 0.7, 0.7)) < 0.03 && hit.normal.z > 0.98,
        "{hit:?}"
    );
    assert_eq!(stage.renderer.pick(UVec2::ZERO).unwrap(), None);
}
