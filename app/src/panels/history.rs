//! The steps that can be undone and redone.

use egui::{ScrollArea, Sense, Ui};

use super::Panel;
use crate::widgets::{Icon, ListRow};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct History;

impl Panel for History {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let history = bench.session().history();
        let labels: Vec<&str> = std::iter::once("Opened").chain(history.labels()).collect();
        let mut chosen = None;
        super::rows(ui, ScrollArea::vertical().stick_to_bottom(true), labels.len(), |ui, at| {
            let icon = if at == 0 { Icon::Folder } else { Icon::Check };
            let row =
                ListRow { dim: at > history.done(), ..ListRow::new(icon, labels[at], at == history.done()) };
            chosen = row.show(ui, Sense::click()).0.clicked().then_some(at).or(chosen);
        });
        chosen.into_iter().for_each(|done| bench.travel(done));
    }
}
