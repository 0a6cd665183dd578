//! The integration tests of sconce-assets, a module for each topic.

mod geometry;
mod photometry;
mod texture;
