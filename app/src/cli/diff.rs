//! `sconce diff`: how far two images differ, and where.

use std::path::PathBuf;

use anyhow::{Context, Result};
use sconce_assets::texture::{Difference, Texture};

use super::print;
use super::texture::Output;

#[derive(clap::Args)]
pub struct Args {
    /// An image in any format that `texture` reads
    a: PathBuf,
    /// Another of the same size
    b: PathBuf,
    /// A .png for a heat map of the visible difference, or an .exr for its values
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The error up to which a pixel counts as equal; one 8-bit step is 0.004
    #[arg(long, default_value_t = 0.0, value_name = "ERROR", value_parser = threshold)]
    threshold: f32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn threshold(word: &str) -> Result<f32, &'static str> {
    word.parse().ok().filter(|error| *error >= 0.0).ok_or("expected a number from 0 up")
}

pub fn run(args: Args) -> Result<()> {
    let output = args.output.as_deref().map(Output::new).transpose()?;
    let (a, b) = rayon::join(|| Texture::open(&args.a), || Texture::open(&args.b));
    let (a, b) = (a?, b?);
    // Floats are light, so an 8-bit picture is decoded before it is set against them.
    let linear = a.format.is_float() || b.format.is_float();
    let values = |texture: Texture| {
        let pixels = texture.pixels(0, 0, 0, 0)?;
        anyhow::Ok(if linear {
            texture.linear(pixels, texture.srgb != Some(false))
        } else {
            texture.stored(pixels)
        })
    };
    let compare = || anyhow::Ok(Difference::between(&values(a)?, &values(b)?, linear, args.threshold)?);
    let difference = compare().with_context(|| format!("{} and {}", args.a.display(), args.b.display()))?;
    if let Some(output) = output {
        output.save(&if output.is_exr { difference.flip_map() } else { difference.heat_map() })?;
    }
    print(if args.json { serde_json::to_string_pretty(&difference)? } else { report(&difference) })
}

fn report(found: &Difference) -> String {
    let all = u64::from(found.size.x) * u64::from(found.size.y);
    let share = 100.0 * found.differing_pixels as f64 / all as f64;
    let within = found.differing_bounds.map(|[a, b]| format!(", from {},{} to {},{}", a.x, a.y, b.x, b.y));
    let at = found.max_error_at.map(|at| format!(" at {},{}", at.x, at.y));
    let mut lines = vec![
        format!("size              {}x{}", found.size.x, found.size.y),
        format!("differing pixels  {} ({share:.2}%){}", found.differing_pixels, within.unwrap_or_default()),
        format!("max error         {:.6}{}", found.max_error, at.unwrap_or_default()),
        format!("mean error        {:.6}", found.mean_error),
        format!("rmse              {:.6}", found.rmse),
        format!("FLIP              mean {:.6}, max {:.6}", found.flip_mean, found.flip_max),
    ];
    if found.non_finite_pixels > 0 {
        lines.push(format!("NaN or infinite   {} pixels, left out of the errors", found.non_finite_pixels));
    }
    lines.join("\n")
}
