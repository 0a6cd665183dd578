//! The widget for each type of property.

use egui::{ComboBox, Id, Response, Ui};
use glam::DVec3;

use super::number::Number;
use super::theme;
use crate::document::{Key, Type, Value};

/// How a property's value is being edited.
pub struct Editing<'a> {
    pub key: Key,
    pub unit: &'a str,
    /// A distance that suits the view, for the speed of dragging.
    pub scale_m: f64,
    /// The other values that are being edited along with it.
    pub others: &'a [Value],
    /// The widget that names it.
    pub caption: Id,
}

fn components(value: &Value) -> Vec<f64> {
    match value {
        Value::Number(it) => vec![*it],
        Value::Pair(it) => it.to_array().into(),
        Value::Vector(it) => it.to_array().into(),
        _ => Vec::new(),
    }
}

/// What another item's value becomes when `old` was edited into `new`: only the axes that changed do.
pub fn merged(key: Key, old: &Value, new: &Value, other: Value) -> Value {
    match (old, new, other) {
        (Value::Vector(old), Value::Vector(new), Value::Vector(other))
            if !matches!(key.holds, Type::Color { .. }) =>
        {
            DVec3::select(old.cmpeq(*new), other, *new).into()
        }
        _ => new.clone(),
    }
}

impl Editing<'_> {
    /// Fills the width that is left, and returns whether the value was changed.
    pub fn show(&self, ui: &mut Ui, value: &mut Value) -> bool {
        let (width, mixed) = (ui.available_width(), self.others.iter().any(|other| other != value));
        let response = match (self.key.holds, &mut *value) {
            (_, Value::Switch(on)) => ui.add(egui::Checkbox::without_text(on).indeterminate(mixed)),
            (Type::Color { .. }, Value::Vector(color)) => color_button(ui, color, width),
            (Type::Choice { words, .. }, Value::Text(word)) => choice(ui, self.key.word, word, words, mixed),
            (_, Value::Text(text)) => {
                let (response, typed) =
                    super::text_field(ui, if mixed { "" } else { text }, if mixed { "—" } else { "" });
                response.labelled_by(self.caption);
                return typed.map(|typed| *text = typed).is_some();
            }
            _ => return self.numbers(ui, value),
        };
        response.labelled_by(self.caption).changed()
    }

    fn numbers(&self, ui: &mut Ui, value: &mut Value) -> bool {
        let mut numbers = components(value);
        let count = numbers.len();
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() - 3.0 * (count as f32 - 1.0)) / count as f32;
        let mut changed = false;
        for (axis, number) in numbers.iter_mut().enumerate() {
            let mut field = self.number(*number);
            field.mixed = self.others.iter().any(|other| components(other).get(axis) != Some(number));
            if count == 3 {
                field.edge = Some(theme::AXES[axis]);
            }
            changed |= field.show(ui, number, width).labelled_by(self.caption).changed();
        }
        match (value, &numbers[..]) {
            (Value::Number(it), [x]) => *it = *x,
            (Value::Pair(it), [x, y]) => (it.x, it.y) = (*x, *y),
            (Value::Vector(it), [x, y, z]) => *it = DVec3::new(*x, *y, *z),
            _ => {}
        }
        changed
    }

    fn number(&self, value: f64) -> Number<'_> {
        let free = |min: f64, speed| Number { bar: None, speed, ..Number::slider(min..=1e12, self.unit) };
        let by_ratio = |least: f64| (value.abs() * 0.01).max(least);
        match self.key.holds {
            Type::Number { min, max, .. } if self.unit == "EV" => {
                Number { speed: 0.03, bar: Some(-6.0..=6.0), ..Number::slider(min..=max, "EV") }
            }
            Type::Number { min, max, .. } if max - min <= 100.0 || ["°", "K"].contains(&self.unit) => {
                Number::slider(min..=max, self.unit)
            }
            Type::Whole { min, max, .. } => Number { whole: true, ..Number::slider(min..=max, self.unit) },
            Type::Number { default, min, max } => {
                let least = if self.unit == "m" {
                    self.scale_m * 2e-4
                } else if value == 0.0 {
                    0.01
                } else {
                    0.0
                };
                let zero = (self.unit == "m" && default == 0.0)
                    .then_some(if self.key.word == "ortho_height" { "off" } else { "auto" });
                Number { range: min..=max, zero, ..free(min, by_ratio(least)) }
            }
            Type::Size(_) => free(1e-9, by_ratio(0.0)),
            Type::Position(_) => free(-1e12, self.scale_m * 0.002),
            Type::Rotation => free(-1e12, 0.5),
            Type::Scale => free(-1e12, by_ratio(1e-6)),
            _ => free(-1e12, 0.005),
        }
    }
}

/// A swatch that opens a picker. The colour is linear, and may be brighter than 1.
pub fn color_button(ui: &mut Ui, color: &mut DVec3, width: f32) -> Response {
    let peak = color.max_element().max(1.0);
    let mut shown = (*color / peak).as_vec3().to_array();
    let usual = std::mem::replace(&mut ui.spacing_mut().interact_size, egui::vec2(width, theme::ROW - 4.0));
    let response = ui.color_edit_button_rgb(&mut shown);
    ui.spacing_mut().interact_size = usual;
    if response.changed() {
        *color = DVec3::from_array(
            shown.map(|channel| crate::document::tidy(channel.clamp(0.0, 1.0).into(), 100.0)),
        ) * peak;
    }
    response
}

pub fn combo(id: &str, selected: impl Into<egui::WidgetText>, width: f32) -> ComboBox {
    let arrow = |ui: &Ui, rect: egui::Rect, _: &egui::style::WidgetVisuals, _| {
        super::Icon::Opened.paint(ui, rect.center(), theme::WEAK)
    };
    ComboBox::from_id_salt(id).selected_text(selected).width(width).truncate().icon(arrow)
}

fn choice(ui: &mut Ui, id: &str, word: &mut String, words: &[&str], mixed: bool) -> Response {
    let mut changed = false;
    let shown = combo(id, if mixed { "—" } else { word.as_str() }, ui.available_width()).show_ui(ui, |ui| {
        for option in words {
            if ui.selectable_label(!mixed && word == option, *option).clicked() {
                (*word, changed) = ((*option).into(), true);
            }
        }
    });
    let mut response = shown.response;
    if changed {
        response.mark_changed();
    }
    response
}
