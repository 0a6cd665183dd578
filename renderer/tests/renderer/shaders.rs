//! Hot reload, and the agreement between Rust's structs and the compiled shaders'.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use sconce_assets::geometry::shapes;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::View;
use sconce_renderer::{RendererOptions, embedded_shaders};

use crate::stage::*;

/// Saves as editors do: to another name, then renamed over the file.
fn save(path: &Path, text: &str) {
    let beside = path.with_extension("swp");
    std::fs::write(&beside, text).unwrap();
    std::fs::rename(beside, path).unwrap();
}

/// A floor, drawn by shaders in a folder, and what tells of their reloads.
fn watched_floor() -> (tempfile::TempDir, mpsc::Receiver<()>, Stage, Scene) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in embedded_shaders() {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let (sender, reloads) = mpsc::channel();
    let wake = Arc::new(move || _ = sender.send(()));
    let stage =
        Stage::on(new_gpu(), RendererOptions { shader_dir: Some(folder.path().into()), wake: Some(wake) });
    let mut scene = dark_scene();
    add(&mut scene, shapes::plane(10.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    (folder, reloads, stage, scene)
}

#[test]
fn saving_an_include_reloads_and_an_error_keeps_the_last_good_picture() {
    let (folder, reloads, mut stage, mut scene) = watched_floor();
    let request = request([0.0, 2.0, 0.1], [0.0; 3], [8, 8], View::Roughness);
    assert_eq!(pixel(&stage.render(&mut scene, &request), 4, 4).x, 1.0);

    let path = folder.path().join("lib/material.glsl");
    let original = std::fs::read_to_string(&path).unwrap();
    let statement = "surface.roughness = material.roughness;";
    let line = original.lines().position(|line| line.contains(statement)).unwrap() as u32 + 1;
    let mut edit = |replacement: &str| {
        save(&path, &original.replace(statement, replacement).replace('\n', "\r\n"));
        reloads.recv_timeout(Duration::from_secs(120)).unwrap();
        assert!(!stage.renderer.is_settled().unwrap());
        (pixel(&stage.render(&mut scene, &request), 4, 4).x, stage.renderer.shader_errors())
    };

    assert_eq!(edit("surface.roughness = 0.2;"), (0.2, Vec::new()));
    let (roughness, errors) = edit("surface.roughness = no_such_name;");
    assert_eq!(
        (roughness, errors.len(), errors[0].file.as_str(), errors[0].line),
        (0.2, 1, "lib/material.glsl", line)
    );
    assert!(errors[0].message.contains("no_such_name") && errors[0].source_line.contains("= no_such_name;"));
    // An index far out of range is clamped rather than followed.
    assert_eq!(
        edit("surface.roughness = MATERIAL(400000000u + triangle.vertices.x).roughness;"),
        (1.0, Vec::new())
    );
}

#[test]
fn a_saved_shader_gains_a_tweak_prints_and_trips_the_guard() {
    let (folder, reloads, mut stage, mut scene) = watched_floor();
    let mut request = request([0.0, 2.0, 0.1], [0.0; 3], [8, 8], View::Radiance);
    (request.inspection.pixel, request.settings.debug.nan_guard) = (Some(glam::uvec2(3, 5)), true);
    assert_eq!(pixel(&stage.render(&mut scene, &request), 4, 4).x, 0.0);
    let path = folder.path().join("lighting.comp");
    let edit = |more: &str| {
        let main = "void main() {\nivec2 pixel = thread_pixel();\nif (!inside(p.eye.size, pixel)) return;";
        let glow = "const float GLOW = 0.5; // @tweak 0..4\nvec4 light = vec4(GLOW);";
        save(&path, &format!("{main}\n{glow}\n{more}\nstore(p.radiance, pixel, light);\n}}"));
        reloads.recv_timeout(Duration::from_secs(120)).unwrap();
    };

    edit("");
    assert_eq!(pixel(&stage.render(&mut scene, &request), 4, 4).x, 0.5);
    let glow = stage.renderer.tweaks().into_iter().find(|tweak| tweak.name == "GLOW").unwrap();
    request.inspection.tuning.insert(glow.key(), glam::Vec4::X * 3.0);
    assert_eq!((pixel(&stage.render(&mut scene, &request), 4, 4).x, glow.range), (3.0, [0.0, 4.0]));
    assert_eq!(stage.renderer.report().invalid, None);

    edit(
        "PRINT(-pixel);\nPRINT(light.xy);\nSCRATCH(pixel.x);\nif (pixel == ivec2(6, 1)) light /= GLOW - 3.0;",
    );
    request.view = View::Scratch;
    assert_eq!(pixel(&stage.render(&mut scene, &request), 7, 4).x, 7.0);
    let report = stage.renderer.report();
    assert_eq!(
        report.printed,
        ["lighting.comp:6: PRINT(-pixel) = -3, -5", "lighting.comp:7: PRINT(light.xy) = 3.0, 3.0"]
    );
    assert_eq!(
        report.invalid.as_ref().unwrap().to_string(),
        "lighting wrote NaN or infinity to mip 0 of radiance: 1 in all, one at 6,1"
    );

    edit("PRINT(no_such_name);");
    stage.render(&mut scene, &request);
    assert_eq!(stage.renderer.report().printed[0], "lighting.comp:6: PRINT(-pixel) = -3, -5");

    edit("const float BAD = GLOW; // @tweak");
    let errors = stage.renderer.shader_errors();
    assert_eq!((errors.len(), errors[0].file.as_str(), errors[0].line), (1, "lighting.comp", 6));
}
