//! The scene's hierarchy: the models' own, changed by the document.

use std::ops::Range;

use glam::DAffine3;
use rustc_hash::{FxHashMap, FxHashSet};
use sconce_assets::model::Transform;

use super::Placement;
use super::links::{Link, Links, Problem};
use super::motion::posed;
use crate::document::keys::{DELETED, DIRECTION, GAZE};
use crate::document::{Document, Id, Key, Kind, Record};

/// A node of a model, one of its primitives, or a connected piece of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub node: u32,
    pub part: Option<u32>,
    pub piece: Option<u32>,
}

impl Spot {
    pub fn node(node: u32) -> Self {
        Self { node, part: None, piece: None }
    }

    pub fn with_part(self, part: u32) -> Self {
        Self { part: Some(part), ..self }
    }
}

/// Anything that can be selected and changed. What lies in a model is an item before it has an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    /// The top of the hierarchy.
    Root,
    /// Something that the document itself brings.
    Entry(Id),
    Object(Id, Spot),
    /// A model's material, by its index there.
    Material(Id, u32),
}

impl Item {
    pub const ENVIRONMENT: Self = Self::Entry(Id::ENVIRONMENT);
    pub const SETTINGS: Self = Self::Entry(Id::SETTINGS);
}

impl Placement {
    pub fn item(&self, spot: Spot) -> Item {
        if self.root == Some(spot) { Item::Entry(self.id) } else { Item::Object(self.id, spot) }
    }
}

#[derive(Default)]
pub struct Tree {
    /// Those of removed models too, which undo may bring back.
    pub(super) placements: Vec<Placement>,
    pub(super) live: FxHashMap<Id, usize>,
    pub(super) links: Links,
    /// The files that the links were followed with.
    pub(super) library: super::Library,
}

impl Tree {
    pub fn placement(&self, model: Id) -> Option<&Placement> {
        Some(&self.placements[*self.live.get(&model)?])
    }

    pub fn placements(&self) -> impl Iterator<Item = &Placement> {
        let is_live = |(at, it): &(usize, &Placement)| self.live.get(&it.id) == Some(at);
        self.placements.iter().enumerate().filter(is_live).map(|(_, placement)| placement)
    }

    /// What an item stands for in a model.
    pub fn spot(&self, item: Item) -> Option<(&Placement, Spot)> {
        match item {
            Item::Object(model, spot) => Some((self.placement(model)?, spot)),
            Item::Entry(model) => self.placement(model).and_then(|it| Some((it, it.root?))),
            _ => None,
        }
    }

    pub(super) fn link(&self, item: Item) -> Option<&Link> {
        self.links.of_item.get(&item)
    }

    /// The entry that holds an item's values, if it has one yet.
    pub fn entry(&self, item: Item) -> Option<Id> {
        self.link(item).map(|link| link.entry)
    }

    /// The item whose values an entry holds, unless that is gone.
    pub fn target(&self, entry: Id) -> Option<Item> {
        self.links.targets.get(&entry).copied()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.links.problems
    }

    /// What the document says of an item.
    pub fn edits<'a>(&self, document: &'a Document, item: Item) -> &'a Record {
        self.entry(item).map_or(Record::empty(), |id| document.values(id))
    }

    pub(super) fn kind(document: &Document, item: Item) -> Option<Kind> {
        if let Item::Entry(id) = item { document.get(id).map(|entry| entry.kind) } else { None }
    }

    pub fn is_material(&self, document: &Document, item: Item) -> bool {
        matches!(item, Item::Material(..)) || Self::kind(document, item) == Some(Kind::Material)
    }

    fn is_present(&self, item: Item) -> bool {
        match item {
            Item::Root => true,
            Item::Entry(id) => self.target(id) == Some(item),
            Item::Object(model, spot) => self.placement(model).is_some_and(|it| it.holds(spot)),
            Item::Material(model, _) => self.placement(model).is_some(),
        }
    }

    pub fn exists(&self, document: &Document, item: Item) -> bool {
        self.is_present(item) && !self.inherits(document, item, DELETED)
    }

    /// [`Self::exists`], to ask of many items.
    pub fn existing(&self, document: &Document) -> impl FnMut(Item) -> bool {
        let is_deleted = move |item| self.edits(document, item).switch(DELETED);
        let mut under_deleted = self.under_any(is_deleted);
        move |item| self.is_present(item) && !is_deleted(item) && !under_deleted(item)
    }

    /// Tells whether anything above an item passes a test. It climbs no way twice, so asking of every
    /// item of a deep chain takes no longer than of a flat list.
    pub fn under_any(&self, test: impl Fn(Item) -> bool) -> impl FnMut(Item) -> bool {
        let (mut known, mut way) = (FxHashMap::default(), Vec::new());
        move |item| {
            let found = self.lineage(item).skip(1).find_map(|above| {
                known.get(&above).copied().or_else(|| {
                    way.push(above);
                    test(above).then_some(true)
                })
            });
            known.extend(way.drain(..).map(|above| (above, found == Some(true))));
            found == Some(true)
        }
    }

    /// Whether a switch is on for the item or anything above it.
    pub fn inherits(&self, document: &Document, item: Item, switch: Key) -> bool {
        self.lineage(item).any(|above| self.entry(above).is_some_and(|id| document.values(id).switch(switch)))
    }

    /// The parent that it has unless the document gives it another.
    pub fn natural_parent(&self, item: Item) -> Item {
        let Item::Object(model, spot) = item else { return Item::Root };
        let Some(placement) = self.placement(model) else { return Item::Root };
        match spot {
            Spot { piece: Some(_), .. } => placement.item(Spot { piece: None, ..spot }),
            Spot { part: Some(_), .. } => placement.item(Spot::node(spot.node)),
            _ => placement
                .source
                .node(spot.node)
                .parent
                .map_or(Item::Entry(model), |it| placement.item(Spot::node(it))),
        }
    }

    pub fn parent(&self, item: Item) -> Item {
        self.link(item).and_then(|link| link.parent).unwrap_or_else(|| self.natural_parent(item))
    }

    /// The item and all above it, without the root.
    pub fn lineage(&self, item: Item) -> impl Iterator<Item = Item> {
        std::iter::successors(Some(item), |item| Some(self.parent(*item)))
            .take_while(|item| *item != Item::Root)
    }

    /// Those of the items that lie under none of the others.
    pub fn topmost(&self, items: &[Item]) -> Vec<Item> {
        let all: FxHashSet<Item> = items.iter().copied().collect();
        let mut is_under = self.under_any(|above| all.contains(&above));
        items.iter().copied().filter(|item| !is_under(*item)).collect()
    }

    /// Appends an item's children: parts or pieces, then nodes, then what the document put there.
    pub fn children(&self, item: Item, children: &mut Vec<Item>) {
        let placement = match item {
            Item::Entry(model) | Item::Object(model, _) => self.placement(model),
            _ => None,
        };
        if let Some(placement) = placement {
            let mut add = |spot| {
                let child = Item::Object(placement.id, spot);
                if self.link(child).is_none_or(|link| link.parent.is_none()) {
                    children.push(child);
                }
            };
            let source = &placement.source;
            let Range { start: mut node, end } =
                match if let Item::Object(_, spot) = item { Some(spot) } else { placement.root } {
                    None => placement.nodes.clone(),
                    Some(spot @ Spot { part: None, node, .. }) => {
                        (0..source.parts(node).len() as u32).for_each(|part| add(spot.with_part(part)));
                        node + 1..source.node(node).subtree_end
                    }
                    Some(spot) => {
                        placement.pieces(spot).for_each(&mut add);
                        0..0
                    }
                };
            while node < end {
                add(Spot::node(node));
                node = source.node(node).subtree_end;
            }
        }
        children.extend(self.links.adopted.get(&item).into_iter().flatten());
    }

    /// Visits an item and all under it, parents first, handing down what `visit` returns.
    /// `None` skips the children.
    pub fn walk<S>(&self, top: Item, above: S, mut visit: impl FnMut(Item, &S) -> Option<S>) {
        let mut waiting = vec![top];
        // Each state serves the waiting items from its index on.
        let mut states = vec![(0, above)];
        while let Some(item) = waiting.pop() {
            let first = waiting.len();
            while states.pop_if(|(from, _)| *from > first).is_some() {}
            let Some(state) = states.last().and_then(|(_, above)| visit(item, above)) else { continue };
            self.children(item, &mut waiting);
            if waiting.len() > first {
                waiting[first..].reverse();
                states.push((first, state));
            }
        }
    }

    /// The runs of instances under these items.
    pub fn instances(&self, items: &[Item]) -> Vec<Range<u32>> {
        let mut runs: Vec<Range<u32>> = Vec::new();
        let mut add = |run: Range<u32>| match runs.last_mut() {
            Some(last) if last.end == run.start => last.end = run.end,
            _ => runs.push(run),
        };
        // Only above a piece or a change of parent can a node's instances be other than one run.
        let moved = self
            .links
            .of_item
            .iter()
            .filter_map(|(item, link)| Some([self.natural_parent(*item), link.parent?]));
        let cut = self.placements().flat_map(|it| it.all_pieces().map(|(piece, _)| it.item(piece)));
        let mut tangled = FxHashSet::default();
        for item in moved.flatten().chain(cut) {
            self.lineage(item).take_while(|above| tangled.insert(*above)).for_each(drop);
        }
        for top in self.topmost(items) {
            self.walk(top, (), |item, ()| {
                let whole = if let Item::Entry(model) = item { self.placement(model) } else { None };
                if let Some(placement) = whole.filter(|it| it.root.is_none() && !tangled.contains(&item)) {
                    add(placement.instances.clone());
                    return None;
                }
                match self.spot(item) {
                    Some((placement, Spot { node, part: None, .. })) if !tangled.contains(&item) => {
                        add(placement.instances_under(node));
                        return None;
                    }
                    Some((placement, spot)) => {
                        placement.drawn(spot).into_iter().for_each(|(_, run)| add(run))
                    }
                    None => {}
                }
                Some(())
            });
        }
        runs
    }

    /// The direction property of a light or camera that is aimed rather than rotated.
    pub fn aim_key(document: &Document, item: Item) -> Option<Key> {
        match Self::kind(document, item)? {
            Kind::Light => Some(DIRECTION),
            Kind::Camera => Some(GAZE),
            _ => None,
        }
    }

    /// Where it is before any edit, at the moment shown. A part's or piece's transform is about its pivot.
    pub fn rest(&self, item: Item) -> Transform {
        match self.spot(item) {
            Some((placement, Spot { node, part: None, .. })) => {
                *posed(&placement.motion.pose.transforms, node)
                    .unwrap_or(&placement.source.node(node).transform)
            }
            _ => Transform::IDENTITY,
        }
    }

    pub fn pivot(&self, item: Item) -> DAffine3 {
        self.spot(item)
            .map_or(DAffine3::IDENTITY, |(it, spot)| DAffine3::from_translation(it.source.pivot(spot)))
    }

    pub fn parent_from_local(&self, document: &Document, item: Item) -> DAffine3 {
        let Some(id) = self.entry(item) else { return self.rest(item).parent_from_local() };
        if let Some(direction) = Self::aim_key(document, item) {
            return document.values(id).aim(direction).parent_from_local();
        }
        let pivot = self.pivot(item);
        pivot * document.values(id).transform(self.rest(item)).parent_from_local() * pivot.inverse()
    }

    pub fn world_from_local(&self, document: &Document, item: Item) -> DAffine3 {
        self.lineage(item)
            .fold(DAffine3::IDENTITY, |below, above| self.parent_from_local(document, above) * below)
    }
}
