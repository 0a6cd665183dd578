//! The saved looks.

use egui::Ui;

use super::{Panel, properties};
use crate::actions::light;
use crate::command::{self, looks};
use crate::document::{Id, Kind};
use crate::stage::Item;
use crate::widgets::{self, Icon, ListRow, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Looks {
    typing: Option<Item>,
}

impl Panel for Looks {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        ui.horizontal_wrapped(|ui| {
            light::SAVE_LOOK.button(ui, bench, "Save Look");
            light::WIPE.button(ui, bench, "Compare");
        });
        let document = bench.session().document();
        let current = looks::current(document);
        let all: Vec<(Id, String)> =
            document.of_kind(Kind::Look).map(|(id, look)| (id, look.name().into())).collect();
        if all.is_empty() {
            widgets::hint(
                ui,
                "Save the lighting as a look, change it, and save another. L switches between them.",
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for (id, name) in all {
            let item = Item::Entry(id);
            let row = ListRow {
                margins: (2.0, 3.0 * (theme::ROW + 2.0)),
                ..ListRow::new(Icon::Look, &name, current == Some(id))
            };
            let response = properties::named_row(ui, bench, item, row, &mut self.typing);
            if response.clicked() {
                bench.emit(looks::switch(id));
            }
            let compared = bench.display.wipe.filter(|(look, _)| *look == id);
            widgets::from_right(ui, response.rect, |ui| {
                if Icon::Delete.button(ui, &format!("Delete {name}")).clicked() {
                    bench.emit(command::delete(&[item]));
                }
                if Icon::Store.button(ui, &format!("Save the lighting in {name}")).clicked() {
                    bench.emit(looks::save(Some(id), bench.display.exposure_ev()));
                }
                if Icon::Wipe.toggle(ui, compared.is_some(), &format!("Compare with {name}")).clicked() {
                    bench.display.wipe = compared.xor(Some((id, 0.5)));
                }
            });
        }
    }
}
