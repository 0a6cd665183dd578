//! The Inspect menu.

use egui::Key;

use super::{Action, PLAIN, SHIFT};
use crate::widgets::Icon;
use crate::workbench::{Pace, Tool, Wish, Workbench};

fn toggle_pace(bench: &mut Workbench, pace: Pace) {
    let now = &mut bench.display.debug.pace;
    *now = if *now == pace { Pace::OnChange } else { pace };
}

pub const PACE: &[Action] = &[
    Action::new("Run Continuously", |bench| toggle_pace(bench, Pace::Continuous))
        .on(|bench| bench.display.debug.pace == Pace::Continuous)
        .keys(&[(PLAIN, Key::F7)])
        .icon(Icon::Loop)
        .help("Draws frames even when nothing changes, as timing them needs."),
    Action::new("Pause Frames", |bench| toggle_pace(bench, Pace::Paused))
        .on(|bench| bench.display.debug.pace == Pace::Paused)
        .keys(&[(PLAIN, Key::F8)])
        .icon(Icon::Pause)
        .help("Holds the last frame and its targets."),
    Action::new("Step a Frame", |bench| bench.display.debug.pace = Pace::Step)
        .keys(&[(PLAIN, Key::F9)])
        .icon(Icon::Step),
];

pub const BYPASS: Action = Action::new("Bypass Caches", |bench| bench.display.debug.bypass_caches ^= true)
    .on(|bench| bench.display.debug.bypass_caches)
    .help("Draws every shadow in every frame.");

pub const PROBE: Action = Action::new("Probe a Pixel", |bench| {
    bench.tools.tool = Tool::Probe;
    bench.wishes.push(Wish::Panel("Probe"));
})
.on(|bench| bench.tools.tool == Tool::Probe)
.keys(&[(SHIFT, Key::P)])
.icon(Icon::Aim)
.help("Click the picture to learn why a pixel has its colour. Shaders print there too.");

pub const FREEZE: Action = Action::new("Freeze Culling", Workbench::toggle_frozen_culling)
    .on(|bench| bench.display.debug.frozen.is_some())
    .keys(&[(PLAIN, Key::F10)])
    .icon(Icon::Locked)
    .help("Keeps culling for this view while the camera moves on.");

pub const SAVE_TARGETS: Action =
    Action::new("Save All Targets…", Workbench::save_all_targets).icon(Icon::Store);

pub const CAPTURE: Action = Action::new("Capture in RenderDoc", |bench| {
    sconce_renderer::gpu::RenderDoc::attached().iter().for_each(|it| it.capture_next_frame());
    bench.display.draw_again();
})
.when(|_| sconce_renderer::gpu::RenderDoc::attached().is_some())
.icon(Icon::Camera)
.help("Start Sconce from RenderDoc to use this.");

const LOSE: Action = Action::new("Simulate a Lost GPU", |bench| bench.display.gpu.simulate_loss())
    .help("Starts the device again, as after a driver's reset. The scene and its history stay.");

pub const MENU: &[&[Action]] = &[
    &[PROBE, Action::new("Why Is It Missing?", |bench| bench.wishes.push(Wish::Panel("Culling"))), FREEZE],
    PACE,
    &[BYPASS, CAPTURE, LOSE],
    &[
        Action::new("Copy as Command Line", Workbench::copy_command_line)
            .icon(Icon::Copy)
            .help("The `sconce render` command that draws this view."),
        SAVE_TARGETS,
    ],
];
