//! Files to plain CPU data: models, their cluster hierarchies, and textures.

pub mod animation;
pub mod cache;
pub mod file;
pub mod geometry;
pub mod gltf;
pub mod ies;
pub mod light;
pub mod limits;
pub mod lut;
pub mod material;
pub mod model;
pub mod progress;
pub mod showroom;
pub mod sprite;
pub mod text;
pub mod texture;
