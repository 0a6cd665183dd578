//! `sconce bake`: bounce light, stored beside a scene file.

use anyhow::{Context, Result};
use glam::UVec2;

use super::WrongCall;
use super::drawing::{DrawOptions, Studio};
use crate::{bake, files};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    draw: DrawOptions,
}

pub fn run(Args { draw }: Args) -> Result<()> {
    let Some(file) = draw.file.as_ref().filter(|file| files::extension(file) == "sconce") else {
        return Err(WrongCall("bake needs a .sconce file, beside which it stores the light".into()).into());
    };
    let Studio { mut session, mut renderer, gpu } = draw.open()?;
    let look = draw.scene.find_look(&session)?;
    draw.scene.dress(&mut session, look)?;
    let mut request = draw.scene.request(&session, None, UVec2::splat(16))?;
    if !std::mem::replace(&mut request.settings.gi.enabled, true) {
        log::warn!("{} has gi.enabled off, so its bake is used only where that is set", file.display());
    }
    request.settings.reference.enabled = false;
    super::draw_complete(&mut renderer, session.scene_mut(), &request)?;
    super::check_frames(&gpu, &renderer)?;
    let path = bake::save(&session, &mut renderer)?
        .with_context(|| format!("{} has nothing to bake", file.display()))?;
    super::print(path.display())
}
