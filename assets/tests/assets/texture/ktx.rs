use sconce_assets::texture::{Format, Texture};

use super::write::{Ktx, noise, solid_uastc};
use super::{refusal, rgba8};

#[test]
fn supercompressed_levels_read_like_plain_ones() {
    let (top, last) = (noise(1, 2 * 2 * 4 * 12), noise(2, 4 * 12));
    for scheme in [0, 2, 3] {
        let header = Ktx { layers: 2, cube: true, scheme, srgb: true, ..Ktx::new(43, [2, 2, 0]) };
        let texture = Texture::decode(header.file(&[&top, &last])).unwrap();
        assert_eq!((texture.format, texture.srgb), (Format::RGBA8, Some(true)));
        assert_eq!((texture.surface(0, 0, 3), texture.surface(1, 1, 1)), (&top[48..64], &last[28..32]));
    }
}

#[test]
fn orientation_and_swizzle_are_honoured() {
    let read = |keys| {
        let texture = Texture::decode(Ktx { keys, ..Ktx::new(9, [2, 2, 0]) }.file(&[&[1, 2, 3, 4]])).unwrap();
        rgba8(&texture, 0, 0, 0)
    };
    let grey = |values: [u8; 4]| values.map(|v| [v, v, v, 255]);
    assert_eq!(read(&[("KTXorientation", "rd")]), grey([1, 2, 3, 4]));
    assert_eq!(read(&[("KTXorientation", "ru")]), grey([3, 4, 1, 2]));
    assert_eq!(read(&[("KTXorientation", "ld")]), grey([2, 1, 4, 3]));
    assert_eq!(read(&[("KTXswizzle", "10gr")])[1], [255, 0, 0, 2]);
}

#[test]
fn uastc_goes_to_the_bc_format_of_its_channels() {
    let cases = [
        (3, "BC7_UNORM", [200, 100, 50, 20]),
        (4, "BC4_UNORM", [200, 200, 200, 255]),
        (5, "BC5_UNORM", [200, 20, 0, 255]),
        (6, "BC5_UNORM", [200, 100, 0, 255]),
    ];
    for (channel, format, expected) in cases {
        let header = Ktx { model: 166, channel, scheme: 3, ..Ktx::new(0, [3, 0, 0]) };
        let texture = Texture::decode(header.file(&[&solid_uastc([200, 100, 50, 20])])).unwrap();
        assert_eq!((texture.format.name(), rgba8(&texture, 0, 0, 0)), (format, vec![expected; 3]));
    }
    let header = Ktx { model: 166, channel: 5, keys: &[("KTXswizzle", "ra01")], ..Ktx::new(0, [1, 1, 0]) };
    let texture = Texture::decode(header.file(&[&solid_uastc([200, 100, 50, 20])])).unwrap();
    assert_eq!(rgba8(&texture, 0, 0, 0), [[200, 20, 0, 255]]);
}

#[test]
fn a_refused_format_is_named() {
    assert_eq!(refusal(Ktx::new(112, [1, 1, 0]).file(&[&[0; 8]])), "the format R64_SFLOAT is not supported");
    assert!(
        refusal(Ktx { model: 164, ..Ktx::new(1_000_054_000, [8, 8, 0]) }.file(&[&[0; 32]])).contains("PVRTC")
    );
}
