//! What to draw, as plain data. It needs no GPU, so any thread can build one; it remembers what
//! changed, so the renderer uploads only that.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DQuat, DVec3};
use rayon::prelude::*;
use sconce_assets::geometry::Geometry;
use sconce_assets::light::Light;
use sconce_assets::material::Material;
use sconce_assets::model::Model;
use sconce_assets::texture::Texture;

use super::postures::Postures;
use super::{Shaping, Sprite, Table, WorldBox};

/// One geometry, with one material, in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub world_from_local: DAffine3,
    pub geometry: u32,
    pub material: u32,
    /// An instance that neither this nor `casts_shadow` keeps is hidden.
    pub seen_by_camera: bool,
    pub casts_shadow: bool,
    pub selected: bool,
    /// A light passes it by if this shares a bit with [`PlacedLight::excludes`].
    pub light_groups: u32,
    /// Set by [`Scene::pose`].
    pub posture: Option<u32>,
}

impl Instance {
    pub fn new(geometry: u32, material: u32, world_from_local: DAffine3) -> Self {
        Self {
            world_from_local,
            geometry,
            material,
            seen_by_camera: true,
            casts_shadow: true,
            selected: false,
            light_groups: 0,
            posture: None,
        }
    }

    pub fn is_hidden(&self) -> bool {
        !self.seen_by_camera && !self.casts_shadow
    }
}

/// A light in the world. One with no intensity costs nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedLight {
    pub light: Light,
    pub position: DVec3,
    /// The light shines along the rotated -Z.
    pub rotation: DQuat,
    /// See [`Instance::light_groups`].
    pub excludes: u32,
    pub shaping: Shaping,
}

impl PlacedLight {
    pub fn new(light: Light, position: DVec3, direction: DVec3) -> Self {
        let rotation = crate::Camera::looking_at(DVec3::ZERO, direction, 1.0).rotation;
        Self { light, position, rotation, excludes: 0, shaping: Shaping::default() }
    }

    pub fn direction(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }
}

/// The light that comes from far away in every direction.
#[derive(Clone, Debug, Default)]
pub enum Sky {
    /// A daytime sky that follows the brightest sun in direction and strength. With no sun it is a
    /// faint fill, in proportion to the other lights.
    #[default]
    Daylight,
    Dark,
    /// A lat-long image or a cube, in nits.
    Map(Arc<Texture>),
}

#[derive(Clone, Debug)]
pub struct Environment {
    pub sky: Sky,
    pub intensity: f32,
    /// About +Y.
    pub rotation_rad: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self { sky: Sky::default(), intensity: 1.0, rotation_rad: 0.0 }
    }
}

/// An instance whose geometry or material is not in the tables is not drawn, and a binding whose
/// image is not is ignored. Drawing a different `Scene` frees the last one's GPU memory.
#[derive(Debug)]
pub struct Scene {
    pub geometries: Table<Arc<Geometry>>,
    pub images: Table<Arc<Texture>>,
    pub materials: Table<Material>,
    pub instances: Table<Instance>,
    pub lights: Table<PlacedLight>,
    pub sprites: Table<Sprite>,
    pub environment: Environment,
    /// Boxes to fill with probes. Where they overlap, the finer one counts.
    pub probe_volumes: Vec<WorldBox>,
    pub(super) postures: Postures,
    id: u64,
}

impl Default for Scene {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            geometries: Table::default(),
            images: Table::default(),
            materials: Table::default(),
            instances: Table::default(),
            lights: Table::default(),
            sprites: Table::default(),
            environment: Environment::default(),
            probe_volumes: Vec::new(),
            postures: Postures::default(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
        }
    }
}

/// Where a model's geometries and materials start in a scene's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelBase {
    pub geometry: u32,
    pub image: u32,
    pub material: u32,
}

impl Scene {
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    /// Rises with every change to a table.
    pub(crate) fn revision(&self) -> u64 {
        self.geometries.revision
            + self.images.revision
            + self.materials.revision
            + self.instances.revision
            + self.lights.revision
            + self.sprites.revision
    }

    /// Of its materials' textures and its environment map.
    pub(crate) fn longest_texture_side(&self) -> u32 {
        let map = if let Sky::Map(map) = &self.environment.sky { Some(map) } else { None };
        self.images.iter().chain(map).map(|image| image.size.max_element()).max().unwrap_or(0)
    }

    /// Adds a model's geometries, images and materials, but none of its nodes.
    pub fn add_resources(&mut self, model: &Model) -> ModelBase {
        let base = ModelBase {
            geometry: self.geometries.len() as u32,
            image: self.images.len() as u32,
            material: self.materials.len() as u32,
        };
        self.geometries.extend(model.geometries.iter().cloned());
        self.images.extend(model.images.iter().map(|image| image.texture.clone()));
        self.materials.extend(model.materials.iter().cloned().map(|mut material| {
            material.textures.iter_mut().for_each(|(_, binding)| binding.image += base.image);
            material
        }));
        base
    }

    /// The box around an instance, in its posture; empty if its geometry is missing.
    pub fn instance_bounds(&self, instance: &Instance) -> WorldBox {
        let geometry = self.geometries.get(instance.geometry as usize);
        let bounds =
            geometry.map(|it| self.posture_of(instance).map_or(it.bounds, |(_, posture)| posture.bounds));
        bounds.map_or(WorldBox::EMPTY, |bounds| WorldBox::around(bounds, &instance.world_from_local))
    }

    /// The box around everything that is not hidden. It visits every instance.
    pub fn bounds(&self) -> WorldBox {
        self.bounds_of(&self.instances)
    }

    pub fn bounds_of(&self, instances: &[Instance]) -> WorldBox {
        let shown = instances.par_iter().with_min_len(8192).filter(|instance| !instance.is_hidden());
        shown.map(|instance| self.instance_bounds(instance)).reduce(|| WorldBox::EMPTY, WorldBox::union)
    }
}
