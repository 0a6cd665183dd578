//! A seeded run of whatever the editor offers, in any order, under validation. `SCONCE_SEED` picks another run.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;
use glam::UVec2;
use sconce::actions::Action;
use sconce::command::change_settings;
use sconce::workbench::{Dialog, Purpose, RenderOrder, Side, Wish};
use sconce_assets::gltf;
use sconce_renderer::settings::{Kind, Setting, Value, View};

use crate::fixture::*;
use crate::random_edits::{pick, random_command};
use crate::user::User;

const ACTIONS: u32 = 10_000;
/// Several fall into one frame, as they do when frames are slow.
const ACTIONS_A_FRAME: u32 = 10;
const TYPED: [&str; 12] =
    ["0", "-1", "1e30", "1e-30", "0.5", "3", "NaN", "inf", "", "灯", "a \"b\" \\", "99999999999999999999"];
/// The first ends the run, and the others take minutes on lavapipe.
const LEFT_OUT: [&str; 3] = ["Quit", "Open Showroom", "Render Image…"];

struct Monkey {
    user: User,
    rng: Rng,
    project: Project,
}

impl Monkey {
    fn anywhere(&mut self) -> Pos2 {
        let size = self.user.harness.ctx.content_rect().size();
        pos2(self.rng.f32() * size.x, self.rng.f32() * size.y)
    }

    fn at_a_widget(&mut self) -> Pos2 {
        let is_control = |role| ![Role::Label, Role::TextRun, Role::GenericContainer].contains(&role);
        let nodes = self.user.harness.query_all_by(move |node| is_control(node.role()) && node.has_bounds());
        let places: Vec<_> = nodes.map(|node| node.accesskit_node().bounding_box()).collect();
        let scale = f64::from(self.user.harness.ctx.pixels_per_point()) * 2.0;
        let middle = |it: egui::accesskit::Rect| {
            pos2(((it.x0 + it.x1) / scale) as f32, ((it.y0 + it.y1) / scale) as f32)
        };
        self.rng.choice(places).flatten().map_or_else(|| self.anywhere(), middle)
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.user.harness.input_mut().events.extend(events);
    }

    fn button(&mut self, pos: Pos2, presses: &[bool]) {
        use PointerButton::*;
        let button = [Primary, Primary, Primary, Primary, Secondary, Middle][self.rng.usize(..6)];
        let press = |pressed: &bool| Event::PointerButton {
            pos,
            button,
            pressed: *pressed,
            modifiers: Modifiers::NONE,
        };
        self.send([Event::PointerMoved(pos)].into_iter().chain(presses.iter().map(press)));
    }

    fn key(&mut self, key: Key) {
        let modifiers = Modifiers::NONE;
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn change_a_setting(&mut self) {
        let (setting, share) =
            (self.rng.choice(Setting::all()).unwrap(), [0.0, 1.0, self.rng.f64()][self.rng.usize(..3)]);
        let value = match setting.kind {
            Kind::Switch => Value::Switch(self.rng.bool()),
            Kind::Integer { min, max } => Value::Integer(min + ((max - min) as f64 * share) as i64),
            Kind::Number { min, max } => Value::Number(min + (max - min) * share),
            Kind::Color { min, max } => Value::Color(glam::Vec3::splat((min + (max - min) * share) as f32)),
            Kind::Choice(words) => Value::Text(self.rng.choice(words).unwrap().to_string()),
            Kind::File => return,
        };
        self.user.bench().emit(change_settings("Set", move |all| all.set(&setting.key, &value).unwrap()));
    }

    /// Answers with files in the test's own folder, and never with one that was typed at random.
    fn answer_file_dialogs(&mut self) {
        let bench = self.user.bench();
        while let Some(at) =
            bench.dialogs.iter().position(|it| matches!(it, Dialog::ChooseFile(_) | Dialog::RenderImage))
        {
            let Dialog::ChooseFile(choosing) = bench.dialogs.remove(at) else { continue };
            let name = match (choosing.purpose, choosing.is_output) {
                (Purpose::Openable, _) => {
                    ["room.glb", "out.sconce", "image.png", "out.glb"][self.rng.usize(..4)]
                }
                (Purpose::Model, _) => "room.glb",
                (Purpose::Image, _) => "image.png",
                (_, true) => "out",
                (_, false) => "missing",
            };
            choosing.finish(bench, self.project.path(name), true);
        }
    }

    /// Holds down the settings whose only effect on lavapipe is to take long.
    fn keep_cheap(&mut self) {
        self.user.bench().emit(change_settings("Set", |all| {
            (all.shadows.resolution, all.gi.probes, all.gi.rays) = (256, 8, 256);
            (all.aa.ssaa_factor, all.reference.bounces, all.gi.bounces) =
                (2, all.reference.bounces.min(2), 1);
            all.shadows.local_detail = all.shadows.local_detail.min(0.5);
        }));
    }

    fn act(&mut self) {
        match self.rng.u32(..100) {
            0..22 => {
                let at = self.at_a_widget();
                self.button(at, &[true, false]);
            }
            22..40 => {
                let at = if self.rng.bool() { self.at_a_widget() } else { self.anywhere() };
                let presses: &[bool] = [&[true, false][..], &[true], &[false], &[], &[]][self.rng.usize(..5)];
                self.button(at, presses);
            }
            40..44 => {
                let delta = vec2(0.0, self.rng.f32() * 8.0 - 4.0);
                let (unit, phase, modifiers) = (MouseWheelUnit::Line, TouchPhase::Move, Modifiers::NONE);
                self.send([Event::MouseWheel { unit, delta, phase, modifiers }]);
            }
            44..50 => {
                let text = self.rng.choice(TYPED).unwrap();
                self.send([Event::Text(text.into())]);
                self.key(Key::Enter);
            }
            50..56 => {
                let key =
                    [Key::Escape, Key::Escape, Key::Tab, Key::ArrowDown, Key::ArrowUp][self.rng.usize(..5)];
                self.key(key);
            }
            // As with the keyboard, these are not on offer behind a dialog.
            56..93 if !self.user.bench().dialogs.is_empty() => self.key(Key::Escape),
            56..74 => {
                let action = self.rng.choice(Action::all().map(|it| it.1).collect::<Vec<_>>()).unwrap();
                if !LEFT_OUT.contains(&action.label) && (action.enabled)(self.user.bench()) {
                    (action.run)(self.user.bench());
                }
            }
            74..80 => {
                let command =
                    random_command(&mut self.rng, self.user.session(), &self.project.path("room.glb"));
                self.user.bench().emit(command);
            }
            80..86 => {
                let item = pick(&mut self.rng, self.user.session());
                self.user.bench().select(vec![item]);
            }
            86..90 => self.change_a_setting(),
            90..92 => {
                self.user.bench().display.view =
                    View::from_word(self.rng.choice(View::WORDS).unwrap()).unwrap()
            }
            92 => {
                let target = self.rng.choice(self.user.bench().display.renderer().targets());
                let side = if self.rng.bool() { Side::A } else { Side::B };
                target.into_iter().for_each(|it| self.user.bench().view_target(side, &it.name));
            }
            96 if self.rng.u32(..20) == 0 => {
                self.user.bench().render(RenderOrder { size: UVec2::new(33, 17), ..RenderOrder::default() })
            }
            93..=95 => self.user.bench().wishes.push(Wish::Panel("Viewport")),
            _ => {
                let size = vec2(self.rng.u32(640..900) as f32, self.rng.u32(400..520) as f32);
                self.user.harness.set_size(size);
            }
        }
    }
}

#[test]
fn ten_thousand_random_actions_raise_no_error() {
    // An untitled scene's files are offered a place in the working folder.
    if !is_alone() {
        return;
    }
    let seed = std::env::var("SCONCE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let project = Project::new(true);
    project.write("room.glb", gltf::write(&textured_room(UVec2::new(13, 7))).unwrap());
    image::RgbaImage::from_pixel(9, 5, [40, 90, 200, 128].into()).save(project.path("image.png")).unwrap();
    let user = User::open(&project, "room.glb");
    let mut monkey = Monkey { user, rng: Rng::with_seed(seed), project };
    for frame in 0..ACTIONS / ACTIONS_A_FRAME {
        for _ in 0..ACTIONS_A_FRAME {
            monkey.act();
            monkey.answer_file_dialogs();
        }
        monkey.keep_cheap();
        monkey.user.harness.step();
        monkey.answer_file_dialogs();
        let context = format!("seed {seed}, frame {frame}");
        assert!(!monkey.user.sees("a fault in Sconce"), "{context}");
        let bench = monkey.user.bench();
        bench.display.gpu.check_validation().expect(&context);
        if bench.display.gpu.is_lost() {
            bench.replace_gpu(gpu()).unwrap();
        }
        assert_eq!((&bench.display.failure, &bench.viewing.failure), (&None, &None), "{context}");
        // Most jobs are waited for, which keeps a run close to the last with its seed.
        if frame % 4 > 0 && !bench.jobs.running().is_empty() {
            monkey.user.until("its jobs are done", |user| user.bench().jobs.running().is_empty());
        }
    }
}
