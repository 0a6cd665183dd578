//! The material extensions against closed forms.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::{Binding, Material, Slot, SpecularGlossiness};
use sconce_assets::texture::Texture;
use sconce_renderer::scene::{Scene, Sky};
use sconce_renderer::settings::View;

use crate::stage::*;

/// The radiance straight up from a level plane, under one lux from that direction.
fn from_above(stage: &mut Stage, material: Material, to_light: [f64; 3]) -> Vec3 {
    let mut scene = dark_scene();
    scene.images.push(Arc::new(Texture::from_rgba32f(UVec2::ONE, vec![Vec4::new(0.5, 0.25, 1.0, 0.5)])));
    add(&mut scene, shapes::plane(4.0, 1), material, at(0.0, 0.0, 0.0));
    add_light(
        &mut scene,
        LightKind::Sun { angular_diameter_rad: 0.0 },
        1.0,
        [0.0; 3],
        to_light.map(|it| -it),
    );
    pixel(&stage.render(&mut scene, &request([0.0, 2.0, 0.0], [0.0; 3], [9, 9], View::Radiance)), 4, 4)
        .truncate()
}

fn assert_near(what: &str, found: Vec3, expected: Vec3) {
    let slack = expected.max_element() * 0.02 + 1e-5;
    assert!(found.abs_diff_eq(expected, slack), "{what}: {found} is not {expected}");
}

#[test]
fn highlights_have_the_reflectance_that_each_extension_specifies() {
    const UP: [f64; 3] = [0.0, 1.0, 0.0];
    let mut stage = Stage::new();
    let black = Material { roughness: 0.3, ..matte([0.0; 3]) };
    let peak = |alpha_t: f32, alpha_b: f32| 1.0 / (4.0 * PI * alpha_t * alpha_b);
    let (tint, gloss) = (
        Vec3::new(2.0, 1.0, 0.5),
        SpecularGlossiness { specular: Vec3::new(0.5, 0.2, 0.1), glossiness: 0.7 },
    );
    let textured = |slot| vec![(slot, Binding::new(0))];
    let cases = [
        ("ior", Material { ior: 2.0, ..black.clone() }, Vec3::splat(1.0 / 9.0)),
        ("ior 1", Material { ior: 1.0, ..black.clone() }, Vec3::ZERO),
        ("specular", Material { specular: 0.5, specular_color: tint, ..black.clone() }, tint * 0.02),
        (
            "specular texture",
            Material { textures: textured(Slot::Specular), ..black.clone() },
            Vec3::splat(0.02),
        ),
        (
            "glossiness",
            Material { specular_glossiness: Some(gloss), roughness: 1.0, metallic: 1.0, ..black.clone() },
            gloss.specular,
        ),
        (
            "coat",
            Material { specular: 0.0, clearcoat: 1.0, clearcoat_roughness: 0.3, ..black.clone() },
            Vec3::splat(0.04),
        ),
        (
            "no film",
            Material { iridescence: 1.0, iridescence_thickness_nm: [0.0; 2], ..black.clone() },
            Vec3::splat(0.04),
        ),
    ];
    for (what, material, f0) in cases {
        assert_near(what, from_above(&mut stage, material, UP), f0 * peak(0.09, 0.09));
    }

    let brushed = Material { anisotropy: 0.6, ..black.clone() };
    let wide = 0.09 + 0.91 * 0.36;
    assert_near(
        "anisotropy",
        from_above(&mut stage, brushed.clone(), UP),
        Vec3::splat(0.04 * peak(wide, 0.09)),
    );
    let along = from_above(&mut stage, brushed.clone(), [0.6, 1.0, 0.0]);
    assert!(along.x > 10.0 * from_above(&mut stage, brushed.clone(), [0.0, 1.0, 0.6]).x);
    let turned = Material { anisotropy_rotation_rad: PI / 2.0, ..brushed };
    assert_near("rotation", from_above(&mut stage, turned, [0.0, 1.0, 0.6]), along);

    // A quarter-wave film of the geometric mean index cancels the reflection of green.
    let (iridescence_ior, plain) = (1.5_f32.sqrt(), 0.04 * peak(0.09, 0.09));
    let coated = Material {
        iridescence: 1.0,
        iridescence_ior,
        iridescence_thickness_nm: [545.0 / 4.0 / iridescence_ior; 2],
        ..black
    };
    assert!(from_above(&mut stage, coated, UP).y < 0.05 * plain);
}

#[test]
fn diffuse_transmission_moves_light_to_the_far_side() {
    let mut stage = Stage::new();
    let color = Vec3::new(1.0, 0.5, 0.25);
    let leaf = Material {
        specular: 0.0,
        diffuse_transmission: 0.75,
        diffuse_transmission_color: color,
        ..matte([0.8; 3])
    };
    assert_near("front", from_above(&mut stage, leaf.clone(), [0.0, 1.0, 0.0]), Vec3::splat(0.8 * 0.25 / PI));
    assert_near("back", from_above(&mut stage, leaf, [0.0, -1.0, 0.0]), color * 0.75 / PI);
}

#[test]
fn white_layers_neither_make_nor_lose_light_in_a_furnace() {
    let white = Material { roughness: 0.4, ..matte([1.0; 3]) };
    let materials = [
        Material { clearcoat: 1.0, clearcoat_roughness: 0.2, ..white.clone() },
        Material { sheen_color: Vec3::ONE, sheen_roughness: 0.5, ..white.clone() },
        Material { anisotropy: 0.8, metallic: 1.0, ..white.clone() },
        Material { transmission: 1.0, thickness: 0.5, dispersion: 5.0, ..white.clone() },
        Material { diffuse_transmission: 0.5, ior: 2.4, ..white },
    ];
    let mut stage = Stage::new();
    let mut scene = Scene::default();
    scene.environment.sky = Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(2, 1), vec![Vec4::ONE; 2])));
    add(&mut scene, shapes::sphere(1.0, 32), Material::default(), at(0.0, 0.0, 0.0));
    for material in materials {
        *scene.materials.edit(0) = material.clone();
        let picture = stage.render(&mut scene, &request([0.0, 0.0, 2.6], [0.0; 3], [32, 32], View::Radiance));
        picture.texels.iter().for_each(|it| assert_near(&format!("{material:?}"), it.truncate(), Vec3::ONE));
    }
}

#[test]
fn filtering_does_not_reach_across_a_seam() {
    let mut stage = Stage::new();
    let mut scene = dark_scene();
    // Two white ends, and black between them that no triangle uses.
    let texel = |at: u32| Vec4::splat(f32::from(!(64..192).contains(&(at % 256))));
    scene
        .images
        .push(Arc::new(Texture::from_rgba32f(UVec2::splat(256), (0..256 * 256).map(texel).collect())));
    for (x, u) in [(-1.9, 0.08), (2.1, 0.83)] {
        let mut side = shapes::plane(4.0, 1);
        side.uvs[0].iter_mut().for_each(|uv| uv.x = u + uv.x * 0.09);
        let material = Material { textures: vec![(Slot::BaseColor, Binding::new(0))], ..matte([1.0; 3]) };
        add(&mut scene, side, material, at(x, 0.0, 0.0));
    }
    let picture = stage.render(&mut scene, &request([0.0, 2.0, 0.4], [0.0; 3], [64, 64], View::Albedo));
    picture.texels.iter().for_each(|it| assert_near("albedo", it.truncate(), Vec3::ONE));
}
