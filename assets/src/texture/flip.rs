//! LDR-FLIP: how different two images look when flipped between.
//!
//! From Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).

use std::f32::consts::{PI, SQRT_2};

use glam::{Mat3, Vec3, Vec4, Vec4Swizzles, vec3, vec4};
use rayon::prelude::*;

use super::{Pixels, linear_from_srgb};

/// The paper's observer: 0.7 m from a 4K monitor that is 0.7 m wide.
const PIXELS_PER_DEGREE: f32 = 67.02;
/// Three standard deviations of the widest filter.
const RADIUS: usize = 10;
/// Rows filtered together, so that memory does not grow with the height.
const BAND: usize = 96;

/// Linear sRGB to XYZ, scaled so that white is (1, 1, 1).
const XYZ_FROM_RGB: Mat3 = Mat3::from_cols(
    vec3(0.412_390_8 / 0.950_455_9, 0.212_639, 0.019_330_8 / 1.089_057_8),
    vec3(0.357_584_3 / 0.950_455_9, 0.715_168_7, 0.119_194_8 / 1.089_057_8),
    vec3(0.180_480_8 / 0.950_455_9, 0.072_192_3, 0.950_532_2 / 1.089_057_8),
);

/// Four filters at once.
type Kernel = [Vec4; 2 * RADIUS + 1];

/// The error of each pixel, from 0 to 1. Both images are sRGB-encoded and of one size.
pub(super) fn errors(a: &Pixels, b: &Pixels) -> Vec<f32> {
    let filters = Filters::new();
    let width = (a.size.x as usize).max(1);
    let largest = color_distance(hunt_lab(Vec3::Y), hunt_lab(Vec3::Z));
    let mut errors = vec![0.0; a.texels.len()];
    errors.par_chunks_mut(BAND * width).enumerate().for_each(|(band, out)| {
        let [a, b] = [a, b].map(|image| filters.perceive(image, band * BAND, out.len() / width));
        for (out, ((color_a, features_a), (color_b, features_b))) in out.iter_mut().zip(a.zip(b)) {
            // The first 40% of the largest distance takes 95% of the range.
            let distance = color_distance(color_a, color_b) / largest;
            let color =
                if distance < 0.4 { distance * 0.95 / 0.4 } else { 0.95 + (distance - 0.4) * 0.05 / 0.6 };
            let edges = (features_a.xy().length() - features_b.xy().length()).abs();
            let points = (features_a.zw().length() - features_b.zw().length()).abs();
            *out = color.powf(1.0 - (edges.max(points) / SQRT_2).sqrt()).min(1.0);
        }
    });
    errors
}

struct Filters {
    /// Contrast sensitivity: achromatic, red-green, and the two Gaussians of blue-yellow.
    color: Kernel,
    /// The share of the first blue-yellow Gaussian.
    blue_mix: f32,
    /// Edges along X and Y, then points along X and Y, as the horizontal pass applies them.
    features: Kernel,
}

impl Filters {
    fn new() -> Self {
        let offsets: [f32; 2 * RADIUS + 1] = std::array::from_fn(|i| i as f32 - RADIUS as f32);
        let spread = vec4(0.0047, 0.0053, 0.04, 0.025);
        let color = offsets.map(|x| (-(PI * x / PIXELS_PER_DEGREE).powi(2) / spread).exp());
        let sums: Vec4 = color.iter().sum();
        let weights = vec4(1.0, 1.0, 34.1, 13.5) * (PI / spread).map(f32::sqrt) * sums * sums;

        let sigma = 0.5 * 0.082 * PIXELS_PER_DEGREE;
        let features = offsets.map(|x| {
            let gauss = if x.abs() > (3.0 * sigma).ceil() { 0.0 } else { (-0.5 * (x / sigma).powi(2)).exp() };
            gauss * vec4(-x, 1.0, (x / sigma).powi(2) - 1.0, 1.0)
        });
        // Positive weights add up to 1, and negative ones to -1.
        let [positive, negative] =
            [1.0, -1.0].map(|sign| features.iter().map(|w| (*w * sign).max(Vec4::ZERO)).sum::<Vec4>());
        Self {
            color: color.map(|weight| weight / sums),
            blue_mix: weights.z / (weights.z + weights.w),
            features: features
                .map(|weight| weight / Vec4::select(weight.cmplt(Vec4::ZERO), negative, positive)),
        }
    }

    /// The color and the feature responses of each pixel of `rows` rows from `top`.
    fn perceive(&self, image: &Pixels, top: usize, rows: usize) -> impl Iterator<Item = (Vec3, Vec4)> {
        let (width, height) = (image.size.x as usize, image.size.y as usize);
        let clamped = |i: usize, count: usize| i.saturating_sub(RADIUS).min(count - 1);
        let mut across = Vec::with_capacity((rows + 2 * RADIUS) * width);
        for y in top..top + rows + 2 * RADIUS {
            let row = &image.texels[clamped(y, height) * width..][..width];
            let padded: Vec<_> = (0..width + 2 * RADIUS).map(|x| opponent(row[clamped(x, width)])).collect();
            across.extend(padded.windows(2 * RADIUS + 1).map(|taps| {
                (convolve(&self.color, |i| taps[i]), convolve(&self.features, |i| taps[i].xxxx()))
            }));
        }
        let (rgb_from_xyz, downwards) = (XYZ_FROM_RGB.inverse(), self.features.map(Vec4::yxwz));
        (0..rows * width).map(move |at| {
            let color = convolve(&self.color, |i| across[at + i * width].0);
            let blue = color.z * self.blue_mix + color.w * (1.0 - self.blue_mix);
            let rgb = rgb_from_xyz * vec3(color.x + color.y, color.x, color.x - blue);
            (hunt_lab(rgb.clamp(Vec3::ZERO, Vec3::ONE)), convolve(&downwards, |i| across[at + i * width].1))
        })
    }
}

fn convolve(kernel: &Kernel, tap: impl Fn(usize) -> Vec4) -> Vec4 {
    kernel.iter().enumerate().map(|(i, weight)| *weight * tap(i)).sum()
}

/// YyCxCz without its constant factors, which cancel; Cz comes twice, once for each of its Gaussians.
fn opponent(srgb: Vec4) -> Vec4 {
    let xyz = XYZ_FROM_RGB * linear_from_srgb(srgb.map(|v| if v > 0.0 { v.min(1.0) } else { 0.0 })).xyz();
    vec4(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z, xyz.y - xyz.z)
}

/// L*a*b*, with chroma that fades in the dark.
fn hunt_lab(rgb: Vec3) -> Vec3 {
    const KNEE: f32 = 6.0 / 29.0;
    let f = (XYZ_FROM_RGB * rgb)
        .map(|t| if t > KNEE.powi(3) { t.cbrt() } else { t / (3.0 * KNEE * KNEE) + 4.0 / 29.0 });
    let lightness = 116.0 * f.y - 16.0;
    vec3(lightness, 5.0 * lightness * (f.x - f.y), 2.0 * lightness * (f.y - f.z))
}

/// The HyAB distance, compressed.
fn color_distance(a: Vec3, b: Vec3) -> f32 {
    let difference = a - b;
    (difference.x.abs() + difference.with_x(0.0).length()).powf(0.7)
}
