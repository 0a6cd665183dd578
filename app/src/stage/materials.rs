//! Writes edited materials, and the document's own, into the scene.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sconce_assets::material::{Binding, Material};
use sconce_renderer::scene::Scene;

use super::motion::posed;
use super::{Item, Library, Stage, Tree, place};
use crate::document::{Document, Id, Kind, material_keys};

/// A material's index in the scene. One of the document's own is given its place on first use.
pub(super) fn index(tree: &Tree, own: &mut FxHashMap<Id, u32>, scene: &mut Scene, item: Item) -> u32 {
    match item {
        Item::Entry(id) => *own.entry(id).or_insert_with(|| scene.materials.push(Material::default())),
        Item::Material(model, index) => tree.placement(model).map_or(0, |it| it.base.material + index),
        _ => 0,
    }
}

impl Tree {
    /// The model's material that an item is, or was copied from.
    pub fn material_source(&self, item: Item) -> Option<(&super::Placement, u32)> {
        let copied = self.link(item).filter(|_| self.spot(item).is_none()).and_then(|link| link.material);
        let Item::Material(model, index) = copied.unwrap_or(item) else {
            return None;
        };
        let placement = self.placement(model)?;
        ((index as usize) < placement.source.model.materials.len()).then_some((placement, index))
    }

    /// Before any edit, with its images numbered as in the scene.
    pub fn material_at_rest(&self, item: Item) -> Material {
        let Some((placement, index)) = self.material_source(item) else {
            return Material { metallic: 0.0, roughness: 0.5, ..Material::default() };
        };
        let mut material = posed(&placement.motion.pose.materials, index)
            .unwrap_or(&placement.source.model.materials[index as usize])
            .clone();
        material.textures.iter_mut().for_each(|(_, binding)| binding.image += placement.base.image);
        material
    }
}

impl Stage {
    pub(super) fn update_material(&mut self, document: &Document, library: &Library, item: Item) {
        if matches!(item, Item::Material(..)) && self.tree.material_source(item).is_none() {
            return;
        }
        let mut material = self.tree.material_at_rest(item);
        let edits = self.tree.edits(document, item);
        material_keys::apply(edits, &mut material);
        for (slot, key) in material_keys::textures().filter(|(_, key)| edits.has(key)) {
            let binding = edits.path(key).map(|path| {
                let image = *self
                    .images
                    .entry(path.into())
                    .or_insert_with(|| self.scene.images.push(library.image(path)));
                Binding { image, ..material.texture(slot).copied().unwrap_or(Binding::new(image)) }
            });
            material.set_texture(slot, binding);
        }
        let index = index(&self.tree, &mut self.materials, &mut self.scene, item);
        place::write(&mut self.scene.materials, index, material);
    }

    /// The document's own materials, then the models'.
    pub fn materials(&self, document: &Document) -> Vec<Item> {
        let own = document.of_kind(Kind::Material).map(|(id, _)| Item::Entry(id));
        let originals = self.tree.placements().filter(|it| it.origin == it.id);
        let models = originals
            .flat_map(|it| (0..it.source.model.materials.len() as u32).map(|at| Item::Material(it.id, at)));
        own.filter(|item| self.tree.exists(document, *item)).chain(models).collect()
    }

    /// The materials that meshes, parts and pieces wear, each with its wearers. A mesh of several
    /// parts is taken part by part.
    pub fn materials_under(&self, items: &[Item]) -> BTreeMap<Item, Vec<Item>> {
        let mut worn: BTreeMap<Item, Vec<Item>> = BTreeMap::new();
        for (item, (placement, spot)) in items.iter().filter_map(|item| Some((*item, self.tree.spot(*item)?)))
        {
            let parts =
                spot.part.map_or(0..placement.source.parts(spot.node).len() as u32, |part| part..part + 1);
            for part in parts
                .map(|part| if spot.part.is_some() { item } else { placement.item(spot.with_part(part)) })
            {
                self.material_of(part)
                    .into_iter()
                    .for_each(|material| worn.entry(material).or_default().push(part));
            }
        }
        worn
    }

    /// A material as it is drawn.
    pub fn material(&self, item: Item) -> Option<&Material> {
        let index = match item {
            Item::Entry(id) => *self.materials.get(&id)?,
            Item::Material(model, index) => self.tree.placement(model)?.base.material + index,
            _ => return None,
        };
        self.scene.materials.get(index as usize)
    }

    /// The name of one of the scene's images.
    pub fn image_name(&self, image: u32) -> String {
        let file =
            self.images.iter().find(|(_, index)| **index == image).and_then(|(path, _)| path.file_name());
        let in_model = self
            .tree
            .placements()
            .find_map(|it| it.source.model.images.get(image.checked_sub(it.base.image)? as usize));
        match (file, in_model) {
            (Some(file), _) => file.to_string_lossy().into(),
            (_, Some(image)) if !image.name.is_empty() => image.name.clone(),
            _ => format!("Image {image}"),
        }
    }
}
