//! A model as read from its file, with the indexes that editing needs. Each is built when first asked for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use sconce_assets::geometry::{Bounds, Geometry};
use sconce_assets::model::{Model, Node, Primitive};
use xxhash_rust::xxh3::Xxh3Default;

use super::Spot;
use super::identity::{Index, Traits};
use super::pieces::Pieces;
use crate::document::keys::{NODE, PART, PIECE};
use crate::document::{Mark, Record};

pub struct Source {
    pub model: Model,
    /// Whether it was made from an image.
    pub is_sprite: bool,
    pub has_lights: bool,
    /// How many instances come before each node, and at the end how many there are.
    first_instance: Vec<u32>,
    camera_nodes: Vec<u32>,
    nodes: OnceLock<Index>,
    materials: OnceLock<Index>,
    /// For each mesh.
    parts: Vec<OnceLock<Index>>,
    /// For each geometry.
    pieces: Vec<OnceLock<(Pieces, Index)>>,
}

/// A hash of a name and of the triangle counts and sizes of some geometry. Sizes count to three digits.
fn shape(name: &str, parts: impl Iterator<Item = (u32, Bounds)>) -> u32 {
    let mut hash = Xxh3Default::new();
    hash.update(name.as_bytes());
    // A sum, since exporters reorder primitives.
    let sum = parts.fold(0u64, |sum, (count, bounds)| {
        let size = (bounds.half_size.length().to_bits() + (1 << 13)) >> 14;
        sum.wrapping_add(xxhash_rust::xxh3::xxh3_64_with_seed(&count.to_le_bytes(), size.into()))
    });
    hash.update(&sum.to_le_bytes());
    hash.digest() as u32
}

impl Source {
    pub fn new(model: Model) -> Self {
        let cameras = model.nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.camera?, at)));
        let cameras: BTreeSet<(u32, u32)> = cameras.collect();
        let mut source = Self {
            camera_nodes: cameras.into_iter().map(|(_, node)| node).collect(),
            is_sprite: false,
            has_lights: model.nodes.iter().any(|node| node.light.is_some()),
            first_instance: Vec::new(),
            nodes: OnceLock::new(),
            materials: OnceLock::new(),
            parts: model.meshes.iter().map(|_| OnceLock::new()).collect(),
            pieces: model.geometries.iter().map(|_| OnceLock::new()).collect(),
            model,
        };
        let counts = (0..source.model.nodes.len() as u32)
            .map(|node| source.parts(node).len() as u32 * source.copies(node));
        let ends = counts.scan(0u32, |total, count| {
            *total = total.saturating_add(count);
            Some(*total)
        });
        source.first_instance = std::iter::once(0).chain(ends).collect();
        source
    }

    pub fn node(&self, node: u32) -> &Node {
        &self.model.nodes[node as usize]
    }

    pub fn parts(&self, node: u32) -> &[Primitive] {
        self.node(node).mesh.map_or(&[], |mesh| &self.model.meshes[mesh as usize].primitives)
    }

    /// How many times the node's mesh is drawn.
    pub fn copies(&self, node: u32) -> u32 {
        self.node(node).copies.len().max(1) as u32
    }

    pub fn geometry(&self, node: u32, part: u32) -> &Geometry {
        &self.model.geometries[self.parts(node)[part as usize].geometry as usize]
    }

    pub fn instances_before(&self, node: u32) -> u32 {
        self.first_instance[node as usize]
    }

    /// The nodes of a copy that starts at `root`, or all of them.
    pub fn nodes_from(&self, root: Option<Spot>) -> Range<u32> {
        match root {
            None => 0..self.model.nodes.len() as u32,
            Some(Spot { node, part: None, .. }) => node..self.node(node).subtree_end,
            Some(Spot { node, .. }) => node..node + 1,
        }
    }

    pub fn instance_count(&self, nodes: &Range<u32>) -> u32 {
        self.instances_before(nodes.end) - self.instances_before(nodes.start)
    }

    /// The node and part of an instance.
    pub fn spot_of(&self, instance: u32) -> Spot {
        let node = self.first_instance.partition_point(|&first| first <= instance) as u32 - 1;
        Spot::node(node).with_part((instance - self.instances_before(node)) / self.copies(node))
    }

    /// In the order of their cameras.
    pub fn camera_nodes(&self) -> &[u32] {
        &self.camera_nodes
    }

    /// The point that a part or piece turns about, in its node's space.
    pub fn pivot(&self, spot: Spot) -> DVec3 {
        let bounds = match (spot.part, spot.piece) {
            (None, _) => return DVec3::ZERO,
            (Some(part), None) => self.geometry(spot.node, part).bounds,
            (Some(part), Some(piece)) => self.pieces(spot.node, part).each[piece as usize].1,
        };
        bounds.center.as_dvec3()
    }

    pub fn pieces(&self, node: u32, part: u32) -> &Pieces {
        &self.indexed_pieces(node, part).0
    }

    /// Builds the index that the first edit would otherwise wait for.
    pub fn prepare_for_editing(&self) {
        self.node_index();
    }

    fn outline(&self, primitive: &Primitive) -> (u32, Bounds) {
        let geometry = &self.model.geometries[primitive.geometry as usize];
        (geometry.primitive_count, geometry.bounds)
    }

    fn mesh_shape(&self, mesh: u32) -> u32 {
        let mesh = &self.model.meshes[mesh as usize];
        shape(&mesh.name, mesh.primitives.iter().map(|primitive| self.outline(primitive)))
    }

    fn node_traits(&self, node: &Node, mesh_shape: impl Fn(u32) -> u32) -> Traits<'_> {
        let light = node.light.map(|light| self.model.lights[light as usize].name.as_str());
        let bare = || shape(light.unwrap_or_default(), std::iter::empty());
        let under = node.parent.map_or("", |parent| &self.node(parent).name);
        Traits { name: "", under, shape: node.mesh.map_or_else(bare, mesh_shape), at: DVec3::ZERO }
    }

    fn node_index(&self) -> &Index {
        self.nodes.get_or_init(|| {
            let meshes = self.model.meshes.iter().enumerate().map(|(at, mesh)| {
                let bounds =
                    Bounds::enclosing(mesh.primitives.iter().map(|primitive| self.outline(primitive).1));
                (self.mesh_shape(at as u32), bounds.center.as_dvec3())
            });
            let meshes: Vec<(u32, DVec3)> = meshes.collect();
            let traits = |(node, model_from_node): (&'_ Node, DAffine3)| {
                let center = node.mesh.map_or(DVec3::ZERO, |mesh| meshes[mesh as usize].1);
                Traits {
                    at: model_from_node.transform_point3(center),
                    ..self.node_traits(node, |mesh| meshes[mesh as usize].0)
                }
            };
            let all = self.model.nodes.iter().zip(self.model.model_from_nodes());
            Index::new(&all.map(|it| Traits { name: &it.0.name, ..traits(it) }).collect::<Vec<_>>())
        })
    }

    fn part_traits(&self, primitive: &Primitive) -> Traits<'_> {
        let outline = self.outline(primitive);
        let name = &self.model.materials[primitive.material as usize].name;
        Traits { name, under: "", shape: shape("", [outline].into_iter()), at: outline.1.center.as_dvec3() }
    }

    fn part_index(&self, node: u32) -> Option<&Index> {
        let build =
            || Index::new(&self.parts(node).iter().map(|it| self.part_traits(it)).collect::<Vec<_>>());
        Some(self.parts[self.node(node).mesh? as usize].get_or_init(build))
    }

    fn piece_traits(piece: (u32, Bounds)) -> Traits<'static> {
        Traits { shape: shape("", [piece].into_iter()), at: piece.1.center.as_dvec3(), ..Traits::default() }
    }

    fn indexed_pieces(&self, node: u32, part: u32) -> &(Pieces, Index) {
        self.pieces[self.parts(node)[part as usize].geometry as usize].get_or_init(|| {
            let pieces = Pieces::find(self.geometry(node, part));
            let index = Index::new(&pieces.each.iter().copied().map(Self::piece_traits).collect::<Vec<_>>());
            (pieces, index)
        })
    }

    /// A material's shape is that of all the geometry that wears it, and its place is its colour.
    fn material_traits(&self) -> Vec<Traits<'_>> {
        let mut wearers = vec![Vec::new(); self.model.materials.len()];
        for primitive in self.model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            wearers[primitive.material as usize].push(self.outline(primitive));
        }
        let materials = self.model.materials.iter().zip(wearers);
        materials
            .map(|(material, wearers)| Traits {
                name: &material.name,
                under: "",
                shape: shape("", wearers.into_iter()),
                at: material.base_color.truncate().as_dvec3(),
            })
            .collect()
    }

    fn material_index(&self) -> &Index {
        self.materials.get_or_init(|| Index::new(&self.material_traits()))
    }

    pub fn mark_material(&self, material: u32) -> Mark {
        self.material_index().mark(material, self.material_traits()[material as usize])
    }

    pub fn find_material(&self, mark: &Mark) -> Option<u32> {
        self.material_index().find(mark)
    }

    /// The `node`, `part` and `piece` that lead to a spot.
    pub fn mark(&self, spot: Spot) -> Record {
        let node = self.node(spot.node);
        let traits = Traits { name: &node.name, ..self.node_traits(node, |mesh| self.mesh_shape(mesh)) };
        let mut marks = vec![(NODE, self.node_index().mark(spot.node, traits))];
        if let Some((part, index)) = spot.part.zip(self.part_index(spot.node)) {
            marks.push((PART, index.mark(part, self.part_traits(&self.parts(spot.node)[part as usize]))));
            if let Some(piece) = spot.piece {
                let (pieces, index) = self.indexed_pieces(spot.node, part);
                marks.push((PIECE, index.mark(piece, Self::piece_traits(pieces.each[piece as usize]))));
            }
        }
        marks.into_iter().map(|(key, mark)| (key, mark.into())).collect()
    }

    pub fn find(&self, marks: &Record) -> Option<Spot> {
        let node = marks.mark(NODE)?;
        let mut spot = Spot::node(self.node_index().find(node)?);
        if let Some(mark) = marks.mark(PART) {
            spot.part = Some(self.part_index(spot.node)?.find(mark)?);
        }
        if let Some(mark) = marks.mark(PIECE) {
            spot.piece = Some(self.indexed_pieces(spot.node, spot.part?).1.find(mark)?);
        }
        Some(spot)
    }
}
