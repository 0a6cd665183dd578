//! IES profiles and color look-up tables.

use std::f32::consts::PI;

use glam::{UVec3, Vec3, vec3, vec4};
use sconce_assets::ies::Profile;
use sconce_assets::lut::Lut;

pub const IES: &str = "IESNA:LM-63-2002\n[TEST] Lamp #4\nTILT=NONE\n1 -1 2 3 2 1 2 0 0 0\n1 1 10\n0 45 90\n0 90\n100 50 0\n100 10 0\n";
pub const CUBE: &str = "TITLE \"Warm\"\nLUT_3D_SIZE 2\nDOMAIN_MAX 1 2 4\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 0.9 0.8\n";

fn as_people_save_it(clean: &str) -> [String; 5] {
    [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t").trim_end().to_owned(),
        clean.replace('\n', "  # a remark\n\n"),
    ]
}

#[test]
fn a_profile_is_scaled_mirrored_and_interpolated() {
    let profile = Profile::parse(IES).unwrap();
    assert_eq!(profile.peak_candela(), 200.0);
    for (direction, candela) in [
        (Vec3::NEG_Z, 200.0),
        (vec3(1.0, 0.0, -1.0), 100.0),
        (vec3(-1.0, 0.0, -1.0), 100.0),
        (vec3(0.0, -1.0, -1.0), 20.0),
        (vec3(-1.0, 1.0, -2f32.sqrt()), 60.0),
        (Vec3::Z, 0.0),
    ] {
        assert!((profile.candela(direction.normalize()) - candela).abs() < 0.01, "{direction}");
    }
}

#[test]
fn an_even_lamp_gives_four_pi_lumens_per_candela() {
    for (kind, verticals, horizontals) in
        [(1, "0 180", "0 360"), (1, "0 180", "0 120"), (2, "-180 180", "0 90"), (3, "-90 90", "-180 180")]
    {
        let text = format!(
            "TILT=INCLUDE\n1 1 0 1\n1,-1,1,2,2,{kind},2,0,0,0,1,1,0\n{verticals}\n{horizontals}\n5 5 5 5\nEND\x1a"
        );
        assert!((Profile::parse(&text).unwrap().lumens() - 20.0 * PI).abs() < 0.01, "{text}");
    }
}

#[test]
fn a_cube_lists_red_fastest_and_survives_as_a_volume() {
    let lut = Lut::parse_cube(CUBE).unwrap();
    assert_eq!((lut.size, lut.domain), (UVec3::splat(2), [Vec3::ZERO, vec3(1.0, 2.0, 4.0)]));
    assert_eq!((lut.points[1], lut.points[7]), (vec4(1.0, 0.0, 0.0, 1.0), vec4(1.0, 0.9, 0.8, 1.0)));
    assert_eq!(Lut::from_texture(&lut.texture()).unwrap().points, lut.points);
}

#[test]
fn line_ends_tabs_comments_and_a_bom_change_nothing() {
    for text in as_people_save_it(IES) {
        assert_eq!(Profile::parse(&text).unwrap(), Profile::parse(IES).unwrap());
    }
    for text in as_people_save_it(CUBE) {
        assert_eq!(Lut::parse_cube(&text).unwrap(), Lut::parse_cube(CUBE).unwrap());
    }
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, expected) in [
        ("a.ies", IES.replace("0 45", "50 45"), "line 6: the vertical angles must rise"),
        ("b.ies", IES.replace("100 10 0\n", ""), "line 8: the file ends before"),
        ("c.ies", IES.replace("100 50", "100 50,5"), "line 9: there are more values"),
        ("a.cube", CUBE.replace("0.9", "0,9"), "line 11: expected a number such as 0.5, found \"0,9\""),
        ("b.cube", CUBE.replace("SIZE 2", "SIZE 3"), "line 11: the table ends after 8 of its 27 rows"),
        ("c.cube", CUBE.replace("SIZE 2", "SIZE 9999"), "line 2: LUT_3D_SIZE is 9999, past the limit of 256"),
        ("d.cube", CUBE.replace("SIZE 2", "SIZE 1"), "line 2: LUT_3D_SIZE must"),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let error = if name.ends_with("ies") { Profile::open(&path).err() } else { Lut::open(&path).err() };
        let message = error.unwrap().to_string();
        assert!(message.contains(&format!("{name}: {expected}")), "{message}");
    }
}
