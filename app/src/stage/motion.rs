//! Poses the models at a moment of an animation, and skins and morphs their meshes.

use glam::{Affine3A, DAffine3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sconce_assets::animation::{Animation, Pose};
use sconce_assets::model::Model;

use super::{Item, Library, Placement, Spot, Stage, Tree};
use crate::document::Document;

/// The choice that plays all of a model's animations at once.
pub const ALL_ANIMATIONS: &str = "all";

/// Every model that has an animation of this name plays it.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub animation: String,
    pub time_s: f32,
}

#[derive(Default)]
pub struct Motion {
    /// Empty at rest.
    pub pose: Pose,
    /// The nodes to place again when the pose changes: joints that only bend a skin are left out.
    carriers: Vec<u32>,
    /// The nodes whose meshes are skinned or morphed.
    deformed: Vec<u32>,
    /// Empty unless it has skins.
    model_from_nodes: Vec<DAffine3>,
    /// Whether that holds any of the document's edits.
    is_edited: bool,
}

/// The animated value at an index, from one of a pose's lists.
pub fn posed<T>(list: &[(u32, T)], index: u32) -> Option<&T> {
    list.binary_search_by_key(&index, |(held, _)| *held).ok().map(|at| &list[at].1)
}

fn animations(model: &Model) -> impl Iterator<Item = (String, &Animation)> {
    let mut taken = FxHashSet::default();
    model.animations.iter().enumerate().map(move |(at, animation)| {
        let name = &animation.name;
        let is_own = !name.is_empty() && taken.insert(name);
        (
            if is_own {
                name.clone()
            } else {
                format!("{} {at}", if name.is_empty() { "Animation" } else { name })
            },
            animation,
        )
    })
}

impl Motion {
    pub fn new(model: &Model, moment: Option<&Moment>) -> Self {
        let (animation, time_s) = moment.map_or((None, 0.0), |it| (Some(it.animation.as_str()), it.time_s));
        let named = animations(model).find(|(name, _)| Some(name.as_str()) == animation);
        let pose = match named {
            Some((_, animation)) => Pose::new(model, animation, time_s),
            None if animation == Some(ALL_ANIMATIONS) => {
                Pose::new(model, &Animation::together(&model.animations), time_s)
            }
            None => Pose::default(),
        };
        let nodes = || model.nodes.iter().zip(0..);
        let shows =
            |node: u32| model.nodes[node as usize].mesh.or(model.nodes[node as usize].light).is_some();
        let moved = pose.moved.iter().filter(|nodes| (*nodes).clone().any(shows)).map(|nodes| nodes.start);
        let lit =
            nodes().filter(|(node, _)| node.light.is_some_and(|light| posed(&pose.lights, light).is_some()));
        let is_deformed = |mesh: u32| {
            model.meshes[mesh as usize]
                .primitives
                .iter()
                .any(|it| model.geometries[it.geometry as usize].is_deformed())
        };
        Self {
            carriers: moved.chain(pose.hidden.iter().map(|it| it.0)).chain(lit.map(|it| it.1)).collect(),
            deformed: nodes().filter(|(node, _)| node.mesh.is_some_and(is_deformed)).map(|it| it.1).collect(),
            model_from_nodes: if model.skins.is_empty() { Vec::new() } else { model.model_from_nodes() },
            is_edited: false,
            pose,
        }
    }
}

impl Placement {
    pub fn is_hidden(&self, node: u32) -> bool {
        *posed(&self.motion.pose.hidden, node).unwrap_or(&self.source.node(node).hidden)
    }
}

impl Tree {
    /// The names of the animations on offer, each with its length in seconds.
    pub fn animations(&self) -> Vec<(String, f32)> {
        let mut all: Vec<(String, f32)> = Vec::new();
        let mut places = FxHashMap::default();
        let originals = self.placements().filter(|it| it.origin == it.id);
        for (name, animation) in originals.flat_map(|it| animations(&it.source.model)) {
            let at = *places.entry(name.clone()).or_insert(all.len());
            all.extend((at == all.len()).then_some((name, 0.0)));
            all[at].1 = all[at].1.max(animation.duration_s());
        }
        if all.len() > 1 && all.iter().all(|(name, _)| name != ALL_ANIMATIONS) {
            all.push((ALL_ANIMATIONS.into(), all.iter().map(|it| it.1).fold(0.0, f32::max)));
        }
        all
    }

    /// Each node's transform in its model, with the document's edits, if any node has one.
    fn edited_nodes(&self, document: &Document, placement: &Placement) -> Option<Vec<DAffine3>> {
        let is_node = |item: &Item| matches!(item, Item::Object(model, Spot { part: None, .. }) if *model == placement.id);
        if placement.motion.model_from_nodes.is_empty() || !self.links.of_item.keys().any(is_node) {
            return None;
        }
        let mut all: Vec<DAffine3> = Vec::new();
        for (node, at) in placement.source.model.nodes.iter().zip(0..) {
            let item = Item::Object(placement.id, Spot::node(at));
            // What has been given another parent has a transform in another space.
            let is_adopted = self.link(item).is_some_and(|link| link.parent.is_some());
            let local = if is_adopted {
                self.rest(item).parent_from_local()
            } else {
                self.parent_from_local(document, item)
            };
            all.push(node.parent.map_or(local, |parent| all[parent as usize] * local));
        }
        Some(all)
    }

    /// The joint matrices of a node's skin. glTF has the node's own transform cancel out, but an edit of it does not.
    fn joints(&self, placement: &Placement, at: u32) -> Vec<Affine3A> {
        let (node, model_from_nodes) = (placement.source.node(at), &placement.motion.model_from_nodes);
        let Some(skin) = node.skin else { return Vec::new() };
        let local = self.rest(Item::Object(placement.id, Spot::node(at))).parent_from_local();
        let model_from_node = node.parent.map_or(local, |parent| model_from_nodes[parent as usize] * local);
        placement.source.model.skins[skin as usize]
            .joint_matrices(model_from_node.inverse(), model_from_nodes)
            .collect()
    }
}

impl Stage {
    /// `None` is the rest pose.
    pub fn moment(&self) -> Option<&Moment> {
        self.moment.as_ref()
    }

    pub fn seek(&mut self, document: &Document, library: &Library, moment: Option<Moment>) {
        let name = |moment: &Option<Moment>| moment.as_ref().map(|it| it.animation.clone());
        let (animation, mut stale) = (name(&moment), Vec::new());
        let is_other = animation != name(&std::mem::replace(&mut self.moment, moment));
        for &at in self.tree.live.values() {
            let Placement { id, origin, root, source, motion, .. } = &mut self.tree.placements[at];
            let materials = |motion: &Motion| {
                Vec::from_iter(motion.pose.materials.iter().map(|it| Item::Material(*origin, it.0)))
            };
            if is_other {
                stale.extend(materials(motion));
                *motion = Motion::new(&source.model, self.moment.as_ref());
            }
            motion.pose.seek(self.moment.as_ref().map_or(0.0, |it| it.time_s));
            stale.extend(materials(motion));
            match is_other || root.is_some() {
                true => stale.push(Item::Entry(*id)),
                false => {
                    stale.extend(motion.carriers.iter().map(|node| Item::Object(*id, Spot::node(*node))))
                }
            }
        }
        // What hangs from a model's node, or has been taken from under one, may move with it.
        let adopted = self
            .tree
            .links
            .adopted
            .iter()
            .flat_map(|(parent, children)| children.iter().map(move |it| (parent, it)));
        stale.extend(
            adopted
                .filter(|(parent, child)| [parent, child].iter().any(|it| matches!(it, Item::Object(..))))
                .map(|it| *it.1),
        );
        self.refresh(document, library, stale);
    }

    /// Gives every skinned or morphed instance its posture.
    pub(super) fn deform(&mut self, document: &Document) {
        let live: Vec<usize> = self.tree.live.values().copied().collect();
        for at in live
            .into_iter()
            .filter(|at| !self.tree.placements[*at].motion.deformed.is_empty())
            .collect::<Vec<_>>()
        {
            let edited = self.tree.edited_nodes(document, &self.tree.placements[at]);
            let Placement { source, motion, .. } = &mut self.tree.placements[at];
            if std::mem::replace(&mut motion.is_edited, edited.is_some()) && edited.is_none() {
                motion.model_from_nodes = source.model.model_from_nodes();
            }
            match edited {
                Some(edited) => motion.model_from_nodes = edited,
                None if motion.model_from_nodes.is_empty() => {}
                None => motion.pose.place(&source.model.nodes, &mut motion.model_from_nodes),
            }

            let (tree, placement) = (&self.tree, &self.tree.placements[at]);
            let nodes = placement
                .motion
                .deformed
                .par_iter()
                .with_min_len(16)
                .filter(|node| placement.nodes.contains(node));
            for (node, joints) in nodes.map(|node| (*node, tree.joints(placement, *node))).collect::<Vec<_>>()
            {
                let weights = posed(&placement.motion.pose.weights, node)
                    .unwrap_or(&placement.source.node(node).weights);
                let parts = (0..placement.source.parts(node).len() as u32)
                    .map(|part| Spot::node(node).with_part(part));
                let spots = parts.flat_map(|part| placement.pieces(part).chain([part]));
                for (_, instances) in spots.filter_map(|spot| placement.drawn(spot)) {
                    self.scene.pose(instances, &joints, weights);
                }
            }
        }
    }
}
