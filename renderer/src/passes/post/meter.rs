//! The light meter.

use glam::UVec2;

use crate::Result;
use crate::frame::{Frame, Image, Read, Sampled, Write};
use crate::settings::ExposureMode;
use crate::shader::{Compute, params};

/// One `f32`: the stops by which the meter scales the picture.
pub const REPORT: &str = "metered exposure";

params! {
    struct Meter { radiance: Sampled, metered_ev: Write<f32> }
}

const METER: Compute<Meter> = Compute::with_group("post/meter", 256, 1);

/// The measurement so far, for passes that come before this frame's.
pub fn latest(frame: &mut Frame, radiance: &Image) -> Result<Read<f32>> {
    frame.kept_buffer::<f32>(REPORT, 1).map_or_else(|| measure(frame, radiance, true), |kept| Ok(kept.read()))
}

/// Measures the picture if `wanted` or if exposure is automatic, and returns the latest measurement.
pub fn measure(frame: &mut Frame, radiance: &Image, wanted: bool) -> Result<Read<f32>> {
    let is_new = frame.kept_buffer::<f32>(REPORT, 1).is_none();
    let metered_ev = frame.buffer(REPORT, 1)?;
    if wanted || is_new || frame.settings.exposure.mode == ExposureMode::Auto {
        frame.dispatch(
            METER,
            UVec2::ONE,
            Meter { radiance: radiance.sampled(), metered_ev: metered_ev.write() },
        )?;
    }
    frame.report(REPORT, &metered_ev)?;
    Ok(metered_ev.read())
}
