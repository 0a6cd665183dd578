//! The controls of the path-traced reference, and the progress of a bake.

use egui::{ProgressBar, Ui};
use sconce_renderer::settings::Comparison;

use super::banners::banner;
use crate::actions::rays;
use crate::command::change_settings;
use crate::widgets::theme;
use crate::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let report = bench.display.renderer().report();
    let is_working = !bench.display.is_settled() && bench.display.failure.is_none();
    let (progress, error) = (report.progress.filter(|_| is_working), report.reference_error);
    if let Some(mut compare) = bench.display.reference {
        banner(ui, theme::ACCENT, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (choice, label) in [(Comparison::Off, "Reference"), (Comparison::Wipe, "Wipe"), (Comparison::Error, "Error")] {
                    ui.selectable_value(&mut compare, choice, label);
                }
                bench.display.reference = Some(compare);
                let mut denoise = bench.session().document().settings().reference.denoise;
                if ui.checkbox(&mut denoise, "Denoise").changed() {
                    bench.emit(change_settings("Switch the denoiser", move |it| it.reference.denoise = denoise));
                }
                if let Some(error) = error {
                    ui.separator();
                    ui.label(format!("Real time is {:.1}% off", error * 100.0))
                        .on_hover_text("Its absolute error, as a share of the reference's light. In the heat map, blue is right and red is 100% off.");
                }
                rays::REFERENCE.button(ui, bench, "Done");
            });
        });
    }
    if let Some((work, done)) = progress {
        banner(ui, theme::HOVERED, |ui| {
            ui.horizontal(|ui| {
                ui.label(work);
                ui.add(ProgressBar::new(done).desired_width(120.0).desired_height(6.0));
            });
        });
    }
}
