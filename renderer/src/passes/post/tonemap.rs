//! Exposure and the display transform.

use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, params};

params! {
    struct Transform { radiance: Sampled, metered_ev: Read<f32>, picture: Storage }
}

const TRANSFORM: Compute<Transform> = Compute::new("post/tonemap");

pub fn apply(frame: &mut Frame, radiance: &Image, metered_ev: Read<f32>) -> Result<Image> {
    let picture = frame.image("picture", Desc::new(Format::SRGBA8, radiance.size(), Hint::Color))?;
    let params = Transform { radiance: radiance.sampled(), metered_ev, picture: picture.storage() };
    frame.dispatch(TRANSFORM, picture.size(), params)?;
    Ok(picture)
}
