//! The integration tests of sconce-assets, a module for each topic.

mod cache;
mod fuzzing;
mod geometry;
mod gltf;
mod limits;
mod photometry;
mod showroom;
mod texture;
