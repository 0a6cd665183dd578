//! `sconce shaders`: writes the embedded shaders out, to be edited and used with `--shaders`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::files;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Replaces files that have been edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<()> {
    let shaders = sconce_renderer::embedded_shaders();
    let shaders: Vec<_> =
        shaders.into_iter().map(|(name, source)| (args.folder.join(name), source)).collect();
    for (path, source) in &shaders {
        let differs = fs::read(path).is_ok_and(|held| held != source.as_bytes());
        ensure!(
            args.force || !differs,
            "{} differs from the built-in shader; --force replaces it",
            path.display()
        );
    }
    for (path, source) in &shaders {
        let folder = files::folder_of(path);
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        files::replace(path, source)?;
    }
    super::print(format_args!("{} shaders in {}", shaders.len(), args.folder.display()))
}
