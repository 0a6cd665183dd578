//! Gives the document's models their placements in the scene.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sconce_assets::limits::{self, TooLarge};

use super::links::Linker;
use super::motion::Motion;
use super::placement::HIDDEN;
use super::{Item, Library, Placement, Source, Stage};
use crate::document::keys::{COPY_OF, NODE, VARIANT};
use crate::document::{Entry, Id, Kind};

/// A few lines of a scene file can ask for any number of copies of a large model.
fn check_instances(linker: &Linker, library: &Library, models: &[(Id, &Entry)]) -> Result<(), TooLarge> {
    let mut sources: FxHashMap<Id, &Source> = FxHashMap::default();
    let counts = models.iter().filter_map(|(id, entry)| {
        let source = match entry.values.has(COPY_OF) {
            true => *sources.get(&linker.find(entry.values.text(COPY_OF), &[Kind::Model])?)?,
            false => &**library.source(entry)?,
        };
        sources.insert(*id, source);
        let root = if entry.values.has(NODE) { Some(source.find(&entry.values)?) } else { None };
        Some(source.instance_count(&source.nodes_from(root)) as usize)
    });
    limits::at_most("the scene's number of instances", limits::total(counts), limits::INSTANCES)
}

/// What [`Stage::placement_for`] may draw on.
struct Room {
    /// The placements that each entry has ever had.
    earlier: FxHashMap<Id, Vec<usize>>,
    /// Whether new ones may be made.
    is_left: bool,
}

impl Stage {
    /// Gives each model a placement, originals first, and hides the placements that no model has now.
    pub(super) fn place_models(&mut self, linker: &mut Linker, library: &Library) -> Vec<Item> {
        let old = std::mem::take(&mut self.tree.live);
        let mut models: Vec<_> = linker.document.of_kind(Kind::Model).collect();
        models.sort_by_key(|(_, entry)| entry.values.has(COPY_OF));
        let mut room = Room { earlier: FxHashMap::default(), is_left: true };
        for (at, placement) in self.tree.placements.iter().enumerate() {
            room.earlier.entry(placement.id).or_default().push(at);
        }
        self.refusal = check_instances(linker, library, &models).err();
        if let (Some(error), Some((last, _))) = (&self.refusal, models.last()) {
            linker.report(*last, format!("{error}, so no more models are shown"));
            room.is_left = false;
        }
        let mut stale = Vec::new();
        for (id, entry) in models {
            let Some(at) = self.placement_for(linker, library, &room, (id, entry)) else { continue };
            let placement = &mut self.tree.placements[at];
            let wanted = entry.values.text(VARIANT);
            placement.variant =
                placement.source.model.variants.iter().position(|it| it == wanted).map(|it| it as u32);
            if placement.variant.is_none() && !wanted.is_empty() {
                linker.report(id, format!("'{}' has no variant '{wanted}'", entry.name()));
            }
            if old.get(&id) != Some(&at) {
                placement.motion = Motion::new(&placement.source.model, self.moment.as_ref());
                let materials =
                    (0..placement.source.model.materials.len() as u32).filter(|_| placement.origin == id);
                stale.extend(materials.map(|index| Item::Material(id, index)).chain([Item::Entry(id)]));
            }
            self.tree.live.insert(id, at);
        }
        for (id, at) in old.into_iter().filter(|(id, at)| self.tree.live.get(id) != Some(at)) {
            let placement = &self.tree.placements[at];
            for index in placement.all_pieces().flat_map(|(_, run)| run).chain(placement.instances.clone()) {
                *self.scene.instances.edit(index) = HIDDEN;
            }
            // Its node numbers mean nothing in whatever takes its place.
            for (_, index) in
                self.lights.extract_if(.., |item, _| matches!(item, Item::Object(model, _) if *model == id))
            {
                self.scene.lights.edit(index).light.intensity = 0.0;
            }
        }
        stale
    }

    fn placement_for(
        &mut self,
        linker: &mut Linker,
        library: &Library,
        room: &Room,
        (id, entry): (Id, &Entry),
    ) -> Option<usize> {
        let origin = if entry.values.has(COPY_OF) {
            let named =
                self.tree.placement(linker.follow(id, entry.values.text(COPY_OF), &[Kind::Model])?)?;
            Some(self.tree.placement(named.origin)?)
        } else {
            None
        };
        let source = origin.map(|origin| &origin.source).or_else(|| library.source(entry))?;
        let origin_id = origin.map_or(id, |origin| origin.id);
        let root = source.find(&entry.values);
        if root.is_none() && entry.values.has(NODE) {
            linker.lost(id, entry, origin_id);
            return None;
        }
        let same =
            |it: &Placement| (it.origin, it.root) == (origin_id, root) && Arc::ptr_eq(&it.source, source);
        let earlier =
            room.earlier.get(&id).into_iter().flatten().find(|at| same(&self.tree.placements[**at]));
        if earlier.is_some() || !room.is_left {
            return earlier.copied();
        }
        let placement = Placement::new(&mut self.scene, id, source.clone(), origin, root);
        self.tree.placements.push(placement);
        Some(self.tree.placements.len() - 1)
    }
}
