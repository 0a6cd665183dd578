//! What each self-checking model asks of a renderer.

use glam::Vec3;
use sconce::stage::Moment;
use sconce_renderer::settings::View::{Albedo, Depth, Emissive, Normal, Radiance};

use super::Viewer;
use crate::fixture::first;

fn is_red(color: &Vec3) -> bool {
    color.x > 0.2 && color.x > 4.0 * color.y.max(color.z)
}

fn is_green(color: &Vec3) -> bool {
    is_red(&Vec3::new(color.y, color.x, color.z))
}

fn is_black(color: &Vec3) -> bool {
    color.max_element() < 0.02
}

#[test]
fn geometry_and_texture_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    for (name, at, half) in [
        ("TextureSettingsTest", [0.0; 2], 6.0),
        ("AlphaBlendModeTest", [-2.6, 0.0], 0.1),
        ("AlphaBlendModeTest", [-1.08, 0.0], 0.1),
        ("NegativeScaleTest", [0.0; 2], 5.0),
    ] {
        viewer.open_under_white_sky(name);
        assert_eq!(viewer.count(Radiance, at, half, is_red), 0, "{name} shows a red cross");
        assert!(viewer.count(Radiance, at, half, is_green) > 20, "{name} shows no green tick");
    }
    for y in [-1.0, -2.25, -3.5] {
        viewer.assert_alike(Normal, [[1.0, y], [3.0, y]], 0.3, 0.03);
    }

    viewer.open("AlphaBlendModeTest");
    for (x, arrow) in [(0.0, 1.55), (1.5, 1.1), (3.0, 0.65)] {
        let [below, above] = [-0.1, 0.1].map(|step| viewer.median(Depth, [x, arrow + step], 0.02).x);
        assert!((below - 20.0).abs() < 0.01 && above > 20.1, "the mask at {x} does not end at its arrow");
    }

    viewer.open("Unicode❤♻Test");
    let (at, half) = viewer.wearer(|it| f32::from(it.name == "Unicode❤♻Material"));
    assert_eq!(viewer.session().stage().scene.materials[0].name, "Unicode❤♻Material");
    assert!(
        [is_red, is_green].iter().all(|is| viewer.count(Albedo, at, half, *is) > 3),
        "its texture is missing"
    );

    viewer.open("VertexColorTest");
    let is_mixed = |it: &Vec3| it.min_element() < 0.1 && it.element_sum() - it.max_element() > 0.5;
    assert_eq!(viewer.count(Albedo, [0.0; 2], 1.1, is_mixed), 0);
    assert!(viewer.count(Albedo, [0.0; 2], 1.1, is_red) > 100);

    viewer.open("TextureCoordinateTest");
    for [x, y] in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]] {
        let [outer, inner] = [1.05, 0.45].map(|out| viewer.count(Albedo, [x * out, y * out], 0.12, is_black));
        assert!(outer > 4 * inner + 20, "the chequers at {x}, {y} are not in the outer corner");
    }

    viewer.open("TextureTransformTest");
    for (x, color) in [(-1.1, Vec3::Y), (0.0, Vec3::Z), (1.1, Vec3::Y + Vec3::Z)] {
        let found = viewer.median(Albedo, [x, 0.55], 0.45);
        viewer.assert_near(found / found.max_element(), color, 0.05);
    }
    for marker in [
        "Rotation - Correct",
        "Scale - Correct",
        "All - Correct",
        "Rotation - Not Supported",
        "Scale - Not Supported",
    ] {
        let [x, y] = viewer.center(marker);
        let arrow = viewer.count(Albedo, [x - 0.08, y + 0.12], 0.05, is_black);
        assert_eq!(arrow > 0, marker.ends_with("Correct"), "{marker}");
    }

    viewer.open("TextureLinearInterpolationTest");
    viewer.assert_alike(Emissive, [[-1.5, -1.0], [1.5, -1.0]], 0.3, 0.02);

    viewer.open("NormalTangentTest");
    for (x, y) in [-0.8, 0.0, 0.8].into_iter().flat_map(|x| [0.8, 0.4, 0.0, -0.4, -0.8].map(|y| (x, y))) {
        viewer.assert_alike(Normal, [[x - 0.16, y], [x + 0.16, y]], 0.07, 0.06);
    }

    viewer.open("MeshoptCubeTest");
    for (x, y) in [0.0, 4.0, 8.0, 12.0].into_iter().flat_map(|x| [0.0, 4.0, 8.0, 12.0].map(|y| (x, y))) {
        viewer.assert_alike(Albedo, [[0.0, 16.0], [x, y]], 0.6, 0.03);
    }

    viewer.open("OrientationTest");
    for pair in ["X1", "X2", "Y1", "Y2", "Z1", "Z2"] {
        let session = &*viewer.session();
        let arrow =
            session.tree().world_from_local(session.document(), first(session, &format!("Arrow{pair}")));
        let target = crate::fixture::center(session, first(session, &format!("Target{pair}")));
        let way = arrow.inverse().transform_point3(target).normalize();
        assert!(way.abs().max_element() > 0.995, "arrow {pair} misses its target, at {way}");
    }
}

#[test]
fn material_and_light_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    viewer.open("EmissiveStrengthTest");
    for (x, strength) in [(-6.0, 1.0), (-3.0, 2.0), (0.0, 4.0), (3.0, 8.0), (6.0, 16.0)] {
        let found = viewer.median(Radiance, [x, 0.0], 0.2);
        viewer.assert_near(found, Vec3::new(0.1, 0.5, 0.9) * strength, 0.01);
    }

    viewer.open("UnlitTest");
    let orange = viewer.median(Albedo, [-1.2, 0.0], 0.1);
    viewer.patch(Radiance, [-1.2, 0.0], 0.7).into_iter().for_each(|it| viewer.assert_near(it, orange, 0.01));

    viewer.open("PrimitiveModeNormalsTest");
    // With no light, only the points and lines that have no normals show.
    let shown =
        [-4.0, -1.5, 1.0, 4.0, 6.5, 9.0].map(|x| viewer.count(Radiance, [x, 3.0], 0.5, |it| it.x > 0.5) > 0);
    assert_eq!(shown, [true, true, false, false, false, false]);

    viewer.open("PointLightIntensityTest");
    let [red, green, blue, mixed, white, gray] =
        [[-2.25, 0.0], [0.0, 0.0], [2.25, 0.0], [-2.25, -2.5], [0.0, -2.5], [2.25, -2.5]]
            .map(|at| viewer.median(Radiance, at, 0.1));
    assert!(white.x > 1.0);
    [red + green + blue, mixed, gray * 2.0].into_iter().for_each(|it| viewer.assert_near(it, white, 0.01));

    viewer.open("AnisotropyRotationTest");
    viewer.add_sun_from_the_front();
    for at in [[-1.5, -1.0], [-1.5, 1.0], [1.5, -1.0], [1.5, 0.0]] {
        let slant = viewer.stretch(at, 0.4).to_angle().to_degrees() / 2.0;
        assert!(slant.abs() < 8.0, "the highlight at {at:?} slants by {slant} degrees");
    }

    viewer.open("AnisotropyStrengthTest");
    viewer.add_sun_from_the_front();
    let [round, long] = [0.0, 1.0].map(|strength| {
        let (at, half) = viewer.wearer(|it| -(it.anisotropy - strength).abs() - (it.roughness - 0.33).abs());
        viewer.stretch(at, half * 0.7).x
    });
    assert!(round.abs() < 0.1 && long > 0.5, "{round} {long}");

    // Head-on, full strength widens the lobe from roughness squared to 1 along one axis, and dims it by as much.
    viewer.open("AnisotropyDiscTest");
    viewer.add_sun_from_the_front();
    for roughness in [0.5_f32, 1.0] {
        let ([x, y], half) = viewer.wearer(|it| it.anisotropy - (it.roughness - roughness).abs());
        let [plain, full] = [-0.5, 0.5].map(|side| {
            let out = f64::from(half) * side;
            viewer.median(Radiance, [x + out * 1.3, y - out], half * 0.05)
        });
        viewer.assert_near(full, plain * roughness * roughness, 0.05);
    }

    viewer.open_under_white_sky("SheenTestGrid");
    let (at, half) = viewer.wearer(|it| it.sheen_color.y + it.sheen_roughness);
    let [middle, rim] =
        [0.0, 0.9].map(|out| viewer.median(Radiance, [at[0] + f64::from(half) * out, at[1]], half * 0.03));
    assert!(rim.y > 1.5 * middle.y, "the rim is {rim}, and the middle {middle}");

    viewer.open("DiffuseTransmissionTest");
    let row = ["001", "002", "003", "004", "005"].map(|plane| viewer.center(&format!("Plane{plane}")));
    let mut passed = row.map(|at| viewer.median(Radiance, at, 0.2).x);
    passed.sort_by(f32::total_cmp);
    assert!(passed[4] > 0.0);
    (0..5).for_each(|step| {
        viewer.assert_near(Vec3::splat(passed[step]), Vec3::splat(passed[4] * step as f32 / 4.0), 0.02)
    });

    viewer.open_under_white_sky("SpecularTest");
    for (x, y) in [-0.01, 0.1, 0.21, 0.32].into_iter().flat_map(|x| [0.33, 0.11, -0.11].map(|y| (x, y))) {
        viewer.assert_alike(Radiance, [[x, y], [x, y - 0.11]], 0.03, 0.05);
    }

    viewer.open_under_white_sky("ClearCoatTest");
    for row in ["", "R2_", "R3_"] {
        let [base, coated, coat] = ["BaseLayer", "ClearCoat", "CoatOnly"].map(|column| {
            let at = viewer.center(&format!("{row}{column}Sample"));
            viewer.median(Radiance, at, 0.05)
        });
        viewer.assert_near(coated, base * 0.96 + Vec3::splat(0.04), 0.05);
        assert!(coat.max_element() < 0.06);
    }
}

#[test]
fn glass_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    viewer.open_under_white_sky("AttenuationTest");
    for x in [-3.5, -2.0, 0.0, 2.5, 6.0] {
        let [sample, rows @ ..] =
            [6.0, 3.0, 0.0, -3.0, -6.0].map(|y| viewer.median(Radiance, [x + 0.06, y + 0.06], 0.05));
        rows.into_iter().for_each(|found| viewer.assert_near(found, sample, 0.06));
    }

    viewer.open_under_white_sky("TransmissionRoughnessTest");
    let mut sharpness = |at| {
        let patch = viewer.patch(Radiance, at, 0.035);
        patch
            .chunks(24)
            .flat_map(|row| row.windows(2))
            .map(|pair| pair[0].distance(pair[1]))
            .fold(0.0, f32::max)
    };
    let [smooth, rough, rough_air] = [[-0.24, 0.0], [0.64, 0.0], [0.64, -0.22]].map(&mut sharpness);
    assert!(rough < 0.5 * smooth && rough < 0.5 * rough_air, "{smooth} {rough} {rough_air}");

    viewer.open_under_white_sky("TransmissionOrderTest");
    for (x, y) in [-2.0, 0.0, 2.0].into_iter().flat_map(|x| [0.0, 1.25, 2.5].map(|y| (x, y))) {
        let letter = viewer.count(Radiance, [x, y], 0.3, |it| it.x > it.z);
        assert!(letter > 20, "the letter at {x}, {y} is hidden by the glass");
    }
}

#[test]
fn animation_checks_pass() {
    let Some(mut viewer) = Viewer::new() else { return };
    let seek = |viewer: &mut Viewer, name: &str, time_s| {
        viewer.session().seek(Some(Moment { animation: name.into(), time_s }))
    };
    viewer.open("InterpolationTest");
    for (name, scale) in [("Step Scale", 1.0), ("Linear Scale", 0.75), ("CubicSpline Scale", 0.84375)] {
        seek(&mut viewer, name, 0.125);
        let cubes = &viewer.session().stage().scene.instances[..9];
        let least = cubes.iter().map(|it| it.world_from_local.x_axis.length()).fold(1.0, f64::min);
        assert!((least - scale).abs() < 1e-4, "{name}: {least}");
    }

    viewer.open("MorphStressTest");
    let raised = |viewer: &mut Viewer| {
        (0..8)
            .filter(|block| viewer.median(Depth, [-1.75 + 0.5 * f64::from(*block), 1.0], 0.02).x > 0.0)
            .collect::<Vec<_>>()
    };
    assert!(raised(&mut viewer).is_empty());
    seek(&mut viewer, "Individuals", 0.0);
    let length_s = viewer.session().moment_or_first().unwrap().1;
    for block in 0..8 {
        seek(&mut viewer, "Individuals", length_s * (block as f32 + 0.5) / 8.0);
        assert_eq!(raised(&mut viewer), [block]);
    }

    viewer.open("AnimatedColorsCube");
    let name = viewer.session().moment_or_first().unwrap().0.animation;
    let colors = [0.0, 1.0].map(|time_s| {
        seek(&mut viewer, &name, time_s);
        viewer.session().stage().scene.materials.iter().map(|it| it.base_color).collect::<Vec<_>>()
    });
    assert_ne!(colors[0], colors[1]);
}
