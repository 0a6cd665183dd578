//! The visibility buffer as an image, for the target inspector. Its own ids hold for one frame only.

use super::eye::Eye;
use super::lighting::Shading;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::shader::{Compute, params};

params! {
    struct Ids { scene: SceneData, eye: Eye, visibility: Visibility, ids: Storage }
}

const IDS: Compute<Ids> = Compute::new("ids");

pub fn expose(frame: &mut Frame, shading: &Shading) -> Result<()> {
    let Shading { scene, eye, visibility, .. } = shading.clone();
    let ids = frame.image("ids", Desc::new(Format::RGBA32F, eye.size, Hint::Ids))?;
    frame.dispatch(IDS, ids.size(), Ids { scene, eye, visibility, ids: ids.storage() })
}
