//! Figures over the last frames.

use std::collections::VecDeque;

use egui::{Align2, Color32, FontId, RichText, Sense, Shape, Ui, pos2, vec2};

use crate::widgets::number::{count, short};
use crate::widgets::theme;

const FRAMES: usize = 240;
const COLORS: [Color32; 4] = [theme::EDITED, theme::ACCENT, theme::ERROR, theme::AXES[1]];

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Milliseconds,
    /// Logarithmic.
    Counts,
}

pub fn remember<T>(history: &mut VecDeque<T>, value: T) {
    history.drain(..(history.len() + 1).saturating_sub(FRAMES));
    history.push_back(value);
}

/// The latest values are on the right.
pub fn history(ui: &mut Ui, lines: &[(&str, Vec<f32>)], scale: Scale) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::hover());
    ui.painter().rect_filled(rect, theme::RADIUS, theme::SUNKEN);
    let (area, most) =
        (rect.shrink(4.0), lines.iter().flat_map(|line| &line.1).copied().fold(1e-6, f32::max));
    let height =
        |value: f32| if scale == Scale::Counts { value.ln_1p() / most.ln_1p() } else { value / most };
    for ((_, values), color) in lines.iter().zip(COLORS) {
        let step = area.width() / (values.len().max(30) - 1) as f32;
        let place = |(age, value): (usize, &f32)| {
            pos2(area.right() - step * age as f32, area.bottom() - (area.height() - 14.0) * height(*value))
        };
        ui.painter().add(Shape::line(values.iter().rev().enumerate().map(place).collect(), (1.2, color)));
    }
    let top = match scale {
        Scale::Counts => format!("{}, logarithmic", count(most as u64)),
        Scale::Milliseconds => format!("{} ms", short(most.into())),
    };
    ui.painter().text(area.left_top(), Align2::LEFT_TOP, top, FontId::proportional(10.0), theme::WEAK);
    ui.horizontal_wrapped(|ui| {
        lines
            .iter()
            .zip(COLORS)
            .for_each(|(line, color)| _ = ui.label(RichText::new(line.0).small().color(color)))
    });
}
