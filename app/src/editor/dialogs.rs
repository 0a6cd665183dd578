//! Shows the dialog that is in front.

use egui::{Align, Button, Context, Frame, Id, Key, Layout, Modal, Modifiers, RichText, ScrollArea, Ui};

use super::{browser, palette, render_dialog, shortcuts};
use crate::widgets::theme;
use crate::workbench::{Callback, Dialog, RenderOrder, Workbench};

#[derive(Default)]
pub struct Dialogs {
    palette: palette::Palette,
    browser: browser::Browser,
    order: RenderOrder,
}

/// How a dialog's frame ended.
#[derive(Default)]
pub enum Outcome {
    #[default]
    Stay,
    Cancel,
    /// The index of the button that was chosen.
    Chosen(usize),
}

/// A row of buttons, whose first Enter chooses, and Cancel. With no choices there is only OK.
pub fn buttons(ui: &mut Ui, choices: &[&str]) -> Outcome {
    let mut outcome = Outcome::Stay;
    ui.add_space(10.0);
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            let button = |text: &str, first: bool| {
                Button::new(text.to_owned()).selected(first).min_size(egui::vec2(76.0, 26.0))
            };
            for (at, choice) in choices.iter().enumerate() {
                if ui.add(button(choice, at == 0)).clicked() {
                    outcome = Outcome::Chosen(at);
                }
            }
            if ui.add(button(if choices.is_empty() { "OK" } else { "Cancel" }, choices.is_empty())).clicked()
            {
                outcome = Outcome::Cancel;
            }
        },
    );
    match outcome {
        Outcome::Stay if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)) => {
            Outcome::Chosen(0)
        }
        outcome => outcome,
    }
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add(egui::Label::new(RichText::new(title).heading().color(theme::BRIGHT)).wrap());
    ui.add_space(6.0);
}

impl Dialogs {
    pub fn show(&mut self, context: &Context, bench: &mut Workbench) {
        let Some(mut dialog) = bench.dialogs.pop() else { return };
        let id = Id::new(("dialog", std::mem::discriminant(&dialog), bench.dialogs.len()));
        let mut modal = Modal::new(id)
            .frame(Frame::window(&context.global_style()))
            .backdrop_color(egui::Color32::from_black_alpha(150));
        if matches!(dialog, Dialog::Palette(_)) {
            modal = modal.area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]));
        }
        let shown = modal.show(context, |ui| {
            ui.set_width((context.content_rect().width() - 60.0).min(460.0));
            match &mut dialog {
                Dialog::Question { title, text, choices } => question(ui, title, text, choices),
                Dialog::ChooseFile(choosing) => self.browser.show(ui, choosing),
                Dialog::RenderImage => render_dialog::show(ui, bench, &mut self.order),
                Dialog::Palette(typed) => self.palette.show(ui, bench, std::mem::take(typed)),
                Dialog::Shortcuts => shortcuts::show(ui),
            }
        });
        // A stray click must not answer a question about someone's work.
        let dismissed = (shown.backdrop_response.clicked()
            && matches!(dialog, Dialog::Palette(_) | Dialog::Shortcuts))
            || (!shown.any_popup_open
                && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)));
        match (shown.inner, dialog) {
            (Outcome::Stay, dialog) if !dismissed => return bench.dialogs.push(dialog),
            (Outcome::Chosen(at), Dialog::Question { choices, .. }) => {
                choices.into_iter().skip(at).take(1).for_each(|(_, then)| then(bench))
            }
            (Outcome::Chosen(_), Dialog::ChooseFile(choosing)) => {
                let path = browser::typed_path(&choosing.typed);
                choosing.finish(bench, path, false);
            }
            (Outcome::Chosen(_), Dialog::RenderImage) => bench.render(self.order),
            (Outcome::Chosen(at), Dialog::Palette(_)) => self.palette.run(at, bench),
            _ => {}
        }
        (self.palette, self.browser) = Default::default();
        context.request_repaint();
    }
}

fn question(ui: &mut Ui, title: &str, text: &str, choices: &[(&'static str, Callback)]) -> Outcome {
    heading(ui, title);
    ScrollArea::vertical()
        .max_height(320.0)
        .show(ui, |ui| ui.add(egui::Label::new(text).wrap().selectable(true)));
    buttons(ui, &choices.iter().map(|(label, _)| *label).collect::<Vec<_>>())
}
