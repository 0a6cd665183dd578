//! The properties of what is selected.

use egui::{RichText, Ui};
use glam::DVec3;

use super::properties::{self, Properties};
use super::{Panel, material};
use crate::actions::{edit, file, light};
use crate::command;
use crate::document::keys::*;
use crate::document::{Id, Kind};
use crate::stage::{Class, Item, Tree};
use crate::widgets::number::short;
use crate::widgets::{self, Icon, section, theme};
use crate::workbench::Workbench;

const UNITS: [(&str, f64); 5] =
    [("metres", 1.0), ("centimetres", 0.01), ("millimetres", 0.001), ("inches", 0.0254), ("feet", 0.3048)];

#[derive(Default)]
pub struct Inspector;

impl Panel for Inspector {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let selection = bench.selection();
        match selection[..] {
            [] => return widgets::hint(ui, "Select something in the viewport or the Outliner."),
            [item] => heading(ui, bench, item),
            _ => {
                _ = ui.label(
                    RichText::new(format!("{} selected", selection.len())).font(widgets::fonts::strong()),
                )
            }
        }
        let (document, tree) = (bench.session().document(), bench.session().tree());
        let lights = bench.selected_lights();
        let cameras = bench.selected(&[Class::Camera]);
        let objects = bench.selected(edit::OBJECTS);
        let placed = selection.iter().filter(|item| !tree.is_material(document, **item));
        let (aimed, turned): (Vec<Item>, Vec<Item>) =
            placed.partition(|item| Tree::aim_key(document, **item).is_some());

        if let [Item::Entry(model)] = bench.selected(&[Class::Model])[..] {
            section(ui, "Model", true, |ui| model_rows(ui, bench, model));
        }
        if let Some(lights) = Properties::of(bench, &lights) {
            super::light::rows(ui, bench, &lights);
        }
        if let Some(cameras) = Properties::of(bench, &cameras) {
            section(ui, "Camera", true, |ui| camera_rows(ui, bench, &cameras));
        }
        if let Some(aimed) = Properties::of(bench, &aimed) {
            let direction = Tree::aim_key(bench.session().document(), aimed.items[aimed.items.len() - 1])
                .unwrap_or(DIRECTION);
            section(ui, "Placement", true, |ui| aimed.rows(ui, bench, &[POSITION, direction, ROLL]));
        }
        if let Some(turned) = Properties::of(bench, &turned) {
            section(ui, "Transform", true, |ui| turned.rows(ui, bench, &[POSITION, ROTATION, SCALE]));
        }
        if let Some(objects) = Properties::of(bench, &objects) {
            section(ui, "Object", true, |ui| {
                widgets::fact(ui, "Size", size_text(bench.selection_bounds().size()));
                objects.rows(ui, bench, &[CASTS_SHADOW, SEEN_BY_CAMERA]);
            });
        }
        material::of_wearers(ui, bench, &bench.selected(edit::WEARERS));
        if let Some(materials) = Properties::of(bench, &bench.selected(&[Class::Material])) {
            material::rows(ui, bench, &materials);
        }
    }
}

fn heading(ui: &mut Ui, bench: &mut Workbench, item: Item) {
    ui.horizontal(|ui| {
        let (icon, tint) = super::icon(bench.session(), item);
        let class = bench.session().tree().class(bench.session().document(), item);
        ui.add(icon.image(tint)).on_hover_text(format!("{class:?}"));
        properties::name_field(ui, bench, item);
    });
}

pub fn size_text(size: DVec3) -> String {
    // A flat thing that is turned gets a trace of thickness from rounding.
    let size = size.map(|side| if side < 1e-6 * size.max_element() { 0.0 } else { side });
    let rough = |metres: f64| short(format!("{metres:.2e}").parse().unwrap_or(metres));
    format!("{} × {} × {} m", rough(size.x), rough(size.y), rough(size.z))
}

/// A menu of units, each with the size that the model would have in it.
pub fn unit_menu(ui: &mut Ui, bench: &mut Workbench, model: Item, size_m: DVec3) {
    let scale = bench.session().values(model).vector(SCALE).abs();
    for (name, metres) in UNITS {
        let button = egui::Button::selectable(scale == DVec3::splat(metres), name);
        if ui.add(button.shortcut_text(size_text(size_m / scale.max_element() * metres))).clicked() {
            bench.set_unit(model, metres);
        }
    }
}

fn model_rows(ui: &mut Ui, bench: &mut Workbench, model: Id) {
    let item = [Item::Entry(model)];
    let Some(properties) = Properties::of(bench, &item) else { return };
    let values = properties.shown();
    let placement = bench.session().tree().placement(model);
    let is_sprite = placement.is_some_and(|it| it.source.is_sprite);
    let variants = placement.map(|it| it.source.model.variants.clone());
    if let Some(path) = values.path(PATH) {
        widgets::field(ui, "File", |ui, _| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let text = if variants.is_some() { name.into() } else { format!("Relink {name}…") };
            let icon = if variants.is_some() { Icon::Folder } else { Icon::Warning };
            let button =
                icon.with_text(&text).truncate().min_size(egui::vec2(ui.available_width(), theme::ROW));
            if ui
                .add(button)
                .on_hover_text(format!("{}\nClick to use another file. The edits stay.", path.display()))
                .clicked()
            {
                file::relink(bench, model);
            }
        });
    }
    let Some(variants) = variants else { return };
    if is_sprite {
        return properties.rows(ui, bench, &[FACES_CAMERA, LAYER]);
    }
    widgets::field(ui, "Unit", |ui, caption| {
        let unit = UNITS.iter().find(|(_, metres)| values.vector(SCALE) == DVec3::splat(*metres));
        let size_m = bench.selection_bounds().size();
        let menu = widgets::value::combo("unit", unit.map_or("custom", |unit| unit.0), ui.available_width());
        menu.show_ui(ui, |ui| unit_menu(ui, bench, item[0], size_m)).response.labelled_by(caption);
    });
    if !variants.is_empty() {
        properties.custom_row(ui, bench, VARIANT, "Variant", |ui, bench, _| {
            let shown = Some(values.text(VARIANT)).filter(|name| !name.is_empty()).unwrap_or("default");
            widgets::value::combo("variant", shown, ui.available_width()).show_ui(ui, |ui| {
                for name in
                    variants.into_iter().filter(|name| ui.selectable_label(name == shown, name).clicked())
                {
                    bench.emit(command::set(&item, VARIANT, name));
                }
            });
        });
    }
}

fn camera_rows(ui: &mut Ui, bench: &mut Workbench, cameras: &Properties) {
    cameras.rows(ui, bench, &[FOV, ORTHO_HEIGHT]);
    let is_bookmark = |item: &Item| matches!(item, Item::Entry(id) if bench.session().document().get(*id).is_some_and(|it| it.kind == Kind::Camera));
    if cameras.items.iter().all(is_bookmark) {
        cameras.rows(ui, bench, &[EXPOSURE]);
    }
    light::LOOK_THROUGH.button(ui, bench, "Look Through");
}
