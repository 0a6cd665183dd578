//! The editor's window, without the windowing system: menus, docked panels, dialogs and shortcuts.

mod bars;
mod browser;
mod dialogs;
mod layout;
mod palette;
mod render_dialog;
mod shortcuts;

use std::sync::Arc;

use anyhow::Result;
use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};
use sconce_renderer::gpu::Gpu;

use crate::actions::{Action, file};
use crate::widgets::theme;
use crate::workbench::{Setup, Side, Wish, Workbench};

pub struct Editor {
    pub bench: Workbench,
    layout: layout::Layout,
    dialogs: dialogs::Dialogs,
    title: String,
    /// The name of what the texture viewer shows, while it is in front of the viewport.
    viewed: Option<String>,
    /// Saving waits a frame for the field that was being typed in to hand over its text.
    save_next_frame: bool,
    /// Whether the last frame left a field with the keyboard. Escape takes it away before the next begins.
    is_typing: bool,
    has_quit: bool,
}

impl Editor {
    pub fn new(context: &egui::Context, gpu: Arc<Gpu>, setup: Setup) -> Result<Self> {
        theme::install(context);
        let bench = Workbench::new(context, gpu, setup)?;
        let layout = layout::Layout::new(&bench.preferences);
        Ok(Self {
            bench,
            layout,
            dialogs: Default::default(),
            title: String::new(),
            viewed: None,
            save_next_frame: false,
            is_typing: false,
            has_quit: false,
        })
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// One frame.
    pub fn ui(&mut self, ui: &mut Ui) {
        self.bench.begin_frame();
        let was_typing = self.is_typing
            || ui.ctx().text_edit_focused()
            || !self.bench.dialogs.is_empty()
            || ui.ctx().any_popup_open();
        let bar = Frame::new().fill(theme::WINDOW).inner_margin(Margin::symmetric(8, 3));
        Panel::top("menus")
            .resizable(false)
            .exact_size(28.0)
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| bars::menus(ui, &mut self.bench, self.layout.workspace()));
        Panel::bottom("status")
            .resizable(false)
            .exact_size(24.0)
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| bars::status(ui, &mut self.bench, self.viewed.is_some()));
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::WINDOW))
            .show(ui, |ui| self.layout.show(ui, &mut self.bench));
        self.dialogs.show(ui.ctx(), &mut self.bench);
        self.take_shortcuts(ui.ctx(), was_typing);
        self.is_typing = ui.ctx().text_edit_focused();
        let is_in_front = self.bench.viewing.wanted.is_some() && self.bench.display.wanted.size.is_none();
        self.viewed = self.bench.viewing.get(Side::A).filter(|_| is_in_front).map(|it| it.name.clone());
        self.bench.end_frame();

        for wish in std::mem::take(&mut self.bench.wishes) {
            self.has_quit |= wish == Wish::Quit;
            self.layout.grant(wish, &mut self.bench.preferences);
            ui.ctx().request_repaint();
        }
        let title = match &self.viewed {
            Some(name) => format!("{name} — Sconce"),
            None => format!(
                "{}{} — Sconce",
                self.bench.session().name(),
                if self.bench.is_modified() { " *" } else { "" }
            ),
        };
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
            ui.ctx().request_repaint();
        }
    }

    fn take_shortcuts(&mut self, context: &egui::Context, was_typing: bool) {
        if std::mem::take(&mut self.save_next_frame) {
            (file::SAVE.run)(&mut self.bench);
        }
        // With the right button down, letters fly the camera.
        let (events, busy) = context.input(|input| (input.events.clone(), input.pointer.any_down()));
        for event in events.iter().filter(|_| !busy) {
            if !self.bench.dialogs.is_empty() {
                return;
            }
            if was_typing && file::SAVE.is_pressed(event) {
                context.memory_mut(|memory| memory.stop_text_input());
                self.save_next_frame = true;
                context.request_repaint();
            }
            let pressed = Action::all()
                .map(|(_, action)| action)
                .find(|action| !was_typing && action.is_pressed(event));
            if let Some(action) = pressed.filter(|action| (action.enabled)(&self.bench)) {
                (action.run)(&mut self.bench);
                context.request_repaint();
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.layout.remember(&mut self.bench.preferences);
    }
}
