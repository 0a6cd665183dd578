//! The integration tests of sconce-assets, a module for each topic.

mod geometry;
mod gltf;
mod photometry;
mod showroom;
mod texture;
