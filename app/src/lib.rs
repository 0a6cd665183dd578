//! The editor and the command line.

pub mod cli;
pub mod files;
pub mod logger;
