//! Boxes around instances, and around batches of neighbouring instances, so that culling a million
//! starts from a few thousand.

use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::instances::shown_to;
use super::mirror::{Mirror, map_runs};
use super::{Scene, WorldBox};
use crate::Result;
use crate::frame::Frame;
use crate::shader::shared;

shared! {
    /// A world-space box, grown to allow for rounding.
    pub struct CullBox {
        center: Vec3,
        /// The views that draw anything in it, as instance flags.
        shown_to: u32,
        half_size: Vec3,
        /// An instance's index, or the number of instances in a batch.
        content: u32,
    }
    const BATCH_INSTANCES: u32 = 32;
}

const BATCH: usize = BATCH_INSTANCES as usize;

fn cull_box((bounds, shown_to): (WorldBox, u32), content: usize) -> CullBox {
    let rounding = (bounds.center().abs() + bounds.size()) * f64::from(f32::EPSILON);
    let half_size = (bounds.size() * 0.5 + rounding).as_vec3();
    CullBox { center: bounds.center().as_vec3(), shown_to, half_size, content: content as u32 }
}

fn instance_box(scene: &Scene, index: u32) -> (WorldBox, u32) {
    let instance = &scene.instances[index as usize];
    let shown_to = shown_to(scene, instance);
    (if shown_to == 0 { WorldBox::EMPTY } else { scene.instance_bounds(instance) }, shown_to)
}

/// Interleaves 16 bits of each coordinate.
fn morton(cell: glam::UVec3) -> u64 {
    let spread = |bits: u32| {
        let steps = [(16, 0xff00_00ff), (8, 0xf0_0f00_f00f), (4, 0x0c30_c30c_30c3), (2, 0x2492_4924_9249)];
        steps.iter().fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

pub struct Batches {
    /// In batch order.
    pub instance_boxes: Mirror<CullBox>,
    pub boxes: Mirror<CullBox>,
    /// Of everything that is not hidden.
    pub bounds: WorldBox,
    pub shown_to: u32,
    /// The instance at each place, and the place of each instance.
    order: Vec<u32>,
    places: Vec<u32>,
    batches: Vec<(WorldBox, u32)>,
}

impl Batches {
    pub fn new(frame: &Frame) -> Result<Self> {
        Ok(Self {
            instance_boxes: Mirror::new(frame, "instance boxes")?,
            boxes: Mirror::new(frame, "batch boxes")?,
            bounds: WorldBox::EMPTY,
            shown_to: 0,
            order: Vec::new(),
            places: Vec::new(),
            batches: Vec::new(),
        })
    }

    /// Appends the instances from `first` on along a Z-order curve.
    fn place(&mut self, scene: &Scene, first: usize) {
        let center = |index: usize| instance_box(scene, index as u32).0.center();
        let centers = map_runs(std::slice::from_ref(&(first..scene.instances.len())), center);
        let span = centers.iter().fold(WorldBox::EMPTY, |all, &it| all.union(WorldBox { min: it, max: it }));
        let cells_per_m = 65535.0 / span.size().max_element().max(f64::MIN_POSITIVE);
        let key = |center: &DVec3| morton(((center - span.min) * cells_per_m).as_uvec3());
        let mut keyed: Vec<(u64, u32)> = centers.iter().map(key).zip(first as u32..).collect();
        keyed.par_sort_unstable();
        self.order.truncate(first);
        self.order.extend(keyed.iter().map(|(_, index)| index));
        self.places.resize(self.order.len(), 0);
        for (place, index) in self.order.iter().enumerate().skip(first) {
            self.places[*index as usize] = place as u32;
        }
    }

    /// An edited instance stays in its batch, whose box is refitted.
    pub fn update(&mut self, frame: &mut Frame, scene: &Scene, changes: &[Range<usize>]) -> Result<()> {
        let count = scene.instances.len();
        let batch_count = count.div_ceil(BATCH);
        let changed: usize = changes.iter().map(Range::len).sum();
        let runs = if count < self.order.len() || changed == count {
            self.place(scene, 0);
            vec![Range { start: 0, end: batch_count }]
        } else {
            if count > self.order.len() {
                self.place(scene, self.order.len());
            }
            let mut batches: Vec<_> =
                changes.iter().cloned().flatten().map(|it| self.places[it] as usize / BATCH).collect();
            batches.sort_unstable();
            batches.dedup();
            batches.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
        };

        let order = &self.order;
        let members = |batches: &Range<usize>| batches.start * BATCH..count.min(batches.end * BATCH);
        let member_runs: Vec<_> = runs.iter().map(members).collect();
        let member = |place: usize| cull_box(instance_box(scene, order[place]), order[place] as usize);
        self.instance_boxes.update(frame, count, &member_runs, member)?;

        let fit = |batch: usize| {
            let boxes = order[members(&(batch..batch + 1))].iter().map(|index| instance_box(scene, *index));
            boxes.fold((WorldBox::EMPTY, 0), |all, one| (all.0.union(one.0), all.1 | one.1))
        };
        self.batches.resize(batch_count, (WorldBox::EMPTY, 0));
        for (batch, fitted) in runs.iter().cloned().flatten().zip(map_runs(&runs, fit)) {
            self.batches[batch] = fitted;
        }
        self.bounds = self.batches.iter().fold(WorldBox::EMPTY, |all, (bounds, _)| all.union(*bounds));
        self.shown_to = self.batches.iter().fold(0, |all, (_, shown_to)| all | shown_to);
        let batches = &self.batches;
        self.boxes.update(frame, batch_count, &runs, |batch| {
            cull_box(batches[batch], members(&(batch..batch + 1)).len())
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn morton_codes_interleave_every_bit() {
        for bit in 0..16 {
            for axis in 0..3 {
                assert_eq!(super::morton(glam::UVec3::AXES[axis] << bit as u32), 1 << (bit * 3 + axis));
            }
        }
    }
}
