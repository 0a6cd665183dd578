//! Everything that can be done by name. One entry in [`MENUS`] gives a menu item, a line in the
//! command palette and a shortcut.

pub mod debug;
pub mod edit;
pub mod file;
pub mod light;
pub mod rays;
pub mod view;

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Response, RichText, Ui};

use crate::widgets::{Icon, theme};
use crate::workbench::Workbench;

/// Each menu's groups of actions.
pub const MENUS: &[(&str, &[&[Action]])] = &[
    ("File", file::MENU),
    ("Edit", edit::MENU),
    ("Add", light::ADD_MENU),
    ("Light", light::MENU),
    ("View", view::MENU),
    ("Inspect", debug::MENU),
    ("Window", view::WINDOW_MENU),
];

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const ALT: Modifiers = Modifiers::ALT;

#[derive(Clone, Copy)]
pub struct Action {
    pub label: &'static str,
    pub help: &'static str,
    pub run: fn(&mut Workbench),
    /// The first is the one that is shown.
    pub keys: &'static [(Modifiers, Key)],
    pub enabled: fn(&Workbench) -> bool,
    /// For a switch, whether it is on.
    pub on: fn(&Workbench) -> bool,
    pub icon: Option<Icon>,
}

impl Action {
    pub const fn new(label: &'static str, run: fn(&mut Workbench)) -> Self {
        Self { label, help: "", run, keys: &[], enabled: |_| true, on: |_| false, icon: None }
    }

    pub const fn keys(self, keys: &'static [(Modifiers, Key)]) -> Self {
        Self { keys, ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn when(self, enabled: fn(&Workbench) -> bool) -> Self {
        Self { enabled, ..self }
    }

    pub const fn on(self, on: fn(&Workbench) -> bool) -> Self {
        Self { on, ..self }
    }

    pub const fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// With the name of its menu.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        MENUS
            .iter()
            .flat_map(|(menu, groups)| groups.iter().copied().flatten().map(move |action| (*menu, action)))
    }

    pub fn shortcut(&self, context: &egui::Context) -> String {
        let shown = |(modifiers, key): &(Modifiers, Key)| {
            context.format_shortcut(&KeyboardShortcut::new(*modifiers, *key))
        };
        let spelt = |text: String, (_, key): &(Modifiers, Key)| match key.symbol_or_name() {
            symbol if symbol.len() == 1 => text.replace(key.name(), symbol),
            _ => text,
        };
        self.keys.first().map(|keys| spelt(shown(keys), keys)).unwrap_or_default()
    }

    pub fn is_pressed(&self, event: &Event) -> bool {
        let Event::Key { key, modifiers, pressed: true, .. } = event else { return false };
        self.keys.iter().any(|(wanted, own)| own == key && modifiers.matches_exact(*wanted))
    }

    fn offer(
        &self,
        ui: &mut Ui,
        bench: &mut Workbench,
        widget: impl FnOnce(&mut Ui) -> Response,
    ) -> Response {
        let tooltip = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(self.label).color(theme::BRIGHT));
                ui.weak(self.shortcut(ui.ctx()));
            });
            if !self.help.is_empty() {
                ui.weak(self.help);
            }
        };
        let mut response = ui.add_enabled((self.enabled)(bench), widget);
        if !self.help.is_empty() || !egui::containers::menu::is_in_menu(ui) {
            response = response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip);
        }
        if response.clicked() {
            (self.run)(bench);
        }
        response
    }

    pub fn menu_item(&self, ui: &mut Ui, bench: &mut Workbench) {
        let icon = if (self.on)(bench) { Some(Icon::Check) } else { self.icon };
        let image =
            icon.map_or(Icon::Check.image(egui::Color32::TRANSPARENT), |icon| icon.image(theme::WEAK));
        let button =
            Button::image_and_text(image, self.label).shortcut_text(self.shortcut(ui.ctx())).gap(8.0);
        let response = self.offer(ui, bench, |ui| ui.add(button));
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, response.enabled(), self.label)
        });
    }

    /// Its icon alone.
    pub fn tool_button(&self, ui: &mut Ui, bench: &mut Workbench) -> Response {
        let on = (self.on)(bench);
        self.offer(ui, bench, |ui| self.icon.unwrap_or(Icon::Check).toggle_with_hint(ui, on, self.label))
    }

    /// A button with a caption that suits where it stands.
    pub fn button(&self, ui: &mut Ui, bench: &mut Workbench, caption: &str) {
        let button =
            self.icon.map_or(Button::new(caption), |icon| icon.with_text(caption)).selected((self.on)(bench));
        self.offer(ui, bench, |ui| ui.add(button));
    }
}

/// Groups of actions, with lines between them.
pub fn menu(ui: &mut Ui, bench: &mut Workbench, groups: &[&[Action]]) {
    ui.set_min_width(220.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    for (at, group) in groups.iter().enumerate() {
        if at > 0 {
            ui.separator();
        }
        group.iter().for_each(|action| action.menu_item(ui, bench));
    }
}

fn has_selection(bench: &Workbench) -> bool {
    !bench.session().selection().is_empty()
}
