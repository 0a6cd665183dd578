//! Two looks, or real time and the reference, side by side, with a line between them that can be dragged.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use sconce_renderer::settings::Comparison;

use super::{WHOLE, banners};
use crate::command::looks;
use crate::stage::Item;
use crate::widgets::{Icon, theme};
use crate::workbench::{Shown, Workbench};

pub fn show(ui: &Ui, bench: &mut Workbench, rect: Rect) {
    if bench.display.reference == Some(Comparison::Wipe) && bench.display.wipe.is_none() {
        bench.display.reference_wipe =
            line(ui, rect, bench.display.reference_wipe, ["Real time", "Path traced"]);
    }
    let Some((look, share)) = bench.display.wipe else { return };
    let x = egui::lerp(rect.x_range(), share);
    ui.painter().with_clip_rect(rect.with_min_x(x)).image(
        Shown::Compared.texture(),
        rect,
        WHOLE,
        Color32::WHITE,
    );
    let session = bench.session();
    let current =
        looks::current(session.document()).map_or("Now".into(), |id| session.item_name(Item::Entry(id)));
    let share = line(ui, rect, share, [&current, &session.item_name(Item::Entry(look))]);
    bench.display.wipe = Some((look, share));
}

/// The line, with the names of its two sides. Returns how far across it now lies.
pub fn line(ui: &Ui, rect: Rect, share: f32, [left, right]: [&str; 2]) -> f32 {
    let x = egui::lerp(rect.x_range(), share);
    ui.painter().vline(x, rect.y_range(), Stroke::new(1.5, theme::BRIGHT));
    let grip = pos2(x, rect.center().y);
    ui.painter().circle(grip, 13.0, theme::PANEL, Stroke::new(1.5, theme::BRIGHT));
    Icon::Wipe.paint(ui, grip, theme::BRIGHT);

    banners::tag(ui, pos2(x - 8.0, rect.bottom() - 20.0), Align2::RIGHT_CENTER, left);
    banners::tag(ui, pos2(x + 8.0, rect.bottom() - 20.0), Align2::LEFT_CENTER, right);

    let line = ui.interact(
        Rect::from_center_size(grip, vec2(20.0, rect.height())),
        ui.id().with("wipe"),
        Sense::DRAG,
    );
    line.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Wipe"));
    let pointer = line.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
    pointer.map_or(share, |pointer| egui::remap_clamp(pointer.x, rect.x_range(), 0.0..=1.0))
}
