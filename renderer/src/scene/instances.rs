//! Instances on the GPU, as they are and as they were a frame ago.

use std::ops::Range;

use glam::{Mat3, Vec3};
use sconce_assets::limits;

use super::batches::Batches;
use super::casters::{CasterChanges, Casters};
use super::materials::{Parts, flags};
use super::mirror::Mirror;
use super::{Instance, Scene, split};
use crate::frame::Frame;
use crate::shader::shared;
use crate::{Error, Result};

shared! {
    pub struct InstanceData {
        geometry: u32,
        material: u32,
        flags: u32,
        /// The most that the transform stretches any direction.
        scale: f32,
        basis: Mat3,
        /// The world position is the sum of the two, which keeps 48 bits.
        position_high: Vec3,
        position_low: Vec3,
        light_groups: u32,
    }
    pub(super) const INSTANCE_SEEN: u32 = 1;
    pub(super) const INSTANCE_CASTS: u32 = 2;
    const INSTANCE_MIRRORED: u32 = 4;
    const INSTANCE_SELECTED: u32 = 8;
    /// As the first two, for the part of it that is see-through.
    pub(super) const INSTANCE_BLENDS: u32 = 16;
    pub(super) const INSTANCE_TINTS: u32 = 32;
}

/// The views that should draw it: none if it refers to nothing, or its transform is not a number.
pub(super) fn shown_to(scene: &Scene, instance: &Instance) -> u32 {
    let valid = (instance.geometry as usize) < scene.geometries.len()
        && (instance.material as usize) < scene.materials.len()
        && instance.world_from_local.as_affine3a().is_finite();
    let parts =
        if valid { Parts::of(&scene.materials[instance.material as usize]) } else { Parts::default() };
    flags([
        (parts.solid && instance.seen_by_camera, INSTANCE_SEEN),
        (parts.solid && instance.casts_shadow, INSTANCE_CASTS),
        (parts.see_through && instance.seen_by_camera, INSTANCE_BLENDS),
        (parts.see_through && instance.casts_shadow, INSTANCE_TINTS),
    ])
}

fn record(scene: &Scene, instance: &Instance) -> InstanceData {
    let basis = instance.world_from_local.matrix3;
    // Gershgorin's bound on the largest singular value, which is exact without shear.
    let stretch = (basis.transpose() * basis).abs() * glam::DVec3::ONE;
    let (position_high, position_low) = split(instance.world_from_local.translation);
    InstanceData {
        geometry: scene
            .posture_of(instance)
            .map_or(instance.geometry, |(index, _)| scene.geometries.len() as u32 + index),
        material: instance.material,
        flags: shown_to(scene, instance)
            | flags([(basis.determinant() < 0.0, INSTANCE_MIRRORED), (instance.selected, INSTANCE_SELECTED)]),
        scale: stretch.max_element().sqrt() as f32,
        basis: basis.as_mat3(),
        position_high,
        position_low,
        light_groups: instance.light_groups,
    }
}

pub struct Instances {
    pub records: Mirror<InstanceData>,
    pub previous: Mirror<InstanceData>,
    pub batches: Batches,
    pub casters: Casters,
    /// The runs in which `previous` differs.
    pub moved: Vec<Range<usize>>,
}

impl Instances {
    pub fn new(frame: &Frame) -> Result<Self> {
        Ok(Self {
            records: Mirror::new(frame, "instances")?,
            previous: Mirror::new(frame, "previous instances")?,
            batches: Batches::new(frame)?,
            casters: Casters::default(),
            moved: Vec::new(),
        })
    }

    pub fn any_moved(&self) -> bool {
        !self.moved.is_empty()
    }

    pub fn update(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        changes: &mut CasterChanges,
    ) -> Result<()> {
        let (before, count) = (self.records.buffer().count() as usize, scene.instances.len());
        limits::at_most("the scene's number of instances", count, limits::INSTANCES)
            .map_err(|error| Error::Limit(error.to_string()))?;
        frame.copy_runs(&self.records.buffer(), &self.previous.buffer(), &self.moved);
        let runs = scene.instances.take_changes();
        if !runs.is_empty() || before != count {
            self.records.update(frame, count, &runs, |index| record(scene, &scene.instances[index]))?;
            self.previous.resize(frame, count)?;
            let added = Vec::from_iter((before < count).then_some(before..count));
            frame.copy_runs(&self.records.buffer(), &self.previous.buffer(), &added);
            self.batches.update(frame, scene, &runs)?;
            self.casters.update_instances(scene, &runs, changes);
        }
        self.moved = runs;
        Ok(())
    }
}
