//! The command line. Each command is a module with clap `Args` and a `run`.
//!
//! Results go to standard output through [`print`], and progress and warnings to the log. A command
//! that fails with a [`WrongCall`] exits with status 2, and with any other error with status 1.

mod diff;
mod inspect;
mod texture;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "sconce", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say what a model or texture holds
    Inspect(inspect::Args),
    /// Write one surface of a texture as PNG or EXR
    Texture(texture::Args),
    /// Measure how far two images differ, and where
    Diff(diff::Args),
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Inspect(args) => inspect::run(args),
            Self::Texture(args) => texture::run(args),
            Self::Diff(args) => diff::run(args),
        }
    }
}

/// A mistake in the arguments that only shows once a file has been read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

/// Writes a result and a line break. A reader that has gone, such as `head`, is no failure.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// An error and its causes on one line, leaving out a cause that was already quoted.
pub fn describe(error: &anyhow::Error) -> String {
    error.chain().map(ToString::to_string).fold(String::new(), |text, cause| match text.as_str() {
        "" => cause,
        _ if text.contains(&cause) => text,
        _ => format!("{text}: {cause}"),
    })
}

pub fn main() -> ExitCode {
    crate::logger::install();
    let Err(error) = Cli::try_parse().map_or_else(|error| error.exit(), |cli| cli.command.run()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {}", describe(&error));
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}
