use glam::{UVec2, Vec4, uvec2, vec4};
use sconce_assets::texture::{Difference, Pixels};

fn image(texel: impl Fn(UVec2) -> Vec4) -> Pixels {
    Pixels { size: uvec2(40, 120), texels: (0..40 * 120).map(|i| texel(uvec2(i % 40, i / 40))).collect() }
}

#[test]
fn errors_are_counted_and_located() {
    let changed = image(|at| match at.into() {
        (3, 9) => vec4(0.5, 0.0, 0.0, 1.0),
        (20, 4) => vec4(0.0, 0.25, 0.0, 1.0),
        (7, 30) => Vec4::NAN,
        _ => Vec4::W,
    });
    let found = Difference::between(&image(|_| Vec4::W), &changed, false, 0.0).unwrap();
    assert_eq!((found.max_error, found.max_error_at), (0.5, Some(uvec2(3, 9))));
    assert_eq!((found.differing_pixels, found.non_finite_pixels), (3, 1));
    assert_eq!(found.differing_bounds, Some([uvec2(3, 4), uvec2(20, 30)]));
    assert_eq!(found.mean_error, 0.75 / (3.0 * 4800.0));
    assert_eq!(Difference::between(&image(|_| Vec4::W), &changed, false, 0.3).unwrap().differing_pixels, 2);
    let same = Difference::between(&changed, &changed, true, 0.0).unwrap();
    assert_eq!((same.differing_pixels, same.flip_max), (0, 0.0));
}

/// The expected means are those of NVIDIA's `flip-evaluator` for the same images.
#[test]
fn flip_agrees_with_its_reference_implementation() {
    let ramp = image(|at| vec4(at.x as f32 / 40.0, at.y as f32 / 120.0, 0.5, 1.0));
    let checks = image(|at| {
        if (at / 5).element_sum() % 2 == 0 { vec4(0.6, 0.5, 0.4, 1.0) } else { vec4(0.2, 0.5, 0.7, 1.0) }
    });
    let flip = |a: &Pixels, b: &Pixels| Difference::between(a, b, false, 0.0).unwrap().flip_mean;
    assert!((flip(&ramp, &checks) - 0.76240).abs() < 2e-4, "{}", flip(&ramp, &checks));
    assert!((flip(&image(|_| Vec4::W), &image(|_| Vec4::ONE)) - 0.96734).abs() < 2e-4);
}
