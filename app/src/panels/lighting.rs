//! Exposure, the sun and the environment in one place.

use egui::Ui;
use sconce_renderer::settings::ExposureMode;

use super::properties::Properties;
use super::{Panel, histogram, sun};
use crate::actions::light;
use crate::command;
use crate::document::keys::*;
use crate::document::{Key, Kind, setting_key};
use crate::stage::Item;
use crate::widgets::number::Number;
use crate::widgets::{self, section, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Lighting;

impl Panel for Lighting {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let (Some(settings), Some(environment)) =
            (Properties::of(bench, &[Item::SETTINGS]), Properties::of(bench, &[Item::ENVIRONMENT]))
        else {
            return;
        };
        section(ui, "Exposure", true, |ui| {
            histogram::show(ui, bench);
            widgets::field(ui, "Exposure", |ui, caption| {
                exposure(ui, bench, ui.available_width() - theme::ROW - 6.0).labelled_by(caption);
                light::METER_EXPOSURE.tool_button(ui, bench);
            });
            settings.rows(
                ui,
                bench,
                &["exposure.mode", "tonemap.curve"]
                    .map(setting_key)
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>(),
            );
        });
        section(ui, "Sun", true, |ui| sun_rows(ui, bench));
        section(ui, "Environment", true, |ui| {
            environment.row(ui, bench, PATH, "Image");
            let has_image = environment.shown().path(PATH).is_some();
            environment.rows(ui, bench, &[if has_image { SKY_ROTATION } else { SKY }, SKY_INTENSITY]);
            setting_key("background.visible")
                .into_iter()
                .for_each(|key| settings.row(ui, bench, key, "Background"));
            setting_key("background.blur").into_iter().for_each(|key| settings.row(ui, bench, key, "Blur"));
        });
        section(ui, "Lights", false, |ui| {
            super::mixer::strips(ui, bench, "", egui::ScrollArea::vertical().max_height(200.0))
        });
        let shown_above = |key: &Key| {
            ["exposure.", "background."].iter().any(|group| key.word.starts_with(group))
                || key.word == "tonemap.curve"
        };
        let others: Vec<Key> = Kind::Settings
            .keys()
            .iter()
            .copied()
            .filter(|key| command::looks::holds_setting(key) && !shown_above(key))
            .collect();
        super::tweaks::groups(ui, bench, &others, false);
    }
}

/// The exposure of the camera that is looked through if it keeps one, else the scene's.
pub fn exposure(ui: &mut Ui, bench: &mut Workbench, width: f32) -> egui::Response {
    let own = bench
        .viewpoint
        .through
        .filter(|_| bench.display.camera_ev.is_some())
        .map(|camera| (camera, EXPOSURE));
    let (item, key) =
        own.or(setting_key("exposure.ev").map(|key| (Item::SETTINGS, key))).unwrap_or((Item::Root, EXPOSURE));
    let mut ev = bench.session().values(item).number(key);
    // On top of the meter it is a small correction; by itself it spans starlight to noon.
    let is_absolute =
        own.is_some() || bench.session().document().settings().exposure.mode == ExposureMode::Manual;
    let reach = if is_absolute { 18.0 } else { 6.0 };
    let field = Number { speed: 0.03, bar: Some(-reach..=reach), ..Number::slider(-32.0..=32.0, "EV") };
    let response = field.show(ui, &mut ev, width).on_hover_text(key.help);
    if response.changed() {
        bench.emit(command::set(&[item], key, crate::document::tidy(ev, 100.0)).labelled("Set exposure"));
    }
    response
}

fn sun_rows(ui: &mut Ui, bench: &mut Workbench) {
    let stage = bench.session().stage();
    let light = |index: u32| &stage.scene.lights[index as usize];
    let suns = stage
        .lights(bench.session().document())
        .filter(|(_, index)| matches!(light(*index).light.kind, sconce_assets::light::LightKind::Sun { .. }));
    let Some((sun, index)) =
        suns.max_by(|a, b| light(a.1).light.intensity.total_cmp(&light(b.1).light.intensity))
    else {
        return light::ADD_SUN.button(ui, bench, "Add a Sun");
    };
    sun::controls(ui, bench, sun, light(index).direction());
    if let Some(sun) = Properties::of(bench, &[sun]) {
        sun.rows(ui, bench, &[INTENSITY, COLOR, TEMPERATURE, DIAMETER]);
    }
}
