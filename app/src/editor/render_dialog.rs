//! The options of Render Image.

use egui::{Checkbox, Ui};
use glam::UVec2;

use super::dialogs::{Outcome, buttons, heading};
use crate::document::Kind;
use crate::output::{Format, LARGEST_SIDE};
use crate::widgets::field;
use crate::widgets::number::Number;
use crate::workbench::{RenderOrder, Workbench};

pub fn show(ui: &mut Ui, bench: &Workbench, order: &mut RenderOrder) -> Outcome {
    heading(ui, "Render Image");
    for (name, side) in [("Width", &mut order.size.x), ("Height", &mut order.size.y)] {
        field(ui, name, |ui, caption| {
            let mut pixels = f64::from(*side);
            let number = Number {
                bar: None,
                speed: 4.0,
                whole: true,
                ..Number::slider(1.0..=LARGEST_SIDE.into(), "px")
            };
            number.show(ui, &mut pixels, ui.available_width()).labelled_by(caption);
            *side = pixels as u32;
        });
    }
    field(ui, "", |ui, _| {
        let as_viewport = (bench.display.size() * 2).min(UVec2::splat(LARGEST_SIDE));
        let sizes = [
            ("HD", UVec2::new(1920, 1080)),
            ("4K", UVec2::new(3840, 2160)),
            ("8K", UVec2::new(7680, 4320)),
            ("Viewport ×2", as_viewport),
        ];
        sizes.into_iter().for_each(|(name, size)| _ = ui.selectable_value(&mut order.size, size, name));
    });
    field(ui, "Format", |ui, _| {
        ui.selectable_value(&mut order.format, Format::Png, "PNG").on_hover_text("What the viewport shows.");
        ui.selectable_value(&mut order.format, Format::Exr, "EXR")
            .on_hover_text("Linear light in 32-bit floats, before exposure.");
    });
    field(ui, "Method", |ui, _| {
        let mut traced = order.reference.is_some();
        ui.selectable_value(&mut traced, false, "Real time");
        ui.selectable_value(&mut traced, true, "Path-traced");
        order.reference = traced.then(|| order.reference.unwrap_or(256));
    });
    if let Some(samples) = &mut order.reference {
        field(ui, "Samples", |ui, caption| {
            let mut count = f64::from(*samples);
            let number =
                Number { bar: None, speed: 4.0, whole: true, ..Number::slider(1.0..=1_048_576.0, "") };
            number.show(ui, &mut count, ui.available_width()).labelled_by(caption);
            *samples = count as u32;
        });
    }
    let session = bench.session();
    let (cameras, looks) =
        (session.tree().cameras(session.document()).len(), session.document().of_kind(Kind::Look).count());
    for (title, what, count, wanted) in
        [("Batch", "cameras", cameras, &mut order.all_cameras), ("", "looks", looks, &mut order.all_looks)]
    {
        *wanted &= count > 0;
        field(ui, title, |ui, _| {
            _ = ui.add_enabled(count > 0, Checkbox::new(wanted, format!("All {what} ({count})")))
        });
    }
    // Enter in a field ends the typing, not the dialog.
    let typed = ui.data_mut(|data| data.remove_temp::<bool>(ui.id())).unwrap_or(false);
    let typing = ui.ctx().text_edit_focused();
    ui.data_mut(|data| data.insert_temp(ui.id(), typing));
    if typed {
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
    }
    buttons(ui, &["Render…"])
}
