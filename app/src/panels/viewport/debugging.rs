//! What is drawn over the picture for a developer: the legend, pinned targets, the probe's mark, and
//! the volumes of frozen culling.

use egui::{Align2, Color32, FontId, Mesh, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2};
use glam::{DVec3, UVec2};
use sconce_renderer::settings::View;
use sconce_renderer::{Preview, corners};

use super::{Screen, WHOLE, tag};
use crate::widgets::theme;
use crate::workbench::{Pace, Side, Tool, Workbench};

const PIN_CORNERS: [Align2; 4] =
    [Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::LEFT_BOTTOM];

pub fn show(ui: &Ui, bench: &mut Workbench, screen: &Screen) {
    volumes(ui, bench, screen);
    pins(ui, bench, screen.rect);
    legend(ui, bench.display.view, screen.rect);
    let debug = &bench.display.debug;
    if let Some(pixel) = debug.probed.filter(|_| bench.tools.tool == Tool::Probe) {
        let share = (pixel.as_vec2() + 0.5) / screen.size.as_vec2();
        let at = screen.rect.lerp_inside(vec2(share.x, share.y));
        ui.painter().circle_stroke(at, 6.0, (3.5, Color32::BLACK));
        ui.painter().circle_stroke(at, 6.0, (1.5, theme::ACCENT));
    }
    let states = [(debug.pace == Pace::Paused, "Paused"), (debug.frozen.is_some(), "Culling is frozen")];
    let mut notes: Vec<String> = states.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect();
    notes.extend(bench.display.renderer().report().invalid.as_ref().map(ToString::to_string));
    if !notes.is_empty() {
        tag(ui, screen.rect.center_top() + vec2(0.0, 8.0), Align2::CENTER_TOP, &notes.join("\n"));
    }
    bench.display.wanted.probes |= bench.tools.tool == Tool::Probe;
}

fn color([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

fn legend(ui: &Ui, view: View, rect: Rect) {
    if view == View::Final {
        return;
    }
    let (legend, painter, font) = (view.legend(), ui.painter(), FontId::proportional(11.0));
    let help =
        painter.layout(view.help().into(), font.clone(), theme::TEXT, (rect.width() - 180.0).max(120.0));
    let labels: Vec<_> = legend
        .keys
        .iter()
        .map(|key| painter.layout_no_wrap(key.1.into(), font.clone(), theme::BRIGHT))
        .collect();
    let step = labels.iter().map(|label| label.size().x + 10.0).fold(36.0, f32::max);
    let keys = vec2(step * labels.len() as f32, if labels.is_empty() { 0.0 } else { 28.0 });
    let area = Align2::CENTER_BOTTOM.anchor_size(
        rect.center_bottom() - vec2(0.0, 14.0),
        vec2(help.size().x.max(keys.x), help.size().y + keys.y),
    );
    let said = || WidgetInfo::labeled(WidgetType::Label, true, format!("Legend: {}", view.help()));
    ui.interact(area, ui.id().with("legend"), Sense::hover()).widget_info(said);
    painter.rect_filled(area.expand(6.0), theme::RADIUS, Color32::from_black_alpha(225));
    let (top, mut scale) = (area.top() + help.size().y + 5.0, Mesh::default());
    painter.galley(pos2(area.center().x - help.size().x * 0.5, area.top()), help, theme::TEXT);
    for ((at, key), label) in (0..).zip(&legend.keys).zip(labels) {
        let x = area.center().x - keys.x * 0.5 + step * (at as f32 + 0.5);
        if legend.is_scale {
            [top, top + 9.0].into_iter().for_each(|y| scale.colored_vertex(pos2(x, y), color(key.0)));
            (2 * at..2 * at + 2)
                .filter(|_| at > 0)
                .for_each(|last| scale.add_triangle(last - 2, last - 1, last));
        } else {
            painter.rect_filled(Rect::from_min_size(pos2(x - 13.0, top), vec2(26.0, 9.0)), 2, color(key.0));
        }
        painter.galley(pos2(x - label.size().x * 0.5, top + 11.0), label, theme::BRIGHT);
    }
    painter.add(scale);
}

fn pins(ui: &Ui, bench: &mut Workbench, rect: Rect) {
    if bench.display.debug.pins.is_empty() {
        return;
    }
    let targets = bench.display.renderer().targets();
    for (pin, corner) in bench.display.debug.pins.clone().into_iter().zip(PIN_CORNERS) {
        let Some(target) = targets.iter().find(|target| target.name == pin.target) else { continue };
        let shape = vec2(target.size.x as f32, target.size.y as f32);
        let place =
            corner.align_size_within_rect(shape * (rect.size() * 0.3 / shape).min_elem(), rect.shrink(8.0));
        let pixels = place.size() * ui.pixels_per_point();
        let max_size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
        ui.painter().image(
            bench.display.preview(Preview { max_size, ..pin }).texture(),
            place,
            WHOLE,
            Color32::WHITE,
        );
        ui.painter().rect_stroke(place, 0, (1.0, theme::HOVERED), StrokeKind::Outside);
        tag(ui, place.left_top(), Align2::LEFT_TOP, &target.name);
        let response = ui.interact(place, ui.id().with(&target.name), Sense::CLICK);
        response
            .widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, format!("Pinned {}", target.name)));
        if response.clicked() {
            bench.view_target(Side::A, &target.name);
        }
    }
}

fn volumes(ui: &Ui, bench: &mut Workbench, screen: &Screen) {
    let Some(camera) = bench.display.debug.frozen.as_ref().map(|frozen| frozen.camera) else { return };
    let edges = |points: &[DVec3; 8], color| {
        let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
        pairs
            .filter(|[from, to]| from != to)
            .for_each(|ends| screen.line(ui, ends.map(|at| points[at]), color));
    };
    let cascades = bench.display.debug.frozen.iter().flat_map(|frozen| &frozen.cascades);
    cascades
        .zip(View::Cascades.legend().keys)
        .for_each(|(volume, key)| edges(volume, color(key.0).gamma_multiply(0.7)));
    let scene = bench.viewpoint.scene;
    let far_m =
        ((scene.center() - camera.position).dot(camera.forward()) + scene.radius()).max(scene.radius() * 0.1);
    let frustum = corners(DVec3::ZERO, screen.size.as_dvec2().extend(far_m)).map(|corner| {
        let (origin, direction) = camera.ray(screen.size, corner.truncate().as_vec2());
        origin + direction * corner.z / direction.dot(camera.forward())
    });
    edges(&frustum, theme::BRIGHT);
    let bounds = bench.selection_bounds();
    if !bounds.is_empty() {
        edges(
            &corners(bounds.center() - bounds.size() * 0.5, bounds.center() + bounds.size() * 0.5),
            theme::ACCENT,
        );
    }
}
