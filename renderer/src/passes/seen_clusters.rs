//! Counts the clusters that end up owning a pixel, to set against those that were drawn.

use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Buffer, Frame, Write};
use crate::shader::{Compute, params};

/// One `u32`.
pub const REPORT: &str = "seen clusters";

params! {
    struct Count { visibility: Visibility, marks: Write<u32>, count: Write<u32> }
}

const COUNT: Compute<Count> = Compute::with_group("seen_clusters", 256, 1);

pub fn count(frame: &mut Frame, visibility: Visibility) -> Result<()> {
    let marks = Buffer::new(frame.gpu, "seen cluster marks", visibility.clusters.count().div_ceil(32))?;
    let count = Buffer::new(frame.gpu, REPORT, 1)?;
    frame.clear(&marks);
    frame.clear(&count);
    frame.dispatch_linear(
        COUNT,
        visibility.pixels.count(),
        Count { visibility, marks: marks.write(), count: count.write() },
    )?;
    frame.report(REPORT, &count)
}
