//! Anti-aliasing against a picture of 64 samples, and how a still view settles.

use glam::{DAffine3, Vec3, vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::material::Material;
use sconce_assets::texture::Pixels;
use sconce_renderer::Request;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::{AaMode, Curve, View};

use crate::stage::*;

fn glowing(color: Vec3) -> Material {
    Material { emissive: color, ..matte([0.0; 3]) }
}

/// Bars at many angles, and a disc.
fn shapes() -> Scene {
    let mut scene = dark_scene();
    for index in 0..7 {
        let turn = DAffine3::from_rotation_z(0.07 + f64::from(index) * 0.88);
        add(
            &mut scene,
            shapes::cuboid(vec3(1.0, 0.17, 0.01)),
            glowing(vec3(0.9, 0.7, 0.5)),
            turn * at(0.9, 0.0, 0.0),
        );
    }
    add(&mut scene, shapes::sphere(0.3, 48), glowing(Vec3::ONE), at(0.0, 0.0, 0.0));
    scene
}

fn with_mode(mode: AaMode, still_frames: u32) -> Request {
    let mut request = request([0.0, 0.0, 3.0], [0.0; 3], [96, 96], View::Final);
    request.settings.tonemap.curve = Curve::None;
    request.settings.lod.error_px = 0.0;
    (request.settings.aa.mode, request.settings.aa.still_frames) = (mode, still_frames);
    request
}

fn error(a: &Pixels, b: &Pixels) -> f32 {
    a.texels.iter().zip(&b.texels).map(|(a, b)| a.distance_squared(*b)).sum::<f32>().sqrt()
}

/// Draws until the editor would sleep, and counts the frames.
fn settle(stage: &mut Stage, scene: &mut Scene, request: &Request) -> (Pixels, u32) {
    for frames in 1..100 {
        let picture = stage.render(scene, request);
        if stage.renderer.is_settled().unwrap() {
            return (picture, frames);
        }
    }
    panic!("the view never settles");
}

#[test]
fn every_mode_is_closer_to_64_samples_than_none() {
    let mut stage = Stage::new();
    let large =
        stage.render(&mut shapes(), &Request { size: [768, 768].into(), ..with_mode(AaMode::None, 1) });
    let mean = |i: u32| {
        (0..64).map(|s| pixel(&large, i % 96 * 8 + s % 8, i / 96 * 8 + s / 8)).sum::<glam::Vec4>() / 64.0
    };
    let reference = Pixels { size: [96, 96].into(), texels: (0..96 * 96).map(mean).collect() };
    let mut error_of =
        |mode, frames| error(&settle(&mut stage, &mut shapes(), &with_mode(mode, frames)).0, &reference);
    let none = error_of(AaMode::None, 16);
    for (mode, frames, most) in [
        (AaMode::Fxaa, 1, 0.7),
        (AaMode::Smaa, 1, 0.6),
        (AaMode::Taa, 1, 0.5),
        (AaMode::Ssaa, 1, 0.5),
        (AaMode::Smaa, 16, 0.25),
    ] {
        let share = error_of(mode, frames) / none;
        println!("{mode:?} over {frames} frames leaves {share:.3} of the error");
        assert!(share < most, "{mode:?} over {frames} frames leaves {share} of the error");
    }
}

#[test]
fn a_still_view_settles_and_any_edit_starts_it_afresh() {
    let (mut stage, mut scene, request) = (Stage::new(), shapes(), with_mode(AaMode::Smaa, 8));
    let (settled, frames) = settle(&mut stage, &mut scene, &request);
    assert_eq!(frames, 10);
    assert_eq!(stage.render(&mut scene, &request), settled);

    scene.instances.truncate(7);
    assert_eq!(pixel(&stage.render(&mut scene, &request), 48, 48).x, 0.0);
    assert!(!stage.renderer.is_settled().unwrap());
}

#[test]
fn taa_leaves_no_trail_behind_a_moving_object() {
    let (mut stage, mut scene) = (Stage::new(), shapes());
    let mover = add(&mut scene, shapes::sphere(0.2, 24), glowing(Vec3::Z), at(-1.0, 0.3, 0.5));
    let request = with_mode(AaMode::Taa, 16);
    let mut picture = stage.render(&mut scene, &request);
    for step in 1..12 {
        scene.instances.edit(mover).world_from_local = at(-1.0 + 0.13 * f64::from(step), 0.3, 0.5);
        picture = stage.render(&mut scene, &request);
    }
    // Only the mover has more blue than red. It covers x from 57 to 73.
    let trace = |x: u32| (0..96).map(|y| pixel(&picture, x, y)).map(|it| it.z - it.x).fold(0.0, f32::max);
    assert!(trace(65) > 0.95);
    assert!((0..54).all(|x| trace(x) < 0.01), "{:?}", (0..54).map(trace).collect::<Vec<_>>());
}
