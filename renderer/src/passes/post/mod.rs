//! From radiance to the finished picture.

pub mod meter;
mod tonemap;

use crate::Result;
use crate::frame::{Frame, Image, Read};

/// Returns the target `picture`.
pub fn finish(frame: &mut Frame, radiance: &Image, metered_ev: Read<f32>) -> Result<Image> {
    tonemap::apply(frame, radiance, metered_ev)
}
