//! What is said over the picture: shader errors, progress, a doubtful unit, the section plane.

use egui::{Align, Align2, Color32, Frame, Layout, Pos2, Rect, RichText, TextStyle, Ui, UiBuilder, vec2};
use glam::DVec3;

use crate::actions::{file, view};
use crate::document::Kind;
use crate::document::keys::{PATH, SCALE};
use crate::panels::inspector;
use crate::stage::Item;
use crate::widgets::number::{Number, short};
use crate::widgets::{Icon, theme};
use crate::workbench::Workbench;

/// Models are seldom larger or smaller than this unless their unit is not the metre.
const LIKELY_SIZES_M: std::ops::Range<f64> = 0.02..150.0;

#[derive(Default)]
pub struct Banners {
    /// The structure of the session that was last looked at, and its model of doubtful size.
    doubt: (u64, Option<(Item, DVec3)>),
    /// The files whose size has been accepted.
    accepted: Vec<std::path::PathBuf>,
    washed_out: super::washed_out::WashedOut,
}

/// A short text on a dark ground.
pub fn tag(ui: &Ui, at: Pos2, anchor: Align2, text: &str) {
    let galley = ui.painter().layout_no_wrap(text.into(), TextStyle::Body.resolve(ui.style()), theme::BRIGHT);
    let rect = anchor.anchor_size(at, galley.size() + vec2(12.0, 6.0));
    let rect = rect.translate((ui.clip_rect().max - rect.max).min(egui::Vec2::ZERO));
    ui.painter().rect_filled(rect, theme::RADIUS, Color32::from_black_alpha(232));
    ui.painter().galley(rect.min + vec2(6.0, 3.0), galley, theme::BRIGHT);
}

pub fn banner(ui: &mut Ui, edge: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame =
        Frame::new().fill(theme::PANEL).stroke((1.0, edge)).corner_radius(6).inner_margin(vec2(10.0, 6.0));
    // It takes the clicks that would otherwise reach the picture.
    ui.scope_builder(UiBuilder::new().sense(egui::Sense::CLICK | egui::Sense::DRAG), |ui| {
        frame.show(ui, contents)
    });
}

impl Banners {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench, rect: Rect) {
        let ui = &mut ui
            .new_child(UiBuilder::new().max_rect(rect.shrink(10.0)).layout(Layout::top_down(Align::Min)));
        for error in bench.display.renderer().shader_errors().iter().take(3) {
            banner(ui, theme::ERROR, |ui| {
                ui.label(
                    RichText::new(format!("{}:{}: {}", error.file, error.line, error.message))
                        .color(theme::ERROR),
                );
                ui.label(RichText::new(error.source_line.trim()).monospace());
            });
        }
        if let Some(failure) = &bench.display.failure {
            banner(ui, theme::ERROR, |ui| {
                _ = ui.colored_label(theme::ERROR, format!("The scene cannot be drawn: {failure}"))
            });
        }
        if bench.is_opening() {
            return banner(ui, theme::HOVERED, |ui| {
                _ = ui.horizontal(|ui| crate::panels::progress(ui, bench, true))
            });
        }
        super::reference::show(ui, bench);
        if bench.session().document().entries().all(|(_, entry)| entry.kind != Kind::Model) {
            banner(ui, theme::HOVERED, |ui| {
                ui.horizontal(|ui| {
                    ui.label("Drop a glTF model here.");
                    file::OPEN.button(ui, bench, "Open…");
                });
            });
        }
        let session = bench.session();
        if let Some(light) =
            bench.viewpoint.through.filter(|item| session.tree().is_light(session.document(), *item))
        {
            banner(ui, theme::ACCENT, |ui| {
                ui.horizontal(|ui| {
                    ui.label(format!(
                        "Looking through {}: moving the view steers it.",
                        bench.session().item_name(light)
                    ));
                    if ui.button("Done").clicked() {
                        bench.stop_looking_through();
                    }
                });
            });
        }
        self.washed_out.show(ui, bench);
        section_plane(ui, bench);
        self.doubt_unit(ui, bench);
    }

    fn doubt_unit(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let session = bench.session();
        let unsettled = |item: Item| {
            let edits = session.tree().edits(session.document(), item);
            edits
                .path(PATH)
                .filter(|path| !edits.has(SCALE) && !self.accepted.iter().any(|it| it == path))
                .map(std::path::PathBuf::from)
        };
        // A scene that has been saved has been looked at.
        if self.doubt.0 != session.structure() && session.file().is_none() {
            let models = session
                .document()
                .of_kind(Kind::Model)
                .map(|(id, _)| Item::Entry(id))
                .filter(|item| unsettled(*item).is_some());
            let sizes: Vec<(Item, DVec3)> =
                models.map(|item| (item, session.stage().bounds_of(&[item]).size())).collect();
            let is_odd =
                |size: &DVec3| size.max_element() > 0.0 && !LIKELY_SIZES_M.contains(&size.max_element());
            let likely: Vec<_> = sizes
                .iter()
                .filter(|(_, size)| !is_odd(size))
                .filter_map(|(item, _)| unsettled(*item))
                .collect();
            self.doubt = (session.structure(), sizes.into_iter().find(|(_, size)| is_odd(size)));
            return self.accepted.extend(likely.into_iter().filter(|_| !bench.is_opening()));
        }
        let Some((model, size)) = self.doubt.1.filter(|_| self.doubt.0 == session.structure()) else {
            return;
        };
        let Some(path) = unsettled(model) else { return };
        banner(ui, theme::WARNING, |ui| {
            ui.horizontal(|ui| {
                ui.add(Icon::Warning.image(theme::WARNING));
                ui.label(format!("This model is {} m across.", short(size.max_element())));
                egui::Popup::menu(&ui.button("Its unit is…"))
                    .show(|ui| inspector::unit_menu(ui, bench, model, size));
                if ui.button("That's right").clicked() {
                    self.accepted.push(path);
                }
            });
        });
    }
}

fn section_plane(ui: &mut Ui, bench: &mut Workbench) {
    let Some(plane) = bench.viewpoint.camera.section else { return };
    let (scene, mut normal) = (bench.viewpoint.scene, plane.truncate());
    let mut axis = normal.abs().max_position();
    let mut offset = -plane.w * normal[axis];
    banner(ui, theme::HOVERED, |ui| {
        ui.horizontal(|ui| {
            ui.label("Section");
            for (other, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                if ui.selectable_value(&mut axis, other, name).changed() {
                    offset = scene.center()[axis];
                    normal = DVec3::AXES[axis] * (offset - bench.viewpoint.camera.position[axis]).signum();
                }
            }
            let half = scene.size()[axis] * 0.5;
            let slider = Number::slider(scene.center()[axis] - half..=scene.center()[axis] + half, "m");
            let response = Number { speed: half / 70.0, ..slider }.show(ui, &mut offset, 140.0);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::DragValue, true, "Section position")
            });
            if ui.button("Flip").clicked() {
                normal = -normal;
            }
            bench.viewpoint.camera.section = Some(normal.extend(-offset * normal[axis]));
            if Icon::Close.button(ui, "Remove the section plane").clicked() {
                (view::SECTION.run)(bench);
            }
        });
    });
}
