//! The commands, as a script runs them.

use sconce_assets::texture::Texture;
use serde_json::Value;

use crate::fixture::*;
use crate::scene_files::FORMAT_1;

const SMALL: &str = "--size 96x64 --validate --set shadows.resolution=256";

fn fails(project: &Project, arguments: &str, status: i32, expected: &str) {
    let output = project.run(arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
    assert!(message.contains(expected) && output.stdout.is_empty(), "{arguments}: {message}");
    assert!(!project.path("out.png").exists(), "{arguments}");
}

#[test]
fn a_model_of_any_size_opens_framed_and_well_exposed() {
    let project = Project::new(false);
    let pictures = ["1.6e-4", "1600"].map(|scale| {
        project.write(
            "a.sconce",
            format!("[[model]]\npath = 'room.glb'\nscale = {scale}\nposition = [900, 0, 0]"),
        );
        assert_eq!(
            project.ok(&format!("render a.sconce -o out.png {SMALL} --set background.visible=false")),
            "out.png\n"
        );
        png(&project.path("out.png"))
    });
    for picture in pictures {
        let covered: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 127).collect();
        assert!(
            covered.iter().all(|(x, y, _)| (1..95).contains(x) && (1..63).contains(y)),
            "all of it is in view"
        );
        let grey = covered.iter().map(|(.., pixel)| usize::from(pixel[1])).sum::<usize>() / covered.len();
        assert!(
            covered.len() > 96 * 64 / 8 && (90..220).contains(&grey),
            "{} pixels of grey {grey}",
            covered.len()
        );
    }
}

#[test]
fn an_explicit_camera_and_no_environment_give_the_lamp_alone() {
    let project = Project::new(true);
    project.ok("render room.glb -o out.exr --size 33x33 --validate --env none --preset plain --eye -2,3,2 --target -2,0,2 --fov 10 --view depth --stats stats.json");
    let middle =
        || Texture::open(&project.path("out.exr")).unwrap().pixels(0, 0, 0, 0).unwrap().texels[33 * 16 + 16];
    assert!((middle().x - 3.0).abs() < 1e-3, "{}", middle());
    assert!(
        serde_json::from_str::<Value>(&project.read("stats.json")).unwrap()["triangles_drawn"]
            .as_u64()
            .unwrap()
            > 0
    );

    project.export_room(&FURNITURE, false);
    project
        .ok(&format!("render room.glb -o out.exr {SMALL} --size 33x33 --env none")
            .replace("--size 96x64 ", ""));
    assert_eq!(middle(), glam::Vec4::W, "the default sun goes with the default sky");
}

#[test]
fn a_batch_names_its_pictures_after_cameras_and_looks() {
    let project = Project::new(true);
    project.write("a.sconce", format!("{FORMAT_1}\n[[camera]]\nname = 'Top/left'\nposition = [0, 9, 0]\ndirection = [0, -1, 0]\n[[look]]\nname = 'Day'"));
    fails(&project, "render a.sconce --all-cameras -o out.png", 2, "{camera}");
    let printed =
        project.ok(&format!("render a.sconce --all-cameras --all-looks -o {{camera}}-{{look}}.png {SMALL}"));
    assert_eq!(printed, "Door-Night.png\nTop_left-Night.png\nDoor-Day.png\nTop_left-Day.png\n");
    project.ok(&format!("render a.sconce --camera 1 --look Day -o one.png {SMALL}"));
    assert_eq!(png(&project.path("one.png")), png(&project.path("Top_left-Day.png")));
    assert_ne!(png(&project.path("Door-Night.png")), png(&project.path("Door-Day.png")));
}

#[test]
fn a_bake_is_used_while_it_is_fresh_and_whole() {
    let project = Project::new(true);
    let scene =
        "[settings]\ngi.enabled = true\ngi.probes = 27\ngi.rays = 256\n[[model]]\npath = 'room.glb'\n";
    let render = || {
        let output = project.run(&format!("render a.sconce -o lit.png {SMALL}"));
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{message}");
        (png(&project.path("lit.png")), message)
    };
    project.write("a.sconce", scene);
    fails(&project, "bake room.glb", 2, ".sconce");
    assert!(project.ok("bake a.sconce --validate").ends_with("a.bake\n"));
    let (fresh, message) = render();
    assert!(!message.contains("a.bake"), "{message}");

    project.write("a.sconce", format!("{scene}scale = 2"));
    let (_, message) = render();
    assert!(message.contains("a.bake: the scene has changed"), "{message}");

    project.write("a.sconce", scene);
    project.write("a.bake", &std::fs::read(project.path("a.bake")).unwrap()[..500]);
    let (baked_again, message) = render();
    assert!(message.contains("a.bake: it is damaged"), "{message}");
    assert!(baked_again.iter().zip(fresh.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "equal but for rounding");
}

#[test]
fn the_reference_agrees_with_real_time_on_a_lamp_over_a_floor() {
    let project = Project::new(true);
    let view = "--size 8x8 --validate --env none --preset plain --eye 2,3,2 --target 2,0,2 --fov 2";
    let [drawn, traced] = ["", " --reference 4 --set reference.bounces=0"].map(|method| {
        project.ok(&format!("render room.glb -o out.exr {view}{method}"));
        Texture::open(&project.path("out.exr")).unwrap().pixels(0, 0, 0, 0).unwrap().texels[8 * 4 + 4].y
    });
    assert!(drawn > 0.1 && (traced / drawn - 1.0).abs() < 0.02, "{drawn} drawn, {traced} traced");
}

#[test]
fn bad_files_exit_with_1_and_wrong_calls_with_2() {
    let project = Project::new(true);
    project.write("empty.glb", "");
    project.write("cut.glb", &std::fs::read(project.path("room.glb")).unwrap()[..300]);
    project.write("lost.sconce", "[[model]]\npath = 'gone.glb'");
    project.write("a.sconce", FORMAT_1);
    for name in ["missing.glb", "empty.glb", "cut.glb", "missing.sconce"] {
        fails(&project, &format!("render {name} -o out.png"), 1, name);
    }
    fails(&project, "render lost.sconce -o out.png", 1, "gone.glb");
    fails(&project, "render room.glb -o out.png --env sky.hdr", 1, "sky.hdr");
    fails(&project, "render room.glb -o out.png --device no-such-card", 1, "no-such-card");
    fails(&project, "render a.sconce -o out.png --camera Dor", 2, "'Door'");
    fails(&project, "render a.sconce -o out.png --look Nite", 2, "'Night'");
    fails(&project, "render -o out.png --set raster.paht=mesh", 2, "'raster.path'");
    fails(&project, "render -o out.png --view albeedo", 2, "'albedo'");
    fails(&project, "render -o out.png --size 0x10", 2, "WxH");
    fails(&project, "render -o out.jpg", 2, ".png or .exr");
    fails(&project, "rendr", 2, "'render'");
    fails(&project, "rendr room.glb -o out.png", 2, "'render'");
}

#[test]
fn bench_reports_every_field() {
    let project = Project::new(true);
    project.ok(&format!("bench room.glb --frames 2 --json report.json {SMALL}"));
    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_eq!(report["instances"], 5);
    for pointer in [
        "/source_triangles",
        "/first_frame_s",
        "/gpu_ms/median",
        "/cpu_ms/p95",
        "/wall_ms/median",
        "/gpu_memory_mb",
        "/stats/commands",
        "/stats/instances/visible",
    ] {
        assert!(
            report.pointer(pointer).and_then(Value::as_f64).is_some_and(|number| number > 0.0),
            "{pointer} in {report}"
        );
    }
    assert!(report["device"].is_string() && !report["passes"].as_object().unwrap().is_empty());
}

#[test]
fn written_shaders_are_used_and_never_overwritten_unasked() {
    let project = Project::new(true);
    project.ok("shaders glsl");
    let broken = crate::user::a_shader(&project.path("glsl"));
    std::fs::write(&broken, std::fs::read_to_string(&broken).unwrap() + "\nnot glsl;\n").unwrap();
    let name = broken.file_name().unwrap().to_str().unwrap();
    fails(&project, &format!("render room.glb -o out.png --shaders glsl {SMALL}"), 1, name);
    fails(&project, "shaders glsl", 1, "--force");
}

#[test]
fn an_edited_shaders_debug_printf_reaches_the_log() {
    let project = Project::new(true);
    project.ok("shaders glsl");
    let source = "#extension GL_EXT_debug_printf : require\n\
        void main() { if (thread_pixel() == ivec2(3, 5)) debugPrintfEXT(\"row %d\", thread_pixel().y); }";
    std::fs::write(project.path("glsl/lighting.comp"), source).unwrap();
    let arguments = format!("render room.glb -o out.png {SMALL} --preset plain --shaders glsl");
    let output = project.program().args(arguments.split(' ')).output().unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && log.contains("row 5"), "{log}");
}

#[test]
fn doctor_finds_a_device_or_says_what_to_install() {
    let project = Project::new(true);
    assert!(project.ok("doctor").contains("usable        yes"));
    let output =
        project.program().arg("doctor").env("VK_DRIVER_FILES", project.path("none.json")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("lavapipe"));
}

#[test]
fn the_manual_lists_the_settings_that_there_are() {
    let project = Project::new(true);
    let listed: Value = serde_json::from_str(&project.ok("settings --json")).unwrap();
    assert!(
        listed["settings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["key"] == "lod.error_px" && it["default"] == 1.0)
    );
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md")).unwrap();
    assert!(
        page == project.ok("settings --markdown"),
        "run: cargo run -- settings --markdown > docs/settings.md"
    );
}

#[test]
fn no_shader_reaches_outside_a_buffer() {
    let project = Project::new(true);
    // The layer's descriptor checks crash lavapipe.
    let unwanted = ["DESCRIPTOR_CHECKS", "SHADER_SANITIZER", "POST_PROCESS_DESCRIPTOR_INDEXING"];
    let mut program = project.program();
    program
        .env("VK_LAYER_GPUAV_ENABLE", "1")
        .envs(unwanted.map(|check| (format!("VK_LAYER_GPUAV_{check}"), "0")));
    let arguments =
        format!("render room.glb -o out.png {SMALL} --preset plain --set raster.path=compute --frames 2");
    let output = program.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
