//! `sconce inspect`: what a file holds, without a GPU.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use sconce_assets::gltf::{LoadOptions, Summary};
use sconce_assets::ies::Profile;
use sconce_assets::lut::Lut;
use sconce_assets::texture::Description;
use serde::Serialize;
use serde_json::{Value, json};

use super::print;
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// A glTF model, a texture, an IES profile or a .cube LUT
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    match files::extension(&args.file).as_str() {
        "gltf" | "glb" => args.show(&Summary::open(&args.file, &LoadOptions::default())?),
        "ies" => {
            let profile = Profile::open(&args.file)?;
            let (peak, lumens) = (profile.peak_candela(), profile.lumens());
            args.show(&Facts(json!({ "container": "IES", "peak_candela": peak, "lumens": lumens })))
        }
        "cube" => {
            let lut = Lut::open(&args.file)?;
            let (black, white) = (lut.points.first(), lut.points.last());
            args.show(&Facts(json!({ "container": "Cube LUT", "size": lut.size, "domain": lut.domain, "first": black, "last": white })))
        }
        _ => args.show(&Description::open(&args.file)?.0),
    }
}

impl Args {
    fn show(&self, summary: &(impl Display + Serialize)) -> Result<()> {
        if self.json { print(serde_json::to_string_pretty(summary)?) } else { print(summary) }
    }
}

/// A JSON object that prints as one key and value a line.
#[derive(Serialize)]
struct Facts(Value);

impl Display for Facts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = |(key, value): (&String, &Value)| {
            format!("{:<17} {}", key.replace('_', " "), value.to_string().trim_matches('"'))
        };
        f.write_str(&self.0.as_object().into_iter().flatten().map(line).collect::<Vec<_>>().join("\n"))
    }
}
