//! The editor and the command line.
//!
//! Dependencies point one way: `shell -> editor -> panels -> actions -> workbench -> command -> stage
//! -> document`. The command line and the editor both reach an image through [`output`].

pub mod actions;
pub mod bake;
pub mod cli;
pub mod command;
pub mod document;
pub mod editor;
pub mod export;
pub mod files;
pub mod logger;
pub mod output;
pub mod panels;
pub mod probing;
pub mod shell;
pub mod stage;
pub mod widgets;
pub mod workbench;
