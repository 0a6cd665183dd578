//! Tests of the whole program: its documents, its commands and its window.

mod animation;
mod command_line;
mod debugging;
mod editing;
mod editor;
mod export;
mod fixture;
mod image_commands;
mod random_edits;
mod sample_models;
mod scene_files;
mod user;
mod viewport;
#[cfg(target_os = "linux")]
mod window;
