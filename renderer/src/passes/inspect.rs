//! Reading any target by its hint, as values or as a picture.

use glam::{UVec2, Vec4};

use super::eye::Eye;
use crate::Result;
use crate::frame::{Buffer, Desc, Frame, Hint, Image, Read, Reading, Sampled, Storage, Write};
use crate::gpu::Format;
use crate::shader::{Compute, params};

pub const REPORT: &str = "target values";

/// What decoding needs to know of the frame.
#[derive(Clone)]
pub struct Context {
    pub eye: Eye,
    pub hiz_top: Sampled,
    pub metered_ev: Read<f32>,
}

params! {
    struct Inspect {
        eye: Eye,
        hiz_top: Sampled,
        metered_ev: Read<f32>,
        source: Sampled,
        layer: u32,
        hint: Hint,
        size: UVec2,
        /// Where there are values, they are these rows of the source.
        first_row: u32,
        values: Write<Vec4>,
        /// Whether the values are the picture's colours.
        as_shown: bool,
        picture: Storage,
    }
}

const INSPECT: Compute<Inspect> = Compute::new("inspect");

/// One mip of one layer of a target.
pub struct Plane<'a> {
    pub reading: &'a Reading,
    pub mip: u32,
    pub layer: u32,
    /// Whether it reports the encoded colours that show it, rather than the values that it stands for.
    pub as_shown: bool,
}

impl Plane<'_> {
    pub fn size(&self) -> UVec2 {
        self.reading.image.mip_size(self.mip)
    }

    fn params(&self, context: &Context, size: UVec2) -> Inspect {
        let Context { eye, hiz_top, metered_ev } = context.clone();
        let (source, layer, hint) = (self.reading.image.sampled_mip(self.mip), self.layer, self.reading.hint);
        let ((values, picture), as_shown) = (Default::default(), self.as_shown);
        Inspect {
            eye,
            hiz_top,
            metered_ev,
            source,
            layer,
            hint,
            size,
            first_row: 0,
            values,
            as_shown,
            picture,
        }
    }

    /// A picture of it, shrunk if it is larger than `max_size`.
    pub fn preview(
        &self,
        frame: &mut Frame,
        context: &Context,
        name: &str,
        max_size: UVec2,
    ) -> Result<Image> {
        let scale = (max_size.as_vec2() / self.size().as_vec2()).min_element().min(1.0);
        let size = (self.size().as_vec2() * scale).round().as_uvec2().max(UVec2::ONE);
        let picture = frame.image(name, Desc::new(Format::SRGBA8, size, None))?;
        frame.dispatch(
            INSPECT,
            size,
            Inspect { picture: picture.storage(), ..self.params(context, size) },
        )?;
        Ok(picture)
    }

    /// Reports the values of some rows, as `Vec4`.
    pub fn report(&self, frame: &mut Frame, context: &Context, rows: std::ops::Range<u32>) -> Result<()> {
        self.report_at(frame, context, UVec2::new(self.size().x, rows.end - rows.start), rows.start)
    }

    /// At any width but its own, the values are spread over the whole plane.
    pub fn report_at(&self, frame: &mut Frame, context: &Context, size: UVec2, first_row: u32) -> Result<()> {
        let values = Buffer::new(frame.gpu, REPORT, size.element_product())?;
        let params = Inspect { first_row, values: values.write(), ..self.params(context, size) };
        frame.dispatch(INSPECT, size, params)?;
        frame.report(REPORT, &values)
    }
}
