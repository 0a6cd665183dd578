//! White balance, as a Bradford adaptation between two points near the black-body locus.

use glam::{Mat3, Vec3, vec3};

/// The temperature that leaves colours as they are.
const NEUTRAL_K: f32 = 6500.0;

const XYZ_FROM_RGB: Mat3 =
    Mat3::from_cols(vec3(0.4124, 0.2126, 0.0193), vec3(0.3576, 0.7152, 0.1192), vec3(0.1805, 0.0722, 0.9505));
const CONES_FROM_XYZ: Mat3 = Mat3::from_cols(
    vec3(0.8951, -0.7502, 0.0389),
    vec3(0.2664, 1.7135, -0.0685),
    vec3(-0.1614, 0.0367, 1.0296),
);

/// Acts on linear sRGB, and makes light of that temperature look neutral.
pub fn matrix(temperature_k: f32, tint: f32) -> Mat3 {
    if (temperature_k, tint) == (NEUTRAL_K, 0.0) {
        return Mat3::IDENTITY;
    }
    let cones_from_rgb = CONES_FROM_XYZ * XYZ_FROM_RGB;
    // A candle's blue is so faint that tint could push it below zero.
    let gains = cones(NEUTRAL_K, 0.0) / cones(temperature_k, tint).max(Vec3::splat(0.05));
    cones_from_rgb.inverse() * Mat3::from_diagonal(gains) * cones_from_rgb
}

/// The colour of a black body at unit luminance, in linear sRGB. The neutral temperature is white.
pub fn color_of_temperature(temperature_k: f32) -> Vec3 {
    let rgb = |temperature_k| (CONES_FROM_XYZ * XYZ_FROM_RGB).inverse() * cones(temperature_k, 0.0);
    let color = (rgb(temperature_k) / rgb(NEUTRAL_K)).max(Vec3::ZERO);
    color / (XYZ_FROM_RGB * color).y
}

/// Krystek's fit of the locus in CIE 1960 coordinates, at unit luminance.
fn cones(t: f32, tint: f32) -> Vec3 {
    let u = (0.860_117_8 + 1.541_182_5e-4 * t + 1.286_412e-7 * t * t)
        / (1.0 + 8.424_202e-4 * t + 7.081_452e-7 * t * t);
    let v = (0.317_398_73 + 4.228_062_6e-5 * t + 4.204_817e-8 * t * t)
        / (1.0 - 2.897_418e-5 * t + 1.614_560_5e-7 * t * t);
    let (u, v) = (u - 0.015 * tint, v + 0.01 * tint);
    CONES_FROM_XYZ * vec3(1.5 * u / v, 1.0, (4.0 - u - 10.0 * v) / (2.0 * v))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tungsten_light_becomes_the_neutral_white() {
        // CIE illuminant A is a black body at 2856 K. One at 6500 K has x = 0.3135 and y = 0.3237.
        let tungsten = XYZ_FROM_RGB.inverse() * vec3(1.0985, 1.0, 0.3558);
        let balanced = XYZ_FROM_RGB * matrix(2856.0, 0.0) * tungsten;
        assert!(
            (balanced / balanced.element_sum()).truncate().abs_diff_eq([0.3135, 0.3237].into(), 1e-3),
            "{balanced}"
        );
        let tinted = matrix(NEUTRAL_K, 0.5) * Vec3::ONE;
        assert!(tinted.y < tinted.x.min(tinted.z), "{tinted} is not magenta");
    }
}
