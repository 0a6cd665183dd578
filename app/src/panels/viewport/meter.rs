//! The light meter that follows the cursor.

use egui::{Align2, Response, Ui, vec2};
use glam::UVec2;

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
        let (frame, pixel) = (bench.display.frames(), screen.pixel(pointer));
        self.reading.take_if(|(read, at, _)| (*read, *at) != (frame, pixel));
        let (.., text) = self.reading.get_or_insert_with(|| (frame, pixel, read(bench, pixel)));
        banners::tag(ui, pointer + vec2(16.0, 18.0), Align2::LEFT_TOP, text);
    }
}

fn read(bench: &mut Workbench, pixel: UVec2) -> String {
    let radiance = bench.display.renderer_mut().read_target("radiance", 0, 0).ok();
    let texel = radiance.and_then(|it| it.texels.get((pixel.y * it.size.x + pixel.x) as usize).copied());
    texel.map_or("—".into(), |it| {
        format!("{} nits", short(it.truncate().dot(glam::Vec3::new(0.2126, 0.7152, 0.0722)).into()))
    })
}
