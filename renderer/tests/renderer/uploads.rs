//! Scenes that arrive while frames are drawn.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, uvec2, vec2};
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::light::LightKind;
use sconce_assets::material::{Binding, Filter, Material, Sampler, Slot};
use sconce_assets::texture::{Format, Texture};
use sconce_renderer::Lens;
use sconce_renderer::scene::{LightTexture, Scene, Sky};
use sconce_renderer::settings::View;

use crate::stage::*;
use crate::textures::noise_dds;

#[test]
fn every_row_of_a_large_texture_lands_in_its_place() {
    // RGBA8 and BC7, each over several batches, and ending in part of a band and of a block.
    for (dxgi, size) in [(28, uvec2(2050, 1101)), (98, uvec2(4098, 2301))] {
        let mut texture = noise_dds(dxgi, Format::from_dxgi(dxgi).unwrap().0, size);
        texture.srgb = Some(false);
        let decoded = texture.pixels(0, 0, 0, 0).unwrap();

        let (mut stage, mut scene) = (Stage::new(), dark_scene());
        scene.images.push(Arc::new(texture));
        let sampler =
            Sampler { magnify: Filter::Nearest, minify: Filter::Nearest, mips: None, ..Sampler::default() };
        let textures = vec![(Slot::Emissive, Binding { sampler, ..Binding::new(0) })];
        let material = Material { textures, emissive: Vec3::ONE, double_sided: true, ..matte([0.0; 3]) };
        let half = size.as_vec2() / size.y as f32 * vec2(1.0, -1.0);
        let corner = |uv: Vec2| (((uv * 2.0 - 1.0) * half).extend(0.0), uv);
        add(
            &mut scene,
            shapes::sheet(1, 1, |x, y| corner(uvec2(x, y).as_vec2())),
            material,
            at(0.0, 0.0, 0.0),
        );
        let mut request = request([0.0, 0.0, 1.0], [0.0; 3], [2, size.y], View::Emissive);
        request.camera.lens = Lens::Orthographic { half_height_m: 1.0 };

        let sampled = stage.render(&mut scene, &request);
        for y in 0..size.y {
            let (found, expected) = (pixel(&sampled, 1, y), pixel(&decoded, size.x / 2, y));
            assert!(found.truncate().abs_diff_eq(expected.truncate(), 0.005), "format {dxgi}, row {y}");
        }
    }
}

fn flat(side: u32, color: Vec3) -> Arc<Texture> {
    let texel = (color.extend(1.0) * 255.0).to_array().map(|it| it as u8);
    Arc::new(Texture::from_rgba8(UVec2::splat(side), texel.repeat((side * side) as usize)))
}

/// Replaces one of everything that the uploader carries.
fn furnish(scene: &mut Scene, side: u32, color: Vec3) {
    *scene.geometries.edit(0) = Arc::new(Geometry::from_source(shapes::sphere(color.x, 24)));
    *scene.images.edit(0) = flat(side, color);
    scene.lights.edit(0).shaping.projection = Some(LightTexture(flat(side, 1.0 - color)));
    scene.environment.sky = Sky::Map(flat(side, color * color));
}

fn furnished(side: u32, color: Vec3) -> Scene {
    let mut scene = dark_scene();
    let material = Material { textures: vec![(Slot::BaseColor, Binding::new(0))], ..matte([1.0; 3]) };
    add(&mut scene, shapes::plane(1.0, 1), material.clone(), at(0.0, 0.0, 0.0));
    add(&mut scene, shapes::plane(6.0, 1), material, at(0.0, -1.0, 0.0));
    add_light(&mut scene, LightKind::Point, 20.0, [0.0, 3.0, 0.0], [0.0, -1.0, 0.0]);
    scene.images.push(flat(1, Vec3::ONE));
    furnish(&mut scene, side, color);
    scene
}

#[test]
fn a_small_scene_is_whole_in_its_first_frame() {
    let (mut stage, mut scene) = (Stage::new(), furnished(64, Vec3::splat(0.5)));
    stage.renderer.draw(&mut scene, &request([0.0, 2.0, 4.0], [0.0; 3], [32, 32], View::Radiance)).unwrap();
    stage.renderer.wait().unwrap();
    assert!(stage.renderer.holds_whole_scene());
}

#[test]
fn what_is_replaced_on_its_way_never_shows_in_the_end() {
    let request = request([0.0, 2.0, 4.0], [0.0; 3], [32, 32], View::Radiance);
    let last = Vec3::new(0.9, 0.2, 0.4);
    let expected = Stage::new().render(&mut furnished(4, last), &request);
    assert!(expected.texels.iter().all(|texel| texel.x > 0.0));

    let (mut stage, mut scene) = (Stage::new(), furnished(2048, Vec3::splat(0.5)));
    for color in [Vec3::new(0.3, 0.9, 0.1), Vec3::new(0.6, 0.1, 0.9), last] {
        stage.renderer.draw(&mut scene, &request).unwrap();
        furnish(&mut scene, 2048, color);
    }
    stage.renderer.draw(&mut scene, &request).unwrap();
    while !stage.renderer.is_settled().unwrap() {
        stage.renderer.draw(&mut scene, &request).unwrap();
    }
    assert_eq!(share_differing(&stage.renderer.read_view().unwrap(), &expected, 0.01), 0.0);
}
