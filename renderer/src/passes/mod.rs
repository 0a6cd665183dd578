//! The passes. Each is a function from handles to handles, with a shader of the same name.

pub mod ao;
pub mod blend;
pub mod cascades;
pub mod crossover;
pub mod cull;
pub mod environment;
pub mod erase;
pub mod eye;
pub mod hiz;
pub mod inspect;
pub mod light_bins;
pub mod lighting;
pub mod local_shadows;
pub mod overlay;
pub mod photometer;
pub mod pick;
pub mod post;
pub mod queues;
pub mod raster;
pub mod resolve;
pub mod seen_clusters;
pub mod ssr;
pub mod tint;
pub mod views;
pub mod visibility;
