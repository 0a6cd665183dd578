//! Compressed wide BVHs, for cards without ray queries: building one over boxes, and refitting it. The
//! layout is that of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through
//! Compressed Wide BVHs".

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use glam::{UVec4, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::cwbvh::builder::build_cwbvh;
use obvhs::cwbvh::node::CwBvhNode;

/// A node as shaders read it.
pub type Node = [UVec4; 5];

#[derive(Default)]
pub struct Bvh {
    nodes: Vec<CwBvhNode>,
    /// The primitive at each place in the leaves.
    pub order: Vec<u32>,
}

enum Child {
    Node(usize),
    Places(Range<usize>),
}

/// Each occupied slot of a node, and what is in it.
fn children(node: CwBvhNode) -> impl Iterator<Item = (usize, Child)> {
    (0..8).filter(move |slot| node.child_meta[*slot] != 0).map(move |slot| {
        let (meta, before) = (node.child_meta[slot], u32::from(node.imask) & ((1 << slot) - 1));
        if node.imask & (1 << slot) != 0 {
            return (slot, Child::Node((node.child_base_idx + before.count_ones()) as usize));
        }
        let first = node.primitive_base_idx as usize + usize::from(meta & 31);
        (slot, Child::Places(first..first + (meta >> 5).count_ones() as usize))
    })
}

impl Bvh {
    /// `leaf_size` is the most primitives in a leaf, from 1 to 3.
    pub fn new(boxes: &[Aabb], leaf_size: u32) -> Self {
        if boxes.is_empty() {
            return Self::default();
        }
        let quality =
            if boxes.len() > 1 << 19 { BvhBuildParams::fast_build() } else { BvhBuildParams::medium_build() };
        let params = BvhBuildParams { pre_split: false, max_prims_per_leaf: leaf_size, ..quality };
        let built = build_cwbvh(boxes, params, &mut Duration::default());
        Self { nodes: built.nodes, order: built.primitive_indices }
    }

    pub fn nodes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.nodes)
    }
}

/// A BVH that can follow its primitives as they move.
pub struct Refitted {
    pub bvh: Bvh,
    parents: Vec<usize>,
    /// The node that holds each place.
    leaves: Vec<usize>,
    /// Of each node, before quantising.
    bounds: Vec<Aabb>,
}

impl Refitted {
    pub fn new(boxes: &[Aabb]) -> Self {
        let bvh = Bvh::new(boxes, 1);
        let (mut parents, mut leaves) = (vec![0; bvh.nodes.len()], vec![0; bvh.order.len()]);
        for (index, node) in bvh.nodes.iter().enumerate() {
            for (_, child) in children(*node) {
                match child {
                    Child::Node(child) => parents[child] = index,
                    Child::Places(places) => leaves[places].fill(index),
                }
            }
        }
        let mut tree = Self { bounds: vec![Aabb::empty(); bvh.nodes.len()], bvh, parents, leaves };
        (0..tree.bounds.len()).rev().for_each(|node| tree.fit(node, boxes));
        tree
    }

    /// Returns the nodes that changed, in ascending order.
    pub fn refit(&mut self, places: impl Iterator<Item = usize>, boxes: &[Aabb]) -> Vec<usize> {
        // Children come after their parents.
        let mut due: BTreeSet<usize> = places.map(|place| self.leaves[place]).collect();
        let mut changed = Vec::new();
        while let Some(node) = due.pop_last() {
            self.fit(node, boxes);
            changed.push(node);
            due.extend((node > 0).then(|| self.parents[node]));
        }
        changed.reverse();
        changed
    }

    fn fit(&mut self, index: usize, boxes: &[Aabb]) {
        let bounds_of = |(slot, child)| match child {
            Child::Node(child) => (slot, self.bounds[child]),
            Child::Places(places) => (
                slot,
                self.bvh.order[places].iter().fold(Aabb::empty(), |all, it| all.union(&boxes[*it as usize])),
            ),
        };
        let slots: Vec<(usize, Aabb)> = children(self.bvh.nodes[index]).map(bounds_of).collect();
        let all = slots.iter().fold(Aabb::empty(), |all, (_, it)| all.union(it));
        self.bounds[index] = all;
        let node = &mut self.bvh.nodes[index];
        node.p = all.min.into();
        // The exponent of the least power of two that spans the node in 255 steps.
        node.e = ((all.max - all.min) / 254.0)
            .max(Vec3A::splat(1e-20))
            .to_array()
            .map(|step| (step.to_bits() >> 23) as u8 + 1);
        let step = node.compute_extent();
        for (slot, child) in slots {
            let (low, high) = (((child.min - all.min) / step).floor(), ((child.max - all.min) / step).ceil());
            [node.child_min_x[slot], node.child_min_y[slot], node.child_min_z[slot]] =
                low.to_array().map(|it| it as u8);
            [node.child_max_x[slot], node.child_max_y[slot], node.child_max_z[slot]] =
                high.to_array().map(|it| it as u8);
        }
    }
}
