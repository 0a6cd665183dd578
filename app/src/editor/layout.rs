//! The docked panels, and the workspaces that arrange them.

use std::collections::HashMap;

use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use serde_json::Value;

use crate::panels::{self, Panel, PanelKind};
use crate::widgets::theme;
use crate::workbench::{Preferences, TEXTURE_PANEL, VIEWPORT, Wish, Workbench};

pub const WORKSPACES: [&str; 2] = ["Lighting", "Debug"];

pub struct Layout {
    workspace: &'static str,
    /// Its tabs are the panels' titles.
    dock: DockState<String>,
    panels: HashMap<&'static str, Box<dyn Panel>>,
}

fn kind(title: &str) -> Option<&'static PanelKind> {
    panels::ALL.iter().find(|kind| kind.title == title)
}

fn usual(workspace: &str) -> DockState<String> {
    let tabs = |titles: &[&str]| titles.iter().map(|title| title.to_string()).collect();
    let mut dock = DockState::new(tabs(&[VIEWPORT]));
    let tree = dock.main_surface_mut();
    if workspace == TEXTURE_PANEL {
        tree.push_to_first_leaf(TEXTURE_PANEL.into());
    } else if workspace == "Debug" {
        let [rest, right] =
            tree.split_right(NodeIndex::root(), 0.765, tabs(&["Tweaks", "Inspector", "Lighting"]));
        tree.split_below(right, 0.45, tabs(&["Stats", "Probe", "Culling"]));
        let [middle, _] = tree.split_left(rest, 0.27, tabs(&["Targets", "Outliner"]));
        tree.split_below(middle, 0.76, tabs(&["Log", "Buffers"]));
    } else {
        let [rest, _] =
            tree.split_right(NodeIndex::root(), 0.765, tabs(&["Lighting", "Inspector", "Tweaks"]));
        let [middle, left] = tree.split_left(rest, 0.24, tabs(&["Outliner", "Materials"]));
        tree.split_below(left, 0.66, tabs(&["Looks", "Cameras", "History"]));
        tree.split_below(middle, 0.76, tabs(&["Mixer", "Timeline", "Log"]));
    }
    dock
}

/// JSON has no infinity, which is what the rectangle of a dock that was never shown holds.
fn mend(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(mend),
        Value::Object(fields) => {
            for (name, field) in fields {
                if field.is_null() && (name == "x" || name == "y") { *field = 0.into() } else { mend(field) }
            }
        }
        _ => {}
    }
}

fn remembered(workspace: &str, preferences: &Preferences) -> DockState<String> {
    let dock = preferences
        .layouts
        .get(workspace)
        .and_then(|saved| serde_json::from_value::<DockState<String>>(saved.clone()).ok());
    let is_sound = |dock: &DockState<String>| {
        dock.iter_all_tabs().all(|(_, title)| kind(title).is_some())
            && dock.find_tab(&VIEWPORT.into()).is_some()
    };
    dock.filter(is_sound).unwrap_or_else(|| usual(workspace))
}

fn last_workspace(preferences: &Preferences) -> &'static str {
    WORKSPACES.into_iter().find(|name| *name == preferences.workspace).unwrap_or(WORKSPACES[0])
}

impl Layout {
    pub fn new(preferences: &Preferences) -> Self {
        let workspace = last_workspace(preferences);
        Self { workspace, dock: remembered(workspace, preferences), panels: HashMap::new() }
    }

    pub fn workspace(&self) -> &'static str {
        self.workspace
    }

    pub fn remember(&self, preferences: &mut Preferences) {
        let mut saved = serde_json::json!(self.dock);
        mend(&mut saved);
        preferences.layouts.insert(self.workspace.into(), saved);
        preferences.store();
    }

    pub fn grant(&mut self, wish: Wish, preferences: &mut Preferences) {
        match wish {
            // A scene needs the panels that a lone texture did without.
            Wish::Raise(VIEWPORT) if self.workspace == TEXTURE_PANEL => {
                self.grant(Wish::Workspace(last_workspace(preferences)), preferences);
                self.grant(wish, preferences);
            }
            Wish::Panel(title) | Wish::Raise(title) => match self.dock.find_tab(&title.into()) {
                Some(path) => _ = self.dock.set_active_tab(path),
                None if wish == Wish::Panel(title) => {
                    let beside = ["Inspector", "Tweaks", VIEWPORT]
                        .into_iter()
                        .skip(if title == TEXTURE_PANEL { 2 } else { 0 })
                        .find_map(|title| self.dock.find_tab(&title.into()));
                    beside
                        .into_iter()
                        .for_each(|path| self.dock.set_focused_node_and_surface(path.node_path()));
                    self.dock.push_to_focused_leaf(title.into());
                }
                None => {}
            },
            // A texture that is opened by itself has the window to itself, for this run only.
            Wish::Workspace(TEXTURE_PANEL) => {
                (self.workspace, self.dock) = (TEXTURE_PANEL, usual(TEXTURE_PANEL))
            }
            Wish::Workspace(workspace) => {
                preferences.workspace = workspace.into();
                self.remember(preferences);
                (self.workspace, self.dock) = (workspace, remembered(workspace, preferences));
            }
            Wish::ResetLayout => self.dock = usual(self.workspace),
            Wish::Quit => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        DockArea::new(&mut self.dock)
            .style(theme::dock(ui.style()))
            .show_close_buttons(false)
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .show_inside(ui, &mut Tabs { panels: &mut self.panels, bench });
    }
}

struct Tabs<'a> {
    panels: &'a mut HashMap<&'static str, Box<dyn Panel>>,
    bench: &'a mut Workbench,
}

impl TabViewer for Tabs<'_> {
    type Tab = String;

    fn id(&mut self, title: &mut String) -> Id {
        Id::new(title.as_str())
    }

    fn title(&mut self, title: &mut String) -> WidgetText {
        title.as_str().into()
    }

    fn on_tab_button(&mut self, title: &mut String, response: &egui::Response) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{title} tab"))
        });
    }

    fn ui(&mut self, ui: &mut Ui, title: &mut String) {
        let Some(kind) = kind(title) else { return };
        if self.bench.is_opening() && title != VIEWPORT {
            ui.disable();
        }
        self.panels.entry(kind.title).or_insert_with(kind.create).ui(ui, self.bench);
    }

    fn is_closeable(&self, title: &String) -> bool {
        title != VIEWPORT
    }

    fn scroll_bars(&self, title: &String) -> [bool; 2] {
        [false, kind(title).is_some_and(|kind| kind.scrolls)]
    }

    fn tab_style_override(&self, title: &String, usual: &egui_dock::TabStyle) -> Option<egui_dock::TabStyle> {
        let mut style = (title == VIEWPORT).then(|| usual.clone())?;
        style.tab_body.inner_margin = egui::Margin::ZERO;
        Some(style)
    }
}
