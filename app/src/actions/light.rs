//! The Add and Light menus.

use egui::Key;

use super::edit::{OBJECTS, WEARERS, tool};
use super::{ALT, Action, CTRL, PLAIN, SHIFT};
use crate::command::{self, looks};
use crate::document::{Id, Kind};
use crate::stage::{Class, Item};
use crate::widgets::Icon;
use crate::workbench::{Dialog, Purpose, Tool, Wish, Workbench};

pub const ADD_SUN: Action = Action::new("Sun", |bench| bench.add_light("sun")).icon(Icon::Sun);

pub const LIGHTS: &[Action] = &[
    ADD_SUN,
    Action::new("Point Light", |bench| bench.add_light("point")).icon(Icon::Point),
    Action::new("Spot Light", |bench| bench.add_light("spot")).icon(Icon::Spot),
    Action::new("Rect Light", |bench| bench.add_light("rect")).icon(Icon::Rect),
    Action::new("Sphere Light", |bench| bench.add_light("sphere")).icon(Icon::Sphere),
    Action::new("Tube Light", |bench| bench.add_light("tube")).icon(Icon::Tube),
    Action::new("Line Light", |bench| bench.add_light("line")).icon(Icon::Line),
];

pub const BOOKMARK: Action = Action::new("Camera Bookmark", bookmark)
    .keys(&[(PLAIN, Key::B)])
    .icon(Icon::Camera)
    .help("Keeps this view, with its exposure, as a camera.");

pub const ENVIRONMENT: Action = Action::new("Environment Image…", |bench| {
    bench.choose_input("Choose an Environment", Purpose::Image, |bench, path| bench.set_environment(&path));
})
.icon(Icon::Sky);

pub const ADD_MENU: &[&[Action]] = &[
    LIGHTS,
    &[
        BOOKMARK,
        Action::new("Model…", |bench| {
            bench.choose_input("Add a Model", Purpose::Model, |bench, path| bench.add_model(&path))
        })
        .keys(&[(CTRL, Key::I)])
        .icon(Icon::Model),
        Action::new("Sprite…", |bench| {
            bench.choose_input("Add a Sprite", Purpose::Image, |bench, path| bench.add_model(&path))
        })
        .icon(Icon::Image),
        ENVIRONMENT,
    ],
    &[Action::new("Search…", |bench| bench.dialogs.push(Dialog::Palette("add: ")))
        .keys(&[(SHIFT, Key::A)])
        .icon(Icon::Search)],
];

pub const PLACING: &[Action] = &[
    tool!("Place by Highlight", Highlight)
        .keys(&[(PLAIN, Key::P)])
        .when(has_light)
        .help("Click or drag on a surface to put the selected light's highlight there."),
    tool!("Aim at Surface", Aim)
        .keys(&[(PLAIN, Key::T)])
        .when(has_light)
        .help("Click or drag on a surface to turn the selected light to it."),
];

pub const LOOK_THROUGH: Action = Action::new("Look Through Selection", look_through)
    .keys(&[(PLAIN, Key::Num0)])
    .when(|bench| {
        bench.viewpoint.through.is_some() || !bench.selected(&[Class::Light, Class::Camera]).is_empty()
    })
    .icon(Icon::Shown)
    .help("Shows the view from a camera or a light. Moving the view then steers the light.");

pub const FIT: Action = Action::new("Fit Light to Selection", Workbench::fit_light)
    .when(|bench| !bench.selected(WEARERS).is_empty())
    .icon(Icon::Rect)
    .help("Gives the selected light, or a new one, the place and shape of the selected piece.");

pub const SAVE_LOOK: Action = Action::new("Save Look", save_look)
    .keys(&[(SHIFT, Key::L)])
    .icon(Icon::Add)
    .help("Keeps the lights, environment, exposure and grading under a name.");

pub const WIPE: Action = Action::new("Compare Looks", toggle_wipe)
    .keys(&[(ALT, Key::L)])
    .when(|bench| next_look(bench).is_some())
    .on(|bench| bench.display.wipe.is_some())
    .icon(Icon::Wipe)
    .help("Shows another look on the right of a line that can be dragged.");

pub const METER: Action = Action::new("Light Meter", |bench| bench.tools.meter ^= true)
    .keys(&[(PLAIN, Key::M)])
    .on(|bench| bench.tools.meter)
    .icon(Icon::Meter)
    .help("Reads lux and nits under the cursor.");

pub const METER_EXPOSURE: Action = Action::new("Meter Exposure", meter_exposure)
    .keys(&[(SHIFT, Key::M)])
    .icon(Icon::Meter)
    .help("Sets the exposure from what the view now shows.");

pub const ON_SELECTION: &[Action] = &[
    LOOK_THROUGH,
    FIT,
    Action::new("Exclude from Light", |bench| exclude(bench, true))
        .when(|bench| has_light(bench) && !bench.selected(OBJECTS).is_empty())
        .help("With a light and some objects selected, makes the light pass them by."),
];

pub const MENU: &[&[Action]] = &[
    PLACING,
    ON_SELECTION,
    &[
        SAVE_LOOK,
        Action::new("Next Look", switch_look)
            .keys(&[(PLAIN, Key::L)])
            .when(|bench| next_look(bench).is_some())
            .icon(Icon::Look),
        WIPE,
    ],
    &[
        METER,
        METER_EXPOSURE,
        tool!("Focus on Surface", Focus)
            .keys(&[(ALT, Key::F)])
            .help("Click a surface to turn depth of field on and focus there."),
    ],
];

fn has_light(bench: &Workbench) -> bool {
    !bench.selected_lights().is_empty()
}

fn exclude(bench: &mut Workbench, excluded: bool) {
    bench.emit(command::exclude(&bench.selected_lights(), &bench.selected(OBJECTS), excluded));
}

fn bookmark(bench: &mut Workbench) {
    bench.emit(command::add_bookmark(bench.viewpoint.camera, bench.display.exposure_ev()));
    bench.wishes.push(Wish::Raise("Cameras"));
}

fn look_through(bench: &mut Workbench) {
    match bench
        .selected(&[Class::Light, Class::Camera])
        .last()
        .copied()
        .filter(|it| bench.viewpoint.through != Some(*it))
    {
        Some(item) => bench.look_through(item),
        None => bench.stop_looking_through(),
    }
}

fn meter_exposure(bench: &mut Workbench) {
    let metered = |settings: &mut sconce_renderer::settings::Settings| settings.exposure = Default::default();
    bench.emit(command::change_settings("Meter exposure", metered));
    bench.viewpoint.through.take_if(|_| bench.display.camera_ev.is_some());
    bench.display.meter_again();
}

fn save_look(bench: &mut Workbench) {
    bench.emit(looks::save(None, bench.display.exposure_ev()));
    bench.wishes.push(Wish::Raise("Looks"));
}

/// The look after the one that is showing, or the first.
fn next_look(bench: &Workbench) -> Option<Id> {
    let document = bench.session().document();
    let current = looks::current(document).and_then(|id| document.get(id).map(|look| (id, look)));
    let others = document
        .of_kind(Kind::Look)
        .filter(|(_, look)| current.is_none_or(|(_, shown)| shown.children != look.children));
    others.map(|(id, _)| id).min_by_key(|id| current.is_some_and(|(shown, _)| *id < shown))
}

fn switch_look(bench: &mut Workbench) {
    if let Some(look) = next_look(bench) {
        bench.emit(looks::switch(look));
        bench.notify(log::Level::Info, format!("Look: {}", bench.session().item_name(Item::Entry(look))));
    }
}

fn toggle_wipe(bench: &mut Workbench) {
    bench.display.wipe = next_look(bench).filter(|_| bench.display.wipe.is_none()).map(|look| (look, 0.5));
}
