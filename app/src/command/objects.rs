//! Commands that move, copy, regroup and delete things.

use glam::DAffine3;
use rustc_hash::FxHashSet;

use super::{Command, Draft};
use crate::document::keys::*;
use crate::document::material_keys::COPY;
use crate::document::{Entry, Id, Kind, Record};
use crate::stage::{Class, Item, Tree, pose};

/// Puts each item at a place in the world.
pub fn place(label: impl Into<String>, places: Vec<(Item, DAffine3)>) -> Command {
    Command::new(label, move |draft| {
        for (item, world_from_local) in places {
            draft.place(item, draft.tree().parent(item), world_from_local);
        }
    })
}

/// Puts items under another, or at the top, without moving them.
pub fn reparent(items: &[Item], parent: Item) -> Command {
    let items = items.to_vec();
    Command::new("Change parent", move |draft| {
        let tree = draft.tree();
        let can_move =
            |item: &Item| tree.parent(*item) != parent && !tree.lineage(parent).any(|above| above == *item);
        for item in tree.topmost(&items).into_iter().filter(can_move) {
            draft.place(item, parent, tree.world_from_local(draft.document(), item));
            let handle = (parent != tree.natural_parent(item)).then(|| draft.handle(parent).into());
            draft.set(item, PARENT, handle);
        }
    })
}

pub fn delete(items: &[Item]) -> Command {
    let items = items.to_vec();
    Command::new("Delete", move |draft| {
        let tree = draft.tree();
        let mut gone: FxHashSet<Item> =
            items.iter().copied().filter(|item| matches!(item, Item::Entry(_))).collect();
        gone.retain(|item| ![Item::ENVIRONMENT, Item::SETTINGS].contains(item));
        // A copy cannot outlive the model whose file it shows.
        let orphans = tree
            .placements()
            .filter(|it| gone.contains(&Item::Entry(it.origin)))
            .map(|it| Item::Entry(it.id));
        gone.extend(orphans.collect::<Vec<_>>());
        let own = draft.document().entries().map(|(id, _)| Item::Entry(id));
        gone.extend(
            own.filter(|item| tree.lineage(*item).any(|above| gone.contains(&above))).collect::<Vec<_>>(),
        );
        let mut hidden: Vec<Item> = tree.topmost(&items);
        let edited = draft.document().entries().filter_map(|(id, _)| tree.target(id));
        let adopted: Vec<Item> =
            edited.filter(|item| tree.lineage(*item).any(|above| gone.contains(&above))).collect();
        hidden.extend(adopted.into_iter().filter(|item| tree.parent(*item) != tree.natural_parent(*item)));
        for item in hidden.into_iter().filter(|item| matches!(item, Item::Object(..))) {
            draft.set(item, DELETED, Some(true.into()));
        }
        let ids =
            gone.into_iter().filter_map(|item| if let Item::Entry(id) = item { Some(id) } else { None });
        remove(draft, ids.collect());
    })
}

/// Drops an entry whose target is gone.
pub fn discard(entry: Id) -> Command {
    Command::new("Discard edit", move |draft| remove(draft, vec![entry]))
}

/// Removes entries, the edits of any model among them, and every reference to what was removed.
fn remove(draft: &mut Draft, mut ids: Vec<Id>) {
    let first_model = draft.document().of_kind(Kind::Model).next().map(|(id, _)| id);
    let mut handles: FxHashSet<String> = FxHashSet::default();
    while !ids.is_empty() {
        let lost_first = first_model.is_some_and(|first| ids.contains(&first));
        let held = ids.iter().filter_map(|id| Some((*id, draft.document().get(*id)?.handle())));
        handles.extend(
            held.filter(|(id, handle)| draft.answers_to(*id, handle)).map(|(_, handle)| handle.to_owned()),
        );
        ids.drain(..).for_each(|id| draft.put(id, None));
        let depends = |entry: &Entry| {
            let of_first = entry.kind != Kind::Model && !entry.values.has(MODEL) && has_address(entry);
            (lost_first && of_first)
                || [MODEL, COPY_OF].iter().any(|key| handles.contains(entry.values.text(key)))
        };
        ids.extend(draft.document().entries().filter(|(_, entry)| depends(entry)).map(|(id, _)| id));
    }
    let users = draft
        .document()
        .entries()
        .filter(|(_, entry)| entry.values.references().any(|it| handles.contains(it)));
    for (id, values) in users.map(|(id, entry)| (id, entry.values.clone())).collect::<Vec<_>>() {
        for key in [PARENT, MATERIAL].into_iter().filter(|key| handles.contains(values.text(key))) {
            draft.write(id, key, None);
        }
        let kept: Vec<String> =
            values.names(EXCLUDES).iter().filter(|it| !handles.contains(*it)).cloned().collect();
        draft.write(id, EXCLUDES, (!kept.is_empty()).then(|| kept.into()));
    }
}

fn has_address(entry: &Entry) -> bool {
    entry.values.has(NODE) || entry.values.has(crate::document::material_keys::SOURCE)
}

/// Copies items in place, with their edits, and selects the copies.
pub fn duplicate(items: &[Item]) -> Command {
    let items = items.to_vec();
    Command::new("Duplicate", move |draft| {
        let tops = draft.tree().topmost(&items);
        let copies = tops.into_iter().filter_map(|item| {
            let parent = draft.tree().parent(item);
            let parent = (parent != Item::Root).then(|| draft.handle(parent));
            copy(draft, item, parent)
        });
        let copies = copies.map(Item::Entry).collect();
        draft.select(copies);
    })
}

fn copy(draft: &mut Draft, item: Item, parent: Option<String>) -> Option<Id> {
    let (tree, document) = (draft.tree(), draft.document());
    let class = tree.class(document, item);
    let mut entry = match (class, item) {
        (Class::Material, _) => return super::materials::copy(draft, item),
        (Class::Other, _) => return None,
        (Class::Volume, _) => {
            Entry { values: tree.edits(document, item).clone(), ..Entry::new(Kind::Volume) }
        }
        (Class::Light | Class::Camera, _) => {
            let kind = if class == Class::Light { Kind::Light } else { Kind::Camera };
            let (position, rotation) = pose(&tree.parent_from_local(document, item));
            let mut values = tree.values(document, item);
            if Tree::aim_key(document, item).is_none() {
                values = values.under(&Record::of_aim(
                    position,
                    rotation,
                    if kind == Kind::Light { DIRECTION } else { GAZE },
                ));
            }
            values.retain(|key| ![MODEL, NODE, ROTATION, SCALE].contains(&key));
            Entry { values, ..Entry::new(kind) }
        }
        (_, Item::Entry(model) | Item::Object(model, _)) => {
            let placement = tree.placement(model)?;
            let marks = tree.spot(item).map(|(_, spot)| placement.source.mark(spot)).unwrap_or_default();
            let mut values = tree.edits(document, item).clone().under(&marks);
            for key in [VARIANT, FACES_CAMERA, LAYER] {
                values.set(key, document.values(model).get(key).cloned());
            }
            values.retain(|key| ![PATH, SHOWROOM].contains(&key));
            Entry { values, ..Entry::new(Kind::Model) }
                .with(COPY_OF, draft.handle(Item::Entry(placement.origin)))
        }
        _ => return None,
    };
    let kind = entry.kind;
    entry.values.retain(|key| kind.keys().contains(&key) && ![ID, COPY].contains(&key));
    entry.values.set(PARENT, parent.map(Into::into));
    let original = tree.name(draft.document(), item);
    let mut name = draft.free_name(&original);
    if name == original {
        name = draft.free_name(&original);
    }
    let copy = draft.add(entry.with(NAME, name));
    copy_below(draft, item, copy);
    Some(copy)
}

/// Gives a copy the edits of what lies under the original, and copies of what was put there.
fn copy_below(draft: &mut Draft, original: Item, copy: Id) {
    let tree = draft.tree();
    let natural_lineage =
        |item| std::iter::successors(Some(item), |it| (*it != Item::Root).then(|| tree.natural_parent(*it)));
    let is_model = draft.document().get(copy).is_some_and(|entry| entry.kind == Kind::Model);
    let inside =
        |item: Item| item == original || (is_model && natural_lineage(item).any(|above| above == original));
    let edited: Vec<(Id, Item)> =
        draft.document().entries().filter_map(|(id, _)| Some((id, tree.target(id)?))).collect();
    let mut twins = std::collections::HashMap::from([(original, copy)]);
    for &(id, item) in edited.iter().filter(|(_, item)| *item != original && inside(*item)) {
        let Some(mut entry) = draft.document().get(id).cloned() else { continue };
        entry.values.retain(|key| ![ID, PARENT].contains(&key));
        // One that was given another parent is copied below if it is still under the original.
        let moved = tree.parent(item) != tree.natural_parent(item);
        let model = draft.handle(Item::Entry(copy));
        let entry = if moved { entry.with(DELETED, true) } else { entry };
        let twin = draft.add(entry.with(MODEL, model));
        if !moved && tree.lineage(item).any(|above| above == original) {
            twins.insert(item, twin);
        }
    }
    for (_, item) in edited {
        let parent = tree.parent(item);
        if let Some(&twin) = twins.get(&parent).filter(|_| parent != tree.natural_parent(item)) {
            let handle = draft.handle(Item::Entry(twin));
            self::copy(draft, item, Some(handle));
        }
    }
}
