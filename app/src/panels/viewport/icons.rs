//! Lights, cameras and missing models, drawn as icons that can be clicked. A sun's hangs in the sky and can be dragged.

use egui::{Color32, PointerButton, Pos2, Response, Stroke, Ui};
use sconce_assets::light::LightKind;
use sconce_renderer::scene::WorldBox;

use super::Screen;
use crate::document::Kind;
use crate::document::keys::{HIDDEN, LOCKED};
use crate::stage::Item;
use crate::widgets::{Icon, theme};
use crate::workbench::Workbench;

const RADIUS: f32 = 11.0;
/// Past this many, and where they would overlap, the farther ones are dots.
const MOST_ICONS: usize = 48;

#[derive(Default)]
pub struct Icons {
    dragged_sun: Option<Item>,
}

struct Marker {
    item: Item,
    at: Pos2,
    distance: f64,
    is_sun: bool,
    tint: Color32,
}

fn markers(bench: &Workbench, screen: &Screen) -> Vec<Marker> {
    let (session, eye) = (bench.session(), screen.camera.position);
    let (document, tree, stage) = (session.document(), session.tree(), session.stage());
    let lights = stage.lights(document).map(|(item, index)| {
        let placed = &stage.scene.lights[index as usize];
        let is_sun = matches!(placed.light.kind, LightKind::Sun { .. });
        let color = placed.light.color / placed.light.color.max_element().max(1e-6);
        let tint = if placed.light.intensity > 0.0 {
            egui::Rgba::from_rgb(color.x, color.y, color.z).into()
        } else {
            theme::FAINT
        };
        (
            item,
            if is_sun {
                eye - placed.direction() * bench.viewpoint.scene_radius_m()
            } else {
                placed.position
            },
            is_sun,
            tint,
        )
    });
    let cameras = tree
        .cameras(document)
        .into_iter()
        .map(|item| (item, tree.world_from_local(document, item).translation, false, theme::TEXT));
    let volumes = stage.volumes(document).map(|(item, bounds)| (item, bounds.center(), false, theme::TEXT));
    let missing = document
        .of_kind(Kind::Model)
        .filter(|(id, _)| tree.placement(*id).is_none())
        .map(|(id, _)| Item::Entry(id));
    let missing =
        missing.map(|item| (item, tree.world_from_local(document, item).translation, false, theme::WARNING));
    let marker = |(item, position, is_sun, tint): (Item, glam::DVec3, bool, Color32)| {
        let at = screen.project(position).filter(|at| screen.rect.contains(*at))?;
        let distance = position.distance(eye);
        let beside_eye =
            distance < bench.viewpoint.distance_m * 0.02 || (is_sun && bench.viewpoint.is_orthographic());
        let shown =
            !beside_eye && bench.viewpoint.through != Some(item) && !tree.inherits(document, item, HIDDEN);
        shown.then_some(Marker { item, at, distance, is_sun, tint })
    };
    let mut markers: Vec<Marker> =
        lights.chain(cameras).chain(volumes).chain(missing).filter_map(marker).collect();
    markers.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    markers
}

fn outline(ui: &Ui, screen: &Screen, bounds: WorldBox) {
    let corner = |bits: usize| {
        glam::DVec3::select(
            glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
            bounds.max,
            bounds.min,
        )
    };
    for (from, axis) in
        (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
    {
        screen.line(ui, [corner(from), corner(from | axis)], theme::ACCENT);
    }
}

impl Icons {
    pub fn is_dragging(&self) -> bool {
        self.dragged_sun.is_some()
    }

    /// Returns the item whose icon the pointer is on.
    pub fn show(
        &mut self,
        ui: &Ui,
        bench: &mut Workbench,
        response: &Response,
        screen: &Screen,
        claimed: bool,
    ) -> Option<Item> {
        if !ui.input(|input| input.pointer.primary_down()) {
            self.dragged_sun = None;
        }
        if let Some((sun, pointer)) = self.dragged_sun.zip(response.interact_pointer_pos())
            && response.dragged_by(PointerButton::Primary)
        {
            bench.point_sun(sun, -screen.ray(pointer).1);
        }
        if bench.tools.hide_icons {
            return None;
        }
        let (markers, session) = (markers(bench, screen), bench.session());
        for (_, bounds) in
            session.stage().volumes(session.document()).filter(|(item, _)| session.selection().contains(item))
        {
            outline(ui, screen, bounds);
        }
        let pointer = response.hover_pos();
        let near = markers.iter().filter_map(|marker| Some((marker, marker.at.distance(pointer?))));
        let near = near.filter(|(marker, gap)| {
            *gap < RADIUS && !session.tree().inherits(session.document(), marker.item, LOCKED)
        });
        let hovered = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(marker, _)| marker);
        let mut roomy: Vec<&Marker> = Vec::new();
        for marker in &markers {
            if roomy.len() < MOST_ICONS
                && roomy.iter().all(|nearer| nearer.at.distance(marker.at) > RADIUS * 1.5)
            {
                roomy.push(marker);
            }
        }
        for marker in markers.iter().rev() {
            let (selected, is_hovered) = (
                session.selection().contains(&marker.item),
                hovered.is_some_and(|it| it.item == marker.item),
            );
            let (painter, ground) = (ui.painter(), Color32::from_black_alpha(200));
            if !roomy.iter().any(|it| it.item == marker.item) && !selected && !is_hovered && !marker.is_sun {
                painter.circle(marker.at, 2.0, marker.tint, Stroke::new(1.0, ground));
                continue;
            }
            let rim = if selected {
                Stroke::new(1.5, theme::ACCENT)
            } else {
                Stroke::new(f32::from(is_hovered), theme::BRIGHT)
            };
            painter.circle(marker.at, RADIUS, ground, rim);
            let icon: Icon = crate::panels::icon(session, marker.item).0;
            icon.paint(ui, marker.at, marker.tint);
        }
        let hovered = hovered?;
        if hovered.is_sun && !claimed && ui.input(|input| input.pointer.primary_pressed()) {
            self.dragged_sun = Some(hovered.item);
        }
        if !ui.input(|input| input.pointer.any_down()) {
            super::banners::tag(
                ui,
                hovered.at + egui::vec2(RADIUS + 4.0, 0.0),
                egui::Align2::LEFT_CENTER,
                &session.item_name(hovered.item),
            );
        }
        Some(hovered.item)
    }
}
