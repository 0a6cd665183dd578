//! The menu bar and the status bar.

use std::path::Path;

use egui::{Align, Button, Label, Layout, MenuBar, RichText, Ui};

use super::layout::WORKSPACES;
use crate::actions::{self, MENUS, edit};
use crate::panels;
use crate::widgets::number::short;
use crate::widgets::{Icon, theme};
use crate::workbench::{Tool, Wish, Workbench};

pub fn menus(ui: &mut Ui, bench: &mut Workbench, current: &str) {
    MenuBar::new().ui(ui, |ui| {
        ui.add(Icon::Sconce.image(egui::Color32::WHITE).fit_to_exact_size(egui::Vec2::splat(20.0)));
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (title, groups) in MENUS {
            ui.menu_button(*title, |ui| {
                actions::menu(ui, bench, &groups[..1]);
                match *title {
                    "File" => recent_files(ui, bench),
                    "Window" => panel_list(ui, bench),
                    _ => {}
                }
                ui.separator();
                actions::menu(ui, bench, &groups[1..]);
            });
        }
        ui.add_space(18.0);
        ui.spacing_mut().button_padding.x = 10.0;
        for name in WORKSPACES {
            let text = RichText::new(name).color(if name == current { theme::BRIGHT } else { theme::WEAK });
            let button =
                if name == current { Button::new(text).fill(theme::RAISED) } else { Button::new(text) };
            let response = ui.add(button).on_hover_text(format!("The {name} workspace"));
            response.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::WidgetType::Button,
                    true,
                    name == current,
                    format!("{name} workspace"),
                )
            });
            if response.clicked() {
                bench.wishes.push(Wish::Workspace(name));
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            edit::PALETTE.tool_button(ui, bench);
            ui.add_space(6.0);
            let state = if bench.is_modified() { "  •  unsaved" } else { "" };
            ui.add(Label::new(RichText::new(bench.session().name() + state).color(theme::WEAK)).truncate());
        });
    });
}

fn blank() -> egui::Image<'static> {
    Icon::Check.image(egui::Color32::TRANSPARENT)
}

fn submenu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let button = Button::image_and_text(blank(), title).right_text(Icon::Closed.image(theme::WEAK)).gap(8.0);
    egui::containers::menu::SubMenuButton::from_button(button).ui(ui, contents);
}

fn recent_files(ui: &mut Ui, bench: &mut Workbench) {
    let recent = bench.preferences.recent.clone();
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        submenu(ui, "Open Recent", |ui| {
            for path in recent {
                let name = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
                if ui.button(name).on_hover_text(&path).clicked() {
                    bench.open(vec![path.into()]);
                }
            }
        });
    });
}

fn panel_list(ui: &mut Ui, bench: &mut Workbench) {
    ui.separator();
    for kind in panels::ALL
        .iter()
        .filter(|kind| ui.add(Button::image_and_text(blank(), kind.title).gap(8.0)).clicked())
    {
        bench.wishes.push(Wish::Panel(kind.title));
    }
}

fn hint(ui: &Ui, bench: &Workbench, in_viewer: bool) -> String {
    match bench.tools.tool {
        // Its progress is here.
        _ if bench.jobs.running().iter().any(|job| !job.replaces_scene) => String::new(),
        _ if in_viewer => "Drag pans   •   Wheel zooms   •   Double click fits".into(),
        _ if ui.input(|input| input.pointer.secondary_down()) => {
            format!("W A S D fly, Q E down and up, Shift faster   •   Wheel sets the speed: {} m/s", short(bench.viewpoint.fly_speed()))
        }
        Tool::Highlight if !bench.selected_lights().is_empty() => "Click a surface to put the highlight there   •   Alt+drag orbits   •   Esc ends".into(),
        Tool::Probe => "Click a pixel to probe it   •   Esc ends".into(),
        Tool::Focus => "Click a surface to focus on it   •   Esc ends".into(),
        Tool::Aim if !bench.selected_lights().is_empty() => "Click a surface to aim at it   •   Alt+drag orbits   •   Esc ends".into(),
        _ => "Click selects, again goes deeper   •   Drag orbits   •   Shift+drag pans   •   Wheel zooms   •   Right button flies".into(),
    }
}

/// `in_viewer` says that the texture viewer is in front of the viewport.
pub fn status(ui: &mut Ui, bench: &mut Workbench, in_viewer: bool) {
    let now = ui.ctx().time();
    bench.notice.take_if(|notice| notice.until <= now);
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        panels::progress(ui, bench, false);
        let left = match &bench.notice {
            Some(notice) => {
                ui.ctx().request_repaint_after_secs((notice.until - now) as f32);
                RichText::new(&notice.text).color(theme::of_level(notice.level))
            }
            None => RichText::new(hint(ui, bench, in_viewer)).color(theme::WEAK),
        };
        let (display, device) = (&bench.display, bench.display.gpu.info());
        let right = format!(
            "{}×{}   •   {:.1} ms",
            display.size().x,
            display.size().y,
            display.renderer().report().gpu_ms
        );
        egui::Sides::new().shrink_left().truncate().height(18.0).show(
            ui,
            |ui| ui.label(left),
            |ui| {
                if in_viewer {
                    return;
                }
                ui.weak(right)
                    .on_hover_text(format!("The last frame's size and GPU time, on {}", device.name));
                if device.software {
                    ui.weak("No GPU   •")
                        .on_hover_text("This device draws on the CPU. `sconce doctor` says what to install.");
                }
            },
        );
    });
}
