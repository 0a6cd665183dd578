//! The renderer's tests. All run on a real Vulkan device, under validation with synchronisation checks.

mod antialiasing;
mod area_lights;
mod bounce;
mod culling;
mod debugging;
mod deformation;
mod display;
mod editing;
mod effects;
mod lighting;
mod materials;
mod rasterisers;
mod reference;
mod scenes;
mod shaders;
mod shadows;
mod stage;
mod textures;
mod transparency;
mod uploads;
mod viewer;
