//! Edited materials are changed where they stand, and the document's own are added.

use anyhow::Result;
use sconce_assets::material::{AlphaMode, Material};
use serde_json::json;

use super::Export;
use crate::document::material_keys;
use crate::stage::Item;

impl Export<'_> {
    /// A model's material's index in the package, unless it is the default that no file holds.
    pub(super) fn index_in_file(&self, item: Item) -> Option<usize> {
        let (placement, index) = self.session.tree().material_source(item)?;
        self.included.get(&placement.origin)?.materials.clone().nth(index as usize)
    }

    pub(super) fn write_materials(&mut self) -> Result<()> {
        let (document, tree, stage) = (self.session.document(), self.session.tree(), self.session.stage());
        // The document's own come first, and so start from the models' as their files have them.
        for item in stage.materials(document) {
            let (source, Some(new)) = (self.index_in_file(item), stage.material(item)) else { continue };
            let in_place = source.filter(|_| matches!(item, Item::Material(..)));
            if tree.entry(item).is_none() {
                self.materials.insert(item, in_place);
                continue;
            }
            for (slot, key) in material_keys::textures() {
                let Some((path, binding)) = tree.edits(document, item).path(key).zip(new.texture(slot))
                else {
                    continue;
                };
                if !self.images.contains_key(&binding.image) {
                    let (file, texture) =
                        (std::fs::read(path).unwrap_or_default(), self.session.library().image(path));
                    self.images.insert(
                        binding.image,
                        self.package.add_image(&stage.image_name(binding.image), file, &texture)?,
                    );
                }
            }
            let (mut json, old) = match source {
                Some(source) => {
                    (self.package.json()["materials"][source].clone(), tree.material_at_rest(item))
                }
                None => (json!({}), Material::default()),
            };
            self.package.change_material(&mut json, &old, new, |image| {
                self.images.get(&image).copied().unwrap_or_default()
            });
            if new.alpha_mode == AlphaMode::Hashed {
                self.notes.insert("glTF cannot hold hashed alpha; it is blended".into());
            }
            let index = in_place.unwrap_or_else(|| self.package.push("/materials", json!({})));
            self.package.json()["materials"][index] = json;
            self.materials.insert(item, Some(index));
        }
        Ok(())
    }
}
