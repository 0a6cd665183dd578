//! The path tracer against closed forms, against the rasteriser, and against itself.

use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec2, Vec3, Vec4};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::{AlphaMode, Binding, Material, Slot};
use sconce_assets::texture::{Pixels, Texture};
use sconce_renderer::Request;
use sconce_renderer::scene::{Scene, Sky};
use sconce_renderer::settings::View;

use crate::stage::*;

pub fn traced(request: &Request, samples: u32, bounces: u32) -> Request {
    let mut request = request.clone();
    let reference = &mut request.settings.reference;
    (reference.enabled, reference.samples, reference.bounces) = (true, samples, bounces);
    request.settings.rays.hardware = false;
    request
}

pub fn lambert(color: [f32; 3]) -> Material {
    Material { specular: 0.0, ..matte(color) }
}

pub fn mean(pixels: &Pixels) -> Vec3 {
    pixels.texels.iter().map(|texel| texel.truncate()).sum::<Vec3>() / pixels.texels.len() as f32
}

#[test]
fn a_white_furnace_returns_one() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    // The sky is sampled by brightness, yet these are all equally bright.
    scene.environment.sky = Sky::Map(Arc::new(Texture::from_rgba32f(UVec2::new(8, 4), vec![Vec4::ONE; 32])));
    add(&mut scene, shapes::sphere(1.0, 64), matte([1.0; 3]), at(0.0, 0.0, 0.0));
    let request = traced(&request([0.0, 0.0, 1.9], [0.0; 3], [24, 24], View::Radiance), 64, 16);
    let glass = Material { transmission: 1.0, thickness: 1.0, roughness: 0.0, ..matte([1.0; 3]) };
    let plain = [(0.0, 0.1), (0.0, 1.0), (1.0, 0.1), (1.0, 0.6), (1.0, 1.0)];
    for material in plain
        .map(|(metallic, roughness)| Material { metallic, roughness, ..matte([1.0; 3]) })
        .into_iter()
        .chain([glass])
    {
        *scene.materials.edit(0) = material.clone();
        let found = mean(&stage.render(&mut scene, &request)).x;
        assert!(
            (found - 1.0).abs() < 0.02,
            "{found} for {:?}",
            (material.metallic, material.roughness, material.transmission)
        );
    }
}

#[test]
fn a_glowing_enclosure_matches_the_geometric_series() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let walls = Material { emissive: Vec3::ONE, double_sided: true, ..lambert([0.2, 0.5, 0.8]) };
    add(
        &mut scene,
        shapes::cuboid(Vec3::new(2.0, 3.0, 1.5)),
        walls,
        DAffine3::from_scale(DVec3::new(1.0, 0.5, -2.0)),
    );
    let request = request([0.1, 0.2, 0.3], [1.0, 0.0, -1.0], [32, 24], View::Radiance);
    for (bounces, terms) in [(0, 2), (2, 4), (100, 102)] {
        let expected = Vec3::new(0.2, 0.5, 0.8).map(|albedo| (1.0 - albedo.powi(terms)) / (1.0 - albedo));
        let found = mean(&stage.render(&mut scene, &traced(&request, 128, bounces)));
        assert!(
            (found / expected - 1.0).abs().max_element() < 0.01,
            "{found} is not {expected} after {bounces} bounces"
        );
    }
}

#[test]
fn direct_light_matches_the_rasteriser_for_every_kind_of_light() {
    let mut stage = Stage::new();
    let points = [LightKind::SUN, LightKind::Point, LightKind::Spot { inner_rad: 0.6, outer_rad: 1.4 }];
    for kind in points.into_iter().chain(crate::area_lights::KINDS) {
        let mut scene = dark_scene();
        add(
            &mut scene,
            shapes::plane(30.0, 1),
            Material { roughness: 0.7, ..matte([0.7; 3]) },
            at(0.0, 0.0, 0.0),
        );
        add_light(&mut scene, kind, 10.0, [0.2, 1.6, -0.8], [0.3, -0.7, 0.4]);
        scene.lights.edit(0).light.shadows = Some(true);
        // Seen end on, a tube fills little of the square over which it is sampled.
        let samples = if let LightKind::Tube { .. } = kind { 4096 } else { 512 };
        let request = request([0.2, 1.5, 0.9], [0.2, 0.0, 0.0], [24, 18], View::Radiance);
        let (real_time, truth) =
            (stage.render(&mut scene, &request), stage.render(&mut scene, &traced(&request, samples, 0)));
        let errors = real_time
            .texels
            .iter()
            .zip(&truth.texels)
            .map(|(found, truth)| (found.x - truth.x).abs() / truth.x.max(0.2 * mean(&real_time).x));
        let mut errors: Vec<f32> = errors.collect();
        errors.sort_by(f32::total_cmp);
        // The few worst are the reference's own noise.
        assert!(
            errors[errors.len() * 19 / 20] < 0.03,
            "{kind:?} is off by {}",
            errors[errors.len() * 19 / 20]
        );
    }
}

fn masked_scene() -> Scene {
    let mut scene = crate::rasterisers::assorted_scene();
    let stripes =
        (0..16 * 16).flat_map(|index| [255, 255, 255, if index / 4 % 2 == 0 { 255 } else { 0 }]).collect();
    let image = scene.images.push(Arc::new(Texture::from_rgba8(UVec2::splat(16), stripes)));
    let mut fence = Material { alpha_mode: AlphaMode::Mask, double_sided: true, ..matte([0.9; 3]) };
    fence.set_texture(Slot::BaseColor, Some(Binding::new(image)));
    add(&mut scene, shapes::plane(3.0, 2), fence, at(0.5, 1.5, 1.5) * DAffine3::from_rotation_x(0.5));
    scene
}

#[test]
fn ray_queries_and_the_compute_walk_agree_and_follow_edits() {
    let request = traced(&request([0.3, 2.2, 6.0], [0.0; 3], [96, 64], View::Radiance), 2, 1);
    let mut both = [false, true].map(|hardware| (Stage::new(), masked_scene(), hardware));
    let edits: [fn(&mut Scene); 7] = [
        |_| {},
        |scene| scene.instances.edit(1).world_from_local = at(-1.5, 2.0, 2.0),
        |scene| scene.instances.edit(4).geometry = 1,
        |scene| scene.instances.edit(1).geometry = u32::MAX,
        |scene| scene.instances.edit(1).geometry = 1,
        |scene| {
            let material = scene.materials.edit(0);
            (material.alpha_mode, material.base_color.w) = (AlphaMode::Mask, 0.0);
        },
        |scene| scene.instances.truncate(3),
    ];
    let mut before: Option<Pixels> = None;
    for (step, edit) in edits.into_iter().enumerate() {
        let [walked, queried] = both.each_mut().map(|(stage, scene, hardware)| {
            edit(scene);
            let mut request = request.clone();
            request.settings.rays.hardware = *hardware;
            // The edit is made in a frame that has no use for rays.
            request.settings.reference.enabled = false;
            stage.render(scene, &request);
            request.settings.reference.enabled = true;
            stage.render(scene, &request)
        });
        assert!(
            share_differing(&walked, &queried, 0.002) < 0.005,
            "after edit {step}: {}",
            share_differing(&walked, &queried, 0.002)
        );
        let mut fresh = masked_scene();
        edits[..=step].iter().for_each(|edit| edit(&mut fresh));
        assert!(
            share_differing(&walked, &Stage::new().render(&mut fresh, &request), 0.002) < 0.005,
            "after edit {step}"
        );
        assert!(
            before
                .replace(walked.clone())
                .is_none_or(|before| share_differing(&before, &walked, 0.002) > 0.02)
        );
    }
}

#[test]
fn traced_shadows_are_nearer_the_truth_than_maps() {
    let (mut stage, mut scene) = (Stage::new(), masked_scene());
    scene.lights.edit(0).light.kind = LightKind::Sun { angular_diameter_rad: 0.08 };
    let lamp =
        add_light(&mut scene, LightKind::Sphere { radius_m: 0.4 }, 30.0, [3.0, 3.5, 3.0], [0.0, -1.0, 0.0]);
    scene.lights.edit(lamp).light.shadows = Some(true);
    let mut request = request([0.3, 5.0, 5.0], [0.0; 3], [160, 120], View::Radiance);
    request.settings.rays.hardware = false;
    let mut error = |request: &Request| {
        stage.render(&mut scene, &traced(request, 24, 0));
        stage.renderer.report().reference_error.unwrap()
    };
    request.settings.shadows.ray_traced = true;
    let with_rays = error(&request);
    request.settings.shadows.ray_traced = false;
    let with_maps = error(&request);
    println!("error with rays {with_rays}, with maps {with_maps}");
    assert!(with_rays < 0.04 && with_rays < with_maps, "{with_rays} with rays, {with_maps} with maps");
}

#[test]
fn the_denoiser_brings_few_samples_nearer_to_many() {
    let (mut stage, mut scene) = (Stage::new(), crate::bounce::cornell_box());
    let request = request([0.0, 1.0, 3.0], [0.0, 1.0, 0.0], [64, 64], View::Radiance);
    let truth = stage.render(&mut scene, &traced(&request, 128, 3));
    let [noisy, smoothed] = [false, true].map(|denoise| {
        let mut request = traced(&request, 4, 3);
        request.settings.reference.denoise = denoise;
        let found = stage.render(&mut scene, &request);
        found.texels.iter().zip(&truth.texels).map(|(a, b)| (a.y.min(1.0) - b.y.min(1.0)).abs()).sum::<f32>()
    });
    assert!(smoothed < 0.6 * noisy, "{smoothed} against {noisy}");
}
