//! Bloom by progressive down- and upsampling, after Jimenez, "Next Generation Post Processing in Call of
//! Duty: Advanced Warfare" (2014). It has no threshold: a share of all light is moved, and none is added.

use glam::{UVec2, Vec2};

use super::{Exposed, Filter, Sampling};
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Sampled, Storage};
use crate::gpu::Format;
use crate::shader::{Compute, params};

params! {
    struct First { light: Exposed, target: Storage }
}

const FIRST: Compute<First> = Compute::new("post/bloom_first");
const DOWN: Compute<Filter> = Compute::new("post/bloom_down");
const UP: Compute<Filter> = Compute::new("post/bloom_up");

params! {
    /// Exposed light, and where a frame's pixels lie in it.
    #[derive(Default)]
    pub(super) struct Glow { image: Sampled, uv_per_px: Vec2, left_px: f32 }
}

pub(super) struct Spread {
    image: Image,
    /// The size of the picture that it was made from.
    source_size: UVec2,
}

impl Spread {
    /// For a frame of this size: that picture, or a strip of a larger one of the same view.
    pub fn over(&self, size: UVec2, sampling: Sampling) -> Glow {
        let (left, width) = sampling
            .strip
            .map_or((0, size.x), |it| (it.left * sampling.factor, it.whole_width * sampling.factor));
        let shrink = self.source_size.as_vec2() / size.with_x(width).as_vec2();
        Glow {
            image: self.image.sampled(),
            uv_per_px: shrink / (self.image.size() * 2).as_vec2(),
            left_px: left as f32,
        }
    }
}

pub(super) fn spread(frame: &mut Frame, light: &Exposed, size: UVec2) -> Result<Spread> {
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
    Ok(Spread { image: bloom, source_size: size })
}
