//! The real program in a real window, on an X server of the test's own, under validation.

use egui::{Rect, vec2};

use crate::desktop::{CHEAP, Desktop, places, until};
use crate::fixture::*;
use crate::user::a_shader;

fn brightness(pixels: &[[u8; 3]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
}

#[test]
fn a_window_opens_a_file_and_takes_a_slider_a_broken_shader_and_its_repair() {
    let (project, [picture, slider]) = (Project::new(false), places(["Picture", "Viewport exposure"]));
    let view = "--eye 3,3,6 --target 0,0,0";
    project.ok("shaders glsl");
    project.ok(&format!(
        "render room.glb -o out.png --size {}x{} {CHEAP} {view}",
        picture.width(),
        picture.height()
    ));
    // Clear of the axes in the corner and the messages at the top.
    let part = Rect::from_min_max(picture.min + vec2(80.0, 130.0), picture.max);
    let saved =
        image::imageops::crop_imm(&png(&project.path("out.png")), 80, 130, u32::MAX, u32::MAX).to_image();
    let saved: Vec<[u8; 3]> = saved.pixels().map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();

    let desktop = Desktop::new(&project);
    let editor = desktop.start(&format!("room.glb --shaders glsl {CHEAP} {view}"));
    until("the window holds the same bytes as the PNG", || desktop.pixels(part) == saved);

    desktop.point_at(slider.center());
    desktop.xdotool("mousedown 1 sleep 0.3 mousemove_relative -- -20 0 sleep 0.3 mousemove_relative -- -40 0 sleep 0.3 mouseup 1");
    desktop.wait_for_title("room.\\*");
    until("the picture is darker", || brightness(&desktop.pixels(part)) < brightness(&saved) - 15.0);
    desktop.xdotool("key ctrl+z");
    until("undo has restored it", || desktop.pixels(part) == saved);

    // As text editors save: a new file takes the old one's name.
    let shader = a_shader(&project.path("glsl"));
    let save = |text: &str| std::fs::rename(project.write("glsl/saving.tmp", text), &shader).unwrap();
    let (source, corner) =
        (std::fs::read_to_string(&shader).unwrap(), Rect::from_min_size(picture.min, vec2(200.0, 60.0)));
    let clear = desktop.pixels(corner);
    save(&format!("{source}not glsl;\n"));
    until("the error shows", || desktop.pixels(corner) != clear);
    let place = format!("{}:{}", shader.file_name().unwrap().display(), source.lines().count() + 1);
    until("the log names its line", || project.read("log").contains(&place));
    assert!(desktop.pixels(part) == saved, "the last good picture keeps drawing");
    save(
        &source
            .replace("void main", "#define store(to, at, color) store(to, at, vec4(1, 0, 0, 1))\nvoid main"),
    );
    until("the edited shader draws", || desktop.pixels(part).iter().all(|pixel| *pixel == [255, 0, 0]));
    save(&source);
    until("the repair draws", || desktop.pixels(part) == saved && desktop.pixels(corner) == clear);

    for step in [
        "windowsize %1 700 420",
        "windowsize %1 1271 713",
        "windowunmap --sync %1 windowmap --sync %1",
        "windowsize %1 1100 640",
    ] {
        desktop.xdotool(&format!("search --name Sconce {step} sleep 0.5"));
    }
    desktop.xdotool("search --name Sconce windowfocus --sync key ctrl+plus sleep 1 key ctrl+0");
    until("it is as it was", || desktop.pixels(part) == saved);

    // Text and icons must come back too, which the menus and the toolbar have.
    let bars = Rect::from_min_max(egui::Pos2::ZERO, picture.left_top() + vec2(200.0, 0.0));
    let lettering = desktop.pixels(bars);
    desktop.xdotool("key ctrl+p sleep 1 type simulate");
    desktop.xdotool("sleep 1 key Return");
    until("the loss is reported", || project.read("log").contains("Drawing has started again"));
    until("a new device draws the same", || {
        desktop.pixels(part) == saved && desktop.pixels(bars) == lettering
    });
    desktop.xdotool("key ctrl+q");
    desktop.quit(editor);
}

#[test]
fn work_survives_a_kill() {
    let project = Project::new(false);
    let desktop = Desktop::new(&project);
    let editor = desktop.start(&format!("room.glb {CHEAP}"));
    desktop.wait_for_title("^room");
    let kept = || {
        let folders =
            std::fs::read_dir(project.path("state/sconce/recovery")).into_iter().flatten().flatten();
        folders
            .filter_map(|folder| std::fs::read_to_string(folder.path().join("unsaved.json")).ok())
            .any(|text| text.contains("[[camera]]"))
    };
    until("a bookmark is kept", || kept() || !desktop.try_xdotool("key b sleep 1"));
    drop(editor);

    let editor = desktop.start(CHEAP);
    until("the work is recovered", || desktop.try_xdotool("key Return sleep 1 search --name ^room.\\*"));
    until("it is saved", || {
        project.path("room.sconce").exists() || !desktop.try_xdotool("key ctrl+s sleep 1 key Return sleep 1")
    });
    assert!(project.read("room.sconce").contains("name = \"View 1\""));
    desktop.xdotool("key ctrl+q");
    desktop.quit(editor);
    assert!(!kept());
}
