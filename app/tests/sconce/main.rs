//! Tests of the whole program: its documents, its commands and its window.

mod animation;
mod command_line;
mod debugging;
#[cfg(target_os = "linux")]
mod desktop;
mod device_troubles;
mod editing;
mod editor;
#[cfg(target_os = "linux")]
mod endurance;
mod export;
mod fixture;
mod fuzzing;
mod image_commands;
#[cfg(target_os = "linux")]
mod installing;
mod limits;
mod mishaps;
mod monkey;
mod random_edits;
mod sample_models;
mod scene_files;
mod texture_viewer;
mod user;
mod viewport;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;
