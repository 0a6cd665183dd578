//! From radiance to the finished picture.

mod bloom;
mod dof;
mod lut;
pub mod meter;
mod sampling;
mod smaa;
mod smooth;
mod tonemap;
pub mod white_balance;

use glam::UVec2;

pub use self::sampling::Sampling;
use super::lighting::Shading;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::{Contents, Scene};
use crate::settings::AaMode;
use crate::shader::{Compute, params};
use crate::{Request, Result};

params! {
    /// Light, for `exposed` in `lib/exposed.glsl`.
    struct Exposed {
        image: Sampled,
        /// Empty if the image is exposed already.
        metered_ev: Read<f32>,
    }
}

params! {
    /// The parameters of every pass that makes one image from another.
    struct Filter { source: Sampled, target: Storage }
}

const PRESENT: Compute<Filter> = Compute::new("post/present");

#[derive(Default)]
pub struct History {
    pub stillness: sampling::Stillness,
    pub lut: lut::Loaded,
    /// The last frame's result, if it was made by TAA.
    taa: Option<Image>,
    /// That of the last whole picture, which its strips share.
    bloom: Option<bloom::Spread>,
}

impl History {
    /// How to sample the frame that is about to be drawn.
    pub fn next(&mut self, frame: &mut Frame, scene: (&Scene, &Contents), request: &Request) -> Sampling {
        self.stillness.next(frame, scene, request, self.lut.revision)
    }
}

/// Returns the target `picture`.
pub fn finish(
    frame: &mut Frame,
    shading: &Shading,
    (radiance, metered_ev): (&Image, Read<f32>),
    sampling: Sampling,
    history: &mut History,
) -> Result<Image> {
    let mut light = Exposed { image: radiance.sampled(), metered_ev };
    if frame.settings.dof.enabled {
        light = dof::blur(frame, shading, light)?;
    }
    if sampling.strip.is_none() {
        history.bloom = frame
            .settings
            .bloom
            .enabled
            .then(|| bloom::spread(frame, &light, radiance.size()))
            .transpose()?;
    }
    let bloom = history.bloom.as_ref().map(|it| it.over(radiance.size(), sampling)).unwrap_or_default();
    let transform = tonemap::Inputs { light, bloom, lut: history.lut.current(frame)? };
    let size = radiance.size() / sampling.factor;
    let picture = |frame: &mut Frame| frame.image("picture", Desc::new(Format::SRGBA8, size, Hint::Color));

    let last_taa = history.taa.take().filter(|last| last.size() == size && sampling.continues);
    let mode = frame.settings.aa.mode;
    if mode == AaMode::None {
        let picture = picture(frame)?;
        transform.into_picture(frame, &picture)?;
        return Ok(picture);
    }
    let tonemapped = transform.for_smoothing(frame, radiance.size())?;
    let smoothed = match (mode, last_taa) {
        (AaMode::Fxaa, _) => smooth::fxaa(frame, &tonemapped)?,
        (AaMode::Ssaa, _) => smooth::ssaa(frame, &tonemapped.color, size)?,
        (AaMode::Taa, Some(last)) => smooth::taa(frame, &tonemapped.color, &last, &shading.gbuffer)?,
        // TAA's first frame has no history to draw on.
        _ => smaa::apply(frame, &tonemapped)?,
    };
    history.taa = (mode == AaMode::Taa).then(|| smoothed.clone());
    let sample = if mode == AaMode::Ssaa || sampling.is_early() { &smoothed } else { &tonemapped.color };
    let finished = smooth::accumulate(frame, sample, sampling)?.unwrap_or(smoothed);

    let picture = picture(frame)?;
    frame.dispatch(PRESENT, size, Filter { source: finished.sampled(), target: picture.storage() })?;
    Ok(picture)
}

/// An image of the display's linear light, premultiplied by coverage.
fn shown(frame: &mut Frame, name: &str, size: UVec2) -> Result<Image> {
    frame.image(name, Desc::new(Format::RGBA16F, size, Hint::Color))
}
