//! The strip of tools above the picture.

use egui::{Rect, Ui, WidgetInfo, WidgetType, vec2};
use sconce_renderer::settings::View;

use crate::actions::{self, Action, edit, light, view};
use crate::panels::lighting;
use crate::widgets::value::combo;
use crate::widgets::{self, theme};
use crate::workbench::Workbench;

pub fn show(ui: &mut Ui, bench: &mut Workbench, rect: Rect) {
    ui.painter().rect_filled(rect, 0, theme::PANEL);
    let rect = rect.shrink2(vec2(6.0, 4.0));
    let used = widgets::from_right(ui, rect, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let exposure = lighting::exposure(ui, bench, 76.0);
        exposure.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, "Viewport exposure"));
        view_menu(ui, bench);
        camera_menu(ui, bench);
        ui.min_rect().left()
    });
    let groups: [&[Action]; 4] = [
        edit::TOOLS,
        edit::TOOL_OPTIONS,
        light::PLACING,
        &[view::FRAME, view::GRID, view::SECTION, light::METER],
    ];
    widgets::within(ui, rect.with_max_x(used.max(rect.left())), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        // What does not fit is still in the menus.
        for (at, group) in groups.into_iter().enumerate() {
            if ui.available_width() < group.len() as f32 * (theme::ROW + 2.0) + 12.0 {
                break;
            }
            if at > 0 {
                ui.add(egui::Separator::default().spacing(8.0).shrink(3.0));
            }
            group.iter().for_each(|action| _ = action.tool_button(ui, bench));
        }
    });
}

fn view_menu(ui: &mut Ui, bench: &mut Workbench) {
    let shown = &mut bench.display.view;
    let menu = combo("view", shown.word(), 104.0).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        View::ALL
            .iter()
            .for_each(|view| _ = ui.selectable_value(shown, *view, view.word()).on_hover_text(view.help()));
    });
    menu.response
        .on_hover_text("What the picture shows")
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Shown view"));
}

fn camera_menu(ui: &mut Ui, bench: &mut Workbench) {
    let free = if bench.viewpoint.is_orthographic() { "Orthographic" } else { "Perspective" };
    let name = bench.viewpoint.through.map_or(free.into(), |item| bench.session().item_name(item));
    let menu = ui.allocate_ui(vec2(116.0, theme::ROW), |ui| {
        combo("camera", name, 116.0).show_ui(ui, |ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            for camera in bench.session().tree().cameras(bench.session().document()).into_iter().take(100) {
                if ui
                    .add(widgets::Icon::Camera.with_text(&bench.session().item_name(camera)).gap(8.0))
                    .clicked()
                {
                    bench.look_through(camera);
                }
            }
            actions::menu(ui, bench, &[&[light::BOOKMARK], view::DIRECTIONS]);
        })
    });
    menu.inner
        .response
        .on_hover_text("Cameras and views")
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Viewpoint"));
}
