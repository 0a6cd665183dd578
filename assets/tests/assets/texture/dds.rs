use glam::UVec3;
use sconce_assets::texture::{Description, Texture};

use super::write::{Dds, noise};
use super::{refusal, rgba8};

#[test]
fn odd_mips_of_a_cube_array_are_found_without_a_copy() {
    // 10x10 in BC1 is 9, 4, 1 and 1 blocks.
    let data = noise(1, 15 * 8 * 12);
    let file = Dds { mips: 4, dx10: Some([72, 3, 4, 2, 0]), ..Dds::dxgi(0, [10, 10, 1]) }.file(&data);
    let first_byte = file[148..].as_ptr();
    let texture = Texture::decode(file).unwrap();
    assert_eq!((texture.mips, texture.layers, texture.faces, texture.srgb), (4, 2, 6, Some(true)));
    assert_eq!(texture.surface(0, 0, 0).as_ptr(), first_byte);
    assert_eq!(texture.surface(1, 1, 2), &data[(8 * 15 + 9) * 8..][..32]);
    assert_eq!((texture.mip_size(2), texture.format.vulkan(true)), (UVec3::new(2, 2, 1), Some(134)));
    assert_eq!(texture.pixels(0, 2, 0, 0).unwrap_err().to_string(), "there is no layer 2: the last is 1");
}

#[test]
fn a_volume_halves_in_depth() {
    let header = Dds { mips: 3, caps2: 0x20_0000, ..Dds::masked(0x2_0000, 8, [255, 0, 0, 0], [2, 1, 4]) };
    let texture = Texture::decode(header.file(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])).unwrap();
    assert_eq!((texture.surface(1, 0, 0), texture.surface(2, 0, 0)), (&[9, 10][..], &[11][..]));
    assert_eq!(rgba8(&texture, 2, 0, 0), [[11, 11, 11, 255]]);
}

#[test]
fn masks_describe_any_layout() {
    let texel = |flags, bits, masks, data: &[u8]| {
        rgba8(&Texture::decode(Dds::masked(flags, bits, masks, [1, 1, 1]).file(data)).unwrap(), 0, 0, 0)[0]
    };
    assert_eq!(texel(0x40, 8, [0xe0, 0x1c, 3, 0], &[0xe1]), [255, 0, 85, 255]);
    assert_eq!(texel(0x40, 32, [0xff_0000, 0xff00, 0xff, 0xff00_0000], &[1, 2, 3, 4]), [3, 2, 1, 255]);
    assert_eq!(texel(0x2_0001, 8, [0x0f, 0, 0, 0xf0], &[0x5f]), [255, 255, 255, 85]);
    assert_eq!(texel(0x2, 8, [0, 0, 0, 0xff], &[7]), [0, 0, 0, 7]);
    assert_eq!(texel(0x8_0000, 16, [0xff, 0xff00, 0, 0], &[0x81, 0x7f]), [0, 255, 128, 255]);
    assert!(refusal(Dds::masked(0x40, 8, [0xa0, 0, 0, 0], [1, 1, 1]).file(&[0])).contains("masks"));
}

#[test]
fn headers_that_are_slightly_wrong_are_corrected_and_noted() {
    let read = |header: Dds, length| Description::decode(header.file(&noise(1, length))).unwrap().0;
    let bc1 = Dds::fourcc(b"DXT1", [8, 8, 1]);
    for mips in [0, 3, 5, u32::MAX] {
        let about = read(Dds { mips, ..bc1 }, 7 * 8);
        assert_eq!((about.mips, about.notes.len(), about.color_space), (4, 1, None));
    }
    assert_eq!(read(Dds { mips: 4, ..bc1 }, 4 * 8).mips, 1);
    assert_eq!(read(Dds { dx10: Some([71, 3, 4, 6, 0]), ..Dds::dxgi(0, [4, 4, 1]) }, 6 * 8).layers, 1);
    let partial = read(Dds { caps2: 0x200 | 0x400 | 0x1000, ..bc1 }, 2 * 4 * 8);
    assert_eq!((partial.layers, partial.faces), (2, 1));

    let padded =
        Dds::masked(0x40, 24, [0xff, 0xff00, 0xff_0000, 0], [1, 2, 1]).file(&[1, 2, 3, 0, 4, 5, 6, 0]);
    assert_eq!(rgba8(&Texture::decode(padded).unwrap(), 0, 0, 0), [[1, 2, 3, 255], [4, 5, 6, 255]]);
}

#[test]
fn a_refused_format_is_named_and_still_described() {
    let file = Dds::dxgi(103, [64, 32, 1]).file(&[]);
    assert_eq!(refusal(file.clone()), "the format NV12 is not supported");
    let (about, texture) = Description::decode(file).unwrap();
    assert_eq!((about.format.as_str(), about.width, about.height), ("NV12", 64, 32));
    assert!(about.refused.is_some() && texture.is_none());
}
