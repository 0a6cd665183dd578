//! The list of keys and mouse gestures.

use egui::{ScrollArea, Ui};

use super::dialogs::{Outcome, buttons, heading};
use crate::actions::Action;

const MOUSE: [(&str, &str); 9] = [
    ("Select; again for its part, then its piece", "Click"),
    ("Select the piece", "Alt+Click"),
    ("Add to the selection", "Shift+Click"),
    ("Orbit", "Drag, or middle drag"),
    ("Pan", "Shift+Drag"),
    ("Zoom", "Wheel, or Ctrl+Drag"),
    ("Look around", "Right drag"),
    ("Fly", "Right button + W A S D Q E"),
    ("Interface size", "Ctrl + and Ctrl −"),
];

pub fn show(ui: &mut Ui) -> Outcome {
    heading(ui, "Keys and Mouse");
    let keys = Action::all()
        .filter(|(_, action)| !action.keys.is_empty())
        .map(|(_, action)| (action.label, action.shortcut(ui.ctx())));
    let lines: Vec<(&str, String)> =
        MOUSE.into_iter().map(|(what, how)| (what, how.into())).chain(keys).collect();
    let height = ui.ctx().content_rect().height() * 0.6;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_max_width(ui.available_width() - 12.0);
        lines
            .into_iter()
            .for_each(|(what, how)| _ = egui::Sides::new().show(ui, |ui| ui.label(what), |ui| ui.weak(how)));
    });
    buttons(ui, &[])
}
