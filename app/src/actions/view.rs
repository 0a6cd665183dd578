//! The View and Window menus.

use egui::Key;
use glam::{DVec3, DVec4};

use super::{Action, CTRL, PLAIN, SHIFT};
use crate::widgets::Icon;
use crate::workbench::{Dialog, Wish, Workbench};

pub const FRAME: Action = Action::new("Frame Selection", Workbench::frame_selection)
    .keys(&[(PLAIN, Key::F), (PLAIN, Key::Period)])
    .icon(Icon::Frame);

pub const GRID: Action = Action::new("Grid", |bench| bench.display.grid ^= true)
    .keys(&[(SHIFT, Key::G)])
    .on(|bench| bench.display.grid)
    .icon(Icon::Grid);

pub const SECTION: Action = Action::new("Section Plane", toggle_section)
    .keys(&[(PLAIN, Key::C)])
    .on(|bench| bench.viewpoint.camera.section.is_some())
    .icon(Icon::Section)
    .help("Cuts the scene open for the camera alone. Light and shadows stay as they are.");

pub const DIRECTIONS: &[Action] = &[
    Action::new("Orthographic", |bench| bench.viewpoint.set_orthographic(!bench.viewpoint.is_orthographic()))
        .keys(&[(PLAIN, Key::Num5)])
        .on(|bench| bench.viewpoint.is_orthographic()),
    Action::new("Front View", |bench| bench.viewpoint.look_along(DVec3::NEG_Z)).keys(&[(PLAIN, Key::Num1)]),
    Action::new("Back View", |bench| bench.viewpoint.look_along(DVec3::Z)).keys(&[(CTRL, Key::Num1)]),
    Action::new("Right View", |bench| bench.viewpoint.look_along(DVec3::NEG_X)).keys(&[(PLAIN, Key::Num3)]),
    Action::new("Left View", |bench| bench.viewpoint.look_along(DVec3::X)).keys(&[(CTRL, Key::Num3)]),
    Action::new("Top View", |bench| bench.viewpoint.look_along(DVec3::NEG_Y)).keys(&[(PLAIN, Key::Num7)]),
    Action::new("Bottom View", |bench| bench.viewpoint.look_along(DVec3::Y)).keys(&[(CTRL, Key::Num7)]),
];

pub const MENU: &[&[Action]] = &[
    &[FRAME, Action::new("Frame All", Workbench::frame_all).keys(&[(PLAIN, Key::Home), (SHIFT, Key::F)])],
    DIRECTIONS,
    super::rays::MENU,
    &[
        SECTION,
        GRID,
        Action::new("Light and Camera Icons", |bench| bench.tools.hide_icons ^= true)
            .keys(&[(PLAIN, Key::I)])
            .on(|bench| !bench.tools.hide_icons),
    ],
];

pub const WINDOW_MENU: &[&[Action]] = &[
    &[
        Action::new("Lighting Workspace", |bench| bench.wishes.push(Wish::Workspace("Lighting")))
            .keys(&[(PLAIN, Key::F5)]),
        Action::new("Debug Workspace", |bench| bench.wishes.push(Wish::Workspace("Debug")))
            .keys(&[(PLAIN, Key::F6)]),
        Action::new("Reset Layout", |bench| bench.wishes.push(Wish::ResetLayout)),
    ],
    &[Action::new("Keys and Mouse", |bench| bench.dialogs.push(Dialog::Shortcuts)).keys(&[(PLAIN, Key::F1)])],
];

/// The first cut takes the ceiling off.
fn toggle_section(bench: &mut Workbench) {
    let scene = bench.viewpoint.scene;
    let cut = DVec4::new(0.0, -1.0, 0.0, scene.center().y + scene.size().y * 0.2);
    bench.viewpoint.camera.section = bench.viewpoint.camera.section.xor(Some(cut));
}
