//! The renderer's tests. All run on a real Vulkan device, under validation with synchronisation checks.

mod antialiasing;
mod culling;
mod display;
mod effects;
mod lighting;
mod rasterisers;
mod stage;
mod textures;
