//! Exposure, grading and the display transform.

use glam::{Mat3, UVec2, Vec3};

use super::bloom::Glow;
use super::lut::Table;
use super::{Exposed, shown, white_balance};
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::settings::Curve;
use crate::shader::{Compute, Variant, params};

params! {
    struct Transform {
        curve: Variant,
        light: Exposed,
        bloom: Glow,
        white_balance: Mat3,
        lut: Sampled,
        lut_size: Vec3,
        lut_domain: [Vec3; 2],
        /// Without it, the target is the encoded picture.
        luma: Storage,
        target: Storage,
    }
}

const TRANSFORM: Compute<Transform> = Compute::new("post/tonemap");

pub struct Inputs {
    pub(super) light: Exposed,
    pub(super) bloom: Glow,
    pub lut: Option<Table>,
}

/// What anti-aliasing starts from.
pub struct Tonemapped {
    pub color: Image,
    /// Roughly perceptual, for finding edges.
    pub luma: Image,
}

impl Inputs {
    pub fn into_picture(self, frame: &mut Frame, picture: &Image) -> Result<()> {
        self.run(frame, picture, Storage::default())
    }

    pub fn for_smoothing(self, frame: &mut Frame, size: UVec2) -> Result<Tonemapped> {
        let color = shown(frame, "tonemapped", size)?;
        let luma = frame.image("luma", Desc::new(Format::R8, size, Hint::Red))?;
        self.run(frame, &color, luma.storage())?;
        Ok(Tonemapped { color, luma })
    }

    fn run(self, frame: &mut Frame, target: &Image, luma: Storage) -> Result<()> {
        let (grade, curve) = (&frame.settings.grade, frame.settings.tonemap.curve);
        let curve = if curve == Curve::Lut && self.lut.is_none() { Curve::Agx } else { curve };
        let lut =
            self.lut.map(|lut| (lut.image.sampled(), lut.image.desc().mip_size(0).as_vec3(), lut.domain));
        let (lut, lut_size, lut_domain) = lut.unwrap_or_default();
        let params = Transform {
            curve: Variant(curve as u32),
            light: self.light,
            bloom: self.bloom,
            white_balance: white_balance::matrix(grade.temperature, grade.tint),
            lut,
            lut_size,
            lut_domain,
            luma,
            target: target.storage(),
        };
        frame.dispatch(TRANSFORM, target.size(), params)
    }
}
