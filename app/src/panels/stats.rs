//! The last frame's counters and times.

use egui::{Align2, Rect, Sense, TextStyle, Ui, WidgetInfo, WidgetType, vec2};
use serde_json::Value;

use super::Panel;
use crate::document::caption;
use crate::widgets::{number, section, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Stats;

/// A name and a value, over a bar that shows a share.
fn line(ui: &mut Ui, name: &str, value: String, share: f32) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name}: {value}")));
    let (painter, font) = (ui.painter(), TextStyle::Body.resolve(ui.style()));
    painter.rect_filled(
        Rect::from_min_size(rect.min, rect.size() * vec2(share.clamp(0.0, 1.0), 1.0)),
        2,
        theme::FILLED,
    );
    let number = painter.text(
        rect.right_center() - vec2(4.0, 0.0),
        Align2::RIGHT_CENTER,
        value,
        font.clone(),
        theme::BRIGHT,
    );
    let painter = painter.with_clip_rect(rect.with_max_x(number.left() - 6.0));
    painter.text(rect.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font, theme::TEXT);
}

/// Each counter of an object, with its share of the one called `tested` if there is one.
fn counters(ui: &mut Ui, object: &Value) {
    for (name, value) in object.as_object().into_iter().flatten() {
        if let Some(count) = value.as_u64() {
            let tested = object["tested"].as_u64().filter(|tested| *tested > 0 && name != "tested");
            line(
                ui,
                &caption(name),
                number::count(count),
                tested.map_or(0.0, |tested| count as f32 / tested as f32),
            );
        }
    }
}

impl Panel for Stats {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        bench.display.wanted.time_passes = true;
        let report = bench.display.renderer().report();
        let stats = serde_json::json!(report.stats);
        section(ui, "Frame", true, |ui| {
            line(ui, "GPU time", format!("{:.2} ms", report.gpu_ms), 0.0);
            line(ui, "CPU time", format!("{:.2} ms", report.cpu_ms), 0.0);
            line(
                ui,
                "GPU memory",
                format!("{} MiB", number::count(bench.display.gpu.memory_bytes() >> 20)),
                0.0,
            );
            counters(ui, &stats);
        });
        for (name, group) in stats.as_object().into_iter().flatten().filter(|(_, value)| value.is_object()) {
            section(ui, &caption(name), true, |ui| counters(ui, group));
        }
        section(ui, "Passes", true, |ui| {
            report
                .passes
                .iter()
                .for_each(|(name, ms)| line(ui, name, format!("{ms:.3} ms"), ms / report.gpu_ms.max(1e-6)));
        });
    }
}
