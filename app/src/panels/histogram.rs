//! The picture's histogram.

use egui::{Color32, Mesh, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::widgets::theme;
use crate::workbench::{BINS, Tones, Workbench};

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    bench.display.wanted.tones = true;
    paint(ui, bench.display.tones(), vec2(ui.available_width(), 54.0));
}

pub fn paint(ui: &mut Ui, tones: &Tones, size: egui::Vec2) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Histogram"));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::SUNKEN);
    let [black, white] = [0..1, BINS - 1..BINS].map(|end| tones.share(end) * 100.0);
    response.on_hover_text(format!("Black {black:.1}%, white {white:.1}%"));

    let plot = rect.shrink(3.0);
    let tallest = tones.0.get(1..BINS - 1).into_iter().flatten().flatten().copied().fold(1e-6, f32::max);
    let mut mesh = Mesh::default();
    for (bin, shares) in tones.0.iter().enumerate() {
        let x = [bin, bin + 1].map(|edge| plot.left() + plot.width() * edge as f32 / BINS as f32);
        let mut tops = *shares;
        tops.sort_by(|a, b| b.total_cmp(a));
        // Each bar is the mix of the channels that reach that high.
        for top in tops {
            let [r, g, b] = shares.map(|share| if share >= top { 150 } else { 84 });
            let y = plot.bottom() - plot.height() * (top / tallest).min(1.0).sqrt();
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(x[0]..=x[1], y..=plot.bottom()),
                Color32::from_rgb(r, g, b),
            );
        }
    }
    ui.painter().add(mesh);
}
