//! What an item is called, what it is, and the values that it has before any edit.

use sconce_assets::geometry::Topology;

use super::{Item, Spot, Tree, lights};
use crate::document::keys::{HIDDEN, NAME};
use crate::document::{Document, Entry, Kind, Record, material_keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Model,
    /// A node with nothing of its own to draw.
    Group,
    Mesh,
    Part,
    Piece,
    Light,
    Camera,
    Volume,
    Material,
    /// The environment, the settings or a look.
    Other,
}

impl Tree {
    pub fn class(&self, document: &Document, item: Item) -> Class {
        match (self.spot(item), Self::kind(document, item)) {
            (Some((_, Spot { piece: Some(_), .. })), _) => Class::Piece,
            (Some((_, Spot { part: Some(_), .. })), _) => Class::Part,
            (Some((placement, spot)), _) => match placement.source.node(spot.node) {
                node if node.mesh.is_some() => Class::Mesh,
                node if node.light.is_some() => Class::Light,
                node if node.camera.is_some() => Class::Camera,
                _ => Class::Group,
            },
            (_, Some(Kind::Model)) => Class::Model,
            (_, Some(Kind::Light)) => Class::Light,
            (_, Some(Kind::Camera)) => Class::Camera,
            (_, Some(Kind::Volume)) => Class::Volume,
            _ if self.is_material(document, item) => Class::Material,
            _ => Class::Other,
        }
    }

    /// The name that the document or the model gives it; empty if neither does.
    pub fn given_name<'a>(&'a self, document: &'a Document, item: Item) -> &'a str {
        let edited = self.entry(item).and_then(|id| document.get(id)).map(Entry::name);
        edited.filter(|name| !name.is_empty()).unwrap_or_else(|| self.name_at_rest(item))
    }

    /// A node with no name goes by what it holds, and a part by its material.
    fn name_at_rest(&self, item: Item) -> &str {
        if let Some((placement, index)) = self.material_source(item) {
            return &placement.source.model.materials[index as usize].name;
        }
        let Some((placement, spot)) = self.spot(item) else { return "" };
        let (model, node) = (&placement.source.model, placement.source.node(spot.node));
        let material = |part: u32| &model.materials[placement.material(spot.node, part) as usize].name;
        if let Some(part) = spot.part {
            return material(part);
        }
        let held = [
            Some(&node.name),
            node.light.map(|light| &model.lights[light as usize].name),
            node.camera.map(|camera| &model.cameras[camera as usize].name),
            node.mesh.map(|mesh| &model.meshes[mesh as usize].name),
            (placement.source.parts(spot.node).len() == 1).then(|| material(0)),
        ];
        held.into_iter().flatten().find(|name| !name.is_empty()).map_or("", |name| name)
    }

    /// Never empty.
    pub fn name(&self, document: &Document, item: Item) -> String {
        let (given, class) = (self.given_name(document, item), self.class(document, item));
        match (self.spot(item).map(|(_, spot)| spot), item) {
            (Some(Spot { piece: Some(piece), .. }), _) if !self.edits(document, item).has(NAME) => {
                match given {
                    "" => format!("Piece {piece}"),
                    _ => format!("{given} piece {piece}"),
                }
            }
            _ if !given.is_empty() => match self
                .spot(item)
                .and_then(|(it, spot)| Some(it.source.geometry(spot.node, spot.part?).topology))
            {
                Some(kind @ (Topology::Lines | Topology::Points))
                    if !self.edits(document, item).has(NAME) =>
                {
                    format!("{given} ({kind:?})")
                }
                _ => given.into(),
            },
            (Some(spot), _) => format!("{class:?} {}", spot.part.unwrap_or(spot.node)),
            (_, Item::Material(_, index)) => format!("Material {index}"),
            (_, Item::ENVIRONMENT) => "Environment".into(),
            (_, Item::SETTINGS) => "Settings".into(),
            _ => format!("{class:?}"),
        }
    }

    /// What each property falls back to, where that is not its default.
    pub fn values_at_rest(&self, document: &Document, item: Item) -> Record {
        if self.is_material(document, item) {
            return material_keys::describe(&self.material_at_rest(item));
        }
        let measured = self.profile_values(self.edits(document, item));
        let Some((placement, spot)) = self.spot(item) else { return measured };
        let mut values = Record::of_transform(&self.rest(item));
        values.set(HIDDEN, Some((spot.part.is_none() && placement.is_hidden(spot.node)).into()));
        let light = self.light_at_rest(item).map(lights::describe);
        let lens = self.camera_at_rest(item).map(|camera| Record::of_lens(camera.lens));
        light.iter().chain(&lens).chain([&measured]).fold(values, Record::under)
    }

    /// Its values with their edits.
    pub fn values(&self, document: &Document, item: Item) -> Record {
        self.values_at_rest(document, item).under(self.edits(document, item))
    }
}
