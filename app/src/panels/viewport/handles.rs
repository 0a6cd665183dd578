//! The outline of each selected light, with handles for its range, cone and size.

use egui::{Color32, CursorIcon, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};
use glam::{DVec2, DVec3};

use super::Screen;
use crate::command;
use crate::document::keys::*;
use crate::document::{Key, Value};
use crate::stage::{Item, pose};
use crate::widgets::number::short;
use crate::widgets::theme;
use crate::workbench::Workbench;

const MOST_OUTLINED: usize = 32;

struct Outline<'a> {
    ui: &'a Ui,
    screen: &'a Screen,
    light: Item,
    has_handles: bool,
    changes: Vec<(Key, Value)>,
}

impl Outline<'_> {
    /// A dot that slides along an axis, `reach` from an origin. `value` turns a new reach into the property's value.
    fn handle(
        &mut self,
        name: &str,
        key: Key,
        (origin, axis, reach): (DVec3, DVec3, f64),
        value: impl Fn(f64) -> Value,
    ) {
        let Some(at) = self.screen.project(origin + axis * reach).filter(|_| self.has_handles) else {
            return;
        };
        let id = self.ui.id().with((self.light, name));
        // Under the light's own icon it would only be in the way.
        if self.screen.project(origin).is_some_and(|middle| middle.distance(at) < 16.0)
            && !self.ui.ctx().is_being_dragged(id)
        {
            return;
        }
        let response = self.ui.interact(Rect::from_center_size(at, vec2(14.0, 14.0)), id, Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{name} handle")));
        let active = response.hovered() || response.dragged();
        self.ui.painter().circle(
            at,
            if active { 5.5 } else { 4.0 },
            theme::ACCENT,
            Stroke::new(1.0, Color32::BLACK),
        );
        if active {
            self.ui.ctx().set_cursor_icon(CursorIcon::Grab);
            let amount = if let Value::Number(number) = value(reach) {
                format!(" {} {}", short(number), key.unit)
            } else {
                String::new()
            };
            super::banners::tag(
                self.ui,
                at + vec2(12.0, 0.0),
                egui::Align2::LEFT_CENTER,
                &format!("{name}{amount}"),
            );
        }
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO)
        {
            // The point of the axis that is nearest to the ray.
            let (eye, direction) = self.screen.ray(pointer);
            let across = axis.reject_from_normalized(direction);
            if across.length_squared() > 1e-4 {
                let least = self.screen.metres_per_point(origin);
                self.changes.push((
                    key,
                    value(((eye - origin).dot(across) / across.length_squared()).max(least)).tidied(),
                ));
            }
        }
    }

    fn draw(&mut self, bench: &Workbench) {
        let (ui, screen, session, color) = (self.ui, self.screen, bench.session(), theme::ACCENT);
        let (faint, values) = (color.gamma_multiply(0.7), session.values(self.light));
        let (at, rotation) = pose(&session.tree().world_from_local(session.document(), self.light));
        let [x, y, ahead] = [DVec3::X, DVec3::Y, DVec3::NEG_Z].map(|axis| rotation * axis);
        let [right, up] = [DVec3::X, DVec3::Y].map(|axis| screen.camera.rotation * axis);
        let (range, usual) = (values.number(RANGE), screen.metres_per_point(at) * 150.0);
        let (radius, half_length) = (values.number(RADIUS), values.number(LENGTH) * 0.5);
        let reach = if range > 0.0 { range } else { usual };
        if values.switch(CLIP) {
            let (min, max) = (values.vector(CLIP_MIN), values.vector(CLIP_MAX));
            let corner = |bits: u8| {
                at + rotation
                    * DVec3::select(glam::BVec3::from_array([1, 2, 4].map(|bit| bits & bit != 0)), max, min)
            };
            let edges = (0..8)
                .flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)))
                .filter(|(from, to)| from != to);
            edges.for_each(|(from, to)| screen.line(ui, [corner(from), corner(to)], faint));
        }
        match values.text(KIND) {
            "sun" => return,
            "spot" => {
                for (name, key, side, color) in
                    [("Outer angle", OUTER_ANGLE, x, color), ("Inner angle", INNER_ANGLE, -x, faint)]
                {
                    let (sin, cos) = values.number(key).to_radians().sin_cos();
                    let center = at + ahead * reach * cos;
                    screen.ring(ui, center, x * reach * sin, y * reach * sin, color);
                    self.handle(name, key, (center, side, reach * sin), |out| {
                        out.atan2(reach * cos.max(0.02)).to_degrees().into()
                    });
                    let edges = [x, y, -x, -y].into_iter().filter(|_| key == OUTER_ANGLE);
                    edges.for_each(|edge| screen.line(ui, [at, center + edge * reach * sin], faint));
                }
                screen.line(ui, [at, at + ahead * reach], faint);
                return self.handle("Range", RANGE, (at, ahead, reach), Value::from);
            }
            "rect" => {
                let size = values.pair(SIZE);
                let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
                screen.line(ui, corners.map(|(u, v)| at + (x * u * size.x + y * v * size.y) * 0.5), color);
                screen.line(ui, [at, at + ahead * usual * 0.7], faint);
                self.handle("Width", SIZE, (at, -x, size.x * 0.5), |half| {
                    DVec2::new(half * 2.0, size.y).into()
                });
                self.handle("Height", SIZE, (at, -y, size.y * 0.5), |half| {
                    DVec2::new(size.x, half * 2.0).into()
                });
            }
            "sphere" => {
                screen.ring(ui, at, right * radius, up * radius, color);
                self.handle("Radius", RADIUS, (at, -right, radius), Value::from);
            }
            kind @ ("tube" | "line") => {
                let ends = [at - ahead * half_length, at + ahead * half_length];
                screen.line(ui, ends, color);
                self.handle("Length", LENGTH, (at, ahead, half_length), |half| (half * 2.0).into());
                if kind == "tube" {
                    ends.into_iter().for_each(|end| screen.ring(ui, end, x * radius, y * radius, color));
                    self.handle("Radius", RADIUS, (ends[0], y, radius), Value::from);
                }
            }
            _ => {}
        }
        if range > 0.0 {
            screen.ring(ui, at, right * range, up * range, faint);
        }
        if range > 0.0 || values.text(KIND) == "point" {
            self.handle("Range", RANGE, (at, -(right + up).normalize(), reach), Value::from);
        }
    }
}

pub fn show(ui: &Ui, bench: &mut Workbench, screen: &Screen) {
    let lights = bench.selected_lights();
    for &light in lights
        .iter()
        .take(MOST_OUTLINED)
        .filter(|light| bench.viewpoint.through != Some(**light))
        .collect::<Vec<_>>()
    {
        let locked = bench.session().tree().inherits(bench.session().document(), light, LOCKED);
        let mut outline =
            Outline { ui, screen, light, has_handles: lights.len() == 1 && !locked, changes: Vec::new() };
        outline.draw(bench);
        outline.changes.into_iter().for_each(|(key, value)| bench.emit(command::set(&[light], key, value)));
    }
}
