//! The inspector's rows for materials.

use egui::Ui;
use sconce_assets::material::Slot;

use super::properties::{Properties, file_slot};
use crate::actions::edit;
use crate::command;
use crate::command::materials::{self, Preset};
use crate::document::material_keys::{self, GROUPS};
use crate::document::{Key, keys};
use crate::stage::Item;
use crate::widgets::{self, Icon, ListRow, section, theme};
use crate::workbench::{Purpose, Workbench};

/// Slots that are offered even while they are empty.
const USUAL_SLOTS: [Slot; 5] =
    [Slot::BaseColor, Slot::MetallicRoughness, Slot::Normal, Slot::Occlusion, Slot::Emissive];
const MOST_LISTED: usize = 200;

/// The material of the selected geometry; or, if it wears several, a list that leads to each.
pub fn of_wearers(ui: &mut Ui, bench: &mut Workbench, wearers: &[Item]) {
    let worn = bench.session().stage().materials_under(&wearers[..wearers.len().min(MOST_LISTED)]);
    let materials: Vec<Item> = worn.keys().copied().collect();
    let Some(properties) = Properties::of(bench, &materials) else { return };
    if materials.len() > 1 && wearers.len() == 1 {
        return section(ui, "Parts", true, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (material, parts) in worn.into_iter().take(MOST_LISTED) {
                let name = bench.session().item_name(material);
                if ListRow::new(Icon::Part, &name, false).show(ui, egui::Sense::click()).0.clicked() {
                    bench.select(parts);
                }
            }
        });
    }
    section(ui, "Material", true, |ui| {
        let parts: Vec<Item> = worn.into_values().flatten().collect();
        let wearers = if wearers.len() > MOST_LISTED { wearers } else { &parts };
        let Some(objects) = Properties::of(bench, wearers) else { return };
        objects.custom_row(ui, bench, keys::MATERIAL, "Material", |ui, bench, caption| {
            let shown =
                if let [only] = materials[..] { bench.session().item_name(only) } else { "—".into() };
            let menu = widgets::value::combo("material", shown, ui.available_width() - theme::ROW - 6.0);
            let list = menu.show_ui(ui, |ui| {
                for material in bench.session().stage().materials(bench.session().document()) {
                    if ui
                        .selectable_label(materials == [material], bench.session().item_name(material))
                        .clicked()
                    {
                        bench.emit(materials::assign(wearers, material));
                    }
                }
            });
            list.response.labelled_by(caption);
            edit::OWN_MATERIAL.tool_button(ui, bench);
        });
    });
    rows(ui, bench, &properties);
}

pub fn rows(ui: &mut Ui, bench: &mut Workbench, materials: &Properties) {
    widgets::field(ui, "Preset", |ui, caption| {
        let nits = format!("{:.1e}", bench.white_lux() * 1.5).parse().unwrap_or(1.0);
        let emitter = format!("Emitter, {} nits", widgets::number::short(nits));
        let presets = [
            ("Glass", Preset::Glass),
            ("Metal", Preset::Metal),
            ("Paint", Preset::Paint),
            (&emitter, Preset::Emitter(nits)),
        ];
        let list = widgets::value::combo("preset", "Make it…", ui.available_width()).show_ui(ui, |ui| {
            for (_, preset) in
                presets.into_iter().filter(|(name, _)| ui.selectable_label(false, *name).clicked())
            {
                bench.emit(materials::preset(materials.items, preset));
            }
        });
        list.response.labelled_by(caption);
    });
    for (at, (title, keys)) in GROUPS.iter().enumerate() {
        section(ui, title, at < 2, |ui| materials.rows(ui, bench, keys));
    }
    section(ui, "Textures", true, |ui| {
        material_keys::textures().for_each(|(slot, key)| slot_row(ui, bench, materials, slot, key))
    });
}

fn slot_row(ui: &mut Ui, bench: &mut Workbench, materials: &Properties, slot: Slot, key: Key) {
    let stage = bench.session().stage();
    let bound = materials.items.last().and_then(|item| stage.material(*item)?.texture(slot));
    let name = bound.map(|binding| stage.image_name(binding.image));
    if name.is_none() && !USUAL_SLOTS.contains(&slot) && !materials.shown().has(key) {
        return;
    }
    materials.custom_row(ui, bench, key, &key.label(), |ui, bench, _| {
        file_slot(ui, bench, materials.items, key, Purpose::Image, name.as_deref()).context_menu(|ui| {
            if ui.add_enabled(name.is_some(), egui::Button::new("Remove Texture")).clicked() {
                bench.emit(command::set(materials.items, key, std::path::PathBuf::new()));
            }
        });
    });
}
