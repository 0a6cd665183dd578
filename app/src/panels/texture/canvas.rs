//! The texture viewer's picture: zooming, panning, and what is written over it.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};
use glam::{UVec2, Vec2, uvec2};
use sconce_renderer::{Comparison, Sight, Source};

use super::TexturePanel;
use crate::panels::viewport::{WHOLE, tag, wipe};
use crate::stage::Item;
use crate::widgets::theme;
use crate::workbench::{Shown, Side, Subject, Workbench};

pub const FACES: [&str; 6] = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
/// Where each face lies in an unfolded cube.
pub const CELLS: [UVec2; 6] = [uvec2(2, 1), uvec2(0, 1), uvec2(1, 0), uvec2(1, 2), uvec2(1, 1), uvec2(3, 1)];
const MOST_PX_PER_TEXEL: f32 = 256.0;
/// A texel this many points wide has its values written on it.
const LABELLED_FROM: f32 = 64.0;

#[derive(Default)]
pub struct Canvas {
    /// The share of the surface that is at the middle, and its whole width in pixels, which both suit any
    /// mip. `None` fits it in.
    placed: Option<(Vec2, f32)>,
    /// As they last were, fitted or not.
    shown: (Vec2, f32),
    /// How far right of the middle the wipe is, as a share of the width.
    wipe: f32,
}

/// Between texels and the screen.
struct Mapping {
    corner: Pos2,
    points_per_texel: f32,
}

impl Mapping {
    fn rect(&self, first: Vec2, size: Vec2) -> Rect {
        let [first, size] = [first, size].map(|it| vec2(it.x, it.y) * self.points_per_texel);
        Rect::from_min_size(self.corner + first, size)
    }

    fn texel(&self, position: Pos2) -> Vec2 {
        glam(position - self.corner) / self.points_per_texel
    }
}

fn glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Canvas {
    pub fn zoom_buttons(&mut self, ui: &mut Ui, size: UVec2) {
        if ui.selectable_label(self.placed.is_none(), "Fit").clicked() {
            self.placed = None;
        }
        if ui.selectable_label(self.placed.is_some_and(|it| it.1 == size.x as f32), "1:1").clicked() {
            self.placed = Some((self.shown.0, size.x as f32));
        }
        let percent = egui::RichText::new(format!("{:.0}%", 100.0 * self.shown.1 / size.x as f32));
        ui.add_sized([48.0, theme::ROW], egui::Label::new(percent.color(theme::WEAK)));
    }

    pub fn go_to(&mut self, texel: UVec2, size: UVec2) {
        self.placed = Some(((texel.as_vec2() + 0.5) / size.as_vec2(), size.x as f32 * 96.0));
    }

    /// Returns the pixel at which the surface's corner lies, and its pixels to a texel.
    fn steer(&mut self, ui: &Ui, response: &egui::Response, size: Vec2, pixels: Vec2) -> (Vec2, f32) {
        let fitted = (pixels / size).min_element().min(MOST_PX_PER_TEXEL);
        let (mut middle, width) = self.placed.unwrap_or((Vec2::splat(0.5), fitted * size.x));
        let (mut scale, dragged) = (width / size.x, glam(response.drag_delta()) * ui.pixels_per_point());
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.006).exp());
        let zooming = response.hover_pos().filter(|_| zoom != 1.0);
        if let Some(pointer) = zooming {
            let offset = glam(pointer - response.rect.center()) * ui.pixels_per_point();
            let zoomed = (scale * zoom).clamp(fitted.min(1.0) * 0.25, MOST_PX_PER_TEXEL);
            middle += offset / size * (1.0 / scale - 1.0 / zoomed);
            scale = zoomed;
        }
        self.shown = ((middle - dragged / (size * scale)).clamp(Vec2::ZERO, Vec2::ONE), scale * size.x);
        if zooming.is_some() || dragged != Vec2::ZERO {
            self.placed = Some(self.shown);
        }
        self.placed.take_if(|_| response.double_clicked());
        ((pixels * 0.5 - self.shown.0 * size * scale).round(), scale)
    }
}

impl TexturePanel {
    /// Returns what lies under the cursor.
    pub(super) fn canvas(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench,
        source: &Source,
        room: Rect,
    ) -> String {
        let rect = room.round_to_pixels(ui.pixels_per_point());
        let (pixels, size) = (glam(rect.size() * ui.pixels_per_point()).round(), source.size(self.surface));
        if pixels.min_element() < 1.0 {
            return String::new();
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        let response = ui.interact(rect, ui.id().with("texels"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Viewed image"));
        let (corner_px, scale) = self.canvas.steer(ui, &response, size.as_vec2(), pixels);
        let corner = rect.min + vec2(corner_px.x, corner_px.y) / ui.pixels_per_point();
        let mapping = Mapping { corner, points_per_texel: scale / ui.pixels_per_point() };
        ui.painter().rect_filled(rect, 0, theme::SUNKEN);
        ui.painter().image(Shown::Viewed.texture(), rect, WHOLE, Color32::WHITE);
        self.name_parts(ui, bench, &mapping, size);

        let names = [Side::A, Side::B].map(|side| bench.viewing.get(side).map(|it| it.name.clone()));
        match names {
            [Some(a), Some(b)] if self.comparison == Comparison::Wipe => {
                self.canvas.wipe = wipe::line(ui, rect, self.canvas.wipe + 0.5, [&a, &b]) - 0.5;
            }
            [_, None] if mapping.points_per_texel >= LABELLED_FROM => {
                self.label_texels(ui, bench, source, &mapping)
            }
            _ => {}
        }
        // Marking costs a read of every texel, so it is done only where there may be something to mark.
        let (spread, compares) = (self.spread.0, bench.viewing.get(Side::B).is_some());
        let sight = Sight {
            size: pixels.as_uvec2(),
            corner: -corner_px / scale,
            texels_per_px: scale.recip(),
            levels: self.levels,
            marks_invalid: self.marks_invalid && (compares || spread.invalid_at.is_some()),
            marks_negative: self.marks_negative,
            comparison: self.comparison,
            wipe_px: (self.canvas.wipe + 0.5) * pixels.x,
        };
        bench.viewing.wanted = Some((self.surface, sight));
        if let Some(failure) = &bench.viewing.failure {
            tag(ui, rect.center(), Align2::CENTER_CENTER, failure);
        }

        let place = response.hover_pos().map(|pointer| mapping.texel(pointer));
        let Some(place) = place.filter(|it| it.min_element() >= 0.0 && it.cmplt(size.as_vec2()).all()) else {
            return String::new();
        };
        if mapping.points_per_texel >= 8.0 {
            let stroke = Stroke::new(1.5, theme::ACCENT);
            ui.painter().rect_stroke(mapping.rect(place.floor(), Vec2::ONE), 0, stroke, StrokeKind::Inside);
        }
        let share = place.as_dvec2() / size.as_dvec2();
        let value = |side| self.readout.at(bench, side, self.surface, share);
        let values: Vec<_> = [Side::A, Side::B].into_iter().filter_map(value).collect();
        format!("{},{}: {}", place.x as u32, place.y as u32, values.join("  |  "))
    }

    /// The faces of an unfolded cube, and the lights that own the shadow atlas's tiles.
    fn name_parts(&self, ui: &Ui, bench: &Workbench, mapping: &Mapping, size: UVec2) {
        let name = |first: Vec2, side: f32, text: &str| {
            let rect = mapping.rect(first, Vec2::splat(side));
            if rect.width() > 30.0 && ui.is_rect_visible(rect) {
                let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
                let galley = painter.layout_no_wrap(text.into(), FontId::proportional(11.0), theme::BRIGHT);
                painter.rect_filled(
                    Rect::from_min_size(rect.min, galley.size() + vec2(6.0, 2.0)),
                    0,
                    Color32::from_black_alpha(200),
                );
                painter.galley(rect.min + vec2(3.0, 1.0), galley, theme::BRIGHT);
            }
            rect
        };
        for (face, cell) in FACES.into_iter().zip(CELLS).filter(|_| self.surface.unfolded) {
            name(cell.as_vec2() * size.x as f32 / 4.0, size.x as f32 / 4.0, face);
        }
        if bench
            .viewing
            .get(Side::A)
            .is_some_and(|it| matches!(it.subject, Subject::Live) && it.name == "shadow-atlas")
        {
            let lights: Vec<(Item, u32)> =
                bench.session().stage().lights(bench.session().document()).collect();
            for owner in bench.display.renderer().shadow_atlas() {
                let light =
                    lights.iter().find(|it| it.1 == owner.light).map(|it| bench.session().item_name(it.0));
                for corner in owner.corners {
                    let rect =
                        name(corner.as_vec2(), owner.side as f32, light.as_deref().unwrap_or_default());
                    ui.painter().rect_stroke(rect, 0, (1.0, theme::ACCENT), StrokeKind::Middle);
                }
            }
        }
    }

    fn label_texels(&mut self, ui: &Ui, bench: &mut Workbench, source: &Source, mapping: &Mapping) {
        let size = source.size(self.surface);
        let first = mapping.texel(ui.clip_rect().min).as_uvec2().min(size - 1);
        let count = (mapping.texel(ui.clip_rect().max).as_uvec2() + 1).clamp(first + 1, size) - first;
        for (texel, channels) in self.readout.labels(bench, source, self.surface, first, count) {
            let lines: Vec<_> = channels
                .into_iter()
                .zip(self.levels.channels)
                .filter_map(|(text, shown)| shown.then_some(text))
                .collect();
            let galley =
                ui.painter().layout_no_wrap(lines.join("\n"), FontId::monospace(10.0), theme::BRIGHT);
            let rect =
                Rect::from_center_size(mapping.rect(texel.as_vec2(), Vec2::ONE).center(), galley.size());
            ui.painter().rect_filled(rect.expand(2.0), 2, Color32::from_black_alpha(170));
            ui.painter().galley(rect.min, galley, theme::BRIGHT);
        }
    }
}
