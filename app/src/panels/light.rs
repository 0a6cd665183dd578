//! The inspector's rows for lights.

use egui::Ui;
use sconce_assets::light::LightKind;

use super::properties::Properties;
use crate::actions::light;
use crate::command;
use crate::document::keys::*;
use crate::stage::{Item, lights};
use crate::widgets::number::Number;
use crate::widgets::{self, Icon, section};
use crate::workbench::Workbench;

pub fn rows(ui: &mut Ui, bench: &mut Workbench, lights: &Properties) {
    let kind = lights.shown().text(KIND);
    section(ui, "Light", true, |ui| {
        lights.rows(ui, bench, &[KIND, COLOR, TEMPERATURE, INTENSITY]);
        flux(ui, bench, lights.items);
        lights.rows(ui, bench, &[STOPS]);
        lights.rows(ui, bench, lights::shape_keys(kind));
        lights.rows(ui, bench, &[SHADOWS, GROUP]);
        exclusions(ui, bench, lights);
        ui.horizontal_wrapped(|ui| {
            light::PLACING[0].button(ui, bench, "Highlight");
            light::PLACING[1].button(ui, bench, "Aim");
            light::LOOK_THROUGH.button(ui, bench, "Look");
        });
    });
    if kind != "sun" {
        section(
            ui,
            "Shaping",
            [IES, PROJECTION, CLIP].into_iter().any(|key| lights.shown().has(key)),
            |ui| {
                lights.rows(ui, bench, &[IES, PROJECTION, CLIP]);
                lights.rows(ui, bench, if lights.shown().switch(CLIP) { &[CLIP_MIN, CLIP_MAX] } else { &[] });
            },
        );
    }
}

/// The intensity once more, as the lumens on a lamp's box.
fn flux(ui: &mut Ui, bench: &mut Workbench, items: &[Item]) {
    let session = bench.session();
    let per_candela = |item: Item| {
        let light = session
            .stage()
            .light(session.document(), item)
            .filter(|it| !matches!(it.kind, LightKind::Sun { .. }))?;
        let profile = session.values(item).path(IES).and_then(|path| session.library().profile(path));
        Some(profile.map_or(lights::lumens_per_candela(light.kind), |it| it.lumens_per_candela))
    };
    let Some((&last, factor)) = items.last().and_then(|last| Some((last, per_candela(*last)?))) else {
        return;
    };
    let (mut lumens, mut changed) = (session.values(last).number(INTENSITY) * factor, false);
    let (caption, _) = widgets::field(ui, "Flux", |ui, caption| {
        let field =
            Number { bar: None, speed: (lumens * 0.01).max(1e-3), ..Number::slider(0.0..=1e12, "lm") };
        changed = field.show(ui, &mut lumens, ui.available_width()).labelled_by(caption).changed();
    });
    caption.on_hover_text("All the light that it gives off. Typing here sets the intensity.");
    if changed {
        let intensity = |item: &Item| Some((*item, Some(((lumens / per_candela(*item)?) as f32).into())));
        bench.emit(command::set_each(INTENSITY, items.iter().filter_map(intensity).collect()));
    }
}

fn exclusions(ui: &mut Ui, bench: &mut Workbench, lights: &Properties) {
    let session = bench.session();
    let entry = |handle: &String| {
        session
            .document()
            .entries()
            .filter(|(_, entry)| entry.handle() == handle)
            .min_by_key(|(_, entry)| entry.precedence())
    };
    let excluded =
        lights.shown().names(EXCLUDES).iter().filter_map(|handle| session.tree().target(entry(handle)?.0));
    for object in excluded.collect::<Vec<_>>() {
        widgets::field(ui, "Excludes", |ui, _| {
            let button = Icon::Close.with_text(&bench.session().item_name(object)).truncate();
            if ui.add(button).on_hover_text("Light it again").clicked() {
                bench.emit(command::exclude(lights.items, &[object], false));
            }
        });
    }
}
