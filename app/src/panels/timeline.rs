//! Choosing, playing and scrubbing the models' animations.

use egui::{DragValue, Slider, Ui};

use super::Panel;
use crate::stage::Moment;
use crate::widgets::{self, Icon};
use crate::workbench::Workbench;

const REST: &str = "Rest pose";

#[derive(Default)]
pub struct Timeline;

fn chooser(ui: &mut Ui, bench: &mut Workbench) {
    let chosen = bench.session().stage().moment().map(|it| it.animation.clone());
    let menu =
        widgets::value::combo("animation", chosen.as_deref().unwrap_or(REST), 180.0).show_ui(ui, |ui| {
            if ui.selectable_label(chosen.is_none(), REST).clicked() {
                bench.seek(None);
            }
            for (animation, _) in bench.session().tree().animations() {
                if ui.selectable_label(chosen.as_ref() == Some(&animation), &animation).clicked() {
                    bench.seek(Some(Moment { animation, time_s: 0.0 }));
                }
            }
        });
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "Animation"));
}

impl Panel for Timeline {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let Some((moment, length_s)) = bench.session().moment_or_first() else {
            return widgets::hint(ui, "No model in this scene has an animation.");
        };
        let mut time_s = moment.time_s;
        let typed = ui.horizontal(|ui| {
            chooser(ui, bench);
            let (icon, label) =
                if bench.playback.is_playing() { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            if icon.button(ui, label).clicked() {
                bench.toggle_playing();
            }
            bench.playback.looping ^= Icon::Loop.toggle(ui, bench.playback.looping, "Loop").clicked();
            let number = DragValue::new(&mut time_s).range(0.0..=length_s).clamp_existing_to_range(false);
            let typed = ui.add(number.speed(0.01).fixed_decimals(2).suffix(" s")).changed();
            ui.weak(format!("of {length_s:.2} s"));
            typed
        });
        ui.spacing_mut().slider_width = ui.available_width();
        let track =
            Slider::new(&mut time_s, 0.0..=length_s).clamping(egui::SliderClamping::Edits).smart_aim(false);
        let track = ui.add(track.show_value(false).trailing_fill(true));
        track.widget_info(|| egui::WidgetInfo::slider(true, time_s.into(), "Time"));
        if typed.inner || track.changed() || track.dragged() {
            bench.seek(Some(Moment { time_s, ..moment }));
        }
    }
}
