//! Works the editor as a person does, through its widgets' labels, with no window.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;
use sconce::command::{self, Session};
use sconce::editor::Editor;
use sconce::workbench::{Setup, Workbench};
use sconce_renderer::gpu::Gpu;

use crate::fixture::{Project, gpu};

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const PLAIN: Modifiers = Modifiers::NONE;

/// The shader that turns light into the picture.
pub fn a_shader(folder: &Path) -> PathBuf {
    folder.join("post/tonemap.comp")
}

pub struct User {
    pub harness: Harness<'static, Option<Editor>>,
}

impl User {
    pub fn start(project: &Project, size: [f32; 2]) -> Self {
        Self::start_on(gpu(), project, size)
    }

    pub fn start_on(gpu: Arc<Gpu>, project: &Project, size: [f32; 2]) -> Self {
        let mut gpu = Some(gpu);
        let setup = Setup {
            config_dir: Some(project.path("config/sconce")),
            state_dir: Some(project.path("state/sconce")),
            ..Setup::default()
        };
        let frame = move |ui: &mut egui::Ui, editor: &mut Option<Editor>| match editor {
            // The harness keeps a margin that a window does not.
            Some(editor) => {
                let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
                editor.ui(&mut egui::Ui::new(ui.ctx().clone(), "window".into(), whole));
            }
            None => *editor = Some(Editor::new(ui.ctx(), gpu.take().unwrap(), setup.clone()).unwrap()),
        };
        let harness = Harness::builder()
            .with_size(size)
            .with_step_dt(0.05)
            .with_max_steps(50)
            .build_ui_state(frame, None);
        Self { harness }
    }

    pub fn open(project: &Project, name: &str) -> Self {
        let mut user = Self::start(project, [1100.0, 640.0]);
        user.open_cheaply(project.path(name));
        user
    }

    /// Opens a file, with shadows that lavapipe draws quickly.
    pub fn open_cheaply(&mut self, path: PathBuf) {
        let cheap = |session: &mut Session| {
            session.apply(command::change_settings("Set", |settings| {
                settings.make_plain();
                settings.shadows.resolution = 256;
            }));
            Ok(())
        };
        self.bench().open_then(vec![path], Box::new(move |bench| bench.prepare(cheap).unwrap()));
        self.settle();
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn bench(&mut self) -> &mut Workbench {
        &mut self.editor().bench
    }

    pub fn session(&self) -> &Session {
        self.harness.state().as_ref().unwrap().bench.session()
    }

    pub fn until(&mut self, what: &str, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.harness.step();
        while !done(self) {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    pub fn settle(&mut self) {
        self.harness.run_steps(2);
        self.until("all is drawn", |user| {
            let Workbench { jobs, display, .. } = user.bench();
            jobs.running().is_empty() && (display.is_settled() || display.failure.is_some())
        });
        self.harness.step();
        assert_eq!(self.bench().display.failure, None);
        self.bench().display.gpu.check_validation().unwrap();
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The last control with this label; in a row, that is the field and not its caption.
    pub fn find(&self, label: &str) -> Rect {
        self.find_all(label).pop().unwrap_or_else(|| panic!("nothing is labelled {label}"))
    }

    pub fn find_all(&self, label: &str) -> Vec<Rect> {
        let nodes = self
            .harness
            .query_all_by_label(label)
            .filter(|node| node.accesskit_node().role() != egui::accesskit::Role::Label);
        nodes.map(|node| node.rect()).collect()
    }

    pub fn button(&self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event_modifiers(
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
    }

    pub fn click_at(&mut self, at: Pos2, modifiers: Modifiers) {
        self.harness.hover_at(at);
        // Long enough after the last click not to be a double one.
        self.harness.run_steps(7);
        self.button(at, true, modifiers);
        self.button(at, false, modifiers);
        self.settle();
    }

    pub fn click(&mut self, label: &str) {
        let rect = self.find(label);
        assert!(self.harness.ctx.content_rect().contains(rect.center()), "{label} is out of sight");
        self.click_at(rect.center(), PLAIN);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.harness.run_steps(2);
        self.button(from, true, PLAIN);
        [0.5, 0.75, 1.0].into_iter().for_each(|share| self.harness.hover_at(from.lerp(to, share)));
        self.button(to, false, PLAIN);
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types over the focused field, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.key_press_modifiers(CTRL, Key::A);
        // A frame passes between the first letter and the rest.
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        [first, rest].into_iter().for_each(|part| self.harness.event(Event::Text(part.into())));
        self.press(PLAIN, Key::Enter);
    }

    /// Answers a file dialog.
    pub fn enter_path(&mut self, project: &Project, name: &str) {
        self.enter(&project.path(name).display().to_string());
    }

    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.enter(text);
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, words: &str) {
        self.press(CTRL, Key::P);
        self.enter(words);
    }

    /// Where the viewport shows a point.
    pub fn at(&mut self, point: DVec3) -> Pos2 {
        let (rect, camera, size) =
            (self.find("Picture"), self.bench().viewpoint.camera, self.bench().display.size());
        let view = camera.rotation.inverse() * (point - camera.position);
        let across = (view.truncate() / -view.z).as_vec2() / camera.half_extent(size);
        rect.center() + egui::vec2(across.x, -across.y) * rect.size() * 0.5
    }

    pub fn selection(&self) -> Vec<String> {
        self.session().selection().iter().map(|item| self.session().item_name(*item)).collect()
    }

    pub fn picture(&mut self) -> Vec<glam::Vec4> {
        self.bench().display.renderer_mut().read_picture().unwrap().texels
    }
}
