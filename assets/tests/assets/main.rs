//! The integration tests of sconce-assets, a module for each topic.

mod corpus_models;
mod geometry;
mod photometry;
mod showroom;
mod texture;
