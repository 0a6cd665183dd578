//! The sky as a disc seen from above, with a sun to drag, and the time of day.

use std::f64::consts::FRAC_PI_2;

use egui::{Align2, Color32, FontId, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use glam::{DVec2, DVec3};

use crate::stage::Item;
use crate::widgets::number::Number;
use crate::widgets::{self, theme};
use crate::workbench::{Workbench, sun_at_hour, sun_hour};

const SIDE: f32 = 84.0;

/// `azimuth` is clockwise from north, which is -Z.
fn direction(azimuth: f64, elevation: f64) -> DVec3 {
    -DVec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), -azimuth.cos() * elevation.cos())
}

pub fn controls(ui: &mut Ui, bench: &mut Workbench, sun: Item, shining: DVec3) {
    let (azimuth, elevation) = ((-shining.x).atan2(shining.z), (-shining.y).clamp(-1.0, 1.0).asin());
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), SIDE), Sense::hover());
    let has_room = rect.width() > 230.0;
    let (left, right) = rect.split_left_right_at_x(rect.left() + if has_room { SIDE + 6.0 } else { 0.0 });
    let looking = bench.viewpoint.camera.forward();
    let mut turned = has_room
        .then(|| dome(ui, left.with_max_x(left.left() + SIDE), azimuth, elevation, looking))
        .flatten();

    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(right.shrink2(vec2(0.0, 5.0))));
    let mut slider = |caption: &str, value: f64, field: Number| {
        let (mut value, mut changed) = (value, false);
        widgets::field(ui, caption, |ui, caption| {
            changed = field.show(ui, &mut value, ui.available_width()).labelled_by(caption).changed();
        });
        changed.then_some(value)
    };
    let hour = slider("Time", sun_hour(shining), Number { speed: 0.04, ..Number::slider(0.0..=24.0, "h") });
    turned = hour.map(|hour| sun_at_hour(shining, hour)).or(turned);
    let height = slider("Elevation", elevation.to_degrees(), Number::slider(-89.9..=89.9, "°"));
    turned = height.map(|degrees| direction(azimuth, degrees.to_radians())).or(turned);
    let bearing = slider("Azimuth", azimuth.to_degrees().rem_euclid(360.0), Number::slider(0.0..=360.0, "°"));
    turned = bearing.map(|degrees| direction(degrees.to_radians(), elevation)).or(turned);
    turned.into_iter().for_each(|direction| bench.point_sun(sun, direction));
}

fn dome(ui: &mut Ui, rect: egui::Rect, azimuth: f64, elevation: f64, looking: DVec3) -> Option<DVec3> {
    let response = ui.interact(rect, ui.id().with("dome"), Sense::drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Sun position"));
    let (center, radius, painter) = (rect.center(), rect.width() * 0.5 - 5.0, ui.painter());
    painter.circle(center, radius, theme::SUNKEN, Stroke::new(1.0, theme::CONTROL));
    painter.circle_stroke(center, radius * 0.5, Stroke::new(1.0, theme::RAISED));
    if let Some(ahead) = DVec2::new(looking.x, looking.z).try_normalize() {
        let edge = |turn: f64| DVec2::from_angle(turn).rotate(ahead).as_vec2() * (radius - 1.0);
        let wedge = [-0.4, -0.2, 0.0, 0.2, 0.4].map(|turn| center + vec2(edge(turn).x, edge(turn).y));
        painter.add(egui::Shape::convex_polygon(
            [&[center], &wedge[..]].concat(),
            theme::RAISED,
            Stroke::NONE,
        ));
    }
    painter.text(
        center - vec2(0.0, radius - 8.0),
        Align2::CENTER_CENTER,
        "N",
        FontId::proportional(9.0),
        theme::FAINT,
    );
    let out = (1.0 - elevation.max(0.0) / FRAC_PI_2) as f32 * radius;
    let color = if elevation < 0.0 { theme::FAINT } else { theme::ACCENT };
    painter.circle(
        center + vec2(azimuth.sin() as f32, -azimuth.cos() as f32) * out,
        5.0,
        color,
        Stroke::new(1.0, Color32::BLACK),
    );

    let response = response
        .on_hover_text("Drag the sun. The middle is overhead, and the wedge is where you are looking.");
    let offset = (response.interact_pointer_pos()? - center) / radius;
    Some(direction(offset.x.atan2(-offset.y).into(), (1.0 - f64::from(offset.length().min(1.0))) * FRAC_PI_2))
}
