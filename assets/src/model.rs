//! A model: a hierarchy of nodes and everything that they refer to. All indices are checked on loading.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use crate::animation::{Animation, Skin};
use crate::geometry::Geometry;
use crate::light::Light;
use crate::material::Material;
use crate::texture::Texture;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE };

    pub fn parent_from_local(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Empty if the file gives none.
    pub name: String,
    /// Its index in the file's `nodes`.
    pub source_index: u32,
    pub parent: Option<u32>,
    /// Its descendants are the nodes after it, up to but not including this one.
    pub subtree_end: u32,
    pub transform: Transform,
    /// Hides its descendants too.
    pub hidden: bool,
    pub mesh: Option<u32>,
    pub camera: Option<u32>,
    pub light: Option<u32>,
    pub skin: Option<u32>,
    /// Morph weights at rest: the node's, else its mesh's.
    pub weights: Box<[f32]>,
    /// If not empty, the mesh is drawn once under each of these in place of once at the node.
    pub copies: Box<[Transform]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Primitive {
    pub geometry: u32,
    pub material: u32,
    /// Pairs of an index into [`Model::variants`] and the material that it selects.
    pub variants: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    Perspective { vertical_fov_rad: f32 },
    Orthographic { half_height_m: f32 },
}

/// Looks along its node's -Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub name: String,
    pub lens: Lens,
    pub near_m: f32,
    pub far_m: Option<f32>,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub name: String,
    pub texture: Arc<Texture>,
}

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The nodes of one scene, depth first.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub geometries: Vec<Arc<Geometry>>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub cameras: Vec<Camera>,
    pub lights: Vec<Light>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    /// The names of all the file's scenes, the one in `nodes` among them.
    pub scenes: Vec<String>,
    /// The names of the material variants.
    pub variants: Vec<String>,
    /// Every file that was read, to watch for changes.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Model {
    /// Each primitive of each node's mesh, with the number of times that the node draws it.
    pub fn instances(&self) -> impl Iterator<Item = (&Primitive, usize)> {
        self.nodes.iter().filter_map(|node| Some((node.mesh?, node.copies.len().max(1)))).flat_map(
            |(mesh, copies)| {
                self.meshes[mesh as usize].primitives.iter().map(move |primitive| (primitive, copies))
            },
        )
    }

    /// Each node's transform at rest, relative to the model.
    pub fn model_from_nodes(&self) -> Vec<DAffine3> {
        let mut transforms: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let local = node.transform.parent_from_local();
            transforms.push(node.parent.map_or(local, |parent| transforms[parent as usize] * local));
        }
        transforms
    }
}
