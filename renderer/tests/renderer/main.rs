//! The renderer's tests. All run on a real Vulkan device, under validation with synchronisation checks.

mod culling;
mod lighting;
mod rasterisers;
mod stage;
