//! An X server of a test's own, to run the real program on.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use egui::{Pos2, Rect};

use crate::fixture::Project;
use crate::user::User;

pub const SIZE: [f32; 2] = [1100.0, 640.0];
pub const CHEAP: &str = "--preset plain --set shadows.resolution=256 --set exposure.mode=manual";

/// Ends the process, whatever becomes of the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop<'a> {
    project: &'a Project,
    display: String,
    _server: Process,
}

pub fn until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl<'a> Desktop<'a> {
    pub fn new(project: &'a Project) -> Self {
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

    /// The program, set to open its window here.
    pub fn program(&self) -> Command {
        let mut program = self.project.program();
        program
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        program
    }

    pub fn start(&self, arguments: &str) -> Process {
        let mut program = self.program();
        program.args(
            format!("{arguments} --validate --plain-dialogs --size {}x{}", SIZE[0], SIZE[1]).split(' '),
        );
        let editor = Process(
            program.stderr(std::fs::File::create(self.project.path("log")).unwrap()).spawn().unwrap(),
        );
        self.wait_for_title("Sconce");
        // The class is what ties the window to the desktop entry.
        self.xdotool("search --onlyvisible --class ^sconce$ windowfocus --sync");
        editor
    }

    pub fn try_xdotool(&self, arguments: &str) -> bool {
        let output =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        output.expect("xdotool must be installed").status.success()
    }

    pub fn xdotool(&self, arguments: &str) {
        assert!(self.try_xdotool(arguments), "xdotool {arguments}");
    }

    pub fn wait_for_title(&self, pattern: &str) {
        until(&format!("the title is {pattern}"), || {
            self.try_xdotool(&format!("search --onlyvisible --name {pattern}"))
        });
    }

    pub fn point_at(&self, at: Pos2) {
        self.xdotool(&format!("mousemove {:.0} {:.0} sleep 0.3", at.x, at.y));
    }

    /// The red, green and blue of part of the screen, which Xvfb keeps as an XWD file.
    pub fn pixels(&self, rect: Rect) -> Vec<[u8; 3]> {
        let file = std::fs::read(self.project.path("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap()) as usize;
        let (texels, stride) = (&file[field(0) + field(19) * 12..], field(12));
        let places = (rect.top() as usize..rect.bottom() as usize)
            .flat_map(|y| (rect.left() as usize..rect.right() as usize).map(move |x| y * stride + x * 4));
        places.map(|at| [texels[at + 2], texels[at + 1], texels[at]]).collect()
    }

    pub fn quit(&self, mut editor: Process) {
        until("the editor has closed", || editor.0.try_wait().unwrap().is_some());
        assert!(editor.0.wait().unwrap().success(), "{}", self.project.read("log"));
    }
}

/// Where widgets lie is learnt from an editor of the same size with no window.
pub fn places<const N: usize>(labels: [&str; N]) -> [Rect; N] {
    let project = Project::new(false);
    let mut user = User::start(&project, SIZE);
    user.settle();
    labels.map(|label| user.find(label))
}
