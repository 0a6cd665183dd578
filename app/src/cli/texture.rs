//! `sconce texture`: one surface of a texture as a PNG or an EXR.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sconce_assets::texture::{Error, Pixels, Texture};

use super::WrongCall;
use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// A DDS, KTX2, PNG, JPEG, WebP, TGA, Radiance HDR or EXR file
    file: PathBuf,
    /// A .png for the stored values, or an .exr for linear values
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The mip level; 0 is the largest
    #[arg(long, default_value_t = 0, value_name = "N")]
    mip: u32,
    /// The layer of an array
    #[arg(long, default_value_t = 0, value_name = "N")]
    layer: u32,
    /// The face of a cube: 0 to 5 are +X, -X, +Y, -Y, +Z, -Z
    #[arg(long, default_value_t = 0, value_name = "N")]
    face: u32,
    /// The slice of a volume
    #[arg(long, default_value_t = 0, value_name = "N")]
    slice: u32,
    /// For an .exr: decode sRGB although the file does not say that it is sRGB
    #[arg(long)]
    srgb: bool,
}

pub fn run(args: Args) -> Result<()> {
    let output = Output::new(&args.output)?;
    let texture = Texture::open(&args.file)?;
    let pixels = texture.pixels(args.mip, args.layer, args.face, args.slice).map_err(|error| {
        let message = format!("{}: {error}", args.file.display());
        match error {
            Error::NoSuchSurface { .. } => WrongCall(message).into(),
            _ => anyhow::Error::msg(message),
        }
    })?;
    output.save(&match output.is_exr {
        true => texture.linear(pixels, args.srgb || texture.srgb == Some(true)),
        false => texture.stored(pixels),
    })
}

/// An image file to write, whose kind is checked before any work is done.
pub(super) struct Output<'a> {
    path: &'a Path,
    pub is_exr: bool,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path) -> Result<Self, WrongCall> {
        match files::extension(path).as_str() {
            kind @ ("png" | "exr") => Ok(Self { path, is_exr: kind == "exr" }),
            _ => Err(WrongCall(format!("{}: the output must end in .png or .exr", path.display()))),
        }
    }

    pub fn save(&self, pixels: &Pixels) -> Result<()> {
        let save = if self.is_exr { Pixels::save_exr } else { Pixels::save_png };
        files::replace_with(self.path, |temporary| Ok(save(pixels, temporary).map_err(Error::without_file)?))
    }
}
