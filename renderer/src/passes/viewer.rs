//! The texture viewer's picture, and the values behind it.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use crate::Result;
use crate::frame::{Buffer, Desc, Finished, Frame, Hint, Image, Sampled, Storage, Write};
use crate::gpu::Format;
use crate::settings::choice;
use crate::shader::{Compute, params, shared};

pub const REPORT: &str = "viewed values";

params! {
    /// A surface, as `lib/sheet.glsl` reads it.
    pub struct Sheet {
        pub image: Sampled,
        pub layer: u32,
        pub unfolded: bool,
        pub size: UVec2,
        pub hint: Hint,
        /// The near and far planes of its depths, and 1 if they are orthographic.
        pub lens: Vec3,
        pub grey: bool,
        /// What takes its texels to whole numbers, or zero.
        pub whole_scale: Vec4,
    }
}

params! {
    /// From values to what is shown.
    #[derive(Copy, Debug, PartialEq)]
    pub struct Levels {
        /// Red, green, blue and alpha. One alone is shown as grey.
        pub channels: [bool; 4],
        /// The values that show as black and as white.
        pub range: Vec2,
        pub exposure_ev: f32,
        /// Whether values are linear light, to be encoded for display.
        pub linear: bool,
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self { channels: [true; 4], range: Vec2::Y, exposure_ev: 0.0, linear: false }
    }
}

choice! {
    Comparison {
        /// The first image on the left of a line, and the second on its right.
        Wipe = "wipe",
        /// The absolute difference of their values.
        Difference = "difference",
    }
}

params! {
    #[derive(Copy, Debug, PartialEq)]
    pub struct Sight {
        /// Of the picture, in pixels.
        pub size: UVec2,
        /// The place in the surface, in texels, of the picture's top left corner.
        pub corner: Vec2,
        pub texels_per_px: f32,
        pub levels: Levels,
        /// Paints NaN magenta, infinity yellow and negative values blue, however far out the view is.
        pub marks_invalid: bool,
        pub marks_negative: bool,
        pub comparison: Comparison,
        pub wipe_px: f32,
    }
}

params! {
    struct Draw { sheet: Sheet, other: Sheet, compares: bool, sight: Sight, picture: Storage }
}

params! {
    struct Fetch { sheet: Sheet, first: UVec2, size: UVec2, step: u32, shown: bool, levels: Levels, values: Write<Vec4> }
}

shared! {
    /// Every field only grows, from zero: floats are bits that order as they do, and the least is inverted.
    struct Extremes { least: UVec4, most: UVec4, nan: u32, infinite: u32, negative: u32, last_invalid: u32 }
}

params! {
    struct Measure { sheet: Sheet, extremes: Write<Extremes> }
    const MEASURED_ROWS: u32 = 16;
}

const DRAW: Compute<Draw> = Compute::new("viewer");
const FETCH: Compute<Fetch> = Compute::new("viewer_values");
const MEASURE: Compute<Measure> = Compute::new("viewer_spread");

/// What a surface's values span.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// Of each channel's finite values; NaN if it has none. Depths leave out what is empty.
    pub least: Vec4,
    pub most: Vec4,
    /// How many texels have such a channel.
    pub nan: u32,
    pub infinite: u32,
    pub negative: u32,
    /// A texel that is NaN or infinite.
    pub invalid_at: Option<UVec2>,
}

impl Spread {
    pub(crate) fn of(frame: &Finished) -> Self {
        let Extremes { least, most, nan, infinite, negative, last_invalid } =
            frame.report(REPORT).first().copied().unwrap_or_default();
        let float = |bits: u32| f32::from_bits(if bits >> 31 == 1 { bits ^ 1 << 31 } else { !bits });
        let floats = |bits: UVec4| Vec4::from(bits.to_array().map(float));
        let invalid_at =
            (nan > 0 || infinite > 0).then_some(UVec2::new(last_invalid & 0xffff, last_invalid >> 16));
        Self { least: floats(!least), most: floats(most), nan, infinite, negative, invalid_at }
    }
}

pub fn draw(frame: &mut Frame, sheet: Sheet, other: Option<Sheet>, sight: Sight) -> Result<Image> {
    let picture = frame.image("viewer", Desc::new(Format::SRGBA8, sight.size.max(UVec2::ONE), None))?;
    let (compares, other) = (other.is_some(), other.unwrap_or_else(|| sheet.clone()));
    frame.dispatch(
        DRAW,
        picture.size(),
        Draw { sheet, other, compares, sight, picture: picture.storage() },
    )?;
    Ok(picture)
}

/// Reports a grid of texels, as `Vec4`.
pub fn report_values(
    frame: &mut Frame,
    sheet: Sheet,
    (first, size, step): (UVec2, UVec2, u32),
    levels: Option<Levels>,
) -> Result<()> {
    let values = Buffer::new(frame.gpu, REPORT, size.element_product())?;
    let (shown, levels) = (levels.is_some(), levels.unwrap_or_default());
    frame.dispatch(FETCH, size, Fetch { sheet, first, size, step, shown, levels, values: values.write() })?;
    frame.report(REPORT, &values)
}

pub fn report_spread(frame: &mut Frame, sheet: Sheet) -> Result<()> {
    let extremes = Buffer::new(frame.gpu, REPORT, 1)?;
    frame.clear(&extremes);
    let threads = sheet.size.with_y(sheet.size.y.div_ceil(MEASURED_ROWS));
    frame.dispatch(MEASURE, threads, Measure { sheet, extremes: extremes.write() })?;
    frame.report(REPORT, &extremes)
}
