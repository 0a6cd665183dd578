//! Area lights against numerical integration, and what shapes a light.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_assets::texture::Texture;
use sconce_renderer::Request;
use sconce_renderer::scene::{LightTexture, PlacedLight, Shaping};
use sconce_renderer::settings::View;

use crate::lighting::gltf_dielectric;
use crate::stage::*;

/// Patches of a light's surface, in its own axes: position, and normal times area. Also the area that
/// its brightest direction sees.
fn patches(kind: LightKind) -> (Vec<(DVec3, DVec3)>, f64) {
    const STEPS: u32 = 40;
    let cell = |index: u32| (f64::from(index) + 0.5) / f64::from(STEPS);
    let grid = || (0..STEPS * STEPS).map(|index| (cell(index % STEPS), cell(index / STEPS)));
    let share = 1.0 / f64::from(STEPS * STEPS);
    let (radius, length) = match kind {
        LightKind::Rect { size_m } => {
            let size = size_m.as_dvec2();
            let patch = |(u, v): (f64, f64)| {
                (
                    DVec3::new((u - 0.5) * size.x, (v - 0.5) * size.y, 0.0),
                    DVec3::NEG_Z * size.x * size.y * share,
                )
            };
            return (grid().map(patch).collect(), size.x * size.y);
        }
        LightKind::Sphere { radius_m } => (f64::from(radius_m), 0.0),
        LightKind::Tube { radius_m, length_m } => (f64::from(radius_m), f64::from(length_m)),
        LightKind::Line { length_m } => (1e-6, f64::from(length_m)),
        other => panic!("{other:?} has no surface"),
    };
    let both = |(u, v): (f64, f64)| {
        let (around, z) = (DVec3::new((u * TAU).cos(), (u * TAU).sin(), 0.0), 2.0 * v - 1.0);
        let normal = around * (1.0 - z * z).sqrt() + DVec3::Z * z;
        let cap = (
            normal * radius + DVec3::Z * z.signum() * length * 0.5,
            normal * 4.0 * PI * radius * radius * share,
        );
        [cap, (around * radius + DVec3::Z * z * length * 0.5, around * TAU * radius * length * share)]
    };
    (grid().flat_map(both).collect(), 2.0 * radius * length + PI * radius * radius)
}

fn floor_point(request: &Request, index: usize) -> (DVec3, DVec3) {
    let pixel = UVec2::new(index as u32 % request.size.x, index as u32 / request.size.x);
    let (origin, ray) = request.camera.ray(request.size, pixel.as_vec2() + Vec2::splat(0.5));
    (origin - ray * origin.y / ray.y, -ray)
}

fn integrate(
    placed: &PlacedLight,
    surface: &(Vec<(DVec3, DVec3)>, f64),
    point: DVec3,
    brdf: impl Fn(DVec3) -> f64,
) -> f64 {
    let patch = |(position, normal): &(DVec3, DVec3)| {
        let offset = placed.position + placed.rotation * position - point;
        brdf(offset.normalize()) * (placed.rotation * normal).dot(-offset.normalize()).max(0.0)
            / offset.length_squared()
    };
    surface.0.iter().map(patch).sum::<f64>() * f64::from(placed.light.intensity) / surface.1
}

pub const KINDS: [LightKind; 4] = [
    LightKind::Sphere { radius_m: 0.4 },
    LightKind::Tube { radius_m: 0.12, length_m: 1.4 },
    LightKind::Line { length_m: 1.6 },
    LightKind::Rect { size_m: Vec2::new(1.5, 0.8) },
];

/// The largest error as a share of the pixel, or of a fiftieth of the brightest if that is more; and
/// the summed error as a share of all light.
fn errors(stage: &mut Stage, kind: LightKind, height: f64, (albedo, roughness): (f32, f32)) -> (f64, f64) {
    let mut scene = dark_scene();
    add(&mut scene, shapes::plane(30.0, 1), Material { roughness, ..matte([albedo; 3]) }, at(0.0, 0.0, 0.0));
    add_light(&mut scene, kind, 10.0, [0.2, height, -0.8], [0.5, -0.45, 0.6]);
    let request = request([0.5, 3.0, 2.5], [0.0; 3], [32, 24], View::Radiance);
    let (picture, surface) = (stage.render(&mut scene, &request), patches(kind));
    let expected = (0..picture.texels.len()).map(|index| {
        let (point, to_viewer) = floor_point(&request, index);
        let brdf = |to_light| gltf_dielectric(albedo.into(), roughness.into(), to_viewer, to_light);
        // The sum over patches does not converge right beside them.
        let light = &scene.lights[0];
        let near =
            surface.0.iter().any(|(patch, _)| point.distance(light.position + light.rotation * patch) < 0.15);
        if near { f64::NAN } else { integrate(light, &surface, point, brdf) }
    });
    let (found, expected): (Vec<Vec4>, Vec<f64>) =
        picture.texels.iter().zip(expected).filter(|(_, it)| !it.is_nan()).unzip();
    let floor = expected.iter().copied().fold(0.0, f64::max) / 50.0;
    let errors = || {
        found
            .iter()
            .zip(&expected)
            .map(|(found, expected)| ((f64::from(found.x) - expected).abs(), *expected))
    };
    let worst = errors().map(|(error, expected)| error / expected.max(floor)).fold(0.0, f64::max);
    (worst, errors().map(|(error, _)| error).sum::<f64>() / expected.iter().sum::<f64>())
}

#[test]
fn area_lights_match_numerical_integration() {
    let mut stage = Stage::new();
    for kind in KINDS {
        let worst = errors(&mut stage, kind, 1.3, (0.8, 1.0)).0;
        let glossy = [0.3, 0.5, 0.8].map(|roughness| errors(&mut stage, kind, 1.3, (0.0, roughness)).1);
        println!("{kind:?}: diffuse at most {worst:.4}; glossy {glossy:.3?}");
        assert!(worst <= 0.03, "{kind:?} is off by {worst} on a diffuse plane");
        assert!(glossy.iter().all(|error| *error < 0.2), "{kind:?} is off by {glossy:?} on glossy planes");
    }
    let cut_by_the_floor = errors(&mut stage, KINDS[3], 0.1, (0.8, 1.0)).1;
    assert!(cut_by_the_floor <= 0.03, "{cut_by_the_floor}");
}

#[test]
fn a_sphere_or_tube_of_no_size_is_a_point_light() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(
        &mut scene,
        shapes::plane(30.0, 1),
        Material { roughness: 0.3, ..matte([0.5; 3]) },
        at(0.0, 0.0, 0.0),
    );
    add_light(&mut scene, LightKind::Point, 10.0, [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]);
    let request = request([0.5, 3.0, 2.5], [0.0; 3], [32, 24], View::Radiance);
    let expected = stage.render(&mut scene, &request);
    for kind in [LightKind::Sphere { radius_m: 0.0 }, LightKind::Tube { radius_m: 0.0, length_m: 0.0 }] {
        scene.lights.edit(0).light.kind = kind;
        assert_eq!(share_differing(&expected, &stage.render(&mut scene, &request), 1e-5), 0.0, "{kind:?}");
    }
}

#[test]
fn profiles_slides_and_hulls_shape_the_light() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::plane(30.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    add_light(&mut scene, LightKind::Point, 10.0, [0.0, 2.0, 0.0], [0.0, -1.0, 0.0]);
    let request = request([0.0, 6.0, 0.01], [0.0; 3], [64, 64], View::Radiance);
    let plain = stage.render(&mut scene, &request);
    let texture = |size, texels| Some(LightTexture(Arc::new(Texture::from_rgba32f(size, texels))));
    let mut check = |shaping: Shaping, factor: &dyn Fn(DVec3) -> Option<f32>| {
        scene.lights.edit(0).shaping = shaping;
        for (index, found) in stage.render(&mut scene, &request).texels.iter().enumerate() {
            let point = floor_point(&request, index).0;
            let expected = factor(point).map_or(found.x, |factor| plain.texels[index].x * factor);
            assert!(
                (found.x - expected).abs() < 0.01 * plain.texels[index].x,
                "at {point}: {found}, not {expected}"
            );
        }
    };

    let ramp = (0..256).map(|index| Vec4::splat(1.0 - (index as f32 + 0.5) / 256.0)).collect();
    let by_angle = |point: DVec3| Some(1.0 - (point.length().atan2(2.0) / PI) as f32);
    check(Shaping { profile: texture(UVec2::new(256, 1), ramp), ..Shaping::default() }, &by_angle);

    // Looking down with no yaw, the light's up is the world's -Z.
    let top_left_only =
        (0..64 * 64).map(|index| Vec4::splat(f32::from(index % 64 < 32 && index / 64 < 32))).collect();
    let clear_of = |value: f64, edges: [f64; 2]| edges.iter().all(|edge| (value - edge).abs() > 0.1);
    let in_square = |point: DVec3, edges: [f64; 2]| {
        let within = |value: f64| (edges[0]..edges[1]).contains(&value);
        (clear_of(point.x, edges) && clear_of(point.z, edges))
            .then_some(f32::from(within(point.x) && within(point.z)))
    };
    let slide = Shaping { projection: texture(UVec2::splat(64), top_left_only), ..Shaping::default() };
    check(slide, &|point| in_square(point, [-2.0, 0.0]));

    let hull = Shaping::box_hull(Vec3::new(-0.5, -1.5, -3.0), Vec3::new(1.5, 0.5, 0.0));
    check(Shaping { hull, ..Shaping::default() }, &|point| in_square(point, [-0.5, 1.5]));
}
