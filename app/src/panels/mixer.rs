//! Every light as a row with its colour and level, as on a lighting desk.

use std::collections::BTreeMap;

use egui::{Button, Color32, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::Panel;
use crate::actions::{self, light};
use crate::command;
use crate::document::Key;
use crate::document::keys::*;
use crate::stage::Item;
use crate::widgets::number::{Number, short};
use crate::widgets::theme::{self, ROW};
use crate::widgets::{self, Icon, ListRow};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Mixer {
    search: String,
}

/// One light, or the lights of a group.
struct Strip<'a> {
    lights: &'a [Item],
    group: Option<&'a str>,
    indented: bool,
}

impl Panel for Mixer {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        ui.horizontal(|ui| {
            egui::Popup::menu(&ui.add(Icon::Add.with_text("Add Light")))
                .show(|ui| actions::menu(ui, bench, &[light::LIGHTS]));
            widgets::search(ui, &mut self.search, "Search lights", ui.available_width().min(200.0));
        });
        strips(ui, bench, &self.search.to_lowercase(), ScrollArea::vertical().auto_shrink(false));
    }
}

/// The lights whose name or group holds the query.
pub fn strips(ui: &mut Ui, bench: &mut Workbench, query: &str, scroll: ScrollArea) {
    let session = bench.session();
    let mut groups: BTreeMap<String, Vec<Item>> = BTreeMap::new();
    for (item, _) in session.stage().lights(session.document()) {
        let group = session.tree().edits(session.document(), item).text(GROUP);
        if query.is_empty()
            || widgets::matches(&session.item_name(item), query)
            || widgets::matches(group, query)
        {
            groups.entry(group.into()).or_default().push(item);
        }
    }
    if groups.is_empty() {
        return widgets::hint(ui, "No lights.");
    }
    let mut strips = Vec::new();
    for (name, lights) in &groups {
        let indented = !name.is_empty();
        strips.extend(indented.then_some(Strip { lights, group: Some(name), indented: false }));
        strips.extend(lights.chunks(1).map(|lights| Strip { lights, group: None, indented }));
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    scroll.show_rows(ui, ROW, strips.len(), |ui, shown| {
        for strip in &strips[shown] {
            ui.scope_builder(egui::UiBuilder::new().id(ui.id().with((strip.lights[0], strip.group))), |ui| {
                strip.show(ui, bench)
            });
        }
    });
}

impl Strip<'_> {
    fn show(&self, ui: &mut Ui, bench: &mut Workbench) {
        let (first, session) = (self.lights[0], bench.session());
        let (values, name) =
            (session.values(first), self.group.map_or_else(|| session.item_name(first), Into::into));
        let edits = |light: &Item| session.tree().edits(session.document(), *light);
        let [muted, solo] = [MUTED, SOLO].map(|key| self.lights.iter().all(|light| edits(light).switch(key)));
        let dim =
            muted || self.lights.iter().all(|it| session.tree().inherits(session.document(), *it, HIDDEN));
        let stops: Vec<f64> = self.lights.iter().map(|light| edits(light).number(STOPS)).collect();
        let selected = session.selection().contains(&first)
            && self.lights.iter().all(|it| session.selection().contains(it));
        let (icon, tint) =
            if self.group.is_some() { (Icon::Folder, theme::WEAK) } else { super::icon(session, first) };

        let width = ui.available_width() - 6.0;
        let wide = width > 520.0;
        let fader = (width * 0.3).max(70.0);
        let controls = fader + 2.0 * 24.0 + 36.0 + if wide { 92.0 + 96.0 } else { 0.0 };
        let margins = (if self.indented { 16.0 } else { 2.0 }, 0.0);
        let (whole, _) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
        let (left, right) = whole.split_left_right_at_x(whole.right() - controls);
        let row = ListRow { icon, tint, name: &name, selected, dim, margins };
        let (response, _) =
            widgets::within(ui, left.with_max_x(left.right() - 6.0), |ui| row.show(ui, Sense::click()));
        if response.clicked() {
            if self.group.is_some() {
                bench.select(self.lights.to_vec())
            } else {
                bench.click(first, super::extends(ui))
            }
        }
        super::item_menu(&response, bench, self.group.is_none().then_some(first));

        widgets::within(ui, right, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.switch(ui, bench, (SOLO, "S", "Solo", theme::WARNING), solo, &name);
            self.switch(ui, bench, (MUTED, "M", "Mute", theme::ERROR), muted, &name);
            let mut color = values.vector(COLOR);
            if widgets::value::color_button(ui, &mut color, 32.0).on_hover_text("Color").changed() {
                bench.emit(command::set(self.lights, COLOR, color));
            }
            let mean = stops.iter().sum::<f64>() / stops.len() as f64;
            let mut level = mean;
            let field = Number {
                speed: 12.0 / f64::from(fader),
                bar: Some(-6.0..=6.0),
                ..Number::slider(-32.0..=32.0, "EV")
            };
            let response = field.show(ui, &mut level, fader).on_hover_text(STOPS.help);
            response
                .widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, format!("Stops of {name}")));
            if response.changed() {
                let moved = |(light, own): (&Item, &f64)| {
                    (*light, Some(crate::document::tidy(own + level - mean, 100.0).into()))
                };
                bench.emit(command::set_each(STOPS, self.lights.iter().zip(&stops).map(moved).collect()));
            }
            if wide {
                let unit = if values.text(KIND) == "sun" { "lx" } else { "cd" };
                let text = format!("{} {unit}", short(values.number(INTENSITY) * level.exp2()));
                ui.add_sized(
                    [92.0, ROW],
                    egui::Label::new(
                        RichText::new(if self.group.is_some() { "" } else { &text }).color(theme::WEAK),
                    )
                    .truncate(),
                );
                let (field, typed) = widgets::text_field(ui, values.text(GROUP), "No group");
                field.on_hover_text(GROUP.help).widget_info(|| {
                    WidgetInfo::labeled(WidgetType::TextEdit, true, format!("Group of {name}"))
                });
                typed.into_iter().for_each(|group| bench.emit(command::set(self.lights, GROUP, group)));
            }
        });
    }

    fn switch(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench,
        (key, letter, verb, lit): (Key, &str, &str, Color32),
        on: bool,
        name: &str,
    ) {
        ui.spacing_mut().button_padding.x = 0.0;
        let text = RichText::new(letter).font(widgets::fonts::strong()).color(if on {
            theme::WINDOW
        } else {
            theme::WEAK
        });
        let response =
            ui.add_sized([ROW, ROW - 2.0], Button::new(text).fill(if on { lit } else { theme::RAISED }));
        response
            .widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, on, format!("{verb} {name}")));
        if response.on_hover_text(format!("{verb}. {}", key.help)).clicked() {
            bench.emit(command::set(self.lights, key, !on).labelled(verb));
        }
    }
}
