//! The probe, the views, culling's verdicts and looking between passes, in scenes with known answers.

use std::f32::consts::PI;

use glam::{DAffine3, DVec3, Vec3, uvec2};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::{AlphaMode, Material};
use sconce_renderer::scene::{Scene, Sky};
use sconce_renderer::settings::{Settings, View};
use sconce_renderer::{Cause, Outcome, Request, Surface, Viewer, Watch};

use crate::stage::*;

/// A square that faces +Z.
fn wall(scene: &mut Scene, side: f32, material: Material, [x, y, z]: [f64; 3]) -> u32 {
    add(
        scene,
        shapes::plane(side, 1),
        material,
        at(x, y, z) * DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_2),
    )
}

fn facing(view: View) -> Request {
    request([0.0, 0.0, 4.0], [0.0; 3], [33, 33], view)
}

#[test]
fn a_probe_names_each_light_with_its_shadow_and_adds_up() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    scene.environment.sky = Sky::Daylight;
    let floor = Material { emissive: Vec3::splat(0.25), roughness: 0.1, ..matte([0.5; 3]) };
    add(&mut scene, shapes::plane(20.0, 1), floor, at(0.0, 0.0, 0.0));
    add(&mut scene, shapes::cuboid(Vec3::ONE), matte([0.9, 0.1, 0.1]), at(0.0, 1.5, 0.0));
    let glass =
        Material { alpha_mode: AlphaMode::Blend, base_color: glam::Vec4::splat(0.5), ..matte([0.0; 3]) };
    wall(&mut scene, 1.0, glass, [1.2, 0.5, 0.5]);
    let sun =
        add_light(&mut scene, LightKind::Sun { angular_diameter_rad: 0.0 }, 3.0, [0.0; 3], [0.0, -1.0, 0.0]);
    let lamp = add_light(&mut scene, LightKind::Point, 2.0, [0.0, 0.5, 0.0], [0.0, -1.0, 0.0]);
    let mut request = request([0.0, 1.5, 5.0], [0.0; 3], [33, 33], View::Radiance);
    request.settings.ssr.enabled = true;
    let radiance = stage.render(&mut scene, &request);

    let middle = stage.renderer.probe(uvec2(16, 16)).unwrap();
    let share = |cause| *middle.contributions.iter().find(|it| it.cause == cause).unwrap();
    assert_eq!((share(Cause::Light(sun)).radiance, share(Cause::Light(sun)).shadow), (Vec3::ZERO, 0.0));
    let lambert = 0.5 / PI * 2.0 / 0.25;
    assert!((share(Cause::Light(lamp)).radiance.x / lambert - 0.96).abs() < 0.02, "{middle:?}");
    assert_eq!(share(Cause::Emission).radiance, Vec3::splat(0.25));
    let opaque = middle.opaque.unwrap();
    assert!(
        opaque.instance == 0 && opaque.cascade.is_some() && (opaque.depth - 27.25_f32.sqrt()).abs() < 1e-3
    );

    let mut causes = Vec::new();
    for (x, y) in (0..33).step_by(2).flat_map(|y| [2, 16, 25].map(|x| (x, y))) {
        let contributions = stage.renderer.probe(uvec2(x, y)).unwrap().contributions;
        let (sum, wanted) =
            (contributions.iter().map(|it| it.radiance).sum::<Vec3>(), pixel(&radiance, x, y));
        assert!(
            sum.abs_diff_eq(wanted.truncate(), wanted.x * 1e-3),
            "{x},{y}: {contributions:?} for {wanted}"
        );
        causes.extend(contributions.iter().map(|it| it.cause));
    }
    assert!(
        [Cause::Background, Cause::Reflections, Cause::Blended].iter().all(|cause| causes.contains(cause))
    );
    assert!(stage.renderer.probe(uvec2(33, 0)).is_err());
}

#[test]
fn every_view_draws_and_those_with_known_values_have_them() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    wall(&mut scene, 20.0, matte([0.8, 0.2, 0.2]), [1.0, 3.0, 0.0]);
    wall(&mut scene, 30.0, matte([0.5; 3]), [0.0, 0.0, -1.0]);
    add_light(&mut scene, LightKind::Sun { angular_diameter_rad: 0.0 }, 1.0, [0.0; 3], [0.0, 0.0, -1.0]);
    add_light(&mut scene, LightKind::Point, 4.0, [0.0, 0.0, 2.0], [0.0, 0.0, -1.0]);
    let mut middle = |view| {
        let mut request = facing(view);
        request.settings.culling.occlusion = false;
        let pixels = stage.render(&mut scene, &request);
        assert!(pixels.texels.iter().all(|texel| texel.is_finite()), "{view:?}");
        pixel(&pixels, 16, 16).truncate()
    };
    let seen: Vec<_> = View::ALL.iter().map(|view| middle(*view)).collect();
    let of = |view: View| seen[view as usize];
    for (view, wanted) in [
        (View::Overdraw, Vec3::splat(2.0)),
        (View::LightCount, Vec3::ONE),
        (View::ShadowFactor, Vec3::ONE),
        (View::Lambert, Vec3::ONE),
        (View::Hiz, Vec3::splat(4.0)),
        (View::Motion, Vec3::ZERO),
        (View::Tangent, Vec3::X),
        (View::MipLevel, Vec3::NEG_ONE),
        (View::Wireframe, Vec3::ZERO),
        (View::Radiance, of(View::Diffuse) + of(View::Specular)),
        (View::FalseColor, Vec3::splat(of(View::Radiance).dot(Vec3::new(0.2126, 0.7152, 0.0722)))),
        (View::LightingOnly, Vec3::splat(0.5 * 2.0 / PI * 0.98)),
    ] {
        assert!(of(view).abs_diff_eq(wanted, 0.01), "{view:?} is {}, not {wanted}", of(view));
    }
}

#[test]
fn each_missing_instance_has_its_reason_and_stays_missing_when_frozen() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let grey = || matte([0.5; 3]);
    let front = wall(&mut scene, 3.0, grey(), [0.0, 0.0, 0.0]);
    let behind = wall(&mut scene, 0.4, grey(), [0.0, 0.0, -2.0]);
    let aside = wall(&mut scene, 1.0, grey(), [30.0, 0.0, 0.0]);
    let turned =
        add(&mut scene, shapes::plane(0.5, 1), grey(), at(0.0, 0.0, 1.0) * DAffine3::from_rotation_x(-1.57));
    let hidden = wall(&mut scene, 1.0, grey(), [0.0, 0.0, 2.0]);
    scene.instances.edit(hidden).seen_by_camera = false;
    let seen = Request { size: uvec2(128, 128), ..facing(View::Depth) };
    stage.render(&mut scene, &seen);
    let verdicts = [front, behind, aside, turned, hidden].map(|it| stage.renderer.explain(it).unwrap());
    use Outcome::*;
    assert_eq!(verdicts.each_ref().map(|it| it.outcome), [Visible, Occluded, Frustum, Cone, Hidden]);
    let occlusion = verdicts[1].occlusion.unwrap();
    assert!(
        (occlusion.nearest_m - 6.0).abs() < 1e-3 && (occlusion.occluder_m - 4.0).abs() < 1e-3,
        "{occlusion:?}"
    );
    assert_eq!(verdicts[3].clusters, [(Cone, 1)]);

    // From between the two walls, the far one is in plain sight.
    let mut between = request([0.0, 0.0, -1.0], [0.0, 0.0, -2.0], [128, 128], View::Depth);
    assert!((pixel(&stage.render(&mut scene, &between), 64, 64).x - 1.0).abs() < 1e-3);
    between.inspection.frozen = Some(seen.camera);
    assert_eq!(pixel(&stage.render(&mut scene, &between), 64, 64).x, 0.0);
    assert_eq!(stage.renderer.explain(behind).unwrap().outcome, Occluded);
    between.camera.position = DVec3::new(0.5, 0.0, 9.0);
    assert!((pixel(&stage.render(&mut scene, &between), 64, 64).x - 9.0).abs() < 1e-3);
}

#[test]
fn targets_show_as_a_pass_left_them_and_buffers_by_their_fields() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    wall(&mut scene, 20.0, Material { emissive: Vec3::ONE, ..matte([0.0; 3]) }, [0.0; 3]);
    wall(
        &mut scene,
        20.0,
        Material { alpha_mode: AlphaMode::Blend, base_color: glam::Vec4::W * 0.75, ..matte([0.0; 3]) },
        [0.0, 0.0, 1.0],
    );
    let (mut request, mut viewer) = (facing(View::Radiance), Viewer::new(stage.renderer.gpu()).unwrap());
    for (after, wanted) in [(Some(0), 1.0), (Some(1), 0.25), (None, 0.25)] {
        request.inspection.watch = Some(Watch { target: "radiance".into(), after });
        stage.render(&mut scene, &request);
        assert_eq!(stage.renderer.writers(), ["lighting", "blend"]);
        let source = stage.renderer.source("radiance").unwrap();
        let read = viewer.read(&source, Surface::default(), (uvec2(9, 5), uvec2(1, 1), 1), None).unwrap();
        assert_eq!(read.texels[0].x, wanted);
    }

    let view = stage.renderer.read_table("camera view", 0..9).unwrap();
    let size = view.columns.iter().position(|column| column.name == "size").unwrap();
    assert_eq!((view.cells.len(), view.cells[0][size].as_str()), (1, "33, 33"));
    for table in stage.renderer.tables() {
        let rows = stage.renderer.read_table(&table.name, table.rows.saturating_sub(1)..u32::MAX).unwrap();
        assert_eq!(rows.cells.len() as u32, table.rows.min(1), "{}", table.name);
    }

    request = Request { view: View::Final, settings: Settings::default(), ..request };
    (request.settings.debug.nan_guard, request.settings.dof.enabled) = (true, true);
    stage.render(&mut scene, &request);
    assert_eq!(stage.renderer.report().invalid, None);
}
