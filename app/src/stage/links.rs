//! Works out what each entry refers to, and reports those that refer to something that is gone.

use rustc_hash::FxHashMap;

use super::{Item, Library, Need, Spot, Stage, Tree};
use crate::document::keys::{EXCLUDES, MATERIAL, MODEL, NODE, PARENT, PART, PIECE, SOLO};
use crate::document::material_keys::{COPY, SOURCE};
use crate::document::{Document, Entry, Id, Kind};

/// An entry that is kept, but has no effect or only part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub entry: Id,
    pub message: String,
}

/// An item's entry, with its references followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub entry: Id,
    pub parent: Option<Item>,
    /// What an object wears in place of its own, or what a copied material starts from.
    pub material: Option<Item>,
    /// A bit for each set of excluded objects that it is in.
    pub groups: u32,
    /// The bit of the set that a light excludes.
    pub excludes: u32,
}

impl Link {
    fn of(entry: Id) -> Self {
        Self { entry, parent: None, material: None, groups: 0, excludes: 0 }
    }
}

#[derive(Default)]
pub(super) struct Links {
    pub of_item: FxHashMap<Item, Link>,
    pub targets: FxHashMap<Id, Item>,
    /// The children that the document gives to an item.
    pub adopted: FxHashMap<Item, Vec<Item>>,
    pub problems: Vec<Problem>,
}

pub(super) struct Linker<'a> {
    pub document: &'a Document,
    first_model: Option<Id>,
    handles: FxHashMap<&'a str, Vec<Id>>,
    problems: Vec<Problem>,
}

impl<'a> Linker<'a> {
    fn new(document: &'a Document) -> Self {
        let mut handles: FxHashMap<&str, Vec<Id>> = FxHashMap::default();
        document.entries().for_each(|(id, entry)| handles.entry(entry.handle()).or_default().push(id));
        handles.values_mut().for_each(|ids| ids.sort_by_key(|id| document.get(*id).map(Entry::precedence)));
        let first_model = document.of_kind(Kind::Model).next().map(|(id, _)| id);
        Self { document, first_model, handles, problems: Vec::new() }
    }

    pub fn report(&mut self, entry: Id, message: String) {
        self.problems.push(Problem { entry, message });
    }

    pub fn find(&self, handle: &str, kinds: &[Kind]) -> Option<Id> {
        let fits = |id: &&Id| self.document.get(**id).is_some_and(|entry| kinds.contains(&entry.kind));
        self.handles.get(handle)?.iter().find(fits).copied()
    }

    pub fn follow(&mut self, from: Id, handle: &str, kinds: &[Kind]) -> Option<Id> {
        let found = self.find(handle, kinds);
        if found.is_none() {
            self.report(from, format!("there is no {} called '{handle}'", kinds[0].word()));
        }
        found
    }

    fn model_of(&mut self, id: Id, entry: &Entry) -> Option<Id> {
        match self.first_model {
            Some(first) if !entry.values.has(MODEL) => Some(first),
            _ => self.follow(id, entry.values.text(MODEL), &[Kind::Model]),
        }
    }

    pub fn lost(&mut self, id: Id, entry: &Entry, model: Id) {
        let marks =
            [NODE, PART, PIECE, SOURCE].into_iter().filter_map(|key| Some((key, entry.values.mark(key)?)));
        let words: Vec<String> = marks
            .map(|(key, mark)| {
                let what = if key == SOURCE { "material" } else { key.word };
                if mark.name.is_empty() {
                    format!("an unnamed {what}")
                } else {
                    format!("{what} '{}'", mark.name)
                }
            })
            .collect();
        let model = self.document.get(model).map_or("", Entry::name);
        self.report(
            id,
            format!(
                "{} is no longer in '{model}', or cannot be told from others; the edit is kept",
                words.join(", ")
            ),
        );
    }

    fn material(&mut self, tree: &Tree, id: Id, entry: &Entry) -> Option<Item> {
        let placement = tree.placement(self.model_of(id, entry)?)?;
        let found = placement.source.find_material(entry.values.mark(SOURCE)?);
        found.map(|index| Item::Material(placement.origin, index)).or_else(|| {
            self.lost(id, entry, placement.id);
            None
        })
    }

    fn target(&mut self, tree: &Tree, id: Id, entry: &Entry) -> Option<Item> {
        match entry.kind {
            Kind::Object | Kind::Light if entry.values.has(NODE) => {
                let placement = tree.placement(self.model_of(id, entry)?)?;
                let spot = placement.source.find(&entry.values).filter(|spot| placement.holds(*spot));
                spot.map(|spot| placement.item(spot)).or_else(|| {
                    self.lost(id, entry, placement.id);
                    None
                })
            }
            Kind::Material if entry.values.has(SOURCE) && !entry.values.switch(COPY) => {
                self.material(tree, id, entry)
            }
            _ => Some(Item::Entry(id)),
        }
    }
}

const PLACED: &[Kind] = &[Kind::Object, Kind::Model, Kind::Light, Kind::Camera, Kind::Volume];

impl Stage {
    /// Follows every reference again, and returns the items for which the outcome differs.
    pub(super) fn relink(&mut self, document: &Document, library: &Library) -> Vec<Item> {
        self.tree.library = library.clone();
        let mut linker = Linker::new(document);
        let mut stale = self.place_models(&mut linker, library);
        let old = std::mem::take(&mut self.tree.links);
        let tree = &mut self.tree;
        for (id, entry) in document.entries() {
            let failures = Need::of_entry(entry).into_iter().filter_map(|need| library.failure(&need));
            failures.for_each(|why| linker.report(id, why.into()));
            let Some(item) = linker.target(tree, id, entry) else { continue };
            if tree.entry(item).is_some() {
                linker.report(
                    id,
                    format!("an earlier [[{}]] already changes the same thing", entry.kind.word()),
                );
                continue;
            }
            let on_top =
                entry.values.has(PARENT) || (item == Item::Entry(id) && PLACED.contains(&entry.kind));
            let link = Link { parent: on_top.then_some(Item::Root), ..Link::of(id) };
            tree.links.of_item.insert(item, link);
            tree.links.targets.insert(id, item);
        }
        tree.follow_references(&mut linker);
        tree.links.problems = linker.problems;

        let new = &self.tree.links.of_item;
        let differs = |item: &&Item| old.of_item.get(item) != new.get(item);
        stale.extend(old.of_item.keys().chain(new.keys()).filter(differs));
        let pieces =
            new.keys().filter_map(|item| self.tree.spot(*item)).filter(|(_, spot)| spot.piece.is_some());
        let mut pieces: Vec<(Id, Spot)> = pieces.map(|(placement, spot)| (placement.id, spot)).collect();
        pieces.sort_unstable();
        for run in pieces.chunk_by(|a, b| a.0 == b.0) {
            stale.extend(self.cut(run[0].0, run.iter().map(|it| it.1)));
        }

        let mut exists = self.tree.existing(document);
        for (&item, &index) in &self.lights {
            if !exists(item) && self.scene.lights[index as usize].light.intensity != 0.0 {
                self.scene.lights.edit(index).light.intensity = 0.0;
            }
        }
        let is_solo = |(id, entry): (Id, &Entry)| {
            entry.values.switch(SOLO) && self.tree.target(id).is_some_and(&mut exists)
        };
        let any_solo = document.of_kind(Kind::Light).any(is_solo);
        if std::mem::replace(&mut self.any_solo, any_solo) != any_solo {
            stale.extend(self.lights.keys());
        }
        stale
    }

    /// Gives pieces instances of their own, and returns what must then be placed again.
    pub(super) fn cut(&mut self, model: Id, pieces: impl Iterator<Item = Spot> + Clone) -> Vec<Item> {
        let Some(placement) = self.tree.live.get(&model).map(|&at| &mut self.tree.placements[at]) else {
            return Vec::new();
        };
        let parts = placement.split(&mut self.scene, pieces.clone());
        let new = pieces.filter(|piece| parts.binary_search(&Spot { piece: None, ..*piece }).is_ok());
        new.chain(parts.iter().copied())
            .filter(|spot| placement.holds(*spot))
            .map(|spot| placement.item(spot))
            .collect()
    }
}

impl Tree {
    /// Links a new edit of a node or part by itself, if no other link can depend on it, and returns whether
    /// it did. This keeps an object's first move quick however many edits there are.
    pub(super) fn link_plain_edit(&mut self, document: &Document, id: Id) -> bool {
        let is_plain = |entry: &&Entry| {
            let keeps_links = |(key, _)| [MODEL, NODE, PART].contains(&key) || !super::relinks(key);
            entry.kind == Kind::Object && entry.values.has(NODE) && entry.values.iter().all(keeps_links)
        };
        let unedited_target = |entry: &Entry| {
            let handle = entry.values.text(MODEL);
            let named =
                self.live.keys().filter(|id| document.get(**id).is_some_and(|it| it.handle() == handle));
            let [&model] = named.collect::<Vec<_>>()[..] else { return None };
            let placement = self.placement(model)?;
            let spot = placement.source.find(&entry.values).filter(|spot| placement.holds(*spot))?;
            Some(placement.item(spot)).filter(|item| self.entry(*item).is_none())
        };
        // With a problem, a model that did not load might be the one that the handle means.
        let entry = document.get(id).filter(is_plain).filter(|_| self.problems().is_empty());
        let Some(item) = entry.filter(|_| self.target(id).is_none()).and_then(unedited_target) else {
            return false;
        };
        self.links.of_item.insert(item, Link::of(id));
        self.links.targets.insert(id, item);
        true
    }

    fn follow_references(&mut self, linker: &mut Linker) {
        let mut excluded_sets: Vec<Vec<Item>> = Vec::new();
        for (id, entry) in linker.document.entries() {
            let Some((item, mut link)) = self.target(id).and_then(|item| Some((item, *self.link(item)?)))
            else {
                continue;
            };
            let values = &entry.values;
            let mut follow = |handle: &str, kinds| match handle {
                "" => None,
                _ => self.target(linker.follow(id, handle, kinds)?),
            };
            let parent = follow(values.text(PARENT), PLACED);
            link.material = follow(values.text(MATERIAL), &[Kind::Material]);
            let mut excluded: Vec<Item> =
                values.names(EXCLUDES).iter().filter_map(|it| follow(it, PLACED)).collect();
            if values.switch(COPY) {
                link.material = linker.material(self, id, entry);
            }
            // Every new parent starts as the root, so the hierarchy has no cycle at any step.
            // An entry with nothing under it can close none, which spares a long chain the climb.
            let is_leaf = item == Item::Entry(id)
                && entry.kind != Kind::Model
                && !self.links.adopted.contains_key(&item);
            let is_cycle = |parent| parent == item || (!is_leaf && self.lineage(parent).any(|it| it == item));
            if parent.is_some_and(is_cycle) {
                linker.report(id, format!("'{}' cannot be under itself", entry.handle()));
            } else {
                link.parent = parent.or(link.parent);
            }
            if !excluded.is_empty() {
                excluded.sort_unstable();
                let set =
                    excluded_sets.iter().position(|set| *set == excluded).unwrap_or(excluded_sets.len());
                link.excludes = 1u32.checked_shl(set as u32).unwrap_or(0);
                if link.excludes == 0 {
                    linker.report(
                        id,
                        format!("lights can exclude {} different sets of objects, and no more", u32::BITS),
                    );
                } else if set == excluded_sets.len() {
                    excluded_sets.push(excluded);
                }
            }
            self.links.of_item.insert(item, link);
            link.parent
                .into_iter()
                .for_each(|parent| self.links.adopted.entry(parent).or_default().push(item));
        }
        for (bit, set) in excluded_sets.into_iter().enumerate() {
            for item in set {
                self.links.of_item.entry(item).and_modify(|link| link.groups |= 1 << bit);
            }
        }
    }
}
