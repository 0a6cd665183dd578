//! The File menu.

use egui::Key;

use super::{Action, CTRL, CTRL_SHIFT, PLAIN};
use crate::document::Id;
use crate::document::keys::PATH;
use crate::stage::{Item, Need, is_image};
use crate::widgets::Icon;
use crate::workbench::{Dialog, Purpose, Side, Workbench};

pub const SAVE: Action =
    Action::new("Save", |bench| bench.save_then(Box::new(|_| {}))).keys(&[(CTRL, Key::S)]).icon(Icon::Store);

pub const OPEN: Action = Action::new("Open…", |bench| {
    bench.choose_input("Open", Purpose::Openable, |bench, path| match Purpose::Image.takes(&path) {
        true => bench.view_file(Side::A, path),
        false => bench.open(vec![path]),
    })
})
.keys(&[(CTRL, Key::O)])
.icon(Icon::Folder);

pub const VIEW_TEXTURE: Action = Action::new("View Texture…", |bench| {
    bench.choose_input("View Texture", Purpose::Image, |bench, path| bench.view_file(Side::A, path))
})
.icon(Icon::Folder);

pub const MENU: &[&[Action]] = &[
    &[
        Action::new("New Scene", Workbench::new_scene).keys(&[(CTRL, Key::N)]),
        OPEN,
        VIEW_TEXTURE,
        Action::new("Open Showroom", |bench| bench.open(Vec::new())),
        Action::new("Reload Files", reload)
            .keys(&[(CTRL, Key::R)])
            .help("Reads the models and images again. Edits stay."),
    ],
    &[
        SAVE,
        Action::new("Save As…", |bench| bench.save_as_then(Box::new(|_| {}))).keys(&[(CTRL_SHIFT, Key::S)]),
    ],
    &[
        Action::new("Render Image…", |bench| bench.dialogs.push(Dialog::RenderImage))
            .keys(&[(PLAIN, Key::F12)])
            .icon(Icon::Image),
        Action::new("Export glTF…", Workbench::export)
            .keys(&[(CTRL, Key::E)])
            .help("Writes a GLB with the edits and the lights."),
    ],
    &[Action::new("Quit", Workbench::quit).keys(&[(CTRL, Key::Q)])],
];

/// Asks for another file for a model or a sprite.
pub fn relink(bench: &mut Workbench, model: Id) {
    let is_sprite = bench.session().values(Item::Entry(model)).path(PATH).is_some_and(is_image);
    let purpose = if is_sprite { Purpose::Image } else { Purpose::Model };
    bench.choose_input("Relink the Model", purpose, move |bench, path| bench.relink(model, &path));
}

fn reload(bench: &mut Workbench) {
    let needs =
        Need::of_document(bench.session().document()).into_iter().filter(|need| need.path().is_some());
    bench.reload(needs.collect());
}
