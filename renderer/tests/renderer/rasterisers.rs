//! The rasterisers give one image.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_renderer::scene::{Instance, Scene};
use sconce_renderer::settings::{RasterMethod, RasterPath, View};
use sconce_renderer::{RendererOptions, embedded_shaders};

use crate::stage::*;

/// Dense and coarse shapes, mirrored, stretched and one-sided, on a floor that passes behind the camera.
pub fn assorted_scene() -> Scene {
    let mut scene = dark_scene();
    add(&mut scene, shapes::plane(400.0, 2), matte([0.5; 3]), at(0.0, -1.0, 0.0));
    add(&mut scene, shapes::sphere(1.0, 96), matte([0.8, 0.2, 0.2]), at(0.0, 0.0, 0.0));
    let mirrored = at(2.2, 0.0, 0.5) * DAffine3::from_scale(DVec3::new(-1.0, 0.6, 0.8));
    add(&mut scene, shapes::sphere(1.0, 64), matte([0.2, 0.8, 0.2]), mirrored);
    let stretched = at(-2.5, 0.5, -1.0)
        * DAffine3::from_rotation_z(0.5)
        * DAffine3::from_scale(DVec3::new(0.1, 2.5, 1.0));
    add(&mut scene, shapes::sphere(1.0, 48), matte([0.2, 0.2, 0.8]), stretched);
    let turned = DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.6), DVec3::new(1.0, 1.0, -4.0));
    add(&mut scene, shapes::cuboid(Vec3::splat(3.0)), matte([0.8, 0.8, 0.2]), turned);
    // Both face away from the camera; only the second shows.
    let away = DAffine3::from_rotation_x(-1.3);
    add(&mut scene, shapes::plane(1.0, 12), matte([0.9, 0.1, 0.9]), at(-1.0, 0.0, 2.5) * away);
    let two_sided = Material { double_sided: true, ..matte([0.1, 0.9, 0.9]) };
    add(&mut scene, shapes::plane(1.0, 12), two_sided, at(1.0, 0.0, 2.5) * away);
    add_light(&mut scene, LightKind::SUN, 3.0, [0.0; 3], [-0.4, -0.8, -0.3]);
    scene
}

#[test]
fn every_path_draws_the_same_picture_and_really_runs() {
    let (mut stage, mut scene) = (Stage::new(), assorted_scene());
    for view in [View::Albedo, View::Depth, View::Radiance] {
        let mut request = request([0.3, 1.2, 6.0], [0.0; 3], [401, 263], view);
        request.settings.raster.path = RasterPath::Compute;
        let expected = stage.render(&mut scene, &request);
        if view == View::Albedo {
            let shows = |color: [f32; 3]| {
                expected.texels.iter().any(|it| it.truncate().abs_diff_eq(color.into(), 0.01))
            };
            assert!(
                shows([0.2, 0.8, 0.2])
                    && shows([0.2, 0.2, 0.8])
                    && shows([0.1, 0.9, 0.9])
                    && !shows([0.9, 0.1, 0.9])
            );
        }
        for &path in RasterPath::ALL {
            request.settings.raster.path = path;
            let differing = share_differing(&expected, &stage.render(&mut scene, &request), 0.01);
            assert!(differing <= 0.001, "{path:?} differs on {differing} of {view:?}");
            let stats = &stage.renderer.report().stats;
            for work in [stats.camera, stats.cascades] {
                let ran = [work.clusters_mesh, work.clusters_compute, work.clusters_indirect]
                    .map(|count| count > 0);
                let expected = match path {
                    RasterPath::Auto => [true, true, false],
                    _ => [RasterPath::Mesh, RasterPath::Compute, RasterPath::Indirect].map(|it| it == path),
                };
                assert_eq!(ran, expected, "{path:?}");
            }
        }
    }
}

#[test]
fn every_compute_walk_covers_the_same_pixels() {
    let (mut stage, mut scene) = (Stage::new(), assorted_scene());
    let mut request = request([0.3, 1.2, 4.0], [0.0; 3], [400, 300], View::Triangles);
    request.settings.raster.path = RasterPath::Compute;
    let expected = stage.render(&mut scene, &request);
    for method in [RasterMethod::Barycentric, RasterMethod::Scanline] {
        request.settings.raster.method = method;
        assert_eq!(share_differing(&expected, &stage.render(&mut scene, &request), 0.0), 0.0, "{method:?}");
    }
}

#[test]
fn shaders_built_for_a_card_and_for_the_cpu_draw_the_same_picture() {
    let prelude = embedded_shaders().into_iter().find(|(path, _)| path.ends_with("prelude.glsl")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    let for_a_card = format!("#undef ON_CPU\n#define ON_CPU 0\n{}", prelude.1);
    std::fs::write(folder.path().join(prelude.0), for_a_card).unwrap();
    let options = RendererOptions { shader_dir: Some(folder.path().into()), wake: None };
    let [expected, picture] = [Stage::new(), Stage::on(new_gpu(), options)].map(|mut stage| {
        let mut scene = assorted_scene();
        for x in [-2.0, 0.5, 2.0] {
            let light = add_light(&mut scene, LightKind::Point, 5.0, [x, 1.5, 1.5], [0.0, -1.0, 0.0]);
            scene.lights.edit(light).light.range_m = Some(3.0);
        }
        let mut request = request([0.3, 1.2, 6.0], [0.0; 3], [401, 263], View::Radiance);
        request.settings.raster.path = RasterPath::Compute;
        let picture = stage.render(&mut scene, &request);
        assert_eq!(stage.renderer.shader_errors(), []);
        picture
    });
    assert!(share_differing(&expected, &picture, 0.001) <= 0.0001);
}

#[test]
fn no_pixel_inside_a_closed_mesh_is_background() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let mut shell = shapes::sphere(1.0, 160);
    shell
        .positions
        .iter_mut()
        .for_each(|it| *it *= 1.0 + 0.1 * (it.x * 9.0).sin() * (it.y * 7.0 + it.z * 5.0).cos());
    add(&mut scene, shell, Material { double_sided: true, ..matte([0.5; 3]) }, at(0.0, 0.0, 0.0));
    for &path in RasterPath::ALL {
        for (error_px, eye) in
            [(0.0, [0.0, 0.1, 0.2]), (1.0, [0.6, 0.3, 0.4]), (6.0, [-0.1, -0.8, 0.1]), (30.0, [0.0; 3])]
        {
            let mut request = request(eye, [0.3, -0.5, -1.0], [257, 193], View::Depth);
            request.camera.lens = sconce_renderer::Lens::Perspective { vertical_fov_rad: 2.0 };
            (request.settings.raster.path, request.settings.lod.error_px) = (path, error_px);
            let holes = stage.render(&mut scene, &request).texels.iter().filter(|it| it.w == 0.0).count();
            assert_eq!(holes, 0, "{path:?} at {error_px} px");
        }
    }
}

#[test]
fn coplanar_faces_have_one_winner_in_every_frame() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let first = add(&mut scene, shapes::plane(4.0, 24), matte([1.0, 0.0, 0.0]), at(0.0, 0.0, 0.0));
    for shade in 1..8 {
        let material = scene.materials.push(matte([0.0, shade as f32 / 8.0, 0.0]));
        scene.instances.push(Instance { material, ..scene.instances[first as usize] });
    }
    let mut request = request([0.5, 2.0, 3.0], [0.0; 3], [200, 150], View::Albedo);
    request.settings.lod.error_px = 0.0;
    for &path in RasterPath::ALL {
        request.settings.raster.path = path;
        let expected = stage.render(&mut scene, &request);
        // Without occlusion culling the clusters take other slots.
        for occlusion in [true, false, true, true] {
            request.settings.culling.occlusion = occlusion;
            assert_eq!(share_differing(&expected, &stage.render(&mut scene, &request), 0.0), 0.0, "{path:?}");
        }
    }
}
