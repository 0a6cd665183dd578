//! A widget for every one of the renderer's settings.

use egui::Ui;

use super::Panel;
use super::properties::Properties;
use crate::document::{Key, Kind, caption};
use crate::stage::Item;
use crate::widgets;
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Tweaks {
    search: String,
}

impl Panel for Tweaks {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        widgets::search(ui, &mut self.search, "Search settings", ui.available_width());
        let query = self.search.to_lowercase();
        super::shader_tweaks::show(ui, bench, &query);
        let fits = |key: &Key| widgets::matches(key.word, &query) || widgets::matches(key.help, &query);
        groups(ui, bench, &Kind::Settings.keys().iter().copied().filter(fits).collect::<Vec<_>>(), true);
    }
}

/// Settings, under a heading for each prefix.
pub fn groups(ui: &mut Ui, bench: &mut Workbench, keys: &[Key], open: bool) {
    let Some(settings) = Properties::of(bench, &[Item::SETTINGS]) else { return };
    let prefix = |key: Key| key.word.split('.').next().unwrap_or_default();
    for group in keys.chunk_by(|a, b| prefix(a) == prefix(b)) {
        widgets::section(ui, &caption(prefix(group[0])), open, |ui| settings.rows(ui, bench, group));
    }
}
