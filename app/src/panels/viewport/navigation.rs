//! Orbit, pan, zoom and fly, with the buttons that Blender and Unreal both use.

use egui::{Key, PointerButton, Response, Ui};
use glam::{DVec2, DVec3};

use super::Screen;
use crate::workbench::Workbench;

const RADIANS_PER_POINT: f64 = 0.006;
const FLY_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::NEG_Z),
    (Key::S, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::E, DVec3::Y),
    (Key::Q, DVec3::NEG_Y),
];

#[derive(Default)]
pub struct Navigation {
    /// The point that the drag began on.
    pivot: Option<DVec3>,
}

/// The surface at a position; or, over the sky, the point there that is as far as the focus.
fn point_under(bench: &mut Workbench, screen: &Screen, position: egui::Pos2) -> (DVec3, bool) {
    let (origin, direction) = screen.ray(position);
    let hit = bench.display.pick(screen.pixel(position)).map(|hit| hit.position);
    // The picture may be a frame behind the camera, so the hit gives only the distance.
    let along = (hit.unwrap_or(bench.viewpoint.focus()) - origin).dot(screen.camera.forward());
    (origin + direction * along / direction.dot(screen.camera.forward()), hit.is_some())
}

impl Navigation {
    /// `claimed` says that the left button belongs to a tool.
    pub fn steer(
        &mut self,
        ui: &Ui,
        bench: &mut Workbench,
        response: &Response,
        screen: &Screen,
        claimed: bool,
    ) {
        let (modifiers, origin, scroll, pinch) = ui.input(|input| {
            (input.modifiers, input.pointer.press_origin(), input.smooth_scroll_delta(), input.zoom_delta())
        });
        let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
        let flying = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        let left = response.dragged_by(PointerButton::Primary) && (!claimed || self.pivot.is_some());

        if flying {
            self.fly(ui, bench, drag, scroll.y);
        } else if let Some(origin) = origin.filter(|_| left || response.dragged_by(PointerButton::Middle)) {
            let pivot = *self.pivot.get_or_insert_with(|| match point_under(bench, screen, origin) {
                (point, true) => point,
                _ => bench.viewpoint.focus(),
            });
            bench.navigate(|view| {
                // A light is turned where it stands, not carried round what it shines on.
                let pivot = if view.through.is_some() && !view.is_orthographic() && !modifiers.any() {
                    view.camera.position
                } else {
                    pivot
                };
                if modifiers.shift {
                    view.pan(drag / f64::from(screen.rect.height()), view.depth_of(pivot));
                } else if modifiers.command {
                    view.zoom(pivot, (drag.y * 0.006).exp());
                } else {
                    view.orbit(pivot, drag * RADIANS_PER_POINT);
                }
            });
        } else {
            self.pivot = None;
            let factor = f64::from((-scroll.y * 0.004).exp() / pinch);
            if let Some(position) = response.hover_pos().filter(|_| factor != 1.0) {
                let (point, _) = point_under(bench, screen, position);
                bench.navigate(|view| view.zoom(point, factor));
            }
        }
    }

    fn fly(&self, ui: &Ui, bench: &mut Workbench, drag: DVec2, scroll: f32) {
        let (way, seconds, fast) = ui.input(|input| {
            let way: DVec3 =
                FLY_KEYS.iter().filter(|(key, _)| input.key_down(*key)).map(|(_, way)| *way).sum();
            (way, f64::from(input.stable_dt.min(0.1)), input.modifiers.shift)
        });
        if scroll != 0.0 {
            bench.viewpoint.pace =
                (bench.viewpoint.pace * f64::from(scroll * 0.005).exp()).clamp(1e-4, 100.0);
        }
        if way != DVec3::ZERO || drag != DVec2::ZERO {
            ui.ctx().request_repaint();
            bench.navigate(|view| {
                view.orbit(view.camera.position, drag * RADIANS_PER_POINT * 0.5);
                view.fly(way.normalize_or_zero(), seconds * if fast { 4.0 } else { 1.0 });
            });
        }
    }
}
