//! Between the world and the viewport's rectangle.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, Ui, vec2};
use glam::{DVec3, UVec2, Vec2};
use sconce_renderer::{Camera, Lens};

use crate::widgets::theme;

#[derive(Clone, Copy)]
pub struct Screen {
    pub camera: Camera,
    pub rect: Rect,
    /// In pixels.
    pub size: UVec2,
}

impl Screen {
    fn in_pixels(&self, position: Pos2) -> Vec2 {
        let share = (position - self.rect.min) / self.rect.size();
        Vec2::new(share.x, share.y) * self.size.as_vec2()
    }

    pub fn pixel(&self, position: Pos2) -> UVec2 {
        self.in_pixels(position).as_uvec2().min(self.size - 1)
    }

    /// The origin and direction of what is seen at a position.
    pub fn ray(&self, position: Pos2) -> (DVec3, DVec3) {
        self.camera.ray(self.size, self.in_pixels(position))
    }

    fn is_perspective(&self) -> bool {
        matches!(self.camera.lens, Lens::Perspective { .. })
    }

    /// How far a point is along the view; 1 for any point if the view is orthographic.
    fn divisor(&self, point: DVec3) -> f64 {
        if self.is_perspective() { (point - self.camera.position).dot(self.camera.forward()) } else { 1.0 }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let (view, divisor) =
            (self.camera.rotation.inverse() * (point - self.camera.position), self.divisor(point));
        let across = (view.truncate() / divisor).as_vec2() / self.camera.half_extent(self.size);
        (divisor > 0.0).then(|| self.rect.center() + vec2(across.x, -across.y) * self.rect.size() * 0.5)
    }

    /// The length in the world of one point of the screen, at a place.
    pub fn metres_per_point(&self, point: DVec3) -> f64 {
        f64::from(2.0 * self.camera.half_extent(self.size).y / self.rect.height()) * self.divisor(point).abs()
    }

    /// Joins points in the world, leaving out what is behind the camera.
    pub fn line(&self, ui: &Ui, points: impl IntoIterator<Item = DVec3>, color: Color32) {
        let points: Vec<DVec3> = points.into_iter().collect();
        let mut segments = Vec::new();
        for pair in points.windows(2) {
            let depths = [self.divisor(pair[0]), self.divisor(pair[1])];
            let near = depths[0].max(depths[1]) * 0.01;
            let cut = pair[0].lerp(pair[1], (near - depths[0]) / (depths[1] - depths[0]));
            if let [Some(a), Some(b)] =
                [0, 1].map(|end| self.project(if depths[end] < near { cut } else { pair[end] }))
            {
                segments.push([a, b]);
            }
        }
        // A dark edge keeps the line visible over a bright picture.
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(color.a() / 2)), Stroke::new(1.3, color)] {
            ui.painter().extend(segments.iter().map(|ends| egui::Shape::line_segment(*ends, stroke)));
        }
    }

    /// An ellipse with these half axes.
    pub fn ring(&self, ui: &Ui, center: DVec3, x: DVec3, y: DVec3, color: Color32) {
        let point = |step: u32| (f64::from(step) / 64.0 * std::f64::consts::TAU).sin_cos();
        self.line(ui, (0..=64).map(point).map(|(sin, cos)| center + x * cos + y * sin), color);
    }

    /// The world's axes, in a corner.
    pub fn paint_axes(&self, ui: &Ui) {
        let origin = self.rect.left_bottom() + vec2(34.0, -34.0);
        let mut axes =
            [0, 1, 2].map(|axis| (axis, (self.camera.rotation.inverse() * DVec3::AXES[axis]).as_vec3()));
        axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
        for (axis, seen) in axes {
            let (tip, color) = (origin + vec2(seen.x, -seen.y) * 21.0, theme::AXES[axis]);
            ui.painter().line_segment([origin, tip], Stroke::new(1.5, color));
            ui.painter().circle_filled(tip, 6.5, color);
            ui.painter().text(
                tip,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][axis],
                FontId { size: 9.0, ..crate::widgets::fonts::strong() },
                theme::WINDOW,
            );
        }
    }
}
