//! The baked bounce light that lies beside a scene file.

use std::path::PathBuf;

use anyhow::Result;
use sconce_assets::{file, limits};
use sconce_renderer::settings::Settings;
use sconce_renderer::{Bake, Renderer};

use crate::command::Session;
use crate::files;

pub fn path(session: &Session) -> Option<PathBuf> {
    Some(session.file()?.path().with_extension("bake"))
}

/// Hands the saved bake to the renderer. If there is one that cannot be used, it says so.
pub fn offer(session: &Session, settings: &Settings, renderer: &mut Renderer) {
    let Some(path) = path(session).filter(|path| settings.gi.enabled && path.exists()) else { return };
    let cause = match file::read(&path, limits::FILE_BYTES).map(|bytes| Bake::from_bytes(&bytes)) {
        Ok(Some(bake)) if bake.is_of(&session.stage().scene, settings) => return renderer.offer_bake(bake),
        Ok(Some(_)) => "the scene has changed since".into(),
        Ok(None) => "it is damaged, or from another version".into(),
        Err(error) => error.to_string(),
    };
    log::warn!("Baking bounce light afresh, in place of {}: {cause}", path.display());
}

/// Writes the renderer's bake, if it has a finished one, and returns where.
pub fn save(session: &Session, renderer: &mut Renderer) -> Result<Option<PathBuf>> {
    let Some((path, bake)) = path(session).zip(renderer.bake(&session.stage().scene)?) else {
        return Ok(None);
    };
    files::replace(&path, bake.to_bytes())?;
    Ok(Some(path))
}
