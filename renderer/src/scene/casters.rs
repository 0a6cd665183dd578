//! Where shadow casters changed in a frame, so that only the shadows that reach there are redrawn.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use glam::Vec3;
use sconce_assets::material::Slot;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use super::lobes::LobeData;
use super::mirror::map_runs;
use super::{Scene, WorldBox};

/// Past this many, testing every light against every box costs more than it saves.
const MOST_BOXES: usize = 512;

#[derive(Clone, Debug, Default)]
pub struct CasterChanges {
    everywhere: bool,
    boxes: Vec<WorldBox>,
}

impl CasterChanges {
    pub fn add(&mut self, bounds: WorldBox) {
        self.everywhere |= self.boxes.len() == MOST_BOXES;
        if !self.everywhere && !bounds.is_empty() {
            self.boxes.push(bounds);
        }
    }

    pub fn add_everywhere(&mut self) {
        self.everywhere = true;
    }

    pub fn is_empty(&self) -> bool {
        !self.everywhere && self.boxes.is_empty()
    }

    pub fn any(&self, touches: impl Fn(&WorldBox) -> bool) -> bool {
        self.everywhere || self.boxes.iter().any(touches)
    }
}

/// An instance as shadows see it: a hash of what decides its shadow, and a box around it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Caster {
    hash: u64,
    center: Vec3,
    half_size: Vec3,
}

impl Caster {
    fn new(scene: &Scene, index: usize) -> Self {
        let instance = &scene.instances[index];
        if !instance.casts_shadow {
            return Self::default();
        }
        let seed = u64::from(instance.geometry) << 32 | u64::from(instance.material);
        let seed = seed ^ scene.posture_of(instance).map_or(0, |(_, it)| it.revision.rotate_right(20));
        let hash = xxh3_64_with_seed(bytemuck::bytes_of(&instance.world_from_local.to_cols_array()), seed);
        let bounds = scene.instance_bounds(instance);
        let rounding = bounds.center().abs() * f64::from(f32::EPSILON);
        Self {
            hash,
            center: bounds.center().as_vec3(),
            half_size: (bounds.size() * 0.501 + rounding).as_vec3(),
        }
    }

    fn bounds(&self) -> WorldBox {
        let (center, half_size) = (self.center.as_dvec3(), self.half_size.as_dvec3());
        if *self == Self::default() {
            WorldBox::EMPTY
        } else {
            WorldBox { min: center - half_size, max: center + half_size }
        }
    }
}

#[derive(Default)]
pub struct Casters {
    instances: Vec<Caster>,
    materials_hash: u64,
}

impl Casters {
    /// Notes the old and new place of each instance in the runs whose shadow may differ.
    pub fn update_instances(&mut self, scene: &Scene, runs: &[Range<usize>], changes: &mut CasterChanges) {
        self.instances.iter().skip(scene.instances.len()).for_each(|removed| changes.add(removed.bounds()));
        self.instances.resize(scene.instances.len(), Caster::default());
        for (index, now) in
            runs.iter().cloned().flatten().zip(map_runs(runs, |index| Caster::new(scene, index)))
        {
            let before = std::mem::replace(&mut self.instances[index], now);
            if before != now {
                changes.add(before.bounds());
                changes.add(now.bounds());
            }
        }
    }

    /// Call when any material or texture has changed. Most such edits leave every shadow as it is.
    pub fn update_materials(&mut self, scene: &Scene, textures_complete: bool, changes: &mut CasterChanges) {
        let mut hasher = Xxh3Default::new();
        textures_complete.hash(&mut hasher);
        for material in scene.materials.iter() {
            let glows = material.emissive * material.emissive_strength != Vec3::ZERO;
            (material.alpha_mode as u8, material.unlit, material.double_sided, glows).hash(&mut hasher);
            [material.base_color.w, material.alpha_cutoff, material.transmission]
                .map(f32::to_bits)
                .hash(&mut hasher);
            if material.transmission > 0.0 {
                material.base_color.with_w(material.metallic).to_array().map(f32::to_bits).hash(&mut hasher);
                bytemuck::bytes_of(&LobeData::new(material)).hash(&mut hasher);
            }
            for binding in
                [Slot::BaseColor, Slot::Transmission].iter().filter_map(|slot| material.texture(*slot))
            {
                let image = scene.images.get(binding.image as usize).map(std::sync::Arc::as_ptr);
                let transform = binding.texture_from_uv.to_cols_array().map(f32::to_bits);
                (image, binding.sampler, binding.uv_set, transform).hash(&mut hasher);
            }
        }
        if std::mem::replace(&mut self.materials_hash, hasher.finish()) != hasher.finish() {
            changes.add_everywhere();
        }
    }
}
