//! The real program under a Wayland compositor of the test's own, under validation.

use std::fs::File;
use std::process::{Command, Stdio};

use image::RgbaImage;
use image::imageops::crop_imm;

use crate::desktop::{CHEAP, Process, SIZE, places, until};
use crate::fixture::*;

/// The compositor chooses where a window goes.
fn holds(screen: &RgbaImage, part: &RgbaImage) -> bool {
    let lies_at =
        |left, top| part.enumerate_pixels().all(|(x, y, pixel)| screen[(left + x, top + y)] == *pixel);
    (0..=screen.height() - part.height())
        .any(|top| (0..=screen.width() - part.width()).any(|left| lies_at(left, top)))
}

#[test]
fn a_wayland_window_shows_the_picture_and_has_the_desktop_entrys_name() {
    // The lavapipe of the other tests, from conda-forge, is built without Wayland.
    let Some(driver) = std::env::var_os("SCONCE_WAYLAND_DRIVER") else {
        return eprintln!("skipped: SCONCE_WAYLAND_DRIVER is not set");
    };
    let (project, [picture]) = (Project::new(false), places(["Picture"]));
    let options = format!("room.glb {CHEAP} --eye 3,3,6 --target 0,0,0");
    let (width, height) = (picture.width() as u32, picture.height() as u32);
    let render = format!("render {options} -o out.png --size {width}x{height}");
    assert!(
        project
            .program()
            .args(render.split(' '))
            .env("VK_DRIVER_FILES", &driver)
            .output()
            .unwrap()
            .status
            .success()
    );
    // Clear of the axes in the corner and the messages at the top.
    let saved = crop_imm(&png(&project.path("out.png")), 80, 130, width, height).to_image();

    let on_wayland = |mut command: Command| {
        command
            .env("XDG_RUNTIME_DIR", project.path(""))
            .env("WAYLAND_DISPLAY", "wayland")
            .env_remove("DISPLAY");
        command
    };
    // --debug allows screenshots.
    let arguments = "--backend=headless-backend.so --use-pixman --no-config --debug --idle-time=0 \
                     --socket=wayland --width=1200 --height=780";
    let weston = on_wayland(Command::new("weston")).args(arguments.split(' ')).stderr(Stdio::null()).spawn();
    let _weston = Process(weston.expect("weston must be installed"));
    until("weston listens", || project.path("wayland").exists());

    let mut program = on_wayland(project.program());
    program
        .args(options.split(' '))
        .args(["--validate", "--size", &format!("{}x{}", SIZE[0], SIZE[1])])
        .env("WAYLAND_DEBUG", "client")
        .env("VK_DRIVER_FILES", &driver);
    let mut editor = Process(program.stderr(File::create(project.path("log")).unwrap()).spawn().unwrap());
    until("the window holds the same bytes as the PNG", || {
        assert!(editor.0.try_wait().unwrap().is_none(), "{}", project.read("log"));
        let folder = tempfile::tempdir().unwrap();
        let mut shooter = on_wayland(Command::new("weston-screenshooter"));
        shooter.current_dir(&folder).env("XDG_PICTURES_DIR", folder.path()).output().unwrap();
        let shot = std::fs::read_dir(&folder).unwrap().flatten().next().map(|file| png(&file.path()));
        shot.is_some_and(|shot| holds(&shot, &saved))
    });
    let log = project.read("log");
    assert!(log.contains("set_app_id(\"sconce\")"));
    assert_eq!(log.lines().find(|line| line.starts_with("error")), None);
}
