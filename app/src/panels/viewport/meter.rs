//! The light meter that follows the cursor.

use egui::{Align2, Response, Ui, vec2};
use glam::UVec2;
use sconce_renderer::LightReading;

use super::{Screen, banners};
use crate::widgets::number::short;
use crate::workbench::Workbench;

#[derive(Default)]
pub struct Meter {
    /// The frame and the pixel that were read, and what they gave.
    reading: Option<(u64, UVec2, String)>,
}

impl Meter {
    pub fn show(&mut self, ui: &Ui, bench: &mut Workbench, response: &Response, screen: &Screen) {
        let Some(pointer) = response.hover_pos().filter(|_| bench.tools.meter && !response.dragged()) else {
            return;
        };
        // Beyond the wipe lies another look, which is not what would be read.
        if bench.display.wipe.is_some_and(|(_, share)| pointer.x > egui::lerp(screen.rect.x_range(), share)) {
            return;
        }
        let (frame, pixel) = (bench.display.frames(), screen.pixel(pointer));
        self.reading.take_if(|(read, at, _)| (*read, *at) != (frame, pixel));
        let (.., text) = self.reading.get_or_insert_with(|| (frame, pixel, read(bench, pixel)));
        banners::tag(ui, pointer + vec2(16.0, 18.0), Align2::LEFT_TOP, text);
    }
}

fn read(bench: &mut Workbench, pixel: UVec2) -> String {
    match bench.display.renderer_mut().measure_light(pixel) {
        Ok(LightReading { lux, nits }) if lux >= 0.0 => {
            format!("{} lux falls here\n{} nits seen", short(lux.into()), short(nits.into()))
        }
        Ok(LightReading { nits, .. }) => format!("{} nits seen", short(nits.into())),
        Err(error) => error.to_string(),
    }
}
