//! Empties shadow maps. A clear command goes through the raster hardware, which on some cards is fifty
//! times slower at it than a shader.

use glam::UVec3;

use super::cull::CullView;
use crate::Result;
use crate::frame::{Buffer, Frame, Image, Read, Storage};
use crate::shader::{Compute, params};

params! {
    struct Erase { views: Read<CullView>, whole_layers: bool, map: Storage }
}

const ERASE: Compute<Erase> = Compute::with_group("erase", 32, 8);

/// Empties the tile of each view.
pub fn tiles(frame: &mut Frame, views: &Buffer<CullView>, map: &Image) -> Result<()> {
    let params = Erase { views: views.read(), whole_layers: false, map: map.storage() };
    frame.dispatch_layers(ERASE, UVec3::new(32, 128, views.count()), params)
}

/// Empties a map that has a layer for each view.
pub fn layers(frame: &mut Frame, views: &Buffer<CullView>, map: &Image) -> Result<()> {
    // On the CPU, a clear command is a `memset`.
    if frame.gpu.info().software {
        frame.clear_image(map, [0.0; 4]);
        return Ok(());
    }
    let params = Erase { views: views.read(), whole_layers: true, map: map.storage() };
    frame.dispatch_layers(ERASE, UVec3::new(256, 512, views.count()), params)
}
