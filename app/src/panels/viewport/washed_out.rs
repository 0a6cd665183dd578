//! Offers to meter again when the picture has gone nearly black or white.

use egui::Ui;
use sconce_renderer::settings::View;

use super::banners::banner;
use crate::actions::light;
use crate::widgets::{Icon, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct WashedOut {
    /// The offer was turned down, and the picture has stayed so since.
    is_meant: bool,
}

impl WashedOut {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        // A room goes dark in the first moments of a bake, which may take minutes to settle.
        let is_refining = bench.display.renderer().report().progress.is_some() && !bench.display.is_settled();
        bench.display.wanted.tones |= is_refining;
        let Some(tone) = bench.display.tones().washed_out() else { return self.is_meant = false };
        let is_final = bench.display.view == View::Final && (is_refining || bench.display.is_settled());
        if self.is_meant || !is_final || bench.session().stage().scene.instances.is_empty() {
            return;
        }
        banner(ui, theme::HOVERED, |ui| {
            ui.horizontal(|ui| {
                ui.label(format!("The picture is nearly {tone}."));
                light::METER_EXPOSURE.button(ui, bench, "Meter Again");
                self.is_meant = Icon::Close.button(ui, "Keep this exposure").clicked();
            });
        });
    }
}
