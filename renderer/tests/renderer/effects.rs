//! Bloom, depth of field, ambient occlusion and reflections, against what optics says of them.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_assets::texture::{Pixels, Texture};
use sconce_renderer::scene::{Scene, Sky};
use sconce_renderer::settings::{AaMode, Settings, View};
use sconce_renderer::{Lens, Request};

use crate::stage::*;

fn lamp(scene: &mut Scene, side: f32, nits: Vec3, [x, y, z]: [f64; 3]) {
    add(
        scene,
        shapes::cuboid(vec3(side, side, 0.01)),
        Material { emissive: nits, ..matte([0.0; 3]) },
        at(x, y, z),
    );
}

fn sum(pixels: &Pixels) -> f32 {
    pixels.texels.iter().map(|texel| texel.x).sum::<f32>()
}

fn under_white_sky() -> Scene {
    let mut scene = dark_scene();
    scene.environment.sky = Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(8, 4), vec![Vec4::ONE; 32])));
    scene
}

#[test]
fn bloom_moves_light_and_makes_none() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    lamp(&mut scene, 0.2, Vec3::splat(20.0), [0.0; 3]);
    let mut request = request([0.0, 0.0, 3.0], [0.0; 3], [171, 131], View::Final);
    request.settings.bloom.enabled = true;
    stage.render(&mut scene, &request);
    let [radiance, bloom] = ["radiance", "bloom"].map(|name| stage.renderer.read_target(name, 0, 0).unwrap());
    let kept = 4.0 * sum(&bloom) / sum(&radiance);
    assert!((kept - 1.0).abs() < 0.01, "{kept}");
    assert!(pixel(&bloom, 43 + 10, 33).x > 0.01);
}

#[test]
fn one_blinding_pixel_hardly_blooms() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    // One pixel of 64 is 0.045 wide here, and this covers only the centre of one.
    lamp(&mut scene, 0.04, Vec3::splat(50_000.0), [0.0226, 0.0226, 0.0]);
    let mut request = request([0.0, 0.0, 3.0], [0.0; 3], [64, 64], View::Final);
    request.settings.bloom.enabled = true;
    stage.render(&mut scene, &request);
    let [radiance, bloom] =
        ["radiance", "bloom"].map(|name| sum(&stage.renderer.read_target(name, 0, 0).unwrap()));
    assert!(radiance > 49_000.0 && 4.0 * bloom < 100.0, "{bloom} from {radiance}");
}

#[test]
fn a_point_out_of_focus_becomes_the_thin_lens_disc() {
    let mut stage = Stage::new();
    // Behind the focus and in front of it, each before a black wall that is as far away.
    for (focus_m, f_stop) in [(1.0, 0.4), (8.0, 0.11)] {
        let mut scene = dark_scene();
        lamp(&mut scene, 0.05, Vec3::splat(10.0), [0.0; 3]);
        lamp(&mut scene, 9.0, Vec3::ZERO, [0.0, 0.0, -0.02]);
        let mut request = request([0.0, 0.0, 3.0], [0.0; 3], [256, 256], View::Final);
        let dof = &mut request.settings.dof;
        (dof.enabled, dof.focus_distance, dof.f_stop, dof.max_blur) = (true, focus_m, f_stop / 2.0, 0.05);
        stage.render(&mut scene, &request);
        let [sharp, blurred] =
            ["radiance", "dof"].map(|name| stage.renderer.read_target(name, 0, 0).unwrap());

        let focal_m = 0.012 / 0.45_f32.tan();
        let diameter_m =
            focal_m * focal_m / (f_stop / 2.0 * (focus_m - focal_m)) * (3.0 - focus_m).abs() / 3.0;
        let radius_px = 0.5 * diameter_m / 0.024 * 256.0;
        let level = sum(&sharp) / (std::f32::consts::PI * radius_px * radius_px);
        for direction in [Vec2::X, Vec2::NEG_Y, Vec2::ONE.normalize()] {
            let along = |share: f32| {
                let at = (128.0 + direction * radius_px * share).as_uvec2();
                pixel(&blurred, at.x, at.y).x / level
            };
            let profile = [0.0, 0.5, 1.0, 1.5].map(along);
            let expected = [0.85..1.15, 0.85..1.15, 0.25..0.7, -0.01..0.08];
            assert!(
                profile.iter().zip(expected).all(|(found, range)| range.contains(found)),
                "{radius_px}: {profile:?}"
            );
        }
    }
}

#[test]
fn occlusion_halves_the_sky_at_the_foot_of_a_wall_and_spares_direct_light() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::plane(40.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    add(&mut scene, shapes::cuboid(vec3(40.0, 20.0, 1.0)), matte([0.5; 3]), at(0.0, 10.0, -0.5));
    add_light(&mut scene, LightKind::Point, 10.0, [0.0, 1.0, 1.0], [0.0, -1.0, 0.0]);
    let mut request = request([0.0, 3.0, 3.0], [0.0; 3], [256, 256], View::Radiance);
    let without = stage.render(&mut scene, &request);
    (request.settings.ao.enabled, request.settings.ao.radius) = (true, 1.0);
    assert_eq!(stage.render(&mut scene, &request), without);
    let open = stage.render(&mut scene, &Request { view: View::Ao, ..request });
    let column = [10, 124, 131, 245].map(|y| pixel(&open, 128, y).x);
    assert!(column[0] > 0.99 && column[3] > 0.99, "{column:?}");
    assert!(column[1..3].iter().all(|open| (0.45..0.75).contains(open)), "{column:?}");
}

#[test]
fn a_mirror_shows_what_stands_on_it_and_elsewhere_the_sky() {
    let (mut stage, mut scene) = (Stage::new(), under_white_sky());
    let mirror = Material { metallic: 1.0, roughness: 0.0, ..matte([1.0; 3]) };
    add(&mut scene, shapes::plane(40.0, 1), mirror.clone(), at(0.0, 0.0, 0.0));
    let red = Material { unlit: true, ..matte([1.0, 0.0, 0.0]) };
    add(&mut scene, shapes::cuboid(Vec3::ONE), red.clone(), at(0.0, 0.5, 0.0));
    // The same, with the mirror image built in the mirror's place.
    let mut doubled = under_white_sky();
    add(&mut doubled, shapes::cuboid(vec3(1.0, 2.0, 1.0)), red, at(0.0, 0.0, 0.0));

    let mut request = request([2.0, 1.2, 3.0], [0.0; 3], [150, 110], View::Radiance);
    request.settings.ssr.enabled = true;
    let found = stage.render(&mut scene, &request);
    let expected = stage.render(&mut doubled, &request);
    let opaque =
        |pixels: Pixels| Pixels { texels: pixels.texels.iter().map(|it| it.with_w(1.0)).collect(), ..pixels };
    let wrong = share_differing(&opaque(found), &opaque(expected), 0.1);
    assert!(wrong < 0.012, "{wrong}");
}

#[test]
fn every_effect_stays_finite_at_any_size_and_brightness() {
    let (mut stage, mut scene) = (Stage::new(), under_white_sky());
    add(
        &mut scene,
        shapes::sphere(1.0, 24),
        Material { metallic: 1.0, roughness: 0.0, ..matte([1.0; 3]) },
        at(0.0, 0.0, 0.0),
    );
    lamp(&mut scene, 1.0, Vec3::splat(1e20), [1.0, 1.0, 1.0]);
    add_light(&mut scene, LightKind::SUN, 120_000.0, [0.0; 3], [0.0, -1.0, -1.0]);
    for (size, mode) in
        [([1, 1], AaMode::Smaa), ([3, 70], AaMode::Taa), ([67, 2], AaMode::Ssaa), ([65, 33], AaMode::Fxaa)]
    {
        let plain = request([0.0, 0.0, 4.0], [0.0; 3], size, View::Final);
        let mut request = Request {
            settings: Settings { shadows: plain.settings.shadows.clone(), ..Settings::default() },
            ..plain
        };
        (request.settings.dof.enabled, request.settings.aa.mode) = (true, mode);
        if mode == AaMode::Fxaa {
            request.camera.lens = Lens::Orthographic { half_height_m: 2.0 };
        }
        stage.render(&mut scene, &request);
        assert_eq!(stage.render(&mut scene, &request).size, size.into());
        for name in ["radiance", "ao", "ssr", "dof", "bloom", "tonemapped", "accumulated"] {
            let target = stage.renderer.read_target(name, 0, 0).unwrap();
            assert!(target.texels.iter().all(|texel| texel.is_finite()), "{name} at {size:?}");
        }
    }
}
