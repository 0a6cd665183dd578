//! The real program in a real window, on an X server of the test's own, under validation.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use egui::{Pos2, Rect, vec2};

use crate::fixture::*;
use crate::user::{User, a_shader};

const SIZE: [f32; 2] = [1100.0, 640.0];
const CHEAP: &str = "--preset plain --set shadows.resolution=256 --set exposure.mode=manual";

/// Ends the process, whatever becomes of the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop<'a> {
    project: &'a Project,
    display: String,
    _server: Process,
}

fn until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl<'a> Desktop<'a> {
    fn new(project: &'a Project) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x720x24",
                "-nolisten",
                "tcp",
                "-noreset",
                "-fbdir",
            ])
            .arg(project.path(""));
        let mut server = Process(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb must be installed"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { project, display: format!(":{number}"), _server: server }
    }

    fn start(&self, arguments: &str) -> Process {
        let mut program = self.project.program();
        program.args(
            format!("{arguments} --validate --plain-dialogs --size {}x{}", SIZE[0], SIZE[1]).split(' '),
        );
        program
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let editor = Process(
            program.stderr(std::fs::File::create(self.project.path("log")).unwrap()).spawn().unwrap(),
        );
        self.wait_for_title("Sconce");
        self.xdotool("search --onlyvisible --name Sconce windowfocus --sync");
        editor
    }

    fn try_xdotool(&self, arguments: &str) -> bool {
        let output =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        output.expect("xdotool must be installed").status.success()
    }

    fn xdotool(&self, arguments: &str) {
        assert!(self.try_xdotool(arguments), "xdotool {arguments}");
    }

    fn wait_for_title(&self, pattern: &str) {
        until(&format!("the title is {pattern}"), || {
            self.try_xdotool(&format!("search --onlyvisible --name {pattern}"))
        });
    }

    fn point_at(&self, at: Pos2) {
        self.xdotool(&format!("mousemove {:.0} {:.0} sleep 0.3", at.x, at.y));
    }

    /// The red, green and blue of part of the screen, which Xvfb keeps as an XWD file.
    fn pixels(&self, rect: Rect) -> Vec<[u8; 3]> {
        let file = std::fs::read(self.project.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap()) as usize;
        let (texels, stride) = (&file[field(0) + field(19) * 12..], field(12));
        let places = (rect.top() as usize..rect.bottom() as usize)
            .flat_map(|y| (rect.left() as usize..rect.right() as usize).map(move |x| y * stride + x * 4));
        places.map(|at| [texels[at + 2], texels[at + 1], texels[at]]).collect()
    }

    fn quit(&self, mut editor: Process) {
        until("the editor has closed", || editor.0.try_wait().unwrap().is_some());
        assert!(editor.0.wait().unwrap().success(), "{}", self.project.read("log"));
    }
}

fn brightness(pixels: &[[u8; 3]]) -> f64 {
    pixels.iter().map(|pixel| f64::from(pixel[1])).sum::<f64>() / pixels.len() as f64
}

/// Where widgets lie is learnt from an editor of the same size with no window.
fn places<const N: usize>(labels: [&str; N]) -> [Rect; N] {
    let project = Project::new(false);
    let mut user = User::start(&project, SIZE);
    user.settle();
    labels.map(|label| user.find(label))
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
