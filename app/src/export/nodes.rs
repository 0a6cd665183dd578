//! The hierarchy, and the meshes of nodes whose parts were changed.

use glam::DAffine3;
use serde_json::{Value, json};

use super::Export;
use crate::document::Id;
use crate::document::keys::{DELETED, HIDDEN, NAME, POSITION, ROTATION, SCALE};
use crate::stage::{Item, Placement, Spot};

/// A file's mesh, and which of its parts are kept, with the material of each.
pub type MeshKey = (Id, u32, Vec<(u32, Option<usize>)>);

/// What a node's children are told.
#[derive(Clone, Copy)]
struct Above {
    node: Option<usize>,
    /// Hidden or deleted.
    gone: bool,
}

/// Sets a key, or removes it.
pub fn set(object: &mut Value, key: &str, value: Option<Value>) {
    match value {
        Some(value) => object[key] = value,
        None => object.as_object_mut().into_iter().for_each(|fields| _ = fields.shift_remove(key)),
    }
}

pub fn set_extension(node: &mut Value, name: &str, value: Option<Value>) {
    let mut extensions = node["extensions"].as_object().cloned().map_or(json!({}), Value::Object);
    set(&mut extensions, name, value);
    set(node, "extensions", Some(extensions).filter(|it| *it != json!({})));
}

fn set_transform(node: &mut Value, parent_from_local: DAffine3) {
    let (scale, rotation, translation) = parent_from_local.to_scale_rotation_translation();
    set(node, "matrix", None);
    set(node, "translation", Some(json!(translation)));
    set(node, "rotation", Some(rotation.normalize()).filter(|it| it.is_finite()).map(|it| json!(it)));
    set(node, "scale", Some(json!(scale)));
}

fn set_mesh(node: &mut Value, mesh: Option<usize>) {
    set(node, "mesh", mesh.map(Into::into));
    if mesh.is_none() {
        ["skin", "weights"].into_iter().for_each(|key| set(node, key, None));
        set_extension(node, "EXT_mesh_gpu_instancing", None);
    }
}

impl Export<'_> {
    /// Returns the scene's roots.
    pub(super) fn write_nodes(&mut self) -> Vec<usize> {
        let (document, tree) = (self.session.document(), self.session.tree());
        // A part may be written before its node, and needs that node's mesh as the file has it.
        let edited = document
            .entries()
            .filter_map(|(id, _)| tree.spot(tree.target(id)?))
            .filter(|(_, spot)| spot.part.is_some());
        let cut = tree.placements().filter(|placement| placement.all_pieces().next().is_some());
        for placement in edited.map(|(placement, _)| placement).chain(cut) {
            if let (Some(included), false) =
                (self.included.get(&placement.origin), self.originals.contains_key(&placement.origin))
            {
                let nodes = included.nodes.clone().map(|node| self.package.json()["nodes"][node].clone());
                self.originals.insert(placement.origin, nodes.collect());
            }
        }
        let (mut roots, has_skins) = (Vec::new(), self.package.json().get("skins").is_some());
        tree.walk(Item::Root, Above { node: None, gone: false }, |item, above| {
            let edits = tree.edits(document, item);
            let gone = above.gone || edits.switch(DELETED) || edits.switch(HIDDEN);
            let Some(node) = self.write_node(item, gone) else { return Some(Above { gone, ..*above }) };
            // A joint stays in its skeleton, whatever becomes of what it carries.
            match above.node.filter(|_| !gone || has_skins) {
                Some(parent) => _ = self.package.push(&format!("/nodes/{parent}/children"), json!(node)),
                None => roots.extend((!gone || has_skins).then_some(node)),
            }
            Some(Above { node: Some(node), gone })
        });
        self.drop_idle_morph_channels();
        roots
    }

    /// `None` for an item that needs no node of its own.
    fn write_node(&mut self, item: Item, gone: bool) -> Option<usize> {
        let (document, tree) = (self.session.document(), self.session.tree());
        let (edits, spot) = (tree.edits(document, item), tree.spot(item));
        let in_place = match spot {
            Some((it, Spot { node, part: None, .. })) if it.origin == it.id => {
                Some(self.included[&it.origin].nodes.start + it.source.node(node).source_index as usize)
            }
            _ => None,
        };
        let is_bare_model = matches!(item, Item::Entry(id) if tree.placement(id).is_some_and(|it| it.origin == id))
            && tree.parent_from_local(document, item) == DAffine3::IDENTITY;
        let is_plain_part =
            spot.is_some_and(|(placement, spot)| spot.part.is_some() && self.is_plain(placement, spot));
        if item == Item::Root
            || is_bare_model
            || is_plain_part
            || (gone && in_place.is_none())
            || self.is_only_default_sun(item)
        {
            return None;
        }
        let mut node = match (in_place, spot) {
            (Some(index), _) => self.package.json()["nodes"][index].take(),
            (_, Some((placement, spot))) => self.originals[&placement.origin]
                [placement.source.node(spot.node).source_index as usize]
                .clone(),
            _ => json!({}),
        };
        set(&mut node, "children", None);
        let is_node = spot.is_some_and(|(_, spot)| spot.part.is_none());
        if gone || !is_node {
            set(&mut node, "camera", None);
            ["KHR_lights_punctual", "KHR_node_visibility"]
                .into_iter()
                .for_each(|name| set_extension(&mut node, name, None));
        } else if edits.has(HIDDEN) {
            set_extension(&mut node, "KHR_node_visibility", None);
        }
        if !is_node || edits.has(NAME) {
            node["name"] = json!(self.session.item_name(item));
        }
        if !is_node || [POSITION, ROTATION, SCALE].into_iter().any(|key| edits.has(key)) {
            set_transform(&mut node, tree.parent_from_local(document, item));
        }
        if let Some((placement, spot, mesh)) =
            spot.and_then(|(placement, spot)| Some((placement, spot, node["mesh"].as_u64()?)))
        {
            let mesh = if gone { None } else { self.write_mesh(placement, spot, mesh as usize) };
            set_mesh(&mut node, mesh);
        }
        if !gone {
            self.write_light(item, &mut node);
            self.write_camera(item, &mut node);
        }
        let index = in_place.unwrap_or_else(|| self.package.push("/nodes", Value::Null));
        self.package.json()["nodes"][index] = node;
        Some(index)
    }

    /// Whether a part stays in its node's mesh: at most its material differs.
    fn is_plain(&self, placement: &Placement, part: Spot) -> bool {
        use crate::document::keys::{MATERIAL, MODEL, NODE, PART};
        let edits = self.session.tree().edits(self.session.document(), placement.item(part));
        let is_whole = part.piece.is_none() && placement.pieces(part).next().is_none();
        is_whole && edits.iter().all(|(key, _)| [MODEL, NODE, PART, MATERIAL].contains(&key))
    }

    /// The mesh of a node's plain parts, or of one part or piece. `original` is the node's in the package.
    fn write_mesh(&mut self, placement: &Placement, spot: Spot, original: usize) -> Option<usize> {
        let (stage, source) = (self.session.stage(), &placement.source);
        let all = (0..source.parts(spot.node).len() as u32).map(|part| spot.with_part(part));
        let kept: Vec<Spot> = if spot.part.is_some() {
            vec![spot]
        } else {
            all.filter(|part| self.is_plain(placement, *part)).collect()
        };
        let material = |part: Spot| *self.materials.get(&stage.material_of(placement.item(part))?)?;
        let parts: Vec<(u32, Option<usize>)> =
            kept.iter().filter_map(|part| Some((part.part?, material(*part)))).collect();
        let is_cut = spot.piece.is_some() || (spot.part.is_some() && placement.pieces(spot).next().is_some());
        let key = (placement.origin, source.node(spot.node).mesh?, parts.clone());
        if let Some(known) = self.meshes.get(&key).filter(|_| !is_cut) {
            return *known;
        }

        // Each of thousands of parts may come here, so nothing is copied or searched for all of them.
        let in_file =
            self.package.json()["meshes"][original]["primitives"].as_array().map_or(&[][..], |it| it);
        let is_whole = !is_cut && parts.len() == source.parts(spot.node).len();
        let is_default = is_whole && in_file.iter().any(|primitive| primitive.get("material").is_none());
        // Primitives with nothing to draw have no part, and then the two lists do not line up.
        let lines_up = in_file.len() == source.parts(spot.node).len();
        let is_unchanged = |(part, material): &(u32, Option<usize>)| {
            let own = Item::Material(placement.origin, source.parts(spot.node)[*part as usize].material);
            self.materials.get(&own) == Some(material) && !(is_default && self.is_new_default(own))
        };
        let written = if is_whole && parts.iter().all(is_unchanged) {
            Some(original)
        } else {
            let primitive = |(part, (index, material)): (&Spot, &(u32, Option<usize>))| {
                let geometry = &stage.scene.geometries[placement.drawn(*part)?.0 as usize];
                let mut primitive = match geometry.primitive_count {
                    0 => return None,
                    _ if lines_up && !is_cut => {
                        self.package.json()["meshes"][original]["primitives"][*index as usize].clone()
                    }
                    _ => self.package.add_geometry(geometry),
                };
                set(&mut primitive, "material", material.map(Into::into));
                Some(primitive)
            };
            let primitives: Vec<Value> = kept.iter().zip(&parts).filter_map(primitive).collect();
            (!primitives.is_empty()).then(|| {
                let fields = self.package.json()["meshes"][original].as_object().into_iter().flatten();
                let others = fields.filter(|(key, _)| *key != "primitives");
                let mut mesh: Value = others.map(|(key, value)| (key, value.clone())).collect();
                mesh["primitives"] = Value::Array(primitives);
                self.package.push("/meshes", mesh)
            })
        };
        self.meshes.extend((!is_cut).then_some((key, written)));
        written
    }

    /// Whether glTF's default material was edited, and so had to be written out.
    fn is_new_default(&self, material: Item) -> bool {
        self.index_in_file(material).is_none() && self.session.tree().entry(material).is_some()
    }

    /// Morph weights cannot be animated on a node that has lost its mesh.
    fn drop_idle_morph_channels(&mut self) {
        let json = self.package.json();
        let Some(Value::Array(mut animations)) = json.get_mut("animations").map(Value::take) else { return };
        let is_idle = |target: &Value| {
            let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
            let pointed =
                pointer.and_then(|it| it.strip_prefix("/nodes/")?.strip_suffix("/weights")?.parse().ok());
            let node = target["node"].as_u64().filter(|_| target["path"] == "weights").or(pointed);
            node.is_some_and(|node| json["nodes"][node as usize].get("mesh").is_none())
        };
        animations.retain_mut(|animation| {
            animation["channels"].as_array_mut().is_some_and(|channels| {
                channels.retain(|channel| !is_idle(&channel["target"]));
                !channels.is_empty()
            })
        });
        set(json, "animations", (!animations.is_empty()).then(|| json!(animations)));
    }
}
