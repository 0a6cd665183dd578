//! Writes the instances and lights under an item into the scene.

use glam::DAffine3;
use sconce_renderer::Hit;
use sconce_renderer::scene::{Instance, PlacedLight, Sprite, Table};

use super::{Item, Spot, Stage, Tree, lights, materials};
use crate::document::Document;
use crate::document::keys::{CASTS_SHADOW, DELETED, FACES_CAMERA, HIDDEN, LAYER, SEEN_BY_CAMERA};

/// What an item hands down to those under it.
#[derive(Clone, Copy)]
struct Inherited {
    world_from_local: DAffine3,
    hidden: bool,
    casts_shadow: bool,
    seen_by_camera: bool,
    material: Option<Item>,
    light_groups: u32,
}

impl Inherited {
    const ROOT: Self = Self {
        world_from_local: DAffine3::IDENTITY,
        hidden: false,
        casts_shadow: true,
        seen_by_camera: true,
        material: None,
        light_groups: 0,
    };

    fn then(mut self, tree: &Tree, document: &Document, item: Item) -> Self {
        let spot = tree.spot(item);
        let mut hidden = spot.is_some_and(|(it, spot)| spot.part.is_none() && it.is_hidden(spot.node));
        match tree.link(item) {
            None if spot.is_some_and(|(_, spot)| spot.part.is_some()) => return self,
            None => {}
            Some(link) => {
                let values = document.values(link.entry);
                hidden =
                    values.switch(DELETED) || if values.has(HIDDEN) { values.switch(HIDDEN) } else { hidden };
                self.casts_shadow &= values.switch(CASTS_SHADOW);
                self.seen_by_camera &= values.switch(SEEN_BY_CAMERA);
                self.material = link.material.or(self.material);
                self.light_groups |= link.groups;
            }
        }
        self.hidden |= hidden;
        self.world_from_local *= tree.parent_from_local(document, item);
        self
    }

    fn above(tree: &Tree, document: &Document, item: Item) -> Self {
        let lineage: Vec<Item> = tree.lineage(item).skip(1).collect();
        lineage.into_iter().rfold(Self::ROOT, |above, item| above.then(tree, document, item))
    }
}

/// Only what really changes is uploaded again.
pub(super) fn write<T: PartialEq>(table: &mut Table<T>, index: u32, entry: T) {
    if table[index as usize] != entry {
        *table.edit(index) = entry;
    }
}

impl Stage {
    pub(super) fn place(&mut self, document: &Document, top: Item) {
        let Self { tree, scene, .. } = self;
        let holds = |(placement, spot): (&super::Placement, Spot)| placement.holds(spot);
        let is_gone = match top {
            Item::Entry(id) => tree.target(id) != Some(top),
            _ => !tree.spot(top).is_some_and(holds),
        };
        if is_gone {
            return;
        }
        tree.walk(top, Inherited::above(tree, document, top), |item, above| {
            let state = above.then(tree, document, item);
            if let Some((placement, spot @ Spot { node, part: Some(part), .. })) = tree.spot(item) {
                let (geometry, instances) = placement.drawn(spot)?;
                let worn = state.material.map(|it| materials::index(tree, &mut self.materials, scene, it));
                let copies = &placement.source.node(node).copies;
                for (copy, index) in instances.enumerate() {
                    let world = state.world_from_local;
                    let instance = Instance {
                        world_from_local: copies.get(copy).map_or(world, |it| world * it.parent_from_local()),
                        geometry,
                        material: worn
                            .unwrap_or_else(|| placement.base.material + placement.material(node, part)),
                        seen_by_camera: state.seen_by_camera && !state.hidden,
                        casts_shadow: state.casts_shadow && !state.hidden,
                        light_groups: state.light_groups,
                        ..scene.instances[index as usize]
                    };
                    if placement.source.is_sprite {
                        let values = document.values(placement.id);
                        let sprite = Sprite {
                            instance: index,
                            world_from_local: instance.world_from_local,
                            faces_camera: values.switch(FACES_CAMERA),
                            layer: values.number(LAYER) as i32,
                        };
                        let at = *self.sprites.entry(index).or_insert_with(|| scene.sprites.push(sprite));
                        write(&mut scene.sprites, at, sprite);
                    }
                    write(&mut scene.instances, index, instance);
                }
            } else if let Some(mut light) = lights::light(tree, document, item, self.any_solo) {
                if state.hidden {
                    light.intensity = 0.0;
                }
                let (position, rotation) = super::cameras::pose(&state.world_from_local);
                let excludes = tree.link(item).map_or(0, |link| link.excludes);
                let shaping = lights::shaping(tree, tree.edits(document, item));
                let placed = PlacedLight { shaping, light, position, rotation, excludes };
                let index = *self.lights.entry(item).or_insert_with(|| scene.lights.push(placed.clone()));
                write(&mut scene.lights, index, placed);
            }
            Some(state)
        });
    }

    /// Gives a piece an instance of its own, so that it can be outlined.
    pub fn isolate(&mut self, document: &Document, item: Item) {
        if let Item::Object(model, piece @ Spot { piece: Some(_), .. }) = item {
            self.cut(model, std::iter::once(piece)).into_iter().for_each(|stale| self.place(document, stale));
            self.deform(document);
        }
    }

    /// The part, or the piece that has been cut from it, that an instance draws.
    pub fn item_of(&self, instance: u32) -> Option<Item> {
        self.tree.placements().find_map(|placement| Some(placement.item(placement.spot_of(instance)?)))
    }

    /// The connected piece that was hit, unless its part is all one piece.
    pub fn piece_of(&self, hit: &Hit) -> Option<Item> {
        let (placement, spot) = self.tree.spot(self.item_of(hit.instance)?)?;
        if spot.piece.is_some() {
            return Some(placement.item(spot));
        }
        let geometry = &self.scene.geometries[placement.drawn(spot)?.0 as usize];
        let cluster = geometry.clusters.get(hit.cluster as usize)?;
        let [vertex, ..] = geometry.cluster_primitives(cluster).nth(hit.triangle as usize)?;
        Some(placement.item(placement.piece_at(spot, vertex)?))
    }

    /// The material that a part or piece is drawn with.
    pub fn material_of(&self, item: Item) -> Option<Item> {
        let (placement, spot) = self.tree.spot(item)?;
        let own = Item::Material(placement.origin, placement.material(spot.node, spot.part?));
        Some(self.tree.lineage(item).find_map(|above| self.tree.link(above)?.material).unwrap_or(own))
    }
}
