//! Poses against closed-form values.

use std::f64::consts::FRAC_PI_4;

use glam::{DAffine3, DQuat, Vec2, Vec3};
use sconce_assets::animation::{Pose, Reach};
use sconce_assets::model::Lens;

use super::*;

#[test]
fn every_kind_of_target_takes_its_interpolated_value() {
    let read = open(&everything()).unwrap();
    for model in [open_bytes(&gltf::write(&read).unwrap()).unwrap(), read] {
        assert_eq!(model.animations[0].duration_s(), 3.0);
        let mut pose = Pose::new(&model, &model.animations[0], 1.5);
        // The second key is a quarter turn, written the long way round and not of unit length.
        assert!(pose.transforms[0].1.rotation.abs_diff_eq(DQuat::from_rotation_z(FRAC_PI_4 / 2.0), 1e-5));
        pose.seek(2.0);
        assert_eq!((pose.transforms.len(), pose.moved.len(), pose.moved[0].clone()), (1, 1, 1..3));
        assert_eq!((&*pose.weights[0].1, &pose.hidden[..]), (&[1.0][..], &[(3, false)][..]));
        assert_eq!(pose.materials[0].1.emissive, Vec3::new(0.5, 0.25, 0.0));
        assert_eq!(
            pose.materials[0].1.textures[0].1.texture_from_uv.transform_point2(Vec2::ONE),
            Vec2::new(2.0, 7.0)
        );
        // Half of 8, and an eighth of the outgoing tangent of 4 over two seconds.
        assert_eq!(pose.lights[0].1.intensity, 5.0);
        assert_eq!(pose.cameras[0].1.lens, Lens::Perspective { vertical_fov_rad: 0.25 });
        for (time, weight, hidden) in [(-5.0, 0.0, false), (3.0, 2.0, true), (99.0, 2.0, true)] {
            pose.seek(time);
            assert_eq!((pose.weights[0].1[0], pose.hidden[0].1), (weight, hidden));
        }
    }
}

#[test]
fn posed_bounds_hold_the_morphed_and_skinned_vertices() {
    let model = open(&everything()).unwrap();
    let (pose, mut model_from_nodes) =
        (Pose::new(&model, &model.animations[0], 3.0), model.model_from_nodes());
    pose.place(&model.nodes, &mut model_from_nodes);
    let joints: Vec<_> = model.skins[0].joint_matrices(DAffine3::IDENTITY, &model_from_nodes).collect();
    assert!(
        joints[1].transform_point3(Vec3::new(1.0, 1.0, 0.0)).abs_diff_eq(Vec3::new(-1.0, 1.0, 0.0), 1e-5)
    );

    let geometry = &model.geometries[0];
    assert!(geometry.influences.iter().all(|set| set.iter().map(|(_, weight)| weight).sum::<f32>() == 1.0));
    let bounds = Reach::new(geometry).bounds(&joints, &pose.weights[0].1);
    assert!(
        bounds.min().abs_diff_eq(Vec3::new(-1.0, 0.0, 2.0), 1e-5)
            && bounds.max().abs_diff_eq(Vec3::new(0.0, 1.0, 2.0), 1e-5)
    );
}
