//! The joint matrices and morph weights with which instances draw their geometry.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;
use sconce_assets::animation::Reach;
use sconce_assets::geometry::{Bounds, Geometry};

use super::{Instance, Scene, Table};

#[derive(Clone, Debug, Default)]
pub struct Posture {
    pub geometry: u32,
    /// From the geometry at rest to the instance's space. Empty if it is not skinned.
    pub joints: Vec<Affine3A>,
    pub weights: Vec<f32>,
    /// Encloses the posed geometry.
    pub bounds: Bounds,
    /// Counts its changes.
    pub revision: u64,
}

#[derive(Debug, Default)]
pub(super) struct Postures {
    pub table: Table<Posture>,
    /// By the first instance that was given it.
    indices: HashMap<u32, u32>,
    reaches: HashMap<u32, (Arc<Geometry>, Reach)>,
}

impl Scene {
    /// Morphs and skins the geometry of a run of instances, which share the result. It is that of the first;
    /// an instance with any other is drawn at rest. Pose them again after replacing the geometry.
    pub fn pose(&mut self, instances: Range<u32>, joints: &[Affine3A], weights: &[f32]) {
        let Some(run @ [first, ..]) = self.instances.get(instances.start as usize..instances.end as usize)
        else {
            return;
        };
        let Some(shape) = self.geometries.get(first.geometry as usize).filter(|it| it.is_deformed()) else {
            return;
        };
        // What is not a number would spread to the scene's bounds.
        let joints =
            if shape.influences.is_empty() || !joints.iter().all(Affine3A::is_finite) { &[] } else { joints };
        let weights = if weights.iter().all(|weight| weight.is_finite()) { weights } else { &[] };
        if first.posture.is_none() && joints.is_empty() && weights.iter().all(|weight| *weight == 0.0) {
            return;
        }
        let Postures { table, indices, reaches } = &mut self.postures;
        let geometry = first.geometry;
        let index = *indices.entry(instances.start).or_insert_with(|| table.push(Posture::default()));
        let is_known = reaches.get(&geometry).is_some_and(|(held, _)| Arc::ptr_eq(held, shape));
        let held = &table[index as usize];
        let is_same =
            is_known && held.geometry == geometry && held.joints == joints && held.weights == weights;
        if is_same && run.iter().all(|instance| instance.posture == Some(index)) {
            return;
        }
        if !is_known {
            reaches.insert(geometry, (shape.clone(), Reach::new(shape)));
        }
        let posture = table.edit(index);
        (posture.geometry, posture.bounds) = (geometry, reaches[&geometry].1.bounds(joints, weights));
        posture.revision += 1;
        joints.clone_into(&mut posture.joints);
        weights.clone_into(&mut posture.weights);
        instances.for_each(|instance| self.instances.edit(instance).posture = Some(index));
    }

    /// The posture that an instance is drawn in, with its index.
    pub fn posture_of(&self, instance: &Instance) -> Option<(u32, &Posture)> {
        let index = instance.posture?;
        Some((index, self.postures.table.get(index as usize).filter(|it| it.geometry == instance.geometry)?))
    }
}
