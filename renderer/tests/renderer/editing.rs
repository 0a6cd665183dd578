//! What the editor asks of the renderer besides pictures: overlays, light readings and strips.

use glam::{UVec2, Vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::light::LightKind;
use sconce_assets::material::Material;
use sconce_renderer::scene::{Scene, Sky};
use sconce_renderer::settings::{AaMode, View};
use sconce_renderer::{Overlay, Strips};

use crate::stage::*;

fn ball_on_a_floor() -> (Scene, u32) {
    let mut scene = dark_scene();
    add(
        &mut scene,
        shapes::plane(40.0, 1),
        Material { metallic: 1.0, ..matte([0.2, 0.5, 0.1]) },
        at(0.0, 0.0, 0.0),
    );
    let ball = add(&mut scene, shapes::sphere(0.5, 32), matte([0.8; 3]), at(1.5, 0.5, 0.0));
    (scene, ball)
}

#[test]
fn the_meter_reads_what_falls_on_a_surface_whatever_it_is_made_of() {
    let (mut stage, (mut scene, _)) = (Stage::new(), ball_on_a_floor());
    add_light(&mut scene, LightKind::Point, 100.0, [-3.0, 4.0, 0.0], [0.0, -1.0, 0.0]);
    let radiance = stage.render(&mut scene, &request([0.0, 1.0, 4.0], [0.0; 3], [65, 49], View::Radiance));
    let reading = stage.renderer.measure_light(UVec2::new(32, 24)).unwrap();
    assert!((reading.lux / (100.0 * 0.8 / 25.0) - 1.0).abs() < 0.01, "{}", reading.lux);
    let nits = pixel(&radiance, 32, 24).truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722));
    assert!((reading.nits / nits - 1.0).abs() < 1e-3);
    assert!(stage.renderer.measure_light(UVec2::ZERO).unwrap().lux < 0.0, "the sky is no surface");
}

#[test]
fn an_overlay_is_shown_but_never_saved() {
    let (mut stage, (mut scene, ball)) = (Stage::new(), ball_on_a_floor());
    add_light(&mut scene, LightKind::SUN, 3.0, [0.0; 3], [0.3, -1.0, -0.2]);
    scene.instances.edit(ball).selected = true;
    let mut request = request([0.0, 1.0, 4.0], [0.0; 3], [64, 48], View::Final);
    let plain = (stage.render(&mut scene, &request), stage.renderer.picture().unwrap().id);
    request.overlay = Overlay { outline_px: 2.0, grid: true };
    assert_eq!(share_differing(&stage.render(&mut scene, &request), &plain.0, 0.0), 0.0);
    assert_ne!(stage.renderer.picture().unwrap().id, plain.1);
}

#[test]
fn a_picture_drawn_in_strips_is_the_same_picture() {
    let (mut stage, (mut scene, _)) = (Stage::new(), ball_on_a_floor());
    scene.environment.sky = Sky::Daylight;
    add_light(&mut scene, LightKind::SUN, 3.0, [0.0; 3], [0.6, -1.0, -0.2]);
    add_light(&mut scene, LightKind::Point, 5.0, [-2.5, 1.0, 0.0], [0.0, -1.0, 0.0]);
    add(
        &mut scene,
        shapes::sphere(0.3, 16),
        Material { emissive: Vec3::splat(40.0), ..matte([0.0; 3]) },
        at(-1.0, 1.0, 0.0),
    );
    let mut request = request([0.0, 1.0, 4.0], [0.0, 0.5, 0.0], [301, 128], View::Final);
    (request.settings.aa.mode, request.settings.bloom.enabled, request.settings.ao.enabled) =
        (AaMode::Smaa, true, true);
    let [whole, joined] = [1 << 20, 128 * 112].map(|frame_pixels| {
        let strips = Strips::new(&request, frame_pixels);
        assert_eq!(strips.frame_count(), if frame_pixels == 1 << 20 { 1 } else { 4 });
        let draw = |renderer: &mut sconce_renderer::Renderer, frame: &_| {
            renderer.draw_complete(&mut scene, frame).and_then(|()| renderer.read_picture())
        };
        strips.draw(&mut stage.renderer, draw).unwrap()
    });
    let differing = share_differing(&whole, &joined, 0.04);
    assert!(differing < 0.02, "{differing}");
}
