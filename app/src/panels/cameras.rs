//! Bookmarks, and the models' cameras.

use egui::Ui;

use super::{Panel, properties};
use crate::actions::light;
use crate::command;
use crate::stage::Item;
use crate::widgets::{self, Icon, ListRow, theme};
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Cameras {
    typing: Option<Item>,
}

impl Panel for Cameras {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        light::BOOKMARK.button(ui, bench, "Bookmark This View");
        let cameras = bench.session().tree().cameras(bench.session().document());
        if cameras.is_empty() {
            widgets::hint(ui, "A bookmark keeps a view and its exposure, to come back to and to render.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for camera in cameras {
            let name = bench.session().item_name(camera);
            let row = ListRow::new(Icon::Camera, &name, bench.viewpoint.through == Some(camera));
            let row = ListRow { margins: (2.0, 2.0 * (theme::ROW + 2.0)), ..row };
            let response = properties::named_row(ui, bench, camera, row, &mut self.typing);
            if response.clicked() {
                bench.look_through(camera);
            }
            let Item::Entry(id) = camera else { continue };
            widgets::from_right(ui, response.rect, |ui| {
                if Icon::Delete.button(ui, &format!("Delete {name}")).clicked() {
                    bench.emit(command::delete(&[camera]));
                }
                if Icon::Store.button(ui, &format!("Move {name} to this view")).clicked() {
                    bench.emit(command::update_bookmark(
                        id,
                        bench.viewpoint.camera,
                        bench.display.exposure_ev(),
                    ));
                }
            });
        }
    }
}
