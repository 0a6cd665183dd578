//! Light against closed forms.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_assets::texture::Texture;
use sconce_renderer::Lens;
use sconce_renderer::scene::{Scene, Shaping, Sky};
use sconce_renderer::settings::{Settings, View};

use crate::stage::*;

/// The glTF specification's BRDF for a dielectric facing +Y, times the cosine.
pub fn gltf_dielectric(albedo: f64, roughness: f64, to_viewer: DVec3, to_light: DVec3) -> f64 {
    let (halfway, a2) = ((to_viewer + to_light).normalize(), roughness.powi(4));
    let (cos_v, cos_l) = (to_viewer.y, to_light.y.max(0.0));
    let fresnel = 0.04 + 0.96 * (1.0 - halfway.dot(to_viewer)).powi(5);
    let distribution = a2 / (PI * (halfway.y.powi(2) * (a2 - 1.0) + 1.0).powi(2));
    let masking = |a: f64, b: f64| a * (b * b * (1.0 - a2) + a2).sqrt();
    let specular = distribution * 0.5 / (masking(cos_l, cos_v) + masking(cos_v, cos_l));
    ((1.0 - fresnel) * albedo / PI + fresnel * specular) * cos_l
}

#[test]
fn a_lit_plane_matches_the_closed_form() {
    let (position, direction) = (DVec3::new(0.5, 2.0, -0.3), DVec3::new(-0.3, -1.0, 0.2).normalize());
    let (inner_rad, outer_rad) = (0.3_f32, 0.8_f32);
    let mut stage = Stage::new();
    for kind in [LightKind::SUN, LightKind::Point, LightKind::Spot { inner_rad, outer_rad }] {
        for roughness in [0.4, 1.0] {
            let mut scene = dark_scene();
            add(
                &mut scene,
                shapes::plane(20.0, 1),
                Material { roughness, ..matte([0.6; 3]) },
                at(0.0, 0.0, 0.0),
            );
            add_light(&mut scene, kind, 50.0, position.into(), direction.into());
            let request = request([1.0, 3.0, 2.5], [0.0; 3], [64, 48], View::Radiance);
            let picture = stage.render(&mut scene, &request);
            for (index, found) in picture.texels.iter().enumerate() {
                let center = UVec2::new(index as u32 % 64, index as u32 / 64).as_vec2() + Vec2::splat(0.5);
                let (origin, ray) = request.camera.ray(request.size, center);
                let offset = position - (origin - ray * origin.y / ray.y);
                let [inner, outer] = [inner_rad, outer_rad].map(|angle| f64::from(angle).cos());
                let cone =
                    ((-offset.normalize().dot(direction) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
                let (to_light, lux) = match kind {
                    LightKind::Sun { .. } => (-direction, 50.0),
                    LightKind::Point => (offset.normalize(), 50.0 / offset.length_squared()),
                    _ => (offset.normalize(), 50.0 * cone / offset.length_squared()),
                };
                let expected = lux * gltf_dielectric(0.6, roughness.into(), -ray, to_light);
                let error = (f64::from(found.x) - expected).abs();
                assert!(error <= 0.02 * expected + 1e-4, "{kind:?} at {center}: {found} is not {expected}");
            }
        }
    }
}

#[test]
fn a_white_furnace_returns_one_for_every_material() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    scene.environment.sky = Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(8, 4), vec![Vec4::ONE; 32])));
    add(&mut scene, shapes::sphere(1.0, 48), matte([1.0; 3]), at(0.0, 0.0, 0.0));
    let request = request([0.0, 0.0, 2.5], [0.0; 3], [48, 48], View::Radiance);
    for metallic in [0.0, 0.5, 1.0] {
        for roughness in [0.0, 0.25, 0.5, 0.75, 1.0] {
            *scene.materials.edit(0) = Material { metallic, roughness, ..matte([1.0; 3]) };
            let worst = stage
                .render(&mut scene, &request)
                .texels
                .iter()
                .map(|it| (it.x - 1.0).abs())
                .fold(0.0, f32::max);
            assert!(worst <= 0.02, "off by {worst} at metallic {metallic} and roughness {roughness}");
        }
    }
}

#[test]
fn a_map_has_plus_x_in_its_middle_and_a_small_sun_in_it_does_not_ring() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let texels = (0..64 * 32).map(|index| {
        Vec4::splat(if (31..33).contains(&(index % 64)) && (15..17).contains(&(index / 64)) {
            100.0
        } else {
            0.0
        })
    });
    scene.environment.sky = Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(64, 32), texels.collect())));
    add(&mut scene, shapes::sphere(1.0, 48), matte([1.0; 3]), at(0.0, 0.0, 0.0));
    let mut facing = |scene: &mut _, eye| {
        pixel(&stage.render(scene, &request(eye, [0.0; 3], [9, 9], View::Radiance)), 4, 4).x
    };
    let [front, side, back] =
        [[3.0, 0.0, 0.0], [0.0, 0.0, 3.0], [-3.0, 0.0, 0.0]].map(|eye| facing(&mut scene, eye));
    let expected = 100.0 * (std::f32::consts::PI / 16.0).powi(2) / std::f32::consts::PI;
    assert!((front / expected - 1.0).abs() < 0.15, "{front} of {expected}");
    assert!(side < 0.1 * front && back < 0.02 * front, "{front} {side} {back}");
    // A quarter turn about +Y takes +X to -Z.
    scene.environment.rotation_rad = std::f32::consts::FRAC_PI_2;
    assert!((facing(&mut scene, [0.0, 0.0, -3.0]) / front - 1.0).abs() < 0.03);
}

#[test]
fn binned_lights_equal_all_lights_however_crowded() {
    let (mut stage, mut scene) = (Stage::new(), crate::rasterisers::assorted_scene());
    let mut random = fastrand::Rng::with_seed(11);
    for index in 0..1100 {
        let mut point = |reach: f64| [0; 3].map(|_| (random.f64() * 2.0 - 1.0) * reach);
        let kinds = [
            LightKind::Point,
            LightKind::Spot { inner_rad: 0.1, outer_rad: 0.5 },
            LightKind::Rect { size_m: Vec2::splat(0.3) },
        ];
        // Half of them crowd one spot.
        let light = add_light(
            &mut scene,
            kinds[index % 3],
            0.2,
            point(if index % 2 == 0 { 0.2 } else { 7.0 }),
            point(1.0),
        );
        let light = scene.lights.edit(light);
        light.light.range_m = (index % 50 != 0).then(|| 0.5 + 2.0 * random.f32());
        if index % 7 == 0 {
            light.shaping.hull = Shaping::box_hull(glam::Vec3::splat(-1.0), glam::Vec3::splat(0.4));
        }
    }
    let mut request = request([0.3, 1.2, 6.0], [0.0; 3], [139, 67], View::Radiance);
    for lens in [request.camera.lens, Lens::Orthographic { half_height_m: 3.0 }] {
        request.camera.lens = lens;
        let [binned, all] = [true, false].map(|binning| {
            request.settings.culling.lights = binning;
            stage.render(&mut scene, &request)
        });
        assert_eq!(share_differing(&binned, &all, 1e-6), 0.0, "{lens:?}");
    }
}

#[test]
fn full_sun_on_a_mirror_stays_finite() {
    let (mut stage, mut scene) = (Stage::new(), Scene::default());
    let mirror = Material { metallic: 1.0, roughness: 0.0, ..matte([1.0; 3]) };
    add(&mut scene, shapes::plane(10.0, 1), mirror.clone(), at(0.0, 0.0, 0.0));
    add(&mut scene, shapes::sphere(0.3, 32), mirror, at(0.8, 0.3, 0.0));
    add_light(
        &mut scene,
        LightKind::Sun { angular_diameter_rad: 0.0 },
        120_000.0,
        [0.0; 3],
        [0.0, -1.0, 1.0],
    );
    let mut request = request([0.0, 2.0, 2.0], [0.0; 3], [65, 65], View::Radiance);
    request.settings = Settings::default();
    request.settings.shadows.resolution = 512;
    assert!(pixel(&stage.render(&mut scene, &request), 32, 32).x > 1e8);
    request.view = View::Final;
    stage.render(&mut scene, &request);
    for target in stage.renderer.targets() {
        let values = stage.renderer.read_target(&target.name, 0, 0).unwrap();
        assert!(values.texels.iter().all(|texel| texel.is_finite()), "{}", target.name);
    }
}
