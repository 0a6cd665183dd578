//! The frame's render targets, decoded for display.

use std::collections::HashMap;

use egui::{Color32, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use glam::UVec2;
use sconce_renderer::{Preview, Target};

use super::Panel;
use crate::actions::debug;
use crate::widgets::number::Number;
use crate::widgets::{self, Icon, theme};
use crate::workbench::{Side, Workbench};

const LEAST_WIDTH: f32 = 220.0;

#[derive(Default)]
pub struct Targets {
    search: String,
    /// The mip and the layer that each target shows.
    chosen: HashMap<String, [u32; 2]>,
}

impl Panel for Targets {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            debug::PACE
                .iter()
                .chain([&debug::SAVE_TARGETS])
                .for_each(|action| _ = action.tool_button(ui, bench));
            widgets::search(ui, &mut self.search, "Search targets", ui.available_width());
        });
        let mut targets = bench.display.renderer().targets();
        targets.retain(|target| widgets::matches(&target.name, &self.search.to_lowercase()));
        let count = ((ui.available_width() / LEAST_WIDTH) as usize).max(1);
        for row in targets.chunks(count) {
            ui.columns(count, |columns| {
                columns.iter_mut().zip(row).for_each(|(ui, target)| self.card(ui, bench, target))
            });
            ui.add_space(4.0);
        }
    }
}

/// A fifth pin takes the place of the first.
fn pin(ui: &mut Ui, pins: &mut Vec<Preview>, preview: Preview) {
    let held = pins.iter().position(|pin| pin.target == preview.target);
    let clicked =
        Icon::Pin.toggle(ui, held.is_some(), &format!("Pin {} to the viewport", preview.target)).clicked();
    match (held, clicked) {
        (Some(at), true) => _ = pins.remove(at),
        (Some(at), false) => pins[at] = preview,
        (None, true) => {
            pins.drain(..pins.len().saturating_sub(3));
            pins.push(preview);
        }
        (None, false) => {}
    }
}

impl Targets {
    fn card(&mut self, ui: &mut Ui, bench: &mut Workbench, target: &Target) {
        let chosen = self.chosen.entry(target.name.to_string()).or_default();
        let [mip, layer] = [chosen[0].min(target.mips - 1), chosen[1].min(target.layers - 1)];
        let size = (target.size >> mip).max(UVec2::ONE);
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(RichText::new(&target.name[..]).font(widgets::fonts::strong())),
            |ui| {
                pin(
                    ui,
                    &mut bench.display.debug.pins,
                    Preview { target: target.name.clone(), mip, layer, max_size: size },
                );
                ui.weak(RichText::new(format!("{}×{}  {}", size.x, size.y, target.format)).small())
            },
        );
        let shape = vec2(target.size.x as f32, target.size.y as f32);
        let room = vec2(ui.available_width(), ui.available_width() * 0.75);
        let shown = shape * (room / shape).min_elem();
        let (frame, response) = ui.allocate_exact_size(vec2(room.x, shown.y), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Image, true, format!("Picture of {}", target.name))
        });
        if response.on_hover_text("Click to look closely. Shift+click compares with it.").clicked() {
            bench.view_target(if super::extends(ui) { Side::B } else { Side::A }, &target.name);
        }
        if ui.is_rect_visible(frame) {
            let pixels = shown * ui.pixels_per_point();
            let max_size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
            let texture = bench
                .display
                .preview(Preview { target: target.name.to_string(), mip, layer, max_size })
                .texture();
            ui.painter().rect_filled(frame, 0, theme::SUNKEN);
            ui.painter().image(
                texture,
                Rect::from_center_size(frame.center(), shown),
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        for ((caption, count), chosen) in
            [("Mip", target.mips), ("Layer", target.layers)].into_iter().zip(chosen).filter(|it| it.0.1 > 1)
        {
            widgets::field(ui, RichText::new(caption).color(theme::WEAK), |ui, _| {
                let mut value = f64::from(*chosen);
                let field = Number {
                    speed: f64::from(count) / 150.0,
                    whole: true,
                    ..Number::slider(0.0..=f64::from(count - 1), "")
                };
                let response = field.show(ui, &mut value, ui.available_width());
                response.widget_info(|| {
                    WidgetInfo::labeled(WidgetType::DragValue, true, format!("{caption} of {}", target.name))
                });
                *chosen = value as u32;
            });
        }
    }
}
