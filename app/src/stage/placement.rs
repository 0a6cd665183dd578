//! Where one `[[model]]` entry's instances lie in the scene.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;
use rustc_hash::FxHashMap;
use sconce_renderer::scene::{Instance, ModelBase, Scene};

use super::motion::Motion;
use super::{Source, Spot, pieces};
use crate::document::Id;

pub struct Placement {
    pub id: Id,
    pub source: Arc<Source>,
    /// The entry whose materials it wears: its own, unless it is a copy.
    pub origin: Id,
    /// Where a copy of less than the whole model starts. The entry then stands for this spot.
    pub root: Option<Spot>,
    pub base: ModelBase,
    pub variant: Option<u32>,
    pub(super) motion: Motion,
    pub nodes: Range<u32>,
    /// Node after node, part after part, copy after copy. Those of pieces lie elsewhere.
    pub instances: Range<u32>,
    splits: FxHashMap<Spot, Split>,
}

/// A part with some pieces cut out of it.
struct Split {
    /// The scene's index of the geometry that is left, and which of the whole's vertices that has.
    rest: (u32, Vec<u32>),
    /// The geometry and the first instance of each piece.
    pieces: BTreeMap<u32, (u32, u32)>,
}

pub const HIDDEN: Instance = Instance {
    world_from_local: DAffine3::IDENTITY,
    geometry: u32::MAX,
    material: 0,
    seen_by_camera: false,
    casts_shadow: false,
    selected: false,
    light_groups: 0,
    posture: None,
};

fn reserve(scene: &mut Scene, count: u32) -> Range<u32> {
    let first = scene.instances.len() as u32;
    scene.instances.extend(std::iter::repeat_n(HIDDEN, count as usize));
    first..first + count
}

impl Placement {
    /// Its instances stay hidden until they are placed.
    pub fn new(
        scene: &mut Scene,
        id: Id,
        source: Arc<Source>,
        origin: Option<&Self>,
        root: Option<Spot>,
    ) -> Self {
        let nodes = source.nodes_from(root);
        Self {
            id,
            origin: origin.map_or(id, |origin| origin.id),
            root,
            base: origin.map_or_else(|| scene.add_resources(&source.model), |origin| origin.base),
            variant: None,
            motion: Motion::new(&source.model, None),
            instances: reserve(scene, source.instance_count(&nodes)),
            nodes,
            source,
            splits: FxHashMap::default(),
        }
    }

    pub fn holds(&self, spot: Spot) -> bool {
        let same = |root: Option<u32>, own: Option<u32>| root.is_none() || root == own;
        self.nodes.contains(&spot.node)
            && self.root.is_none_or(|it| same(it.part, spot.part) && same(it.piece, spot.piece))
    }

    fn first_instance(&self, node: u32) -> u32 {
        self.instances.start + self.source.instances_before(node)
            - self.source.instances_before(self.nodes.start)
    }

    /// Those of a node and its descendants in the model.
    pub fn instances_under(&self, node: u32) -> Range<u32> {
        self.first_instance(node)..self.first_instance(self.source.node(node).subtree_end)
    }

    /// The scene's index of the geometry that a part or a split piece draws, and its instances.
    pub fn drawn(&self, spot: Spot) -> Option<(u32, Range<u32>)> {
        let (part, copies) = (spot.part?, self.source.copies(spot.node));
        let split = self.splits.get(&Spot { piece: None, ..spot });
        let (geometry, first) = match spot.piece {
            Some(piece) => *split?.pieces.get(&piece)?,
            None => {
                let whole = self.base.geometry + self.source.parts(spot.node)[part as usize].geometry;
                (split.map_or(whole, |split| split.rest.0), self.first_instance(spot.node) + part * copies)
            }
        };
        Some((geometry, first..first + copies))
    }

    /// The model's index of the material that a part wears in the chosen variant.
    pub fn material(&self, node: u32, part: u32) -> u32 {
        let primitive = &self.source.parts(node)[part as usize];
        let chosen = primitive.variants.iter().find(|(variant, _)| Some(*variant) == self.variant);
        chosen.map_or(primitive.material, |(_, material)| *material)
    }

    /// The pieces that have been cut out of a part.
    pub fn pieces(&self, part: Spot) -> impl Iterator<Item = Spot> {
        let pieces = self.splits.get(&part).into_iter().flat_map(|split| split.pieces.keys());
        pieces.map(move |&piece| Spot { piece: Some(piece), ..part })
    }

    pub fn all_pieces(&self) -> impl Iterator<Item = (Spot, Range<u32>)> {
        let pieces = self.splits.keys().flat_map(|part| self.pieces(*part));
        pieces.filter_map(|piece| Some((piece, self.drawn(piece)?.1)))
    }

    /// Gives pieces instances of their own, and returns the parts that were cut.
    pub fn split(&mut self, scene: &mut Scene, wanted: impl IntoIterator<Item = Spot>) -> Vec<Spot> {
        let mut cut = Vec::new();
        for spot in wanted {
            let (Some(part), Some(piece), None) = (spot.part, spot.piece, self.drawn(spot)) else { continue };
            let pieces = self.source.pieces(spot.node, part);
            let (geometry, _) = pieces::subset(self.source.geometry(spot.node, part), |it| {
                pieces.of_vertex(it) == Some(piece)
            });
            let drawn = (
                scene.geometries.push(Arc::new(geometry)),
                reserve(scene, self.source.copies(spot.node)).start,
            );
            let part = Spot { piece: None, ..spot };
            let new = || Split {
                rest: (scene.geometries.push(Arc::default()), Vec::new()),
                pieces: BTreeMap::new(),
            };
            self.splits.entry(part).or_insert_with(new).pieces.insert(piece, drawn);
            cut.push(part);
        }
        cut.sort_unstable();
        cut.dedup();
        for spot in &cut {
            let (Some(part), Some(split)) = (spot.part, self.splits.get_mut(spot)) else { continue };
            let pieces = self.source.pieces(spot.node, part);
            let stays =
                |vertex| pieces.of_vertex(vertex).is_none_or(|piece| !split.pieces.contains_key(&piece));
            let (rest, vertices) = pieces::subset(self.source.geometry(spot.node, part), stays);
            *scene.geometries.edit(split.rest.0) = Arc::new(rest);
            split.rest.1 = vertices;
        }
        cut
    }

    /// The part or split piece that an instance draws.
    pub fn spot_of(&self, instance: u32) -> Option<Spot> {
        if self.instances.contains(&instance) {
            let before = self.source.instances_before(self.nodes.start);
            return Some(self.source.spot_of(instance - self.instances.start + before));
        }
        self.all_pieces().find(|(_, instances)| instances.contains(&instance)).map(|(piece, _)| piece)
    }

    /// The piece that holds a vertex of what a part draws, unless the part is all one piece.
    pub fn piece_at(&self, part: Spot, vertex: u32) -> Option<Spot> {
        let vertex =
            self.splits.get(&part).map_or(Some(&vertex), |split| split.rest.1.get(vertex as usize))?;
        let pieces = self.source.pieces(part.node, part.part?);
        (pieces.each.len() > 1).then_some(Spot { piece: Some(pieces.of_vertex(*vertex)?), ..part })
    }
}
