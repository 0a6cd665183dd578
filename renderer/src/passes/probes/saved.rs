//! A finished bake as bytes, with a fingerprint of everything that it was made from.

use std::fmt::Write;
use std::sync::Arc;

use rayon::prelude::*;
use sconce_assets::geometry::Geometry;
use sconce_assets::light::Light;
use sconce_assets::material::Material;
use sconce_assets::texture::Texture;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::scene::{Instance, PlacedLight, Scene};
use crate::settings::{Gi, Settings};

/// Its last byte is the version of the layout and of the method.
const MAGIC: [u8; 8] = *b"SCBAKE\0\x02";

/// Baked bounce light, apart from the scene that it belongs to.
#[derive(Clone, Debug, PartialEq)]
pub struct Bake {
    pub(crate) fingerprint: u64,
    pub(crate) data: Arc<[u8]>,
}

fn hash_texture(texture: &Texture) -> u64 {
    xxh3_64(texture.surface(0, 0, 0))
}

fn hash_geometry(geometry: &Geometry) -> u64 {
    let arrays: [&[u8]; 4] = [
        bytemuck::cast_slice(&geometry.positions),
        bytemuck::cast_slice(&geometry.normals),
        bytemuck::cast_slice(&geometry.colors),
        bytemuck::cast_slice(&geometry.cluster_vertices),
    ];
    let uvs: Vec<_> = (0..geometry.positions.len())
        .flat_map(|vertex| geometry.uvs.iter().filter_map(move |set| set.get(vertex)))
        .collect();
    arrays
        .into_iter()
        .chain([bytemuck::cast_slice(&uvs)])
        .fold(0, |hash, bytes| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, hash))
}

/// The settings that a bake depends on: its own, and which lights cast shadows.
pub type Inputs = (Gi, [bool; 2]);

pub fn inputs(settings: &Settings) -> Inputs {
    (
        Gi { enabled: true, show: false, ..settings.gi.clone() },
        [settings.shadows.enabled, settings.shadows.imported_lights],
    )
}

/// It leaves out the environment, names, and the order of things, none of which changes a bake.
pub fn fingerprint(scene: &Scene, settings: &Settings) -> u64 {
    let of_text = |text: String| xxh3_64(text.as_bytes());
    let geometries: Vec<u64> = scene.geometries.par_iter().map(|it| hash_geometry(it)).collect();
    let images: Vec<u64> = scene.images.par_iter().map(|it| hash_texture(it)).collect();
    let hash_material = |material: &Material| {
        let mut text =
            format!("{:?}", Material { name: String::new(), textures: Vec::new(), ..material.clone() });
        for (slot, it) in &material.textures {
            let _ = write!(
                text,
                "{:?}",
                (slot, images.get(it.image as usize), it.sampler, it.uv_set, it.texture_from_uv)
            );
        }
        of_text(text)
    };
    let materials: Vec<u64> = scene.materials.iter().map(hash_material).collect();
    let hash_instance = |it: &Instance| {
        let mut hasher = Xxh3Default::new();
        let parts = [geometries.get(it.geometry as usize), materials.get(it.material as usize)]
            .map(|hash| hash.copied().unwrap_or(0));
        let posture = scene
            .posture_of(it)
            .map_or(0, |(_, posture)| of_text(format!("{:?}", (&posture.joints, &posture.weights))));
        hasher.update(bytemuck::cast_slice(&it.world_from_local.to_cols_array()));
        hasher.update(bytemuck::cast_slice(&[
            parts[0],
            parts[1],
            posture,
            it.casts_shadow.into(),
            it.light_groups.into(),
        ]));
        hasher.digest()
    };
    let hash_light = |it: &PlacedLight| {
        let textures = [&it.shaping.profile, &it.shaping.projection]
            .map(|texture| texture.as_ref().map(|it| hash_texture(&it.0)));
        let light = Light { name: String::new(), ..it.light.clone() };
        of_text(format!("{:?}", (light, it.position, it.rotation, it.excludes, &it.shaping.hull, textures)))
    };
    let instances = scene
        .instances
        .par_iter()
        .filter(|it| !it.is_hidden())
        .map(hash_instance)
        .reduce(|| 0, u64::wrapping_add);
    let lights =
        scene.lights.iter().filter(|it| it.light.intensity > 0.0).map(hash_light).fold(0, u64::wrapping_add);
    of_text(format!("{:?}", (instances, lights, &scene.probe_volumes, inputs(settings))))
}

impl Bake {
    /// Whether it was baked from this scene with these settings.
    pub fn is_of(&self, scene: &Scene, settings: &Settings) -> bool {
        self.fingerprint == fingerprint(scene, settings)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [&MAGIC[..], &self.fingerprint.to_le_bytes(), &xxh3_64(&self.data).to_le_bytes(), &self.data].concat()
    }

    /// `None` if the bytes are damaged, or from another version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (fingerprint, rest) = bytes.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let (checksum, data) = rest.split_first_chunk()?;
        (u64::from_le_bytes(*checksum) == xxh3_64(data))
            .then(|| Self { fingerprint: u64::from_le_bytes(*fingerprint), data: data.into() })
    }
}
