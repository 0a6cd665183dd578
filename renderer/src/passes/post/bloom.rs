//! Bloom by progressive down- and upsampling, after Jimenez, "Next Generation Post Processing in Call of
//! Duty: Advanced Warfare" (2014). It has no threshold: a share of all light is moved, and none is added.

use glam::UVec2;

use super::{Exposed, Filter};
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, params};

params! {
    struct First { light: Exposed, target: Storage }
}

const FIRST: Compute<First> = Compute::new("post/bloom_first");
const DOWN: Compute<Filter> = Compute::new("post/bloom_down");
const UP: Compute<Filter> = Compute::new("post/bloom_up");

/// Returns exposed light.
pub(super) fn spread(frame: &mut Frame, light: &Exposed, size: UVec2) -> Result<Sampled> {
    let half = (size + 1) / 2;
    // The smallest level is 8 to 15 texels high, so the widest glow is the same share of any picture.
    let mips = half.y.ilog2().saturating_sub(2).max(1);
    // Padded, since only levels that halve exactly keep the energy.
    let half = half.map(|side| side.next_multiple_of(1 << (mips - 1)));
    let bloom = frame.image("bloom", Desc::new(Format::RGBA16F, half, Hint::Color).mips(mips))?;
    frame.dispatch(FIRST, half, First { light: light.clone(), target: bloom.storage() })?;
    let down = (1..bloom.mips()).map(|mip| (DOWN, mip - 1, mip));
    let up = (1..bloom.mips()).rev().map(|mip| (UP, mip, mip - 1));
    for (pass, from, to) in down.chain(up) {
        frame.dispatch(
            pass,
            bloom.mip_size(to),
            Filter { source: bloom.sampled_mip(from), target: bloom.storage_mip(to) },
        )?;
    }
    Ok(bloom.sampled())
}
