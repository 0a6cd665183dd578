//! A document while one command changes it.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use sconce_assets::model::Transform;

use crate::document::keys::*;
use crate::document::material_keys::{COPY, SOURCE};
use crate::document::{Document, Entry, Id, Key, Kind, Record, Type, Value};
use crate::stage::{Item, Stage, Tree};

/// Keeps each number that changed by no more than `least`, or by a millionth of the others. A file's rotations
/// are only that exact.
fn without_specks(was: DVec3, now: DVec3, least: f64) -> DVec3 {
    let change = (now - was).abs();
    let is_speck = change.cmple(DVec3::splat(least.max(1e-6 * change.max_element())));
    // A drag comes in many steps, over which a speck grows.
    let stays_zero = was.cmpeq(DVec3::ZERO) & change.cmple(DVec3::splat((1e-6 * now.length()).min(1e-3)));
    DVec3::select(is_speck | stays_zero, was, now)
}

/// Entries as they were; `None` for one that was not there.
pub type Before = BTreeMap<Id, Option<Entry>>;

pub struct Draft<'a> {
    document: &'a mut Document,
    /// As it was before the command.
    pub stage: &'a Stage,
    before: Before,
    created: FxHashMap<Item, Id>,
    /// Every handle in use, gathered when first needed.
    handles: Option<FxHashSet<String>>,
    /// The last number that made each stem free.
    numbers: FxHashMap<String, u32>,
    selection: Option<Vec<Item>>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(document: &'a mut Document, stage: &'a Stage) -> Self {
        let (before, created, numbers) = Default::default();
        Self { document, stage, before, created, handles: None, numbers, selection: None }
    }

    pub fn document(&self) -> &Document {
        self.document
    }

    pub fn tree(&self) -> &'a Tree {
        &self.stage.tree
    }

    pub fn select(&mut self, items: Vec<Item>) {
        self.selection = Some(items);
    }

    pub fn put(&mut self, id: Id, entry: Option<Entry>) {
        let old = self.document.put(id, entry);
        self.before.entry(id).or_insert(old);
    }

    pub fn add(&mut self, entry: Entry) -> Id {
        let id = self.document.new_id(entry.kind);
        self.put(id, Some(entry));
        id
    }

    /// Numbers the entry's name if another has it.
    pub fn add_named(&mut self, entry: Entry) -> Id {
        let name = self.free_name(entry.name());
        self.add(if name == entry.name() { entry } else { entry.with(NAME, name) })
    }

    pub fn free_name(&mut self, wanted: &str) -> String {
        let taken = self.handles.get_or_insert_with(|| {
            self.document
                .entries()
                .flat_map(|(_, entry)| [entry.handle().into(), entry.name().into()])
                .collect()
        });
        let stem =
            wanted.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(wanted, |it| it.0);
        let mut name = wanted.to_owned();
        while !taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.into()).or_insert(1);
            *number += 1;
            name = format!("{stem} {number}");
        }
        name
    }

    /// Changes an entry's own record, with none of [`Self::set`]'s tidying.
    pub fn write(&mut self, id: Id, key: Key, value: Option<Value>) {
        let Some(mut entry) = self.document.get(id).filter(|it| it.takes(key)).cloned() else { return };
        // Kinds may give one word different meanings.
        let key = entry.kind.keys().iter().copied().find(|own| *own == key).unwrap_or(key);
        let old_handle = entry.handle().to_owned();
        entry.values.set(key, value);
        // A new name must neither lose the references to this entry nor take another's.
        if key != ID && entry.handle() != old_handle {
            if self.is_referred_to(&old_handle) && self.answers_to(id, &old_handle) {
                entry.values.set(ID, Some(old_handle.into()));
            } else if self.is_referred_to(entry.handle()) {
                entry.values.set(ID, Some(self.free_name(entry.handle()).into()));
            }
        }
        self.put(id, Some(entry));
    }

    fn is_referred_to(&self, handle: &str) -> bool {
        !handle.is_empty()
            && self.document.entries().any(|(_, entry)| entry.references().any(|it| it == handle))
    }

    /// Whether references by this handle mean this entry.
    pub(super) fn answers_to(&self, id: Id, handle: &str) -> bool {
        let namesakes = self.document.entries().filter(|(_, entry)| entry.handle() == handle);
        !handle.is_empty()
            && namesakes.min_by_key(|(_, entry)| entry.precedence()).is_some_and(|(first, _)| first == id)
    }

    pub fn entry(&self, item: Item) -> Option<Id> {
        let own = if let Item::Entry(id) = item { Some(id) } else { None };
        own.or(self.created.get(&item).copied())
            .or(self.tree().entry(item))
            .filter(|id| self.document.get(*id).is_some())
    }

    /// The entry that holds an item's values, which is made if the item lies in a model and has none.
    pub fn entry_for(&mut self, item: Item) -> Option<Id> {
        if let Some(id) = self.entry(item) {
            return Some(id);
        }
        let tree = self.tree();
        let (model, kind, values) = match item {
            Item::Object(model, spot) => {
                let kind = if tree.light_at_rest(item).is_some() { Kind::Light } else { Kind::Object };
                (model, kind, tree.placement(model)?.source.mark(spot))
            }
            Item::Material(model, index) => {
                let mark = tree.placement(model)?.source.mark_material(index);
                (model, Kind::Material, Record::from_iter([(SOURCE, mark.into())]))
            }
            _ => return None,
        };
        let model = self.handle(Item::Entry(model));
        let id = self.add(Entry { values, ..Entry::new(kind) }.with(MODEL, model));
        self.created.insert(item, id);
        Some(id)
    }

    /// What a reference to an item says; empty for the root. From here on, the item answers to it.
    pub fn handle(&mut self, item: Item) -> String {
        let Some((id, entry)) = self.entry_for(item).and_then(|id| Some((id, self.document.get(id)?))) else {
            return String::new();
        };
        if self.answers_to(id, entry.handle()) {
            return entry.handle().into();
        }
        let handle = self.free_name(&self.tree().name(self.document, item));
        self.write(id, ID, Some(handle.as_str().into()));
        handle
    }

    /// Sets a property, or resets it. A value that the item would have anyway is not written down.
    pub fn set(&mut self, item: Item, key: Key, value: Option<Value>) {
        let at_rest = self.tree().values_at_rest(self.document, item);
        // These mean something by being there at all.
        let explicit = key.holds == Type::File || [SHADOWS, EXPOSURE, PARENT, KIND, DIRECTION].contains(&key);
        match value.filter(|value| {
            if explicit { at_rest.get(key) != Some(value) } else { at_rest.value(key) != *value }
        }) {
            Some(value) => {
                self.entry_for(item).into_iter().for_each(|id| self.write(id, key, Some(value.clone())))
            }
            None => self.entry(item).into_iter().for_each(|id| self.write(id, key, None)),
        }
    }

    pub fn set_all(&mut self, item: Item, values: &Record) {
        values.iter().for_each(|(key, value)| self.set(item, key, Some(value.clone())));
    }

    /// Puts an item in the world, as a child of that parent, and writes only what that changes.
    pub fn place(&mut self, item: Item, parent: Item, world_from_local: DAffine3) {
        let (tree, document) = (self.tree(), &*self.document);
        let parent_from_world = tree.world_from_local(document, parent).inverse();
        let pivot = tree.pivot(item);
        let [old, new] = [tree.parent_from_local(document, item), parent_from_world * world_from_local]
            .map(|it| pivot.inverse() * it * pivot);
        if !new.is_finite() {
            return;
        }
        let describe = |local: &DAffine3| match Tree::aim_key(document, item) {
            Some(direction) => {
                let (position, rotation) = crate::stage::pose(local);
                Record::of_aim(position, rotation, direction)
            }
            None => {
                let (scale, rotation, translation) = local.to_scale_rotation_translation();
                Record::of_transform(&Transform { translation, rotation, scale })
            }
        };
        let (was, mut values) = (describe(&old), describe(&new));
        // Rounding on the way through the world's space leaves specks in the numbers that did not change.
        let reach = [parent_from_world, pivot, old].iter().map(|it| it.translation.length()).sum::<f64>();
        for (key, least) in [(POSITION, 1e-12 * reach), (ROTATION, 1e-4), (SCALE, 0.0)] {
            if values.has(key) {
                values.set(key, Some(without_specks(was.vector(key), values.vector(key), least).into()));
            }
        }
        let same_basis = old.matrix3.abs_diff_eq(new.matrix3, 1e-9 * old.matrix3.x_axis.length());
        // A mirror can be written in several ways, so its rotation and scale only make sense together.
        let together = !same_basis && tree.values(document, item).vector(SCALE).min_element() < 0.0;
        let changed: Vec<Key> = was.differences(&values).collect();
        values.retain(|key| {
            if key == POSITION {
                changed.contains(&key)
            } else {
                together || (!same_basis && changed.contains(&key))
            }
        });
        self.set_all(item, &values);
    }

    /// Drops the entries that this command left with nothing to say, and returns what it changed.
    pub(super) fn finish(mut self) -> (Before, Option<Vec<Item>>) {
        let is_idle = |entry: &Entry| {
            let address = [ID, MODEL, NODE, PART, PIECE, SOURCE];
            let is_edit = entry.kind != Kind::Model && (entry.values.has(NODE) || entry.values.has(SOURCE));
            is_edit
                && !entry.values.switch(COPY)
                && entry.values.iter().all(|(key, _)| address.contains(&key))
        };
        let dropped =
            self.before.iter().filter_map(|(id, old)| Some((self.document.get(*id), old.as_ref()?)));
        let released: FxHashSet<&str> = dropped
            .flat_map(|(new, old)| {
                old.references()
                    .filter(move |it| new.is_none_or(|new| !new.references().any(|kept| kept == *it)))
            })
            .map(String::as_str)
            .collect();
        if !released.is_empty() || self.before.keys().any(|id| self.document.get(*id).is_some_and(is_idle)) {
            let used: FxHashSet<&str> =
                self.document.entries().flat_map(|(_, it)| it.references()).map(String::as_str).collect();
            let touched =
                |id: &Id, entry: &Entry| self.before.contains_key(id) || released.contains(entry.handle());
            let unused = |entry: &Entry| !entry.values.has(ID) || !used.contains(entry.handle());
            let idle = self
                .document
                .entries()
                .filter(|(id, entry)| touched(id, entry) && is_idle(entry) && unused(entry));
            let idle: Vec<Id> = idle.map(|(id, _)| id).collect();
            idle.into_iter().for_each(|id| self.put(id, None));
        }
        self.before.retain(|id, old| old.as_ref() != self.document.get(*id));
        (self.before, self.selection)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn specks_are_dropped_and_small_moves_are_not() {
        let after = |was: [f64; 3], now: [f64; 3]| without_specks(was.into(), now.into(), 1e-12).to_array();
        assert_eq!(after([0.0; 3], [-5.6e-17, 0.0, 1.1e-16]), [0.0; 3]);
        assert_eq!(after([0.41, 0.0, 2.0], [0.414, -1e-7, 2.0]), [0.414, 0.0, 2.0]);
        assert_eq!(after([1e5, 0.0, 2.0], [1e5, 0.002, 2.0001]), [1e5, 0.002, 2.0001]);
    }
}
