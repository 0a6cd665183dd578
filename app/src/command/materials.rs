//! Commands that make materials and hand them to objects.

use glam::DVec3;

use super::{Command, Draft};
use crate::document::keys::{ID, MATERIAL, MODEL, NAME};
use crate::document::material_keys::*;
use crate::document::{Entry, Id, Kind, Record};
use crate::stage::Item;

/// A new material that starts out like another.
pub(super) fn copy(draft: &mut Draft, material: Item) -> Option<Id> {
    let tree = draft.tree();
    let mut entry =
        Entry { values: tree.edits(draft.document(), material).clone(), ..Entry::new(Kind::Material) };
    if let Item::Material(model, index) = material {
        let source = tree.placement(model)?.source.mark_material(index);
        entry = entry.with(MODEL, draft.handle(Item::Entry(model))).with(SOURCE, source).with(COPY, true);
    }
    entry.values.set(ID, None);
    let name = format!("{} copy", tree.name(draft.document(), material));
    Some(draft.add_named(entry.with(NAME, name)))
}

/// Dresses objects in a material.
pub fn assign(objects: &[Item], material: Item) -> Command {
    let objects = objects.to_vec();
    Command::new("Assign material", move |draft| wear(draft, &objects, material))
}

/// Dresses objects in a new copy of a material, so that it can change without the others that wear it.
pub fn make_own(objects: &[Item], material: Item) -> Command {
    let objects = objects.to_vec();
    Command::new("Give own material", move |draft| {
        copy(draft, material).into_iter().for_each(|copy| wear(draft, &objects, Item::Entry(copy)));
    })
}

fn wear(draft: &mut Draft, objects: &[Item], material: Item) {
    let handle = draft.handle(material);
    objects.iter().for_each(|object| draft.set(*object, MATERIAL, Some(handle.as_str().into())));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Paint,
    Metal,
    Glass,
    /// Glows with this many nits.
    Emitter(f64),
}

pub fn preset(materials: &[Item], preset: Preset) -> Command {
    let (label, values): (_, Vec<(_, crate::document::Value)>) = match preset {
        Preset::Paint => ("Make paint", vec![(ROUGHNESS, 0.55.into())]),
        Preset::Metal => ("Make metal", vec![(METALLIC, 1.0.into()), (ROUGHNESS, 0.25.into())]),
        Preset::Glass => (
            "Make glass",
            vec![
                (TRANSMISSION, 1.0.into()),
                (ROUGHNESS, 0.0.into()),
                (IOR, 1.5.into()),
                (BASE_COLOR, DVec3::ONE.into()),
            ],
        ),
        Preset::Emitter(nits) => {
            ("Make emitter", vec![(EMISSIVE, DVec3::ONE.into()), (EMISSIVE_STRENGTH, nits.into())])
        }
    };
    let plain = [
        (METALLIC, 0.0.into()),
        (TRANSMISSION, 0.0.into()),
        (EMISSIVE, DVec3::ZERO.into()),
        (UNLIT, false.into()),
    ];
    let solid = (preset == Preset::Glass).then(|| [(ALPHA_MODE, "opaque".into()), (OPACITY, 1.0.into())]);
    super::set_all(
        label,
        materials,
        plain.into_iter().chain(solid.into_iter().flatten()).chain(values).collect::<Record>(),
    )
}
