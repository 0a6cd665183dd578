//! What has been logged.

use egui::{Label, RichText, ScrollArea, Ui};
use log::Level;

use super::Panel;
use crate::logger;
use crate::widgets::{self, Icon, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Log {
    search: String,
    only_problems: bool,
}

impl Panel for Log {
    fn ui(&mut self, ui: &mut Ui, _: &mut Workbench) {
        let (query, least) =
            (self.search.to_lowercase(), if self.only_problems { Level::Warn } else { Level::Trace });
        let entries: Vec<_> = logger::entries()
            .iter()
            .filter(|it| it.level <= least && widgets::matches(&it.text, &query))
            .cloned()
            .collect();
        let lines: Vec<(Level, &str)> =
            entries.iter().flat_map(|entry| entry.text.lines().map(|line| (entry.level, line))).collect();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::search(ui, &mut self.search, "Search the log", (ui.available_width() - 80.0).min(200.0));
            self.only_problems ^=
                Icon::Warning.toggle(ui, self.only_problems, "Only warnings and errors").clicked();
            if Icon::Copy.button(ui, "Copy the log").clicked() {
                ui.ctx().copy_text(lines.iter().map(|line| line.1).collect::<Vec<_>>().join("\n"));
            }
            if Icon::Delete.button(ui, "Clear the log").clicked() {
                logger::entries().clear();
            }
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            height,
            lines.len(),
            |ui, shown| {
                for (level, line) in &lines[shown] {
                    ui.add(
                        Label::new(RichText::new(*line).monospace().color(theme::of_level(*level)))
                            .truncate()
                            .selectable(true),
                    );
                }
            },
        );
    }
}
