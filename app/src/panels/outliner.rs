//! The hierarchy, as a list of which only the rows in sight are built.

use egui::{DragAndDrop, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use rustc_hash::FxHashSet;

use super::Panel;
use crate::command::{self, Session};
use crate::document::Key;
use crate::document::keys::{DELETED, HIDDEN, LOCKED};
use crate::stage::{Class, Item, Spot};
use crate::widgets::theme::{self, ROW};
use crate::widgets::{self, Icon, ListRow};
use crate::workbench::Workbench;

const FILTERS: [(Icon, &str, &[Class]); 3] = [
    (Icon::Mesh, "Only meshes", &[Class::Mesh, Class::Part, Class::Piece]),
    (Icon::Point, "Only lights", &[Class::Light]),
    (Icon::Camera, "Only cameras", &[Class::Camera]),
];

#[derive(Default)]
pub struct Outliner {
    search: String,
    filters: [bool; FILTERS.len()],
    /// Models start open and all else closed; these are the other way.
    flipped: FxHashSet<Item>,
    /// Those that were opened or closed since the rows were built.
    toggled: Vec<Item>,
    /// Each with its depth.
    rows: Vec<(Item, u32)>,
    /// The session's structure that the rows are of; 0 when they must be built again.
    built_for: u64,
    selection: Vec<Item>,
    selected: FxHashSet<Item>,
    /// The row that was last clicked, where a range starts.
    anchor: Option<Item>,
    /// Where the list was scrolled to.
    in_sight: std::ops::Range<usize>,
}

/// What is being dragged to another parent.
struct Dragged(Vec<Item>);

/// Whether an item has a row. A mesh's only part has none, and a piece has one once it matters.
fn is_listed(session: &Session, selected: &FxHashSet<Item>, item: Item) -> bool {
    let tree = session.tree();
    match (item, tree.spot(item)) {
        _ if tree.entry(item).is_some() => !tree.edits(session.document(), item).switch(DELETED),
        (Item::Object(..), Some((_, Spot { piece: Some(_), .. }))) => selected.contains(&item),
        (Item::Object(..), Some((placement, Spot { node, part: Some(_), .. }))) => {
            placement.source.parts(node).len() > 1
        }
        _ => true,
    }
}

impl Outliner {
    fn is_open(&self, session: &Session, item: Item) -> bool {
        let is_model =
            matches!(item, Item::Entry(_)) && session.tree().class(session.document(), item) == Class::Model;
        is_model != self.flipped.contains(&item)
    }

    fn set_open(&mut self, session: &Session, item: Item, open: bool) {
        if self.is_open(session, item) != open {
            _ = self.flipped.remove(&item) || self.flipped.insert(item);
            self.toggled.push(item);
        }
    }

    /// Lists again what lies under each item that was opened or closed, and leaves the other rows be.
    fn follow_toggles(&mut self, session: &Session) {
        for item in std::mem::take(&mut self.toggled) {
            let Some(at) = self.rows.iter().position(|row| row.0 == item) else { continue };
            if !self.is_filtering() {
                let depth = self.rows[at].1;
                let under = self.rows[at + 1..].iter().take_while(|row| row.1 > depth).count();
                let rows = self.list(session, item, depth);
                self.rows.splice(at..=at + under, rows);
            }
        }
    }

    fn is_filtering(&self) -> bool {
        !self.search.is_empty() || self.filters.contains(&true)
    }

    fn list(&self, session: &Session, top: Item, depth: u32) -> Vec<(Item, u32)> {
        let (document, tree) = (session.document(), session.tree());
        let (query, filtering) = (self.search.to_lowercase(), self.is_filtering());
        let chosen = FILTERS.iter().zip(self.filters).filter(|(_, on)| *on);
        let classes: Vec<Class> = chosen.flat_map(|(filter, _)| filter.2).copied().collect();
        let mut rows = Vec::new();
        tree.walk(top, depth, |item, &depth| {
            if item == Item::Root || !is_listed(session, &self.selected, item) {
                return (!tree.edits(document, item).switch(DELETED)).then_some(depth);
            }
            if !filtering {
                rows.push((item, depth));
                return self.is_open(session, item).then_some(depth + 1);
            }
            let named = |given: &str| match given {
                "" => widgets::matches(&tree.name(document, item), &query),
                _ => widgets::matches(given, &query),
            };
            if (classes.is_empty() || classes.contains(&tree.class(document, item)))
                && (query.is_empty() || named(tree.given_name(document, item)))
            {
                rows.push((item, 0));
            }
            Some(0)
        });
        rows
    }

    /// Follows a selection that was made elsewhere, and returns the item to bring into sight.
    fn follow_selection(&mut self, session: &Session) -> Option<Item> {
        if self.selection == session.selection() {
            return None;
        }
        self.selection = session.selection().to_vec();
        self.selected = self.selection.iter().copied().collect();
        let last = self.selection.last().copied().filter(|last| Some(*last) != self.anchor)?;
        session.tree().lineage(last).skip(1).for_each(|above| self.set_open(session, above, true));
        // The topmost lists the others, and searching the rows for each would take long.
        self.toggled.drain(..self.toggled.len().saturating_sub(1));
        Some(last)
    }

    fn has_children(&self, session: &Session, item: Item) -> bool {
        let tree = session.tree();
        // Listing a million children to find one would cost more than the frame.
        let has_nodes = match (item, tree.spot(item)) {
            (_, Some((placement, Spot { node, part: None, .. }))) => {
                placement.source.node(node).subtree_end > node + 1
            }
            (Item::Entry(model), None) => tree.placement(model).is_some_and(|it| !it.nodes.is_empty()),
            _ => false,
        };
        let mut found = has_nodes;
        tree.walk(item, (), |below, ()| {
            found |= below != item && is_listed(session, &self.selected, below);
            (!found).then_some(())
        });
        found
    }

    fn row(&mut self, ui: &mut Ui, bench: &mut Workbench, at: usize) {
        let (item, depth) = self.rows[at];
        let session = bench.session();
        let (document, tree) = (session.document(), session.tree());
        if !tree.exists(document, item) {
            return ui.add_space(ROW);
        }
        let (name, values) = (session.item_name(item), session.values(item));
        let (icon, tint) = super::icon(session, item);
        let indent = (depth as f32 * 12.0).min(ui.available_width() * 0.4);
        let switches = [values.switch(HIDDEN), values.switch(LOCKED)];
        let hovered =
            ui.rect_contains_pointer(Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW)));
        let room = if hovered || switches.contains(&true) { 2.0 * ROW } else { 0.0 };
        let dim = switches[0] || tree.inherits(document, item, HIDDEN);
        let row = ListRow {
            icon,
            tint,
            name: &name,
            selected: self.selected.contains(&item),
            dim,
            margins: (indent + 14.0, room),
        };
        let (response, _) = row.show(ui, Sense::click_and_drag());
        let rect = response.rect;

        if !self.is_filtering() && self.has_children(session, item) {
            let (open, place) = (
                self.is_open(session, item),
                Rect::from_min_size(rect.min + vec2(indent, 0.0), vec2(16.0, ROW)),
            );
            (if open { Icon::Opened } else { Icon::Closed }).paint(ui, place.center(), theme::WEAK);
            let arrow = ui.interact(place, ui.id().with("open"), Sense::click());
            arrow.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Expand {name}")));
            if arrow.clicked() {
                self.set_open(session, item, !open);
            }
        }
        let icons =
            [(HIDDEN, Icon::Hidden, Icon::Shown, "Hide"), (LOCKED, Icon::Locked, Icon::Unlocked, "Lock")];
        for (slot, ((key, when_on, when_off, verb), on)) in
            icons.into_iter().zip(switches).enumerate().filter(|(_, it)| hovered || it.1)
        {
            let place = Rect::from_center_size(
                rect.right_center() - vec2(ROW * (slot as f32 + 0.5), 0.0),
                vec2(ROW, ROW),
            );
            let switch = ui.interact(place, ui.id().with(verb), Sense::click()).on_hover_text(key.help);
            switch.widget_info(|| {
                WidgetInfo::selected(WidgetType::Checkbox, true, on, format!("{verb} {name}"))
            });
            (if on { when_on } else { when_off }).paint(
                ui,
                place.center(),
                if on || switch.hovered() { theme::TEXT } else { theme::FAINT },
            );
            if switch.clicked() {
                self.flip(bench, item, key, !on);
            }
        }
        self.interact(ui, bench, &response, at);
    }

    /// The row's item, or the whole selection if that holds it.
    fn along_with(&self, item: Item) -> Vec<Item> {
        if self.selected.contains(&item) { self.selection.clone() } else { vec![item] }
    }

    fn flip(&self, bench: &mut Workbench, item: Item, key: Key, on: bool) {
        bench.emit(command::set(&self.along_with(item), key, on));
    }

    fn interact(&mut self, ui: &Ui, bench: &mut Workbench, response: &egui::Response, at: usize) {
        let item = self.rows[at].0;
        if response.double_clicked() {
            bench.frame_selection();
        } else if response.clicked() {
            let start = self
                .rows
                .iter()
                .position(|row| Some(row.0) == self.anchor)
                .filter(|_| ui.input(|it| it.modifiers.shift));
            match start {
                Some(start) => {
                    bench.select(self.rows[start.min(at)..=start.max(at)].iter().map(|row| row.0).collect())
                }
                None => {
                    self.anchor = Some(item);
                    bench.click(item, super::extends(ui));
                }
            }
        } else if response.drag_started() {
            DragAndDrop::set_payload(ui.ctx(), Dragged(self.along_with(item)));
        }
        if response.dnd_hover_payload::<Dragged>().is_some_and(|dragged| !dragged.0.contains(&item)) {
            ui.painter().rect_stroke(
                response.rect,
                theme::RADIUS,
                Stroke::new(1.0, theme::EDITED),
                StrokeKind::Inside,
            );
        }
        if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
            bench.emit(command::reparent(&dragged.0, item));
            self.set_open(bench.session(), item, true);
        }
        super::item_menu(response, bench, Some(item));
    }
}

impl Panel for Outliner {
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench) {
        let mut scroll = ScrollArea::vertical();
        let query = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = ui.available_width() - FILTERS.len() as f32 * (ROW + 2.0);
            let mut changed = widgets::search(ui, &mut self.search, "Search", width).changed();
            for ((icon, label, _), on) in FILTERS.iter().zip(&mut self.filters) {
                if icon.toggle(ui, *on, label).clicked() {
                    (*on, changed) = (!*on, true);
                }
            }
            changed
        });
        if query.inner {
            (self.built_for, scroll) = (0, scroll.vertical_scroll_offset(0.0));
        }
        super::problems::show(ui, bench);
        self.follow_toggles(bench.session());
        let reveal = self.follow_selection(bench.session());
        if self.built_for != bench.session().structure() {
            (self.rows, self.built_for) =
                (self.list(bench.session(), Item::Root, 0), bench.session().structure());
            self.toggled.clear();
        }
        self.follow_toggles(bench.session());
        if self.rows.is_empty() {
            return widgets::hint(
                ui,
                if self.is_filtering() { "Nothing matches." } else { "The scene is empty." },
            );
        }
        if let Some(at) = reveal
            .and_then(|item| self.rows.iter().position(|row| row.0 == item))
            .filter(|at| !self.in_sight.contains(at))
        {
            scroll = scroll.vertical_scroll_offset((at as f32 * ROW - ui.available_height() * 0.5).max(0.0));
        }
        let background = ui.interact(ui.available_rect_before_wrap(), ui.id().with("below"), Sense::click());
        let mut first = None;
        super::rows(ui, scroll, self.rows.len(), |ui, at| {
            self.in_sight = *first.get_or_insert(at)..at.saturating_sub(1).max(self.rows.len().min(2));
            self.row(ui, bench, at);
        });
        if let Some(dragged) = background.dnd_release_payload::<Dragged>() {
            bench.emit(command::reparent(&dragged.0, Item::Root));
        } else if background.clicked() {
            bench.select(Vec::new());
        }
        if !self.toggled.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
