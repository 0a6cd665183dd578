//! `sconce export`: the scene with its edits, as one GLB.

use std::path::PathBuf;

use anyhow::Result;

use super::WrongCall;
use super::options::find_look;
use crate::command::{Session, looks};
use crate::{export, files};

#[derive(clap::Args)]
pub struct Args {
    /// A .sconce, .gltf or .glb file
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// The .glb file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A look that the scene file holds
    #[arg(long, value_name = "NAME")]
    look: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    if files::extension(&args.output) != "glb" {
        return Err(WrongCall(format!("{} must end in .glb", args.output.display())).into());
    }
    let mut session = Session::open(&[args.file])?;
    if let Some(word) = &args.look {
        session.apply(looks::show(find_look(&session, word)?));
    }
    export::write(&session, &args.output)?.iter().for_each(|note| log::warn!("{note}"));
    super::print(args.output.display())
}
