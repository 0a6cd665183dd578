//! The Edit menu.

use egui::Key;

use super::{ALT, Action, CTRL, CTRL_SHIFT, PLAIN, SHIFT, has_selection};
use crate::command::{self, materials};
use crate::document::keys::{HIDDEN, LOCKED};
use crate::stage::{Class, Item};
use crate::widgets::Icon;
use crate::workbench::{Dialog, Tool, Wish, Workbench};

macro_rules! tool {
    ($label:literal, $tool:ident) => {
        Action::new($label, |bench| bench.tools.tool = Tool::$tool)
            .on(|bench| bench.tools.tool == Tool::$tool)
            .icon(Icon::$tool)
    };
}

pub(super) use tool;

pub const TOOLS: &[Action] = &[
    tool!("Select Tool", Select).keys(&[(PLAIN, Key::Q)]),
    tool!("Move Tool", Move).keys(&[(PLAIN, Key::W), (PLAIN, Key::G)]),
    tool!("Rotate Tool", Rotate).keys(&[(PLAIN, Key::E)]),
    tool!("Scale Tool", Scale).keys(&[(PLAIN, Key::R)]),
];

pub const TOOL_OPTIONS: &[Action] = &[
    Action::new("Local Axes", |bench| bench.tools.local_axes ^= true)
        .on(|bench| bench.tools.local_axes)
        .keys(&[(PLAIN, Key::Comma)])
        .icon(Icon::Local)
        .help("Move and rotate along the selection's own axes, not the world's."),
    Action::new("Snap", |bench| bench.tools.snap ^= true)
        .on(|bench| bench.tools.snap)
        .icon(Icon::Snap)
        .help("Move in round steps and rotate by 15°. Holding Ctrl does the opposite."),
];

pub const OWN_MATERIAL: Action = Action::new("Give Own Material", own_material)
    .when(|bench| !bench.selected(WEARERS).is_empty())
    .icon(Icon::Copy)
    .help("Copies the material for the selection alone, so that changing it changes nothing else.");

pub const OBJECTS: &[Class] = &[Class::Model, Class::Group, Class::Mesh, Class::Part, Class::Piece];
pub const WEARERS: &[Class] = &[Class::Mesh, Class::Part, Class::Piece];

/// Also the menu of a right click.
pub const ON_SELECTION: &[Action] = &[
    Action::new("Rename", rename).keys(&[(PLAIN, Key::F2)]).when(has_selection),
    Action::new("Duplicate", |bench| bench.emit(command::duplicate(&bench.selection())))
        .keys(&[(CTRL, Key::D), (SHIFT, Key::D)])
        .when(has_selection)
        .icon(Icon::Copy),
    Action::new("Delete", |bench| bench.emit(command::delete(&bench.selection())))
        .keys(&[(PLAIN, Key::Delete), (PLAIN, Key::X)])
        .when(has_selection)
        .icon(Icon::Delete),
    Action::new("Hide", |bench| bench.emit(command::set(&bench.selection(), HIDDEN, true).labelled("Hide")))
        .keys(&[(PLAIN, Key::H)])
        .when(has_selection)
        .icon(Icon::Hidden),
    Action::new("Lock", |bench| bench.emit(command::set(&bench.selection(), LOCKED, true).labelled("Lock")))
        .when(has_selection)
        .icon(Icon::Locked),
    Action::new("Move to Top Level", |bench| bench.emit(command::reparent(&bench.selection(), Item::Root)))
        .keys(&[(ALT, Key::P)])
        .when(has_selection),
    OWN_MATERIAL,
];

pub const PALETTE: Action =
    Action::new("Command Palette…", |bench| bench.dialogs.push(Dialog::Palette("")))
        .keys(&[(CTRL, Key::P), (PLAIN, Key::F3), (CTRL, Key::K), (CTRL_SHIFT, Key::P)])
        .icon(Icon::Search);

pub const MENU: &[&[Action]] = &[
    &[
        Action::new("Undo", |bench| bench.travel(bench.session().history().done() - 1))
            .keys(&[(CTRL, Key::Z)])
            .when(|bench| bench.session().history().done() > 0)
            .icon(Icon::Reset),
        Action::new("Redo", |bench| bench.travel(bench.session().history().done() + 1))
            .keys(&[(CTRL_SHIFT, Key::Z), (CTRL, Key::Y)])
            .when(|bench| bench.session().history().done() < bench.session().history().labels().len()),
    ],
    ON_SELECTION,
    &[
        Action::new("Show All Hidden", show_all).keys(&[(ALT, Key::H)]).icon(Icon::Shown),
        Action::new("Select Parent", select_parents).keys(&[(PLAIN, Key::OpenBracket)]).when(has_selection),
        Action::new("Deselect", deselect).keys(&[(PLAIN, Key::Escape), (ALT, Key::A)]),
    ],
    TOOLS,
    TOOL_OPTIONS,
    &[PALETTE],
];

fn rename(bench: &mut Workbench) {
    bench.renaming = bench.session().selection().last().copied();
    bench.wishes.push(Wish::Panel("Inspector"));
}

/// Leaves a placing tool first.
fn deselect(bench: &mut Workbench) {
    match bench.tools.tool {
        Tool::Highlight | Tool::Aim | Tool::Focus | Tool::Probe => bench.tools.tool = Tool::Move,
        _ => bench.select(Vec::new()),
    }
}

fn select_parents(bench: &mut Workbench) {
    let tree = bench.session().tree();
    let up = |item: Item| Some(tree.parent(item)).filter(|parent| *parent != Item::Root).unwrap_or(item);
    let parents: std::collections::BTreeSet<Item> = bench.selection().into_iter().map(up).collect();
    bench.select(parents.into_iter().collect());
}

fn show_all(bench: &mut Workbench) {
    let hidden = bench.session().document().entries().filter(|(_, entry)| entry.values.switch(HIDDEN));
    let items: Vec<Item> = hidden.filter_map(|(id, _)| bench.session().tree().target(id)).collect();
    bench.emit(command::reset(&items, HIDDEN).labelled("Show all"));
}

fn own_material(bench: &mut Workbench) {
    for (material, wearers) in bench.session().stage().materials_under(&bench.selected(WEARERS)) {
        bench.emit(materials::make_own(&wearers, material));
    }
}
