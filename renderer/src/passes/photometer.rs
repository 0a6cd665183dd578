//! The light at one pixel, in the units of a light meter.

use glam::{IVec2, UVec2};

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::frame::{Buffer, Frame, Sampled, Write};
use crate::scene::SceneData;
use crate::shader::{Compute, params, shared};
use crate::{Error, Renderer, Result};

const REPORT: &str = "light reading";

shared! {
    pub struct LightReading {
        /// What falls on the surface; negative where there is none.
        pub lux: f32,
        /// What reaches the camera.
        pub nits: f32,
    }
}

params! {
    struct Measure {
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        radiance: Sampled,
        pixel: IVec2,
        reading: Write<LightReading>,
    }
}

const MEASURE: Compute<Measure> = Compute::with_group("photometer", 1, 1);

impl Renderer {
    /// Reads the last frame at a pixel, counted from the top left.
    pub fn measure_light(&mut self, pixel: UVec2) -> Result<LightReading> {
        let last = self.last.as_ref().ok_or(Error::NothingDrawn)?;
        let Shading { scene, eye, visibility, gbuffer, lighting } = last.drawn.shading.clone();
        let (size, settings) = (last.request.size, last.request.settings.clone());
        let pixel = ((pixel.min(size - 1) * 2 + 1) * eye.size / (size * 2)).as_ivec2();
        let radiance = self
            .frames
            .readings()
            .iter()
            .find(|it| it.name == "radiance")
            .ok_or(Error::NothingDrawn)?
            .image
            .sampled();
        let measure = |frame: &mut Frame| {
            let found = Buffer::new(frame.gpu, REPORT, 1)?;
            let params = Measure {
                scene,
                eye,
                visibility,
                gbuffer,
                lighting,
                radiance,
                pixel,
                reading: found.write(),
            };
            frame.dispatch(MEASURE, UVec2::ONE, params)?;
            frame.report(REPORT, &found)
        };
        self.frames.aside(&settings, measure)?.1.report(REPORT).pop().ok_or(Error::NothingDrawn)
    }
}
