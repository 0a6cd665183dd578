//! The scene: its description on the CPU, and its mirror on the GPU.

mod batches;
mod casters;
mod deform;
mod description;
mod geometries;
mod instances;
mod light_shaping;
mod lights;
mod lobes;
mod materials;
mod mirror;
mod postures;
mod resident;
mod sky;
mod sprites;
mod table;
mod textures;
mod world_box;

pub use description::{Environment, Instance, ModelBase, PlacedLight, Scene, Sky};
pub use light_shaping::{LightTexture, Shaping};
pub(crate) use lights::{LightData, LightSummary};
pub(crate) use materials::flags;
pub use postures::Posture;
pub(crate) use resident::{Contents, Resident, SceneData, split};
pub use sprites::Sprite;
pub use table::Table;
pub use world_box::WorldBox;
