//! `texture`, `inspect`, `diff` and `render --dump`, as a script runs them.

use std::collections::HashSet;

use sconce_assets::texture::Texture;
use serde_json::Value;

use crate::fixture::*;

/// A 2x1 DDS file in a DXGI format, with two mips.
fn dds(dxgi: u32, texels: &[u8]) -> Vec<u8> {
    let mut header = [0; 37];
    (header[0], header[21]) = (u32::from_le_bytes(*b"DDS "), u32::from_le_bytes(*b"DX10"));
    (header[3], header[4], header[7], header[32]) = (1, 2, 2, dxgi);
    [bytemuck::cast_slice(&header), texels].concat()
}

#[test]
fn a_surface_is_written_as_stored_or_as_linear_and_the_two_compare_equal() {
    let project = Project::new(false);
    project.write("a.dds", dds(29, &[188, 0, 255, 255, 0, 0, 0, 255, 1, 2, 3, 4]));
    project.ok("texture a.dds -o mip.png --mip 1");
    assert_eq!(png(&project.path("mip.png")).into_raw(), [1, 2, 3, 4]);
    project.ok("texture a.dds -o a.exr");
    let linear = Texture::open(&project.path("a.exr")).unwrap().pixels(0, 0, 0, 0).unwrap();
    assert!((linear.texels[0].x - 0.502_886).abs() < 1e-5);

    let diff = |arguments| serde_json::from_str::<Value>(&project.ok(arguments)).unwrap();
    project.ok("texture a.dds -o a.png");
    assert_eq!(diff("diff a.png a.exr --json")["differing_pixels"], 0);
    project.write("b.dds", dds(29, &[188, 0, 255, 255, 0, 51, 0, 255, 1, 2, 3, 4]));
    assert_eq!(diff("diff a.png b.dds --json -o heat.png")["max_error_at"], serde_json::json!([1, 0]));
    assert_eq!(png(&project.path("heat.png")).dimensions(), (2, 1));
}

#[test]
fn mistakes_name_the_file_and_leave_no_output() {
    let project = Project::new(false);
    project.write("a.dds", dds(61, &[1, 2, 3]));
    project.write("cut.dds", dds(61, &[1]));
    project.write("video.dds", dds(103, &[]));
    for (arguments, status, expected) in [
        ("texture a.dds -o out.png --mip 2", 2, "a.dds: there is no mip 2: the last is 1"),
        ("texture a.dds -o out.jpg", 2, "must end in .png or .exr"),
        ("texture cut.dds -o out.png", 1, "cut.dds: the file is cut short"),
        ("diff a.dds video.dds -o out.png", 1, "video.dds: the format NV12 is not supported"),
    ] {
        let output = project.run(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(expected), "{arguments}: {output:?}");
        assert!(!project.path("out.png").exists(), "{arguments}");
    }
    let about: Value = serde_json::from_str(&project.ok("inspect video.dds --json")).unwrap();
    assert_eq!((about["format"].as_str(), about["width"].as_u64()), (Some("NV12"), Some(2)));
}

#[test]
fn a_dumped_target_is_values_in_an_exr_and_a_picture_in_a_png() {
    let project = Project::new(true);
    let dump = |target: &str, file: &str| {
        project.ok(&format!("render room.glb --size 96x64 --eye 0,4,5 --dump {target} -o {file}"));
        project.path(file)
    };
    let metres = Texture::open(&dump("depth", "depth.exr")).unwrap().pixels(0, 0, 0, 0).unwrap();
    assert!((5.0..7.0).contains(&metres.texels[32 * 96 + 48].x));
    // The floor's grey of 0.7 is 218 in sRGB, and its normal points up.
    for (target, expected) in [("albedo", [218, 218, 218, 255]), ("normal", [128, 255, 128, 255])] {
        let floor = png(&dump(target, "shown.png")).get_pixel(48, 50).0;
        assert!(floor.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{target}: {floor:?}");
    }
    for target in ["depth", "hiz:1", "shadow-atlas", "shadow-atlas-hiz:1"] {
        let greys: HashSet<u8> = png(&dump(target, "shown.png")).pixels().map(|pixel| pixel.0[0]).collect();
        assert!(greys.len() > 8, "{target}: {greys:?}");
    }
}
