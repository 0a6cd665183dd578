//! A widget for each constant that a watched shader marks with `@tweak`.

use egui::{RichText, Ui, WidgetInfo, WidgetType};
use glam::Vec4;
use sconce_renderer::Tweak;

use crate::widgets::number::Number;
use crate::widgets::value::color_button;
use crate::widgets::{self, Icon, theme};
use crate::workbench::Workbench;

/// Those whose name or file holds `query`, under their files.
pub fn show(ui: &mut Ui, bench: &mut Workbench, query: &str) {
    let mut tweaks = bench.display.renderer().tweaks();
    tweaks.retain(|tweak| widgets::matches(&tweak.key(), query));
    for group in tweaks.chunk_by(|a, b| a.file == b.file) {
        widgets::section(ui, &group[0].file, true, |ui| group.iter().for_each(|tweak| row(ui, bench, tweak)));
    }
}

fn row(ui: &mut Ui, bench: &mut Workbench, tweak: &Tweak) {
    let key = tweak.key();
    let before = bench.display.debug.tuned.get(&key).map_or(tweak.default, |tuned| tuned.1);
    let (mut value, is_tuned) = (before, before != tweak.default);
    let caption = RichText::new(&tweak.name).color(if is_tuned { theme::EDITED } else { theme::TEXT });
    let (_, end) = widgets::field(ui, caption, |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        edit(ui, tweak, &mut value, ui.available_width() - theme::ROW - 2.0);
        if is_tuned && Icon::Store.button(ui, &format!("Write {} to the source", tweak.name)).clicked() {
            bench.write_tweak(tweak, value);
        }
    });
    if is_tuned
        && widgets::within(ui, end, |ui| Icon::Reset.button(ui, &format!("Reset {}", tweak.name))).clicked()
    {
        bench.display.debug.tuned.remove(&key);
    } else if value != before {
        bench.display.debug.tuned.insert(key, (tweak.default, value));
    }
}

fn edit(ui: &mut Ui, tweak: &Tweak, value: &mut Vec4, width: f32) {
    let name = |response: egui::Response, kind| {
        response.widget_info(|| WidgetInfo::labeled(kind, true, &tweak.name))
    };
    if tweak.kind == "bool" {
        let mut on = value.x != 0.0;
        name(ui.checkbox(&mut on, ""), WidgetType::Checkbox);
        return value.x = on.into();
    }
    let numbers = if tweak.is_color { 3 } else { 0 }..tweak.components;
    let width = width / (numbers.len() + usize::from(tweak.is_color)) as f32 - 2.0;
    if tweak.is_color {
        let mut color = value.truncate().as_dvec3();
        name(color_button(ui, &mut color, width), WidgetType::ColorButton);
        *value = color.as_vec3().extend(value.w);
    }
    for at in numbers {
        let (mut number, [least, most]) = (f64::from(value[at]), tweak.range.map(f64::from));
        let field = Number { whole: tweak.kind.ends_with("int"), ..Number::slider(least..=most, "") };
        name(field.show(ui, &mut number, width), WidgetType::DragValue);
        value[at] = number as f32;
    }
}
