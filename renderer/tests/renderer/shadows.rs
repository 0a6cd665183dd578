//! Shadows fall where geometry says, at any scale, and a kept one equals a fresh one.

use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::AlphaMode;
use sconce_assets::texture::Pixels;
use sconce_renderer::Request;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::{RasterPath, View};

use crate::stage::*;

/// Each pixel's light with shadows, over its light without.
fn shadow_factors(stage: &mut Stage, scene: &mut Scene, request: &Request) -> Vec<Option<f32>> {
    let mut unshadowed = request.clone();
    unshadowed.settings.shadows.enabled = false;
    let (with, without) = (stage.render(scene, request), stage.render(scene, &unshadowed));
    with.texels
        .iter()
        .zip(&without.texels)
        .map(|(with, without)| (without.x > 0.0).then(|| with.x / without.x))
        .collect()
}

/// Whether a ray meets the unit box that stands on the origin, grown by a margin.
fn meets_box(origin: DVec3, direction: DVec3, margin: f64) -> bool {
    let (min, max) = (DVec3::new(-0.5, -1.0, -0.5) - margin, DVec3::new(0.5, 1.0, 0.5) + margin);
    let (a, b) = ((min - origin) / direction, (max - origin) / direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element()
}

#[test]
fn a_box_shadows_exactly_the_floor_behind_it_at_any_scale() {
    let mut stage = Stage::new();
    let spot = LightKind::Spot { inner_rad: 0.7, outer_rad: 0.8 };
    let lamp = DVec3::new(-2.5, 2.2, -1.0);
    for (kind, scale, path) in [
        (LightKind::SUN, 0.002, RasterPath::Compute),
        (LightKind::SUN, 3000.0, RasterPath::Auto),
        (LightKind::Point, 0.002, RasterPath::Mesh),
        (LightKind::Point, 3000.0, RasterPath::Compute),
        (spot, 1.0, RasterPath::Indirect),
        (LightKind::Rect { size_m: Vec2::splat(0.02) }, 1.0, RasterPath::Auto),
    ] {
        let (mut scene, scaled) = (dark_scene(), DAffine3::from_scale(DVec3::splat(scale)));
        add(&mut scene, shapes::plane(12.0, 3), matte([0.5; 3]), scaled);
        add(&mut scene, shapes::cuboid(Vec3::ONE), matte([0.5; 3]), scaled * at(0.0, 0.5, 0.0));
        // A point light looks away, so that the shadow crosses the edges between its faces.
        let direction = if kind == LightKind::Point { DVec3::new(0.2, 0.1, 1.0) } else { -lamp };
        add_light(&mut scene, kind, 5.0, (lamp * scale).into(), direction.into());
        scene.lights.edit(0).light.shadows = Some(true);
        let mut request =
            request((DVec3::new(2.4, 2.6, 1.8) * scale).into(), [0.0; 3], [200, 150], View::Radiance);
        (request.settings.raster.path, request.settings.shadows.local_detail) = (path, 4.0);
        request.settings.shadows.resolution = 1024;

        let mut counts = [0; 2];
        for (index, factor) in (0..).zip(shadow_factors(&mut stage, &mut scene, &request)) {
            let (origin, ray) =
                request.camera.ray(request.size, UVec2::new(index % 200, index / 200).as_vec2() + 0.5);
            let point = (origin - ray * origin.y / ray.y) / scale;
            let to_light = if kind == LightKind::SUN { lamp } else { lamp - point };
            let [surely, maybe] = [-0.06, 0.06].map(|margin| meets_box(point, to_light, margin));
            if let Some(factor) = factor.filter(|_| surely == maybe && !meets_box(origin / scale, ray, 0.01))
            {
                assert!(
                    (factor - f32::from(!surely)).abs() < 0.02,
                    "{kind:?} at scale {scale}: {factor} at {point}"
                );
                counts[usize::from(surely)] += 1;
            }
        }
        assert!(counts[0] > 2000 && counts[1] > 200, "{kind:?}: {counts:?}");
    }
}

#[test]
fn a_caster_behind_the_camera_and_its_near_plane_still_casts() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::plane(10.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    // One-sided, and facing away from the sun.
    add(
        &mut scene,
        shapes::plane(30.0, 1),
        matte([0.5; 3]),
        at(0.0, 200.0, 200.0) * DAffine3::from_rotation_x(3.0),
    );
    add_light(&mut scene, LightKind::SUN, 5.0, [0.0; 3], [0.0, -1.0, -1.0]);
    let request = request([0.0, 2.0, 2.0], [0.0; 3], [64, 48], View::Radiance);
    let factors: Vec<f32> = shadow_factors(&mut stage, &mut scene, &request).into_iter().flatten().collect();
    assert!(factors.len() > 2000 && factors.iter().all(|factor| *factor == 0.0));
}

#[test]
fn penumbras_widen_with_distance_from_the_caster() {
    let mut stage = Stage::new();
    for kind in [LightKind::Sun { angular_diameter_rad: 0.08 }, LightKind::Sphere { radius_m: 0.4 }] {
        let [near, far] = [0.2, 2.5].map(|height| {
            let mut scene = dark_scene();
            add(&mut scene, shapes::plane(8.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
            let caster = add(&mut scene, shapes::plane(4.0, 1), matte([0.5; 3]), at(-2.0, height, 0.0));
            scene.instances.edit(caster).seen_by_camera = false;
            add_light(&mut scene, kind, 5.0, [0.0, 10.0, 0.0], [0.0, -1.0, 0.0]);
            scene.lights.edit(0).light.shadows = Some(true);
            let mut request = request([0.0, 2.0, 0.01], [0.0; 3], [200, 100], View::Radiance);
            (request.settings.shadows.local_detail, request.settings.shadows.resolution) = (4.0, 1024);
            if kind != LightKind::SUN {
                request.size *= 2;
            }
            let factors = shadow_factors(&mut stage, &mut scene, &request);
            let partial = factors.iter().flatten().filter(|factor| (0.05..0.95).contains(*factor)).count();
            partial as f32 / request.size.y as f32 * (4.0 * 0.45_f32.tan() / request.size.y as f32)
        });
        // The middle nine tenths of a disc's light span 0.8 of its width.
        let expected_m = 0.8 * if let LightKind::Sphere { .. } = kind { 0.8 * 2.5 / 7.5 } else { 0.08 * 2.5 };
        assert!(
            far > 2.0 * near && (far / expected_m - 1.0).abs() < 0.3,
            "{kind:?}: {near} m and {far} m, not {expected_m} m"
        );
    }
}

#[test]
fn kept_shadows_equal_fresh_ones_and_only_disturbed_ones_are_redrawn() {
    let build = || {
        let mut scene = dark_scene();
        add(&mut scene, shapes::plane(40.0, 4), matte([0.5; 3]), at(0.0, 0.0, 0.0));
        for x in [-6.0, 6.0] {
            add(&mut scene, shapes::sphere(0.6, 32), matte([0.5; 3]), at(x, 0.8, 0.0));
            let light = add_light(&mut scene, LightKind::Point, 20.0, [x + 0.5, 2.5, 0.5], [0.0, -1.0, 0.0]);
            scene.lights.edit(light).light.range_m = Some(4.5);
        }
        add_light(&mut scene, LightKind::SUN, 0.5, [0.0; 3], [0.4, -1.0, 0.2]);
        scene
    };
    type Edit = fn(&mut Scene);
    let edits: [(Edit, u32); 9] = [
        (|_| {}, 12),
        (|_| {}, 0),
        (|scene| scene.instances.edit(1).selected = true, 0),
        (|scene| scene.materials.edit(1).roughness = 0.3, 0),
        (|scene| scene.lights.edit(0).light.intensity = 30.0, 0),
        (|scene| scene.instances.edit(1).world_from_local = at(-5.0, 1.0, 0.5), 6),
        (|scene| scene.lights.edit(1).position.x -= 0.3, 6),
        (|scene| scene.instances.truncate(2), 6),
        (
            |scene| {
                (scene.materials.edit(1).alpha_mode, scene.materials.edit(1).base_color.w) =
                    (AlphaMode::Mask, 0.0)
            },
            12,
        ),
    ];
    let (mut kept, mut fresh) = ((Stage::new(), build()), (Stage::new(), build()));
    for (step, (edit, faces)) in edits.into_iter().enumerate() {
        let draw = |(stage, scene): &mut (Stage, Scene), cache| -> Pixels {
            edit(scene);
            let mut request = request([0.0, 7.0, 9.0], [0.0; 3], [240, 120], View::Radiance);
            (request.settings.shadows.cache, request.settings.shadows.imported_lights) = (cache, true);
            stage.render(scene, &request)
        };
        assert_eq!(
            share_differing(&draw(&mut kept, true), &draw(&mut fresh, false), 0.0),
            0.0,
            "after edit {step}"
        );
        assert_eq!(kept.0.renderer.report().stats.shadow_faces_drawn, faces, "after edit {step}");
    }
}
