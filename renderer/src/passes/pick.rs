//! What the camera sees at one pixel.

use glam::{IVec2, UVec2, Vec3};

use super::eye::Eye;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Buffer, Frame, Write};
use crate::scene::SceneData;
use crate::shader::{Compute, params, shared};

pub const REPORT: &str = "picked";

shared! {
    pub struct Picked {
        pub found: u32,
        pub instance: u32,
        pub cluster: u32,
        pub triangle: u32,
        /// Relative to the camera.
        pub position: Vec3,
        pub normal: Vec3,
    }
}

params! {
    struct Pick { scene: SceneData, eye: Eye, visibility: Visibility, pixel: IVec2, found: Write<Picked> }
}

const PICK: Compute<Pick> = Compute::with_group("pick", 1, 1);

/// Reports one [`Picked`], from the last of the layers that holds anything there. The pixel must lie in the picture.
pub fn at(
    frame: &mut Frame,
    scene: SceneData,
    eye: Eye,
    layers: impl Iterator<Item = Visibility>,
    pixel: UVec2,
) -> Result<()> {
    let found = Buffer::new(frame.gpu, REPORT, 1)?;
    frame.clear(&found);
    for visibility in layers {
        let (scene, eye, pixel) = (scene.clone(), eye.clone(), pixel.as_ivec2());
        frame.dispatch(PICK, UVec2::ONE, Pick { scene, eye, visibility, pixel, found: found.write() })?;
    }
    frame.report(REPORT, &found)
}
