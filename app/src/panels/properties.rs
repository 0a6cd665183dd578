//! Rows that edit one property of several items at once.

use egui::{RichText, Sense, Ui, WidgetInfo, WidgetType};
use glam::DVec3;

use crate::command;
use crate::document::keys::{IES, INTENSITY, KIND, NAME, POSITION};
use crate::document::{Key, Record, Type, Value};
use crate::stage::Item;
use crate::widgets::value::{Editing, merged};
use crate::widgets::{self, Icon, theme};
use crate::workbench::{Purpose, Workbench};

/// Whether values differ is judged from this many of the items.
const SAMPLED: usize = 64;

pub struct Properties<'a> {
    pub items: &'a [Item],
    /// Of the last item, then of some before it.
    values: Vec<Record>,
}

impl<'a> Properties<'a> {
    /// `None` if there are no items.
    pub fn of(bench: &Workbench, items: &'a [Item]) -> Option<Self> {
        let values: Vec<Record> =
            items.iter().rev().take(SAMPLED).map(|item| bench.session().values(*item)).collect();
        (!values.is_empty()).then_some(Self { items, values })
    }

    pub fn shown(&self) -> &Record {
        &self.values[0]
    }

    pub fn rows(&self, ui: &mut Ui, bench: &mut Workbench, keys: &[Key]) {
        keys.iter().for_each(|key| self.row(ui, bench, key, &key.label()));
    }

    pub fn row(&self, ui: &mut Ui, bench: &mut Workbench, key: Key, caption: &str) {
        self.custom_row(ui, bench, key, caption, |ui, bench, caption| match key.holds {
            Type::File => self.file(ui, bench, key),
            _ => self.editor(ui, bench, key, caption),
        });
    }

    /// The caption and the reset button, around a field of the caller's.
    pub fn custom_row(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench,
        key: Key,
        caption: &str,
        field: impl FnOnce(&mut Ui, &mut Workbench, egui::Id),
    ) {
        let session = bench.session();
        let edited = self
            .items
            .iter()
            .rev()
            .take(SAMPLED)
            .any(|item| session.tree().edits(session.document(), *item).has(key));
        // What the document itself brings has nothing to differ from.
        let overrides = edited
            && self.items.iter().any(|item| !matches!(item, Item::Entry(_)) || *item == Item::SETTINGS);
        let text = RichText::new(caption).color(if overrides { theme::EDITED } else { theme::WEAK });
        ui.push_id(key.word, |ui| {
            let (label, slot) = widgets::field(ui, text, |ui, caption| field(ui, bench, caption));
            label.on_hover_ui(|ui| {
                ui.label(key.help);
                ui.label(RichText::new(key.word).monospace().color(theme::FAINT));
            });
            if edited && ![KIND, NAME].contains(&key) && reset_button(ui, slot, caption, overrides).clicked()
            {
                bench.emit(command::reset(self.items, key));
            }
        });
    }

    pub fn editor(&self, ui: &mut Ui, bench: &mut Workbench, key: Key, caption: egui::Id) {
        let session = bench.session();
        // Under a scaled parent, such as a model in millimetres, a position is still shown in metres.
        let metres = |item: Item| {
            let parent = session.tree().world_from_local(session.document(), session.tree().parent(item));
            let scale = DVec3::from([parent.x_axis, parent.y_axis, parent.z_axis].map(DVec3::length));
            scale.map(|scale| if key == POSITION && scale > 0.0 { scale } else { 1.0 })
        };
        let scaled = |value: Value, factor: DVec3| {
            if let Value::Vector(it) = value { (it * factor).into() } else { value }
        };
        let shown = |(item, values): (&Item, &Record)| scaled(values.value(key), metres(*item));
        let all: Vec<Value> = self.items.iter().rev().zip(&self.values).map(shown).collect();
        let unit = if key == INTENSITY && self.shown().text(KIND) == "sun" { "lx" } else { key.unit };
        let (old, mut new) = (&all[0], all[0].clone());
        if (Editing { key, unit, scale_m: bench.viewpoint.distance_m, others: &all[1..], caption })
            .show(ui, &mut new)
        {
            let value = |item: &Item| {
                let merged = merged(key, old, &new, shown((item, &session.values(*item))));
                (*item, Some(scaled(merged, metres(*item).recip()).tidied()))
            };
            bench.emit(command::set_each(key, self.items.iter().map(value).collect()));
        }
    }

    fn file(&self, ui: &mut Ui, bench: &mut Workbench, key: Key) {
        let name =
            self.shown().path(key).and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
        let purpose = match key {
            _ if self.items == [Item::SETTINGS] => Purpose::Lut,
            _ if key == IES => Purpose::Profile,
            _ => Purpose::Image,
        };
        file_slot(ui, bench, self.items, key, purpose, name.as_deref());
    }
}

/// A button that chooses a file for a property, and that takes one dropped on it.
pub fn file_slot(
    ui: &mut Ui,
    bench: &mut Workbench,
    items: &[Item],
    key: Key,
    purpose: Purpose,
    name: Option<&str>,
) -> egui::Response {
    let button = file_button(ui, name).on_hover_text("Click to choose a file, or drop one here.");
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{} file", key.label())));
    let items = items.to_vec();
    if let Some(path) = bench.take_dropped(ui, button.rect, purpose) {
        bench.set_file(&items, key, &path);
    } else if button.clicked() {
        bench.choose_input("Choose a File", purpose, move |bench, path| bench.set_file(&items, key, &path));
    }
    button
}

/// Fills the width that is left.
fn file_button(ui: &mut Ui, name: Option<&str>) -> egui::Response {
    let text = name.map_or(RichText::new("Choose…").color(theme::WEAK), RichText::new);
    let button = egui::Button::image_and_text(Icon::Image.image(theme::WEAK), text).truncate();
    ui.add(button.min_size(egui::vec2(ui.available_width(), theme::ROW)))
}

/// One that does not stand out shows only while the pointer is on its row.
fn reset_button(ui: &mut Ui, slot: egui::Rect, caption: &str, stands_out: bool) -> egui::Response {
    let response = ui.interact(slot, ui.id().with("reset"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Reset {caption}")));
    if stands_out || ui.rect_contains_pointer(slot.with_min_x(ui.max_rect().left())) {
        Icon::Reset.paint(
            ui,
            slot.center() + egui::vec2(2.0, 0.0),
            if response.hovered() { theme::BRIGHT } else { theme::FAINT },
        );
    }
    response.on_hover_text("Reset")
}

/// A field for an item's name.
pub fn name_field(ui: &mut Ui, bench: &mut Workbench, item: Item) {
    let name = bench.session().item_name(item);
    let (response, typed) = ui.push_id(item, |ui| widgets::text_field(ui, &name, "Name")).inner;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Name"));
    if bench.renaming.take_if(|renamed| *renamed == item).is_some() {
        widgets::focus_and_select_all(&response, &name);
    }
    if let Some(typed) = typed {
        bench.emit(command::set(&[item], NAME, typed).labelled("Rename"));
    }
}

/// A row of a short list, whose name is typed over after a double click. Returns the row.
pub fn named_row(
    ui: &mut Ui,
    bench: &mut Workbench,
    item: Item,
    row: widgets::ListRow,
    typing: &mut Option<Item>,
) -> egui::Response {
    let is_typing = *typing == Some(item);
    let (response, room) =
        widgets::ListRow { name: if is_typing { "" } else { row.name }, ..row }.show(ui, Sense::click());
    if response.double_clicked() {
        (*typing, bench.renaming) = (Some(item), Some(item));
    } else if is_typing {
        widgets::within(ui, room, |ui| name_field(ui, bench, item));
        typing.take_if(|_| ui.memory(|memory| memory.focused().is_none()));
    }
    response
}
