//! Joint matrices, and how far they and morph targets can carry a geometry.

use glam::{Affine3A, DAffine3, Mat3A, Vec3, Vec3A};

use crate::geometry::{Bounds, Geometry, Influences};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    pub name: String,
    /// Indices into the model's nodes.
    pub joints: Vec<u32>,
    /// Each joint's inverse bind matrix.
    pub joint_from_mesh: Vec<Affine3A>,
}

impl Skin {
    /// Each joint's matrix from the mesh at rest to a space of the caller's choice. glTF ignores the
    /// transform of a skinned mesh's node, so the posed mesh is drawn with the inverse of `posed_from_model`.
    pub fn joint_matrices(
        &self,
        posed_from_model: DAffine3,
        model_from_nodes: &[DAffine3],
    ) -> impl Iterator<Item = Affine3A> {
        self.joints.iter().zip(&self.joint_from_mesh).map(move |(joint, joint_from_mesh)| {
            (posed_from_model * model_from_nodes[*joint as usize]).as_affine3a() * *joint_from_mesh
        })
    }
}

/// How many joints a skin needs for these vertices: the highest index that they name, plus one.
pub fn joints_used(influences: &[Influences]) -> usize {
    let pairs = influences.iter().flat_map(|set| set.joints);
    pairs.map(|pair| (pair & 0xffff).max(pair >> 16) as usize + 1).max().unwrap_or(0)
}

/// What it takes to bound a geometry in any pose without visiting its vertices.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    rest: Bounds,
    /// Each joint that has weight, with the box of the vertices that it moves.
    joints: Vec<(usize, Bounds)>,
    /// The box of each morph target's displacements.
    targets: Vec<Bounds>,
}

impl Reach {
    pub fn new(geometry: &Geometry) -> Self {
        let mut boxes = vec![(Vec3::MAX, Vec3::MIN); joints_used(&geometry.influences)];
        for (set, position) in geometry.influences.iter().zip(geometry.positions.iter().cycle()) {
            for (joint, _) in set.iter() {
                let (min, max) = &mut boxes[usize::from(joint)];
                (*min, *max) = (min.min(*position), max.max(*position));
            }
        }
        let used = boxes.into_iter().enumerate().filter(|(_, (min, max))| min.x <= max.x);
        Self {
            rest: geometry.bounds,
            joints: used.map(|(joint, (min, max))| (joint, Bounds::between(min, max))).collect(),
            targets: geometry
                .morph_targets
                .iter()
                .map(|target| Bounds::around(target.positions.iter().copied()))
                .collect(),
        }
    }

    /// A box around the geometry once morphed by `weights` and then skinned by `joints`, if there are any.
    pub fn bounds(&self, joints: &[Affine3A], weights: &[f32]) -> Bounds {
        let morphs = self.targets.iter().zip(weights);
        let (shift, spread) = morphs.fold((Vec3::ZERO, Vec3::ZERO), |(shift, spread), (target, weight)| {
            (shift + target.center * *weight, spread + target.half_size * weight.abs())
        });
        if joints.is_empty() || self.joints.is_empty() {
            return Bounds { center: self.rest.center + shift, half_size: self.rest.half_size + spread };
        }
        // A skinned vertex is an average of points that each lie in one joint's box.
        let (mut min, mut max) = (Vec3A::MAX, Vec3A::MIN);
        for (joint, part) in &self.joints {
            let matrix = joints.get(*joint).unwrap_or(&Affine3A::IDENTITY);
            let center = matrix.transform_point3a((part.center + shift).into());
            let half_size = Mat3A::abs(&matrix.matrix3) * Vec3A::from(part.half_size + spread);
            (min, max) = (min.min(center - half_size), max.max(center + half_size));
        }
        Bounds::between(min.into(), max.into())
    }
}
