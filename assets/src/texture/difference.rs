//! How far two images differ, and where.

use glam::{UVec2, Vec3, Vec4, vec3};
use rayon::prelude::*;
use serde::Serialize;

use super::{Error, Pixels, flip, srgb_from_linear};

/// Errors are absolute, in the images' own values. Pixels count from the top left.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Difference {
    pub size: UVec2,
    /// The largest error of any channel, alpha included.
    pub max_error: f32,
    pub max_error_at: Option<UVec2>,
    /// Over red, green and blue, like `rmse`.
    pub mean_error: f64,
    pub rmse: f64,
    /// Pixels with an error above the threshold.
    pub differing_pixels: u64,
    /// The first and the last corner of the box around them.
    pub differing_bounds: Option<[UVec2; 2]>,
    /// Those that differ by a NaN or an infinity, which the errors leave out.
    pub non_finite_pixels: u64,
    /// LDR-FLIP: 0 looks the same, and 1 as different as can be.
    pub flip_mean: f64,
    pub flip_max: f32,
    #[serde(skip)]
    flip: Vec<f32>,
}

impl Difference {
    /// `linear` says that the values are light, which FLIP then clamps and encodes as a display would.
    pub fn between(a: &Pixels, b: &Pixels, linear: bool, threshold: f32) -> Result<Self, Error> {
        if a.size != b.size {
            return Err(Error::SizesDiffer(a.size, b.size));
        }
        let mut found = Self { size: a.size, ..Self::default() };
        let places = (0..a.size.y).flat_map(|y| (0..a.size.x).map(move |x| UVec2::new(x, y)));
        for (at, (&a, &b)) in places.zip(a.texels.iter().zip(&b.texels)) {
            let same = a.cmpeq(b) | (a.is_nan_mask() & b.is_nan_mask());
            if !same.all() {
                found.add(at, Vec4::select(same, Vec4::ZERO, (a - b).abs()), threshold);
            }
        }
        let count = a.texels.len().max(1) as f64;
        found.mean_error /= 3.0 * count;
        found.rmse = (found.rmse / (3.0 * count)).sqrt();

        let encoded = |image: &Pixels| Pixels {
            size: image.size,
            texels: image.texels.par_iter().map(|&texel| srgb_from_linear(texel)).collect(),
        };
        found.flip = match linear {
            _ if found.max_error == 0.0 && found.non_finite_pixels == 0 => vec![0.0; a.texels.len()],
            true => flip::errors(&encoded(a), &encoded(b)),
            false => flip::errors(a, b),
        };
        found.flip_mean = found.flip.iter().map(|&error| f64::from(error)).sum::<f64>() / count;
        found.flip_max = found.flip.iter().copied().fold(0.0, f32::max);
        Ok(found)
    }

    fn add(&mut self, at: UVec2, error: Vec4, threshold: f32) {
        if error.is_finite() {
            let color = error.truncate().as_dvec3();
            self.mean_error += color.element_sum();
            self.rmse += color.length_squared();
            if error.max_element() > self.max_error {
                (self.max_error, self.max_error_at) = (error.max_element(), Some(at));
            }
        } else {
            self.non_finite_pixels += 1;
        }
        if !error.is_finite() || error.max_element() > threshold {
            self.differing_pixels += 1;
            let [first, last] = self.differing_bounds.unwrap_or([at; 2]);
            self.differing_bounds = Some([first.min(at), last.max(at)]);
        }
    }

    /// Each pixel's FLIP error, as grey.
    pub fn flip_map(&self) -> Pixels {
        self.map(Vec3::splat)
    }

    /// Each pixel's FLIP error, from black through purple and orange to pale yellow, sRGB-encoded.
    pub fn heat_map(&self) -> Pixels {
        const RAMP: [Vec3; 5] = [
            Vec3::ZERO,
            vec3(0.32, 0.07, 0.49),
            vec3(0.72, 0.21, 0.47),
            vec3(0.99, 0.53, 0.38),
            vec3(0.99, 0.99, 0.75),
        ];
        self.map(|error| {
            let step = ((error * 4.0) as usize).min(3);
            RAMP[step].lerp(RAMP[step + 1], error * 4.0 - step as f32)
        })
    }

    fn map(&self, color: impl Fn(f32) -> Vec3 + Sync) -> Pixels {
        Pixels {
            size: self.size,
            texels: self.flip.par_iter().map(|&error| color(error).extend(1.0)).collect(),
        }
    }
}
