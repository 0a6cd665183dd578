//! The entries that refer to something that is gone, each with what can be done about it.

use egui::{RichText, ScrollArea, Ui};

use crate::actions::file;
use crate::command;
use crate::document::Kind;
use crate::document::keys::PATH;
use crate::widgets::{self, theme};
use crate::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let problems = bench.session().tree().problems().to_vec();
    if problems.is_empty() {
        return;
    }
    let title = if problems.len() == 1 { "1 problem".into() } else { format!("{} problems", problems.len()) };
    widgets::section(ui, &title, true, |ui| {
        ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            for problem in problems.into_iter().take(100) {
                ui.add(
                    egui::Label::new(RichText::new(&problem.message).color(theme::WARNING).small()).wrap(),
                );
                let (id, session) = (problem.entry, bench.session());
                let is_model = session
                    .document()
                    .get(id)
                    .is_some_and(|it| it.kind == Kind::Model && it.values.has(PATH));
                if is_model && ui.button("Relink…").clicked() {
                    file::relink(bench, id);
                } else if bench.session().tree().target(id).is_none() && ui.button("Discard Edit").clicked() {
                    bench.emit(command::discard(id));
                }
            }
        });
    });
}
