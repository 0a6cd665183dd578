//! The scene's materials and textures.

use egui::{ScrollArea, Sense, Ui};

use super::Panel;
use crate::stage::Item;
use crate::widgets::{self, Icon, ListRow, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Materials {
    search: String,
    textures: bool,
}

impl Panel for Materials {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::search(
                ui,
                &mut self.search,
                "Search materials",
                ui.available_width() - 2.0 * (theme::ROW + 2.0),
            );
            self.textures &= !Icon::Material.toggle(ui, !self.textures, "List materials").clicked();
            self.textures |= Icon::Image.toggle(ui, self.textures, "List textures").clicked();
        });
        let query = self.search.to_lowercase();
        if self.textures { textures(ui, bench, &query) } else { materials(ui, bench, &query) }
    }
}

fn materials(ui: &mut Ui, bench: &mut Workbench, query: &str) {
    let session = bench.session();
    let mut shown = session.stage().materials(session.document());
    shown.retain(|item| query.is_empty() || widgets::matches(&session.item_name(*item), query));
    super::rows(ui, ScrollArea::vertical(), shown.len(), |ui, at| {
        let (item, session) = (shown[at], bench.session());
        let name = session.item_name(item);
        let color = session.stage().material(item).map_or(glam::Vec4::ONE, |material| material.base_color);
        let tint = egui::Color32::from(egui::Rgba::from_rgb(color.x, color.y, color.z))
            .lerp_to_gamma(theme::WEAK, 0.25);
        let row =
            ListRow { tint, ..ListRow::new(Icon::Material, &name, session.selection().contains(&item)) };
        if row.show(ui, Sense::click()).0.clicked() {
            bench.click(item, super::extends(ui));
        }
    });
}

fn textures(ui: &mut Ui, bench: &mut Workbench, query: &str) {
    let stage = bench.session().stage();
    let all = stage.materials(bench.session().document());
    let mut users: std::collections::BTreeMap<u32, Vec<Item>> = Default::default();
    for (item, material) in all.into_iter().filter_map(|item| Some((item, stage.material(item)?))) {
        material.textures.iter().for_each(|(_, binding)| users.entry(binding.image).or_default().push(item));
    }
    let mut shown: Vec<_> =
        users.into_iter().map(|(image, users)| (stage.image_name(image), image, users)).collect();
    shown.retain(|(name, ..)| widgets::matches(name, query));
    if shown.is_empty() {
        return widgets::hint(ui, "No textures.");
    }
    super::rows(ui, ScrollArea::vertical(), shown.len(), |ui, at| {
        let (name, image, users) = &shown[at];
        let Some(texture) = bench.session().stage().scene.images.get(*image as usize) else { return };
        let (size, megabytes) = (texture.mip_size(0), texture.byte_size() as f64 / f64::from(1 << 20));
        let (row, _) = ListRow { margins: (2.0, 72.0), ..ListRow::new(Icon::Image, name, false) }
            .show(ui, Sense::click());
        widgets::from_right(ui, row.rect.shrink2(egui::vec2(4.0, 0.0)), |ui| {
            ui.weak(egui::RichText::new(format!("{}×{}", size.x, size.y)).small())
        });
        if row
            .on_hover_text(format!("{megabytes:.1} MiB. Click to select the materials that use it."))
            .clicked()
        {
            let mut users = users.clone();
            users.dedup();
            bench.select(users);
        }
    });
}
