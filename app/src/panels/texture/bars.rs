//! The texture viewer's controls.

use egui::{Button, Popup, RichText, Ui, WidgetInfo, WidgetType, vec2};
use sconce_renderer::{Comparison, Source};

use super::TexturePanel;
use super::canvas::FACES;
use crate::actions::file;
use crate::output::Format;
use crate::panels::histogram;
use crate::widgets::number::{Number, count};
use crate::widgets::value::combo;
use crate::widgets::{Icon, theme};
use crate::workbench::{Purpose, Side, Subject, Workbench};

/// A caption and its field, which wrap together.
fn number(ui: &mut Ui, caption: &str, field: Number, value: f64, width: f32) -> f64 {
    let mut value = value;
    let room = vec2(width + 8.0 * caption.len() as f32, theme::ROW);
    ui.allocate_ui_with_layout(room, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.weak(caption);
        field
            .show(ui, &mut value, width)
            .widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, caption));
    });
    value
}

fn index(ui: &mut Ui, caption: &str, value: &mut u32, count: u32) {
    if count > 1 {
        let slider = Number::slider(0.0..=f64::from(count - 1), "");
        let field = Number { speed: f64::from(count) / 150.0, whole: true, ..slider };
        *value = number(ui, caption, field, f64::from(*value), 52.0) as u32;
    }
}

fn switch(ui: &mut Ui, on: &mut bool, text: impl Into<RichText>, help: &str) -> egui::Response {
    let response = ui.add(Button::selectable(*on, text.into())).on_hover_text(help);
    *on ^= response.clicked();
    response
}

impl TexturePanel {
    pub(super) fn bars(&mut self, ui: &mut Ui, bench: &mut Workbench, source: &Source) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal_wrapped(|ui| {
            self.files(ui, bench);
            ui.separator();
            self.surfaces(ui, bench, source);
        });
        ui.horizontal_wrapped(|ui| {
            self.channels(ui);
            ui.separator();
            self.tones(ui, bench, source);
            ui.separator();
            self.marks(ui, source);
        });
    }

    fn files(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        file::VIEW_TEXTURE.tool_button(ui, bench);
        Popup::menu(&Icon::Store.button(ui, "Save the image")).show(|ui| {
            for (format, text) in [(Format::Png, "PNG, as Shown…"), (Format::Exr, "EXR, Linear Values…")]
            {
                if ui.button(text).clicked() {
                    bench.save_viewed(format, self.surface, self.levels);
                }
            }
        });
        if Icon::Close.button(ui, "Close the image").clicked() {
            bench.viewing.close(Side::A);
        }
        let compares = bench.viewing.get(Side::B).is_some();
        Popup::menu(&ui.add(Icon::Wipe.with_text("Compare").selected(compares))).show(|ui| {
            if ui.button("With a File…").clicked() {
                bench.choose_input("Compare With", Purpose::Image, |bench, path| {
                    bench.view_file(Side::B, path)
                });
            }
            let is_live = bench.viewing.get(Side::A).is_some_and(|it| matches!(it.subject, Subject::Live));
            if is_live && ui.button("With Itself, Frozen Now").clicked() {
                bench.freeze_target();
            }
            if compares && ui.button("Swap Sides").clicked() {
                bench.viewing.swap();
            }
            if compares && ui.button("Stop Comparing").clicked() {
                bench.viewing.close(Side::B);
            }
        });
        for way in Comparison::ALL.iter().filter(|_| compares) {
            ui.selectable_value(&mut self.comparison, *way, crate::document::caption(way.word()))
                .on_hover_text(way.help());
        }
    }

    fn surfaces(&mut self, ui: &mut Ui, bench: &Workbench, source: &Source) {
        self.canvas.zoom_buttons(ui, source.size(self.surface));
        let surface = &mut self.surface;
        index(ui, "Mip", &mut surface.mip, source.mips);
        index(ui, "Layer", &mut surface.layer, source.layers);
        index(ui, "Slice", &mut surface.slice, source.mip_size(surface.mip).z);
        if source.faces == 6 {
            ui.selectable_value(&mut surface.unfolded, true, "Unfolded");
            for (face, name) in (0..).zip(FACES) {
                if ui.selectable_label(!surface.unfolded && surface.face == face, name).clicked() {
                    (surface.face, surface.unfolded) = (face, false);
                }
            }
        }
        let writers = bench.display.renderer().writers();
        if bench.views_live() && (!writers.is_empty() || self.after.is_some()) {
            let name = |after: Option<usize>| {
                after
                    .and_then(|at| writers.get(at))
                    .map_or("At the frame's end".into(), |it| format!("After {it}"))
            };
            let menu = combo("after", name(self.after), 160.0).show_ui(ui, |ui| {
                for after in (0..writers.len()).map(Some).chain([None]) {
                    ui.selectable_value(&mut self.after, after, name(after));
                }
            });
            menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "After which pass"));
        }
    }

    fn channels(&mut self, ui: &mut Ui) {
        let before = self.levels.channels;
        for (at, name) in ["R", "G", "B", "A"].into_iter().enumerate() {
            let text = RichText::new(name)
                .color(theme::AXES.get(at).map_or(theme::BRIGHT, |it| it.lerp_to_gamma(theme::BRIGHT, 0.45)));
            let help =
                "Click for this channel alone, and again for all. Shift+click adds it or takes it away.";
            if switch(ui, &mut self.levels.channels[at], text, help).clicked() && !crate::panels::extends(ui)
            {
                let alone = std::array::from_fn(|channel| channel == at);
                self.levels.channels = if before == alone { [true; 4] } else { alone };
            }
        }
    }

    fn tones(&mut self, ui: &mut Ui, bench: &Workbench, source: &Source) {
        let levels = &mut self.levels;
        let stops = Number { speed: 0.05, ..Number::slider(-32.0..=32.0, "") };
        levels.exposure_ev = number(ui, "EV", stops, levels.exposure_ev.into(), 52.0) as f32;
        let speed = f64::from((levels.range.y - levels.range.x).abs()).max(1e-9) / 200.0;
        let point = || Number { speed, bar: None, ..Number::slider(-3e38..=3e38, "") };
        levels.range.x = number(ui, "Black", point(), levels.range.x.into(), 60.0) as f32;
        histogram::paint(ui, &self.tones.0, vec2(100.0, theme::ROW));
        levels.range.y = number(ui, "White", point(), levels.range.y.into(), 60.0) as f32;
        switch(
            ui,
            &mut levels.linear,
            "Linear",
            "The values are linear light, to be encoded as sRGB for the screen.",
        );
        if ui
            .button("Auto")
            .on_hover_text("Fit black and white to the least and the greatest value")
            .clicked()
        {
            self.fits_levels = true;
        }
        if Icon::Reset.button(ui, "Reset the levels").clicked() {
            self.reset_levels(bench, source);
        }
    }

    fn marks(&mut self, ui: &mut Ui, source: &Source) {
        let spread = self.spread.0;
        switch(ui, &mut self.marks_invalid, "NaN/Inf", "Paints NaN magenta and infinity yellow.");
        let negative =
            format!("Paints negative values blue. {} texels have one.", count(spread.negative.into()));
        switch(ui, &mut self.marks_negative, "Negative", &negative);
        if let Some(texel) = spread.invalid_at {
            let text =
                format!("{} NaN, {} infinite", count(spread.nan.into()), count(spread.infinite.into()));
            if ui.button(RichText::new(text).color(theme::ERROR)).on_hover_text("Go to one of them").clicked()
            {
                self.canvas.go_to(texel, source.size(self.surface));
            }
        }
    }
}
