//! Baked bounce light.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2, Vec3, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_assets::texture::Texture;
use sconce_renderer::scene::{Scene, Sky, WorldBox};
use sconce_renderer::settings::View;
use sconce_renderer::{Bake, Lens, Request};

use crate::reference::{lambert, mean, traced};
use crate::stage::*;

/// Two metres each way, open towards +Z, and lit by a glowing panel.
pub fn cornell_box() -> Scene {
    let mut scene = dark_scene();
    let (white, wall) = (lambert([0.73; 3]), || shapes::plane(2.0, 1));
    add(&mut scene, wall(), white.clone(), at(0.0, 0.0, 0.0));
    add(&mut scene, wall(), white.clone(), at(0.0, 2.0, 0.0) * DAffine3::from_rotation_x(PI));
    add(&mut scene, wall(), white.clone(), at(0.0, 1.0, -1.0) * DAffine3::from_rotation_x(FRAC_PI_2));
    add(
        &mut scene,
        wall(),
        lambert([0.65, 0.05, 0.05]),
        at(-1.0, 1.0, 0.0) * DAffine3::from_rotation_z(-FRAC_PI_2),
    );
    add(
        &mut scene,
        wall(),
        lambert([0.12, 0.45, 0.15]),
        at(1.0, 1.0, 0.0) * DAffine3::from_rotation_z(FRAC_PI_2),
    );
    let panel = Material { emissive: Vec3::ONE, emissive_strength: 15.0, ..lambert([0.0; 3]) };
    add(&mut scene, shapes::plane(0.5, 1), panel, at(0.0, 1.99, 0.0) * DAffine3::from_rotation_x(PI));
    add(
        &mut scene,
        shapes::cuboid(Vec3::new(0.6, 1.2, 0.6)),
        white.clone(),
        at(-0.35, 0.6, -0.3) * DAffine3::from_rotation_y(0.3),
    );
    add(
        &mut scene,
        shapes::cuboid(Vec3::splat(0.6)),
        white,
        at(0.35, 0.3, 0.35) * DAffine3::from_rotation_y(-0.3),
    );
    scene
}

fn baked(mut request: Request, probes: u32, rays: u32) -> Request {
    let gi = &mut request.settings.gi;
    (gi.enabled, gi.probes, gi.rays) = (true, probes, rays);
    request.settings.rays.hardware = false;
    request
}

#[test]
fn probes_cut_the_error_in_a_cornell_box_threefold() {
    let (mut stage, mut scene) = (Stage::new(), cornell_box());
    // The panel is out of view, since its own light would swamp the sums.
    let plain = request([0.0, 1.5, 1.9], [0.0, 0.6, -0.5], [64, 64], View::Radiance);
    let [without, with] = [plain.clone(), baked(plain, 512, 512)].map(|request| {
        stage.render(&mut scene, &traced(&request, 48, 8));
        stage.renderer.report().reference_error.unwrap()
    });
    println!("error without probes {without}, with {with}");
    assert!(with * 3.0 < without, "{with} against {without}");
}

#[test]
fn a_sealed_room_beside_a_lit_one_stays_dark() {
    let (mut stage, mut scene) = (Stage::new(), Scene::default());
    let mut slab =
        |size: [f32; 3], place| add(&mut scene, shapes::cuboid(size.into()), lambert([0.7; 3]), place);
    for side in [-1.0, 1.0] {
        slab([8.1, 0.1, 4.1], at(0.0, 1.5 * side, 0.0));
        slab([8.1, 3.1, 0.1], at(0.0, 0.0, 2.0 * side));
        slab([0.1, 3.1, 4.1], at(4.0 * side, 0.0, 0.0));
    }
    slab([0.1, 3.1, 4.1], at(0.13, 0.0, 0.0));
    let lamp = add_light(&mut scene, LightKind::Point, 50.0, [-1.0, 0.5, 0.0], [0.0, -1.0, 0.0]);
    scene.lights.edit(lamp).light.shadows = Some(true);
    let [lit, sealed] = [-2.5, 2.5].map(|x| {
        let request = baked(request([x, 0.0, 0.5], [0.0, -0.8, -1.2], [48, 48], View::Radiance), 700, 512);
        stage.render(&mut scene, &request)
    });
    let brightest = sealed.texels.iter().map(|texel| texel.x).fold(0.0, f32::max);
    println!("lit {}, sealed {}, at most {brightest}", mean(&lit).x, mean(&sealed).x);
    assert!(mean(&sealed).x < 0.01 * mean(&lit).x);
}

#[test]
fn a_room_that_is_one_closed_sheet_has_its_bounce() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let walls = Material { double_sided: true, ..lambert([0.7; 3]) };
    add(&mut scene, shapes::cuboid([4.0, 3.0, 4.0].into()), walls, at(0.0, 0.0, 0.0));
    add_light(&mut scene, LightKind::Point, 50.0, [0.0, 0.5, 0.0], [0.0, -1.0, 0.0]);
    let plain = request([0.0, 0.0, 1.5], [1.0, -1.0, -2.0], [32, 32], View::Radiance);
    let truth = mean(&stage.render(&mut scene, &traced(&plain, 16, 6))).x;
    for probes in [27, 512] {
        let lit = mean(&stage.render(&mut scene, &baked(plain.clone(), probes, 256))).x;
        assert!((lit / truth - 1.0).abs() < 0.15, "{lit} against {truth}, with {probes} probes");
    }
}

#[test]
fn a_bake_outlives_a_new_sky_and_a_save_but_not_an_edit() {
    let uniform = |color: Vec4| Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(8, 4), vec![color; 32])));
    let build = || {
        let mut scene = cornell_box();
        scene.materials.edit(5).emissive = Vec3::ZERO;
        scene.environment.sky = uniform(Vec4::ONE);
        scene
    };
    let (mut stage, mut scene) = (Stage::new(), build());
    let request = baked(request([0.0, 1.0, 1.9], [0.0, 1.0, 0.0], [32, 32], View::Radiance), 216, 512);
    let is_baking = |stage: &mut Stage, scene: &mut Scene| {
        stage.renderer.draw(scene, &request).unwrap();
        stage.renderer.wait().unwrap();
        stage.renderer.report().progress.is_some()
    };
    let truth = mean(&stage.render(&mut scene, &traced(&request, 32, 8)));
    let first = stage.render(&mut scene, &request);
    assert!((mean(&first) / truth - 1.0).abs().max_element() < 0.15, "{} is not {truth}", mean(&first));

    let tint = Vec4::new(3.0, 1.0, 0.2, 1.0);
    scene.environment.sky = uniform(tint);
    assert!(!is_baking(&mut stage, &mut scene));
    assert!((mean(&stage.render(&mut scene, &request)) / mean(&first)).abs_diff_eq(tint.truncate(), 0.02));

    let mut bytes = stage.renderer.bake(&scene).unwrap().unwrap().to_bytes();
    let (mut other, mut reopened) = (Stage::new(), build());
    other.renderer.offer_bake(Bake::from_bytes(&bytes).unwrap());
    assert!(!is_baking(&mut other, &mut reopened));
    assert_eq!(share_differing(&first, &other.render(&mut reopened, &request), 0.0), 0.0);

    reopened.instances.edit(7).world_from_local = at(0.0, 0.3, 0.0);
    assert!(!Bake::from_bytes(&bytes).unwrap().is_of(&reopened, &request.settings));
    assert!(is_baking(&mut other, &mut reopened));
    bytes[100] ^= 1;
    assert_eq!(Bake::from_bytes(&bytes), None);
}

#[test]
fn a_volume_of_the_scenes_own_lights_what_is_in_it_and_no_more() {
    let (mut stage, mut scene) = (Stage::new(), cornell_box());
    let half = |x: f64| WorldBox { min: DVec3::new(x, 0.0, -1.0), max: DVec3::new(x + 1.0, 2.0, 1.0) };
    let mut request = baked(request([0.0, 1.5, 1.5], [0.0, 1.5, -1.0], [32, 8], View::Radiance), 108, 256);
    request.camera.lens = Lens::Orthographic { half_height_m: 0.2 };
    request.settings.gi.fit = false;
    for (volumes, expected) in
        [(vec![half(-1.0)], [true, false]), (vec![half(0.0), half(-1.0)], [true, true])]
    {
        scene.probe_volumes = volumes;
        let picture = stage.render(&mut scene, &request);
        assert_eq!([4, 27].map(|x| pixel(&picture, x, 4).x > 0.02), expected);
    }
    let plain = stage.render(&mut scene, &request);
    request.settings.gi.show = true;
    assert!(share_differing(&plain, &stage.render(&mut scene, &request), 0.01) > 0.0);
}
