//! Skinning and morphing on the GPU, against the same done to the vertices beforehand.

use glam::{Affine3A, DAffine3, Vec3, Vec4};
use sconce_assets::geometry::{Influences, MorphTarget, Source, shapes};
use sconce_assets::light::LightKind;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::View;

use crate::stage::*;

/// A ball whose top follows the second joint, with a morph target that widens it.
fn ball() -> Source {
    let ball = shapes::sphere(1.0, 96);
    let influence =
        |at: &Vec3| Influences::new([0, 1, 0, 0], Vec4::new(1.0 - at.y, 1.0 + at.y, 0.0, 0.0) / 2.0);
    let wider = MorphTarget {
        positions: ball.positions.iter().map(|at| *at * Vec3::X).collect(),
        ..Default::default()
    };
    Source { influences: ball.positions.iter().map(influence).collect(), morph_targets: vec![wider], ..ball }
}

fn posed_beforehand(joints: [Affine3A; 2], weight: f32) -> Source {
    let mut ball = shapes::sphere(1.0, 96);
    for (position, normal) in ball.positions.iter_mut().zip(&mut ball.normals) {
        let (top, [a, b]) = ((1.0 + position.y) / 2.0, joints.map(glam::Mat4::from));
        let skin = a * (1.0 - top) + b * top;
        *position = skin.transform_point3(*position + *position * Vec3::X * weight);
        *normal = skin.inverse().transpose().transform_vector3(*normal).normalize();
    }
    ball
}

fn lit(shape: Source) -> Scene {
    let mut scene = dark_scene();
    add(&mut scene, shape, matte([0.8; 3]), DAffine3::IDENTITY);
    add(&mut scene, shapes::plane(60.0, 1), matte([0.5; 3]), at(0.0, -3.0, 0.0));
    add_light(&mut scene, LightKind::SUN, 3.0, [0.0; 3], [0.3, -1.0, -0.2]);
    scene
}

#[test]
fn a_posed_mesh_and_its_shadow_equal_one_posed_beforehand_wherever_it_goes() {
    let (mut stage, mut other) = (Stage::new(), Stage::new());
    let mut scene = lit(ball());
    // At rest it is out of view, and each posture turns it round, so no box or cone of the rest pose holds.
    let mut request = request([12.0, 2.0, 7.0], [12.0, -1.0, 0.0], [96, 96], View::Radiance);
    request.settings.lod.error_px = 0.0;
    request.settings.shadows.cache = true;
    for (turn, scale, weight) in [(3.0, 1.0, 0.0), (2.0, 1.5, 0.5)] {
        let root = Affine3A::from_scale_rotation_translation(
            Vec3::splat(scale),
            glam::Quat::from_rotation_y(turn),
            Vec3::X * 12.0,
        );
        let joints = [root, root * Affine3A::from_rotation_z(0.8)];
        scene.pose(0..1, &joints, &[weight]);
        let expected = other.render(&mut lit(posed_beforehand(joints, weight)), &request);
        assert!(share_differing(&stage.render(&mut scene, &request), &expected, 0.02) < 0.01);
    }
    let full = stage.renderer.report().stats.triangles_drawn;
    request.settings.lod.error_px = 1.0;
    request.camera.position -= request.camera.forward() * 30.0;
    stage.render(&mut scene, &request);
    let simplified = stage.renderer.report().stats.triangles_drawn;
    assert!(simplified * 4 < full, "{simplified} of {full} triangles are drawn");
}

#[test]
fn motion_vectors_follow_a_posture_and_stop_with_it() {
    let mut stage = Stage::new();
    let mut scene = lit(ball());
    let request = request([0.0, 0.0, 5.0], [0.0; 3], [65, 65], View::Radiance);
    let mut motion = |scene: &mut Scene| {
        stage.renderer.draw(scene, &request).unwrap();
        pixel(&stage.renderer.read_target("motion", 0, 0).unwrap(), 32, 32).x
    };
    scene.pose(0..1, &[Affine3A::from_translation(Vec3::X * -0.25); 2], &[]);
    assert!(motion(&mut scene).abs() < 0.01);
    scene.pose(0..1, &[Affine3A::IDENTITY; 2], &[]);
    let expected = -0.25 / 4.0 / 0.45_f32.tan() * 32.5;
    assert!((motion(&mut scene) - expected).abs() < 0.05);
    scene.instances.edit(1).world_from_local = at(0.0, -4.0, 0.0);
    assert!(motion(&mut scene).abs() < 0.01);
}
