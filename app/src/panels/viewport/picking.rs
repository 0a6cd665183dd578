//! What a click or a drop on the picture does.

use egui::{CursorIcon, PointerButton, Response, Ui};
use sconce_renderer::Hit;

use super::Screen;
use crate::command::Session;
use crate::document::keys::LOCKED;
use crate::stage::{Item, Spot};
use crate::workbench::{Purpose, Tool, Workbench};

/// Whether the left button places a light. With Alt it still orbits.
pub fn is_placing(ui: &Ui, bench: &Workbench) -> bool {
    matches!(bench.tools.tool, Tool::Highlight | Tool::Aim)
        && !bench.selected_lights().is_empty()
        && !ui.input(|it| it.modifiers.alt)
}

/// What was hit, from its node down to its part. A step that would change nothing is left out: a
/// node's only part, and the node of a model that has no other.
fn ladder(session: &Session, hit: &Hit) -> Vec<Item> {
    let tree = session.tree();
    let Some((placement, spot)) = session.stage().item_of(hit.instance).and_then(|item| tree.spot(item))
    else {
        return Vec::new();
    };
    let parts = placement.source.parts(spot.node).len();
    let is_whole_model = parts > 1 && placement.root.is_none() && placement.instances.len() == parts;
    let steps = [
        (Spot::node(spot.node), !is_whole_model),
        (Spot { piece: None, ..spot }, parts > 1),
        (spot, spot.piece.is_some()),
    ];
    let steps = steps
        .into_iter()
        .filter(|(step, wanted)| placement.holds(*step) && (*wanted || placement.root == Some(*step)));
    let mut steps: Vec<Item> = steps.map(|(step, _)| placement.item(step)).collect();
    steps.dedup();
    steps
}

/// Each click on what is already selected goes one step further in, and from the piece back out.
/// Once a part or a piece is selected, clicks on the same node stay at that depth.
fn choose(session: &Session, hit: &Hit, extend: bool, deepest: bool) -> Option<Item> {
    let (tree, selection, steps) = (session.tree(), session.selection(), ladder(session, hit));
    let piece = || session.stage().piece_of(hit);
    let node_of = |item: Item| tree.spot(item).map(|(placement, spot)| (placement.id, spot.node));
    let sibling = selection
        .last()
        .copied()
        .filter(|last| node_of(*last) == node_of(steps[0]))
        .and_then(|last| tree.spot(last));
    let selected = steps.iter().rposition(|step| selection.contains(step));
    match (selected, sibling) {
        _ if deepest => piece().or(steps.last().copied()),
        (Some(at), _) if extend => Some(steps[at]),
        (Some(at), _) => steps.get(at + 1).copied().or_else(|| piece().filter(|piece| *piece != steps[at])),
        (None, Some((_, Spot { piece: Some(_), .. }))) => piece().or(steps.last().copied()),
        (None, Some((_, Spot { part: Some(_), .. }))) => {
            steps.iter().copied().find(|it| tree.spot(*it).is_some_and(|it| it.1.part.is_some()))
        }
        // A piece that has been edited is a thing of its own.
        _ => steps.last().copied().filter(|last| {
            tree.spot(*last).is_some_and(|it| it.1.piece.is_some()) && tree.entry(*last).is_some()
        }),
    }
    .or(steps.first().copied())
}

/// `icon` is the light or camera whose icon the pointer is on.
pub fn respond(ui: &Ui, bench: &mut Workbench, response: &Response, screen: &Screen, icon: Option<Item>) {
    let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|at| screen.rect.contains(*at));
    let hit = |bench: &mut Workbench| bench.display.pick(screen.pixel(pointer?));
    if let Some(image) = bench.take_dropped(ui, screen.rect, Purpose::Image) {
        let stage = |bench: &Workbench, hit: Hit| {
            bench.session().stage().material_of(bench.session().stage().item_of(hit.instance)?)
        };
        match hit(bench).and_then(|hit| stage(bench, hit)) {
            Some(material) => bench.offer_image(image, Some(material)),
            None if ["dds", "ktx2"].contains(&crate::files::extension(&image).as_str()) => {
                bench.offer_image(image, None)
            }
            None => bench.set_environment(&image),
        }
    }
    if bench.tools.tool == Tool::Probe {
        if response.clone().on_hover_cursor(CursorIcon::Crosshair).clicked() {
            bench.display.debug.probed = pointer.map(|pointer| screen.pixel(pointer));
        }
        return;
    }
    if bench.tools.tool == Tool::Focus {
        if let Some(hit) =
            response.clone().on_hover_cursor(CursorIcon::Crosshair).clicked().then(|| hit(bench)).flatten()
        {
            let metres = (bench.viewpoint.depth_of(hit.position) as f32).clamp(1e-3, 1e5);
            bench.emit(crate::command::change_settings("Focus", move |it| {
                (it.dof.enabled, it.dof.focus_distance) = (true, metres)
            }));
            bench.tools.tool = Tool::Move;
        }
        return;
    }
    if is_placing(ui, bench) {
        response.clone().on_hover_cursor(CursorIcon::Crosshair);
        let pressed = response.clicked()
            || (response.dragged_by(PointerButton::Primary) && response.drag_delta() != egui::Vec2::ZERO);
        match pointer.filter(|_| pressed).and_then(|pointer| Some((hit(bench)?, screen.ray(pointer).1))) {
            Some((hit, _)) if bench.tools.tool == Tool::Aim => bench.aim_at(&hit),
            Some((hit, direction)) => bench.place_highlight(&hit, direction),
            None => {}
        }
        return;
    }
    let mut item = None;
    if response.clicked() || response.secondary_clicked() {
        let (extend, deepest) = (crate::panels::extends(ui), ui.input(|input| input.modifiers.alt));
        let hit = hit(bench).filter(|hit| !ladder(bench.session(), hit).is_empty());
        let session = bench.session();
        let on_surface = || choose(session, hit.as_ref()?, extend || response.secondary_clicked(), deepest);
        item = icon
            .or_else(on_surface)
            .filter(|item| !session.tree().inherits(session.document(), *item, LOCKED));
        match item {
            Some(item) if response.clicked() => bench.click(item, extend),
            None if !extend => bench.select(Vec::new()),
            _ => {}
        }
    }
    crate::panels::item_menu(response, bench, item);
}
