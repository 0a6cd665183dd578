//! Culling changes the work, never the picture.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec3};
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::light::LightKind;
use sconce_renderer::scene::{Instance, Scene};
use sconce_renderer::settings::{RasterPath, View};

use crate::stage::*;

/// Balls and boxes strewn among walls that hide many of them.
fn cluttered_scene(count: u32, spread: f64) -> Scene {
    let mut scene = dark_scene();
    add(&mut scene, shapes::plane(4.0 * spread as f32, 4), matte([0.5; 3]), at(0.0, -1.0, 0.0));
    add(&mut scene, shapes::cuboid(Vec3::new(6.0, 5.0, 0.3)), matte([0.7; 3]), at(-1.0, 1.0, 3.0));
    let ball = scene.geometries.push(Arc::new(Geometry::from_source(shapes::sphere(0.6, 40))));
    let mut random = fastrand::Rng::with_seed(7);
    for index in 2..count {
        let mut unit = || random.f64() * 2.0 - 1.0;
        let position = DVec3::new(unit() * spread, unit() + 0.5, unit() * spread - spread);
        let scale =
            DVec3::new(1.0 + 0.6 * unit(), 1.0 + 0.6 * unit(), if index % 3 == 0 { -1.0 } else { 1.0 });
        let transform =
            DAffine3::from_scale_rotation_translation(scale, DQuat::from_rotation_y(unit() * 3.0), position);
        scene.instances.push(Instance::new(if index % 16 == 0 { 1 } else { ball }, index % 2, transform));
    }
    add_light(&mut scene, LightKind::SUN, 3.0, [0.0; 3], [0.5, -0.5, -0.6]);
    scene
}

#[test]
fn culling_on_and_off_give_the_same_picture_from_the_first_frame() {
    for size in [[1, 1], [257, 131], [1023, 769]] {
        let (mut culled, mut culled_scene) = (Stage::new(), cluttered_scene(150, 10.0));
        let (mut whole, mut whole_scene) = (Stage::new(), cluttered_scene(150, 10.0));
        let mut occluded = 0;
        for step in [0.0, 1.0, 1.1, 5.0] {
            let mut request = request(
                [step - 2.0, 1.0 + 0.2 * step, 8.0 - step],
                [0.0, 0.0, -5.0 + step],
                size,
                View::Radiance,
            );
            request.settings.raster.path = RasterPath::Compute;
            let picture = culled.render(&mut culled_scene, &request);
            let stats = &culled.renderer.report().stats;
            occluded += stats.instances.occlusion_culled;
            assert_eq!(stats.instances.tested, 150);

            let culling = &mut request.settings.culling;
            (culling.frustum, culling.occlusion, culling.cone) = (false, false, false);
            assert_eq!(
                share_differing(&picture, &whole.render(&mut whole_scene, &request), 0.0),
                0.0,
                "{size:?} at {step}"
            );
            assert_eq!(whole.renderer.report().stats.instances.visible, 150);
        }
        assert!(occluded > 0, "{size:?}");
    }
}

#[test]
fn lamps_skip_hidden_casters_and_cast_the_same_shadows() {
    let build = || {
        let mut scene = cluttered_scene(150, 10.0);
        scene.lights.truncate(0);
        let spot = LightKind::Spot { inner_rad: 0.7, outer_rad: 0.9 };
        for (kind, position, range_m) in [
            (LightKind::Point, [-1.0, 1.0, 4.5], None),
            (spot, [0.0, 1.5, 6.0], None),
            // Its tiles are smaller than the blocks that the pyramid is built in.
            (LightKind::Point, [3.0, 0.5, -12.0], Some(2.0)),
        ] {
            let light = add_light(&mut scene, kind, 30.0, position, [0.0, -0.1, -1.0]);
            let light = &mut scene.lights.edit(light).light;
            (light.shadows, light.range_m) = (Some(true), range_m);
        }
        (Stage::new(), scene)
    };
    type Edit = fn(&mut Scene);
    let edits: [Edit; 6] = [
        |_| {},
        |scene| scene.lights.edit(0).position.x += 0.05,
        |scene| scene.lights.edit(2).position.y += 0.4,
        |scene| scene.lights.edit(1).position.x += 4.0,
        |scene| scene.instances.edit(1).world_from_local = at(-5.0, 1.0, 3.0),
        |scene| scene.lights.edit(0).position.z -= 6.0,
    ];
    for path in [RasterPath::Compute, RasterPath::Mesh] {
        let (mut culled, mut whole) = (build(), build());
        let mut work = Vec::new();
        for (step, edit) in edits.into_iter().enumerate() {
            let draw = |(stage, scene): &mut (Stage, Scene), occlusion| {
                edit(scene);
                let eye = [7.0 - step as f64 * 0.1, 9.0, 6.0];
                let mut request = request(eye, [0.0, 0.0, -4.0], [200, 150], View::Radiance);
                let settings = &mut request.settings;
                (settings.raster.path, settings.culling.occlusion) = (path, occlusion);
                settings.shadows.cache = true;
                (stage.render(scene, &request), stage.renderer.report().stats.local_shadows.clusters)
            };
            let ((picture, some), (expected, all)) = (draw(&mut culled, true), draw(&mut whole, false));
            assert_eq!(share_differing(&picture, &expected, 0.0), 0.0, "{path:?} after edit {step}");
            work.push((some, all));
        }
        let (behind_wall, wall_gone) = (work[1], work[4]);
        assert!(behind_wall.0.visible * 2 < behind_wall.1.visible, "{behind_wall:?}");
        assert!(wall_gone.0.visible_late > 0, "{wall_gone:?}");
    }
}

#[test]
fn counters_are_exact_where_the_answer_is_known() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::cuboid(Vec3::new(4.0, 4.0, 0.1)), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    let small = add(&mut scene, shapes::cuboid(Vec3::splat(0.5)), matte([0.5; 3]), at(0.0, 0.0, 1.0));
    let small = scene.instances[small as usize];
    let places =
        [at(0.0, 0.0, -2.0), at(0.5, 0.5, -3.0), at(-0.5, 0.0, -4.0), at(0.0, 0.0, 9.0), at(30.0, 0.0, 0.0)];
    scene.instances.extend(places.map(|world_from_local| Instance { world_from_local, ..small }));
    scene.instances.push(Instance { seen_by_camera: false, ..small });
    let request = request([0.0, 0.0, 5.0], [0.0; 3], [200, 200], View::Depth);
    stage.render(&mut scene, &request);
    stage.render(&mut scene, &request);
    stage.renderer.count_work().unwrap();
    let stats = &stage.renderer.report().stats;
    assert_eq!(stats.clusters_seen, Some(2));
    let counts = stats.instances;
    assert_eq!(
        [counts.tested, counts.hidden, counts.frustum_culled, counts.occlusion_culled, counts.visible],
        [8, 1, 2, 3, 2]
    );
    assert_eq!((stats.clusters.visible, stats.triangles_drawn), (2, 24));
}

#[test]
fn a_hundred_thousand_instances_take_as_many_commands_as_a_hundred() {
    let commands = [(100, 10.0), (100_000, 2000.0)].map(|(count, spread)| {
        let (mut stage, mut scene) = (Stage::new(), cluttered_scene(count, spread));
        let mut request = request([0.0, 1.0, 8.0], [0.0; 3], [128, 96], View::Final);
        request.settings.shadows.distance = 50.0;
        for _ in 0..3 {
            stage.render(&mut scene, &request);
        }
        assert_eq!(stage.renderer.report().stats.instances.tested, u64::from(count));
        stage.renderer.report().stats.commands
    });
    assert_eq!(commands[0], commands[1]);
}
