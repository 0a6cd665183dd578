//! What only the editor shows: the outline of the selection, and a grid.

use glam::{DVec3, Vec3};

use super::blend::Layers;
use super::eye::Eye;
use super::lighting::Shading;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::shader::{Compute, params};

/// Drawn over a copy of the picture, so what is read back or saved never holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overlay {
    /// The width of the line around selected instances; 0 for none.
    pub outline_px: f32,
    /// On the ground, or facing an orthographic camera that looks along it.
    pub grid: bool,
}

params! {
    struct Draw {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        /// The nearest blended surfaces, if there are any.
        blended: Visibility,
        source: Sampled,
        outline_px: f32,
        grid: bool,
        world_origin: Vec3,
        target: Storage,
    }
}

const DRAW: Compute<Draw> = Compute::new("overlay");

pub fn draw(
    frame: &mut Frame,
    overlay: Overlay,
    (shading, blended): (&Shading, Option<&Layers>),
    camera: DVec3,
    picture: Image,
) -> Result<Image> {
    if overlay == Overlay::default() {
        return Ok(picture);
    }
    let (Overlay { outline_px, grid }, Shading { scene, eye, visibility, .. }) = (overlay, shading.clone());
    let blended = blended.map(|layers| layers.front.clone()).unwrap_or_default();
    let shown = frame.image("picture with overlay", Desc::new(Format::SRGBA8, picture.size(), None))?;
    let (source, world_origin, target) = (picture.sampled(), -camera.as_vec3(), shown.storage());
    frame.dispatch(
        DRAW,
        shown.size(),
        Draw { scene, eye, visibility, blended, source, outline_px, grid, world_origin, target },
    )?;
    Ok(shown)
}
