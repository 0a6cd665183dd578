//! How the picture's tones are spread, channel by channel.

use egui::{Color32, Mesh, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use sconce_assets::texture::Pixels;

use crate::widgets::theme;
use crate::workbench::Workbench;

const BINS: usize = 96;
const MOST_SAMPLES: usize = 200_000;
/// Reading the picture back waits for the GPU, so a picture that keeps changing is read this seldom.
const PERIOD_S: f64 = 0.25;

#[derive(Default)]
pub struct Histogram {
    /// The share of the pixels in each bin, for red, green and blue.
    shares: Vec<[f32; 3]>,
    frame: u64,
    read_at: f64,
}

fn count(pixels: &Pixels) -> Vec<[f32; 3]> {
    // A prime step does not fall into step with the rows.
    let step = [1, 3, 7, 13, 31, 61]
        .into_iter()
        .find(|step| pixels.texels.len() / step <= MOST_SAMPLES)
        .unwrap_or(127);
    let samples = pixels.texels.iter().step_by(step);
    let weight = 1.0 / samples.len() as f32;
    let mut shares = vec![[0.0; 3]; BINS];
    for (pixel, channel) in samples.flat_map(|pixel| (0..3).map(move |channel| (pixel, channel))) {
        // The picture has 256 levels, which the bins share unevenly unless each level is spread out.
        let place = pixel[channel].clamp(0.0, 1.0) * (BINS - 1) as f32;
        shares[place as usize][channel] += weight * (1.0 - place.fract());
        shares[place.ceil() as usize][channel] += weight * place.fract();
    }
    shares
}

impl Histogram {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let (display, now) = (&mut bench.display, ui.ctx().time());
        if self.frame != display.frames() && (display.is_settled() || now - self.read_at > PERIOD_S) {
            (self.frame, self.read_at) = (display.frames(), now);
            self.shares =
                display.renderer_mut().read_picture().map(|pixels| count(&pixels)).unwrap_or_default();
        }
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 54.0), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Histogram"));
        ui.painter().rect_filled(rect, theme::RADIUS, theme::SUNKEN);
        let (Some(black), Some(white)) = (self.shares.first(), self.shares.last()) else { return };
        let percent = |bin: &[f32; 3]| bin.iter().sum::<f32>() / 3.0 * 100.0;
        response.on_hover_text(format!("Black {:.1}%, white {:.1}%", percent(black), percent(white)));

        let plot = rect.shrink(3.0);
        let tallest = self.shares[1..BINS - 1].iter().flatten().copied().fold(1e-6, f32::max);
        let mut mesh = Mesh::default();
        for (bin, shares) in self.shares.iter().enumerate() {
            let x = [bin, bin + 1].map(|edge| plot.left() + plot.width() * edge as f32 / BINS as f32);
            let mut tops = *shares;
            tops.sort_by(|a, b| b.total_cmp(a));
            // Each bar is the mix of the channels that reach that high.
            for top in tops {
                let [r, g, b] = shares.map(|share| if share >= top { 150 } else { 70 });
                let y = plot.bottom() - plot.height() * (top / tallest).min(1.0).sqrt();
                mesh.add_colored_rect(
                    Rect::from_x_y_ranges(x[0]..=x[1], y..=plot.bottom()),
                    Color32::from_rgb(r, g, b),
                );
            }
        }
        ui.painter().add(mesh);
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, Vec4};

    use super::*;

    #[test]
    fn each_channel_is_counted_apart() {
        let shares = count(&Pixels {
            size: UVec2::new(2, 1),
            texels: vec![Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(2.0, 1.0, 0.0, 1.0)],
        });
        assert_eq!((shares[0], shares[BINS - 1]), ([0.0, 0.5, 1.0], [1.0, 0.5, 0.0]));
    }
}
