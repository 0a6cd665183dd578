//! The command line. Each command is a module with clap `Args` and a `run`.
//!
//! Results go to standard output through [`print`], and progress and warnings to the log. A command
//! that fails with a [`WrongCall`] exits with status 2, and with any other error with status 1.

mod alert;
mod bake;
mod bench;
mod diff;
mod doctor;
mod drawing;
mod edit;
mod export;
mod inspect;
mod options;
mod probe;
mod render;
mod settings;
mod shaders;
mod texture;
mod values;

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use sconce_assets::progress::Progress;
use sconce_renderer::gpu::Gpu;
use sconce_renderer::scene::Scene;
use sconce_renderer::settings::nearest;
use sconce_renderer::{Renderer, Request};

#[derive(Parser)]
#[command(name = "sconce", version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// If the editor fails, say why in a dialog too, for when there is no terminal
    #[arg(long)]
    error_dialog: bool,
    #[command(flatten)]
    editor: edit::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Draw an image, with no window
    Render(render::Args),
    /// Time frames, with no window
    Bench(bench::Args),
    /// Bake bounce light for a .sconce file
    Bake(bake::Args),
    /// Say why a pixel has its colour, as JSON
    Probe(probe::Args),
    /// Write the scene with its edits as glTF
    Export(export::Args),
    /// Say what a model or texture holds
    Inspect(inspect::Args),
    /// Write one surface of a texture as PNG or EXR
    Texture(texture::Args),
    /// Measure how far two images differ, and where
    Diff(diff::Args),
    /// Write the embedded shaders out, for --shaders DIR
    Shaders(shaders::Args),
    /// List every setting and view
    Settings(settings::Args),
    /// List the devices, what each lacks, and what to install
    Doctor,
}

/// Draws a complete frame, and says on standard error how far any long work has come.
fn draw_complete(renderer: &mut Renderer, scene: &mut Scene, request: &Request) -> Result<()> {
    let (progress, (running, finished)) = (Progress::default(), std::sync::mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_secs(5))
                == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                if !progress.stage().is_empty() {
                    let _ = writeln!(
                        std::io::stderr(),
                        "{}: {:.0}%",
                        progress.stage(),
                        progress.fraction() * 100.0
                    );
                }
            }
        });
        let _running = running;
        Ok(renderer.draw_with_progress(scene, request, progress)?)
    })
}

impl Cli {
    fn run_and_explain(self, process_start: Instant) -> Result<()> {
        let error_dialog = self.error_dialog;
        let run = || self.run(process_start).map_err(doctor::explain);
        if error_dialog { alert::on_failure(run) } else { run() }
    }

    fn run(self, process_start: Instant) -> Result<()> {
        match self.command {
            Some(Command::Render(args)) => render::run(args),
            Some(Command::Bench(args)) => bench::run(args, process_start),
            Some(Command::Bake(args)) => bake::run(args),
            Some(Command::Probe(args)) => probe::run(args),
            Some(Command::Export(args)) => export::run(args),
            Some(Command::Inspect(args)) => inspect::run(args),
            Some(Command::Texture(args)) => texture::run(args),
            Some(Command::Diff(args)) => diff::run(args),
            Some(Command::Shaders(args)) => shaders::run(args),
            Some(Command::Settings(args)) => settings::run(args),
            Some(Command::Doctor) => doctor::run(),
            None => edit::run(self.editor),
        }
    }

    /// A bare first word that names no file would otherwise open the editor, or be blamed on what follows it.
    fn check_first_word() -> Result<()> {
        let (word, program) = (std::env::args_os().nth(1).unwrap_or_default(), Self::command());
        let is_bare = |word: &&str| {
            !word.is_empty() && word.chars().all(char::is_alphabetic) && !Path::new(word).exists()
        };
        let commands = || program.get_subcommands().map(|command| command.get_name()).chain(["help"]);
        match word.to_str().filter(is_bare).and_then(|word| Some((word, nearest(word, commands())?))) {
            Some((word, nearest)) if word != nearest => {
                Err(WrongCall(format!("'{word}' is no file and no command; the nearest is '{nearest}'"))
                    .into())
            }
            _ => Ok(()),
        }
    }
}

/// Fails on a validation error, or on a shader that would not compile.
fn check_frames(gpu: &Gpu, renderer: &Renderer) -> Result<()> {
    if let Some(error) = renderer.shader_errors().first() {
        anyhow::bail!("{error}");
    }
    Ok(gpu.check_validation()?)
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
    let process_start = Instant::now();
    crate::logger::install();
    let Err(error) = Cli::check_first_word().and_then(|()| Cli::parse().run_and_explain(process_start))
    else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {}", describe(&error));
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}
