//! The picture, and everything that is done in it with the mouse.

mod banners;
mod debugging;
mod gizmo;
mod handles;
mod icons;
mod meter;
mod navigation;
mod picking;
mod reference;
mod screen;
mod toolbar;
mod washed_out;
pub mod wipe;

use egui::emath::GuiRounding;
use egui::{Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, pos2};
use glam::UVec2;

use super::Panel;
use crate::widgets::theme;
use crate::workbench::{Shown, Workbench};
pub use banners::tag;
use screen::Screen;

pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

#[derive(Default)]
pub struct Viewport {
    navigation: navigation::Navigation,
    gizmo: gizmo::Gizmo,
    icons: icons::Icons,
    banners: banners::Banners,
    meter: meter::Meter,
}

impl Panel for Viewport {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let room = ui.available_rect_before_wrap();
        let (bar, rest) = room.split_top_bottom_at_y(room.top() + theme::ROW + 8.0);
        toolbar::show(ui, bench, bar);

        // The picture is shown pixel for pixel.
        let rect = rest.round_to_pixels(ui.pixels_per_point());
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        if pixels.min_elem() < 1.0 {
            return;
        }
        let size = UVec2::new(pixels.x as u32, pixels.y as u32);
        bench.display.wanted.size = Some(size);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.set_clip_rect(rect);
        let response = ui.interact(rect, ui.id().with("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Picture"));
        ui.painter().rect_filled(rect, 0, theme::SUNKEN);
        ui.painter().image(Shown::Picture.texture(), rect, WHOLE, Color32::WHITE);

        // The view moves first, so that what is drawn over the picture moves with it.
        let screen = Screen { camera: bench.viewpoint.camera, rect, size };
        let claimed = self.gizmo.has_pointer() || self.icons.is_dragging() || picking::is_placing(ui, bench);
        self.navigation.steer(ui, bench, &response, &screen, claimed);
        let screen = Screen { camera: bench.viewpoint.camera, ..screen };

        wipe::show(ui, bench, rect);
        if !bench.is_opening() {
            let icon = self.icons.show(ui, bench, &response, &screen, self.gizmo.has_pointer());
            self.gizmo.show(ui, bench, &response, &screen);
            handles::show(ui, bench, &screen);
            picking::respond(ui, bench, &response, &screen, icon);
            self.meter.show(ui, bench, &response, &screen);
        }
        screen.paint_axes(ui);
        debugging::show(ui, bench, &screen);
        self.banners.show(ui, bench, rect);
    }
}
