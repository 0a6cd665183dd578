//! Blended, transmissive and masked surfaces, their shadows, and sprites.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::{AlphaMode, Binding, Material, Slot};
use sconce_assets::sprite;
use sconce_assets::texture::{Pixels, Texture};
use sconce_renderer::Request;
use sconce_renderer::scene::{Instance, Scene, Sprite};
use sconce_renderer::settings::{RasterPath, View};

use crate::stage::*;

fn veil(color: Vec3, alpha: f32) -> Material {
    Material {
        base_color: color.extend(alpha),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..Material::default()
    }
}

/// It reflects nothing, so all that it does is tint.
fn filter(color: Vec3) -> Material {
    Material { transmission: 1.0, specular: 0.0, roughness: 0.0, ..matte(color.into()) }
}

/// A large level sheet.
fn sheet(scene: &mut Scene, material: Material, height: f64) -> u32 {
    add(scene, shapes::plane(20.0, 3), material, at(0.0, height, 0.0))
}

fn looking_down(side: u32) -> Request {
    request([0.0, 5.0, 0.0], [0.0; 3], [side; 2], View::Radiance)
}

fn assert_all_near(picture: &Pixels, expected: Vec3, slack: f32) {
    let stray = picture.texels.iter().find(|it| !it.truncate().abs_diff_eq(expected, slack));
    assert_eq!(stray, None, "it is not {expected}");
}

fn image(side: u32, texel: impl Fn(Vec2) -> Vec4) -> Texture {
    let centers = (0..side * side).map(|at| (UVec2::new(at % side, at / side).as_vec2() + 0.5) / side as f32);
    let bytes =
        centers.flat_map(|uv| texel(uv).to_array().map(|it| (it.clamp(0.0, 1.0) * 255.0).round() as u8));
    Texture::from_rgba8(UVec2::splat(side), bytes.collect())
}

#[test]
fn crossing_sheets_composite_in_each_pixels_own_order_on_every_path() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    let tilted = |angle| DAffine3::from_rotation_z(angle);
    add(&mut scene, shapes::plane(20.0, 24), veil(Vec3::X, 0.5), tilted(0.3));
    add(&mut scene, shapes::plane(20.0, 1), veil(Vec3::Y, 0.5), tilted(-0.3));
    sheet(&mut scene, Material { unlit: true, ..matte([0.0, 0.0, 1.0]) }, -3.0);
    let mut request = looking_down(32);
    let has_mesh_shaders = stage.renderer.gpu().info().mesh_shaders;
    for path in [RasterPath::Compute, RasterPath::Indirect]
        .into_iter()
        .chain(has_mesh_shaders.then_some(RasterPath::Mesh))
    {
        request.settings.raster.path = path;
        for (index, found) in stage.render(&mut scene, &request).texels.iter().enumerate() {
            let expected =
                if index % 32 < 16 { Vec3::new(0.25, 0.5, 0.25) } else { Vec3::new(0.5, 0.25, 0.25) };
            assert!(found.truncate().abs_diff_eq(expected, 1e-5), "{path:?}, pixel {index}: {found}");
        }
    }
    let picked = [4, 28].map(|x| stage.renderer.pick(UVec2::new(x, 16)).unwrap().unwrap().instance);
    assert_eq!(picked, [1, 0]);
}

#[test]
fn lists_grow_to_the_budget_and_then_merge_their_farthest_layers() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    (0..24).for_each(|layer| _ = sheet(&mut scene, veil(Vec3::ONE, 0.1), f64::from(layer * 7 % 24) * 0.1));
    let (mut request, pixels) = (looking_down(128), 128 * 128);
    for (memory_mb, shaded) in [(16, 24), (1, 8)] {
        request.settings.transparency.memory_mb = memory_mb;
        assert_all_near(&stage.render(&mut scene, &request), Vec3::splat(1.0 - 0.9_f32.powi(24)), 1e-4);
        let found = stage.renderer.report().stats.fragments;
        assert_eq!((found.blended_shaded, found.blended_merged), (shaded * pixels, (24 - shaded) * pixels));
    }
}

#[test]
fn a_blended_surface_takes_the_light_and_shadows_of_an_opaque_one() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    sheet(&mut scene, matte([0.8; 3]), 0.0);
    add(&mut scene, shapes::cuboid(Vec3::ONE), matte([0.0; 3]), at(4.0, 3.0, 0.0));
    add_light(&mut scene, LightKind::SUN, 2.0, [0.0; 3], [-1.0, -1.0, 0.0]);
    add_light(&mut scene, LightKind::Point, 2.0, [0.0, 1.0, 1.0], [0.0, -1.0, 0.0]);
    let mut expected = stage.render(&mut scene, &looking_down(48));
    expected.texels.iter_mut().for_each(|it| *it *= 0.5);
    let material = scene.materials.edit(0);
    (material.alpha_mode, material.base_color.w) = (AlphaMode::Blend, 0.5);
    assert_eq!(share_differing(&stage.render(&mut scene, &looking_down(48)), &expected, 0.005), 0.0);
}

#[test]
fn glass_behind_glass_shows_and_volumes_absorb_by_their_thickness() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    sheet(&mut scene, Material { unlit: true, ..matte([1.0; 3]) }, 0.0);
    sheet(&mut scene, filter(Vec3::new(1.0, 0.5, 0.5)), 2.0);
    sheet(&mut scene, veil(Vec3::X, 0.5), 1.5);
    let attenuation_color = Vec3::new(1.0, 1.0, 0.5);
    sheet(
        &mut scene,
        Material { thickness: 0.2, attenuation_distance_m: 0.1, attenuation_color, ..filter(Vec3::ONE) },
        1.0,
    );
    assert_all_near(&stage.render(&mut scene, &looking_down(16)), Vec3::new(1.0, 0.25, 0.0625), 1e-3);
}

#[test]
fn thick_glass_bends_each_colour_by_snells_law() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    // The floor's brightness tells where along it a ray arrives.
    let ramp = (0..256).map(|texel| Vec4::splat((texel as f32 + 0.5) / 256.0)).collect();
    scene.images.push(Arc::new(Texture::from_rgba32f(UVec2::new(256, 1), ramp)));
    let textures = vec![(Slot::Emissive, Binding::new(0))];
    sheet(&mut scene, Material { textures, emissive: Vec3::ONE, ..matte([0.0; 3]) }, 0.0);
    sheet(&mut scene, Material { thickness: 1.0, dispersion: 10.0, ..filter(Vec3::ONE) }, 1.0);
    let picture =
        stage.render(&mut scene, &request([-4.0, 5.0, 0.0], [0.0, 1.0, 0.0], [129; 2], View::Radiance));
    let found = (pixel(&picture, 64, 64).truncate() - 0.5) * 20.0;
    // The ray goes as far as the glass is thick, and the floor is then seen in line with where it ends.
    let expected = Vec3::new(1.375, 1.5, 1.625).map(|ior| {
        let sine = 0.5_f32.sqrt() / ior;
        (4.0 + sine) * 5.0 / (4.0 + (1.0 - sine * sine).sqrt()) - 4.0
    });
    assert!(found.abs_diff_eq(expected, 0.025), "{found} is not {expected}");
}

#[test]
fn sun_comes_through_by_opacity_and_colour_without_noise() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    sheet(&mut scene, Material { specular: 0.0, ..matte([1.0; 3]) }, 0.0);
    add_light(&mut scene, LightKind::SUN, std::f32::consts::PI, [0.0; 3], [0.0, -1.0, 0.0]);
    sheet(&mut scene, veil(Vec3::ONE, 0.3), 6.0);
    sheet(&mut scene, filter(Vec3::new(1.0, 0.5, 0.25)), 7.0);
    // What lies beyond the floor takes nothing from it.
    sheet(&mut scene, veil(Vec3::ONE, 0.9), -1.0);
    assert_all_near(&stage.render(&mut scene, &looking_down(48)), Vec3::new(0.7, 0.35, 0.175), 0.01);
}

#[test]
fn a_blended_texture_shadows_by_each_texels_alpha() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    sheet(&mut scene, Material { specular: 0.0, ..matte([1.0; 3]) }, 0.0);
    add_light(&mut scene, LightKind::SUN, std::f32::consts::PI, [0.0; 3], [0.0, -1.0, 0.0]);
    scene.images.push(Arc::new(image(96, |uv| Vec3::ONE.extend((uv.x * 3.0).floor() / 2.0))));
    let stripes = Material { textures: vec![(Slot::BaseColor, Binding::new(0))], ..veil(Vec3::ONE, 1.0) };
    add(&mut scene, shapes::plane(5.0, 1), stripes, at(0.0, 6.0, 0.0));
    let picture = stage.render(&mut scene, &looking_down(48));
    let found = Vec3::from([8, 24, 40].map(|x| pixel(&picture, x, 24).x));
    assert!(found.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.01), "{found}");
}

#[test]
fn a_lamp_shines_through_by_opacity() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    sheet(&mut scene, matte([1.0; 3]), 0.0);
    let lamp = add_light(&mut scene, LightKind::Point, 100.0, [0.0, 8.0, 0.0], [0.0, -1.0, 0.0]);
    scene.lights.edit(lamp).light.shadows = Some(true);
    let mut total =
        |scene: &mut Scene| stage.render(scene, &looking_down(48)).texels.iter().map(|it| it.x).sum::<f32>();
    let open = total(&mut scene);
    sheet(&mut scene, veil(Vec3::ONE, 0.25), 6.0);
    sheet(&mut scene, filter(Vec3::ONE), 7.0);
    assert!((total(&mut scene) / open - 0.75).abs() < 0.03);
}

#[test]
fn a_mask_keeps_its_coverage_however_far_away() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    let is_leaf = |uv: Vec2| (uv.x * 61.0 + (uv.y * 23.0).sin()).sin() * (uv.y * 83.0).sin() > 0.35;
    let texture = image(128, |uv| Vec3::ONE.extend(f32::from(is_leaf(uv))));
    let leaves =
        texture.pixels(0, 0, 0, 0).unwrap().texels.iter().map(|it| it.w).sum::<f32>() / 128.0 / 128.0;
    scene.images.push(Arc::new(texture));
    sheet(&mut scene, Material { alpha_mode: AlphaMode::Mask, ..matte([1.0; 3]) }, 0.0);
    for repeats in [3.0, 13.0, 31.0, 71.0, 503.0] {
        let texture_from_uv =
            glam::Affine2::from_scale_angle_translation(Vec2::splat(repeats), 0.4, Vec2::ZERO);
        scene.materials.edit(0).textures =
            vec![(Slot::BaseColor, Binding { texture_from_uv, ..Binding::new(0) })];
        let covered = stage.render(&mut scene, &looking_down(96)).texels.iter().map(|it| it.w).sum::<f32>()
            / 96.0
            / 96.0;
        assert!((covered / leaves - 1.0).abs() < 0.2, "{repeats} repeats cover {covered}, not {leaves}");
    }
}

fn disc(color: Vec3) -> Texture {
    image(64, |uv| color.extend((0.35 - uv.distance(Vec2::splat(0.5))) * 32.0))
}

#[test]
fn sprites_shade_a_fraction_of_what_blended_quads_do_for_the_same_picture() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    for color in Vec3::AXES {
        scene.add_resources(&sprite::model("disc", disc(color)).unwrap());
    }
    // Roberts' sequence spreads them evenly.
    scene.instances.extend((0..10_000).map(|index| {
        let spot = (DVec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * f64::from(index)).fract() - 0.5;
        let world_from_local =
            at(spot.x * 8.0, spot.y * 8.0, spot.z) * DAffine3::from_scale(DVec3::splat(0.6));
        Instance::new(index % 3, index % 3, world_from_local)
    }));
    let mut request = request([0.0, 0.0, 4.0], [0.0; 3], [160, 160], View::Radiance);
    let mut draw = |scene: &mut Scene, request: &Request| {
        let picture = stage.render(scene, request);
        let counted = stage.renderer.report().stats.fragments;
        assert_eq!(counted.blended_merged, 0);
        (picture, counted.opaque_shaded + counted.blended_shaded)
    };
    let (tight, few) = draw(&mut scene, &request);

    let mut quad = sconce_assets::geometry::Source::default();
    quad.append(&shapes::plane(1.0, 1), DAffine3::from_rotation_x(FRAC_PI_2).as_affine3a());
    let quad = Arc::new(sconce_assets::geometry::Geometry::from_source(quad));
    (0..3).for_each(|index| *scene.geometries.edit(index) = quad.clone());
    request.settings.transparency.opaque_cores = false;
    let (quads, many) = draw(&mut scene, &request);
    println!("sprites shade {few} fragments, and blended quads {many}");
    assert!(many >= 4 * few);
    let differing = share_differing(&tight, &quads, 0.01);
    assert!(differing < 0.002, "{differing} of the pixels differ");
}

#[test]
fn sprites_in_one_place_follow_their_layers_and_may_face_the_camera() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    for (index, layer) in [(0, 1), (1, 2), (2, -1)] {
        scene.add_resources(&sprite::model("disc", disc(Vec3::AXES[index as usize])).unwrap());
        let instance = scene.instances.push(Instance::new(index, index, DAffine3::IDENTITY));
        scene.sprites.push(Sprite {
            instance,
            world_from_local: DAffine3::IDENTITY,
            faces_camera: false,
            layer,
        });
    }
    let mut from =
        |scene: &mut Scene, eye| stage.render(scene, &request(eye, [0.0; 3], [33, 33], View::Radiance));
    for eye in [[0.0, 0.0, -2.0], [1.0, 0.5, 1.5]] {
        assert_eq!(pixel(&from(&mut scene, eye), 16, 16), Vec3::Y.extend(1.0));
    }
    let front = from(&mut scene, [0.0, 0.0, 2.0]);
    (0..3).for_each(|index| scene.sprites.edit(index).faces_camera = true);
    assert_eq!(share_differing(&from(&mut scene, [1.6, 1.2, 0.0]), &front, 0.01), 0.0);
}
