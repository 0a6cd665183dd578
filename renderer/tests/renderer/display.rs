//! Display transforms against published values, grading, look-up tables and exposure.

use glam::{Vec3, vec3};
use sconce_assets::geometry::shapes;
use sconce_assets::material::Material;
use sconce_assets::texture::srgb_from_linear;
use sconce_renderer::Request;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::{AaMode, Curve, ExposureMode, LutInput, View};

use crate::stage::*;

fn wall(light: Vec3) -> Scene {
    let mut scene = dark_scene();
    let material = Material { emissive: light, ..matte([0.0; 3]) };
    add(&mut scene, shapes::cuboid(vec3(9.0, 9.0, 0.1)), material, at(0.0, 0.0, 0.0));
    scene
}

fn facing(curve: Curve) -> Request {
    let mut request = request([0.0, 0.0, 1.0], [0.0; 3], [16, 16], View::Final);
    request.settings.tonemap.curve = curve;
    // Any mode but `none` keeps the colours in floats first.
    request.settings.aa.mode = AaMode::Fxaa;
    request
}

/// The sRGB-encoded colour that this light is shown as.
fn shown(stage: &mut Stage, request: &Request, light: Vec3) -> Vec3 {
    stage.render(&mut wall(light), request);
    srgb_from_linear(pixel(&stage.renderer.read_target("tonemapped", 0, 0).unwrap(), 8, 8)).truncate()
}

fn encoded(linear: Vec3) -> Vec3 {
    srgb_from_linear(linear.extend(1.0)).truncate()
}

#[test]
fn each_display_transform_matches_its_published_values() {
    let grey = Vec3::splat;
    let agx_entry = |index: f32| grey(0.18 * (index / 4095.0 * 16.5 - 10.0).exp2());
    let cases = [
        // Entries of AgX_Default_Contrast.spi1d.
        (Curve::Agx, agx_entry(2048.0), grey(0.292_896_4), 1e-3),
        (Curve::Agx, agx_entry(2482.0), grey(0.500_088_8), 1e-3),
        (Curve::Agx, agx_entry(4050.0), grey(0.996_667_8), 1e-3),
        // Khronos promises a base colour back once the 4% of Fresnel is added, up to 0.76.
        (Curve::Neutral, vec3(0.76, 0.3, 0.05) + 0.04, encoded(vec3(0.76, 0.3, 0.05)), 1e-3),
        (Curve::Neutral, vec3(1.04, 0.04, 0.04) + 0.04, encoded(vec3(0.889_231, 0.052_99, 0.052_99)), 2e-3),
        // OpenColorIO 2.6's "ACES 1.0 - SDR Video" on an sRGB display, which the fit only approaches.
        (Curve::Aces, grey(0.02), grey(0.0412), 5e-3),
        (Curve::Aces, grey(0.18), grey(0.356), 5e-3),
        (Curve::Aces, grey(4.0), grey(0.9553), 5e-3),
        (Curve::Aces, vec3(0.5, 0.4, 0.1), vec3(0.6435, 0.5815, 0.274), 1e-2),
        // The rest are published as formulas, here evaluated separately.
        (Curve::Reinhard, vec3(1.0, 3.0, 0.25), encoded(vec3(0.5, 0.75, 0.2)), 1e-3),
        (Curve::Hable, vec3(5.6, 0.5, 0.0), encoded(vec3(1.0, 0.304_3, 0.0)), 1e-3),
        (Curve::Unreal, vec3(0.155, 1.0, 0.0), vec3(0.5095, 0.882_25, 0.0), 1e-3),
        (Curve::Filmic, vec3(0.18, 1.0, 0.004), vec3(0.508_03, 0.841_19, 0.0), 1e-3),
        (Curve::None, vec3(0.2, 2.0, 0.0), encoded(vec3(0.2, 1.0, 0.0)), 1e-3),
    ];
    let mut stage = Stage::new();
    for (curve, light, expected, tolerance) in cases {
        let found = shown(&mut stage, &facing(curve), light);
        assert!(found.abs_diff_eq(expected, tolerance), "{curve:?} shows {light} as {found}, not {expected}");
    }
}

#[test]
fn grading_does_what_its_settings_say() {
    let mut stage = Stage::new();
    let mut check = |key: &str, value: &str, light: Vec3, expected: Vec3| {
        let mut request = facing(Curve::None);
        request
            .settings
            .set(key, &sconce_renderer::settings::Setting::find(key).unwrap().parse(value).unwrap())
            .unwrap();
        let found = shown(&mut stage, &request, light);
        assert!(found.abs_diff_eq(expected, 1e-3), "{key}={value} gives {found}, not {expected}");
    };
    check("exposure.ev", "-2", Vec3::ONE, encoded(Vec3::splat(0.25)));
    check("grade.contrast", "2", vec3(0.18, 0.36, 0.09), encoded(vec3(0.18, 0.72, 0.045)));
    check("grade.saturation", "0", Vec3::Y, encoded(Vec3::splat(0.7152)));
    check("grade.lift", "0.1", Vec3::X, vec3(1.0, 0.1, 0.1));
    check("grade.gain", "0.5", Vec3::X, vec3(0.5, 0.0, 0.0));
    check("grade.gamma", "2", Vec3::splat(0.050_876), Vec3::splat(0.5));
}

#[test]
fn dithering_keeps_the_mean_between_two_steps() {
    let mut request = Request { size: [64, 64].into(), ..facing(Curve::None) };
    request.settings.grade.dither = true;
    let mut stage = Stage::new();
    stage.render(&mut wall(Vec3::splat(0.01)), &request);
    let mean =
        stage.renderer.read_picture().unwrap().texels.iter().map(|texel| texel.x).sum::<f32>() / 4096.0;
    assert!((mean - encoded(Vec3::splat(0.01)).x).abs() < 0.1 / 255.0, "{}", mean * 255.0);
}

#[test]
fn the_meter_measures_once_unless_exposure_is_automatic() {
    let mut stage = Stage::new();
    for (mode, gain) in [(ExposureMode::Metered, 2.0), (ExposureMode::Auto, 1.0)] {
        let (mut scene, mut request) = (wall(Vec3::splat(5000.0)), facing(Curve::None));
        request.settings.exposure.mode = mode;
        let before = pixel(&stage.render(&mut scene, &request), 8, 8).x;
        scene.materials.edit(0).emissive *= 2.0;
        let after = pixel(&stage.render(&mut scene, &request), 8, 8).x;
        assert!(
            (0.1..0.5).contains(&before) && (after / before - gain).abs() < 0.05,
            "{mode:?}: {before}, {after}"
        );
    }
}

#[test]
fn a_lut_is_applied_and_stays_when_the_next_is_bad() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("swap.cube");
    let rows = (0..8).map(|i| format!("{} {} {}\n", i >> 2, i >> 1 & 1, i & 1));
    std::fs::write(&path, format!("LUT_3D_SIZE 2\n{}", rows.collect::<String>())).unwrap();
    let mut request = facing(Curve::Lut);
    request.settings.tonemap.lut = path.to_str().unwrap().into();
    let (mut stage, light) = (Stage::new(), vec3(1.0, 0.25, 0.1));
    for (input, expected) in [(LutInput::Srgb, light), (LutInput::Reinhard, light / (1.0 + light))] {
        request.settings.tonemap.lut_input = input;
        let found = shown(&mut stage, &request, light);
        assert!(
            found.abs_diff_eq(encoded(vec3(expected.z, expected.y, expected.x)), 6e-3),
            "{input:?}: {found}"
        );
    }

    let mut scene = wall(light);
    let before = stage.render(&mut scene, &request);
    std::fs::write(&path, "LUT_3D_SIZE 2\n0 0\n").unwrap();
    let message = stage.renderer.draw_complete(&mut scene, &request).unwrap_err().to_string();
    assert!(message.contains("swap.cube: line 2"), "{message}");
    stage.renderer.draw(&mut scene, &request).unwrap();
    assert_eq!(stage.renderer.read_view().unwrap(), before);
}
