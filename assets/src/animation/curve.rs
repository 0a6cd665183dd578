//! Interpolation between keys.

use glam::{Quat, Vec4};

use super::{Channel, Interpolation};

/// Where a time falls on a timeline.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    before: usize,
    after: usize,
    fraction: f32,
    length_s: f32,
}

impl Span {
    /// Before the first key and after the last, that key holds.
    pub fn find(times: &[f32], time_s: f32) -> Self {
        let after = times.partition_point(|key| *key <= time_s);
        let before = after.saturating_sub(1);
        if after == 0 || after == times.len() {
            return Self { before, after: before, ..Self::default() };
        }
        let length_s = times[after] - times[before];
        Self { before, after, fraction: (time_s - times[before]) / length_s, length_s }
    }
}

impl Channel {
    /// Writes its value, which has as many numbers as `out`.
    #[inline]
    pub(super) fn sample(&self, span: Span, out: &mut [f32]) {
        let (width, t) = (out.len(), span.fraction);
        let value = |index: usize| &self.values[index * width..][..width];
        match self.interpolation {
            Interpolation::Step => out.copy_from_slice(value(span.before)),
            Interpolation::Linear => {
                let (from, to) = (value(span.before), value(span.after));
                (0..width).for_each(|at| out[at] = from[at] + (to[at] - from[at]) * t);
            }
            Interpolation::Cubic => {
                let (from, leaving) = (value(span.before * 3 + 1), value(span.before * 3 + 2));
                let (arriving, to) = (value(span.after * 3), value(span.after * 3 + 1));
                let (eased, bulge) = (t * t * (3.0 - 2.0 * t), t * (1.0 - t) * span.length_s);
                for at in 0..width {
                    out[at] = from[at]
                        + (to[at] - from[at]) * eased
                        + bulge * (leaving[at] * (1.0 - t) - arriving[at] * t);
                }
            }
        }
    }

    #[inline]
    pub(super) fn vector<const N: usize>(&self, span: Span) -> [f32; N] {
        let mut numbers = [0.0; N];
        self.sample(span, &mut numbers);
        numbers
    }

    #[inline]
    pub(super) fn rotation(&self, span: Span) -> Quat {
        let unit = |xyzw: Vec4| Quat::from_vec4(xyzw.normalize_or(Vec4::W));
        if self.interpolation != Interpolation::Linear {
            return unit(self.vector::<4>(span).into());
        }
        let key = |index: usize| unit(Vec4::from_slice(&self.values[index * 4..]));
        key(span.before).slerp(key(span.after), span.fraction).normalize()
    }
}
