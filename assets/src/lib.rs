//! Files to plain CPU data: models, their cluster hierarchies, and textures.

pub mod geometry;
pub mod light;
pub mod material;
pub mod model;
pub mod progress;
pub mod texture;
