use glam::{UVec3, Vec4, vec4};
use sconce_assets::texture::{Format, Texture, linear_from_srgb};

use super::write::{Dds, Ktx, noise};

fn first_texel(vk: u32, block: &[u8]) -> Vec4 {
    Texture::decode(Ktx::new(vk, [1, 1, 0]).file(&[block])).unwrap().pixels(0, 0, 0, 0).unwrap().texels[0]
}

#[test]
fn texels_decode_to_the_values_of_the_specification() {
    let cases: &[(u32, &[u8], Vec4)] = &[
        (1, &[0xf5], vec4(1.0, 1.0 / 3.0, 0.0, 1.0)),
        (4, &0xf800u16.to_le_bytes(), vec4(1.0, 0.0, 0.0, 1.0)),
        (8, &0x001fu16.to_le_bytes(), vec4(0.0, 0.0, 1.0, 0.0)),
        (17, &[0x80, 0x7f], vec4(-1.0, 1.0, 0.0, 1.0)),
        (30, &[255, 51, 0], vec4(0.0, 0.2, 1.0, 1.0)),
        (64, &0x4000_03ffu32.to_le_bytes(), vec4(1.0, 0.0, 0.0, 1.0 / 3.0)),
        (76, &0xc100u16.to_le_bytes(), vec4(-2.5, 0.0, 0.0, 1.0)),
        (122, &(0x3c0u32 | 0x400 << 11 | 0x1c0 << 22).to_le_bytes(), vec4(1.0, 2.0, 0.5, 1.0)),
        (123, &(256u32 | 128 << 9 | 17 << 27).to_le_bytes(), vec4(2.0, 1.0, 0.0, 1.0)),
        (1_000_156_008, &[0xc0, 0xff, 0x3f, 0x00], vec4(1.0, 0.0, 0.0, 1.0)),
        // EAC: base 100, multiplier 2, table 0, and a first index of 7, whose modifier is 14.
        (153, &[100, 0x20, 0xe0, 0, 0, 0, 0, 0], vec4((804.0 + 14.0 * 16.0) / 2047.0, 0.0, 0.0, 1.0)),
        // An ASTC block of one HDR color.
        (
            1_000_066_000,
            &[0xfc, 255, 255, 255, 255, 255, 255, 255, 0, 0x48, 0, 0x38, 0, 0, 0, 0x3c],
            vec4(8.0, 0.5, 0.0, 1.0),
        ),
    ];
    for &(vk, block, expected) in cases {
        let found = first_texel(vk, block);
        assert!(found.abs_diff_eq(expected, 1e-6), "VkFormat {vk}: {found}");
    }
}

#[test]
fn integers_are_whole_in_linear_output() {
    let texture = Texture::decode(Ktx::new(75, [1, 1, 0]).file(&[&(-1234i16).to_le_bytes()])).unwrap();
    let linear = texture.linear(texture.pixels(0, 0, 0, 0).unwrap(), false);
    assert_eq!(linear.texels, [vec4(-1234.0, -1234.0, -1234.0, 1.0)]);
    assert_eq!(texture.format.vulkan(false), None);
}

#[test]
fn every_format_expands_to_the_same_values_in_a_format_that_is_sampled() {
    let size = UVec3::new(27, 14, 2);
    let data = |format: Format| noise(1, format.surface_bytes(size));
    let numbers = (1..200).chain(
        [1_000_066_000, 1_000_156_000, 1_000_340_000, 1_000_464_000, 1_000_470_000]
            .into_iter()
            .flat_map(|n| n..n + 30),
    );
    let ktx =
        numbers.filter_map(|n| Some(Ktx::new(n, size.into()).file(&[&data(Format::from_vulkan(n)?.0)])));
    let dds = (1..200).filter_map(|n| Some(Dds::dxgi(n, size.into()).file(&data(Format::from_dxgi(n)?.0))));
    let mut untested = Format::all().to_vec();
    for texture in ktx.chain(dds).map(|file| Texture::decode(file).unwrap()) {
        untested.retain(|&format| format != texture.format);
        let stored = texture.pixels(0, 0, 0, 1).unwrap().texels;
        for srgb in [false, true] {
            let expanded = texture.expanded(srgb);
            assert!(expanded.format.vulkan(srgb).is_some());
            let made_linear = srgb
                && expanded.format.is_float()
                && !texture.format.is_float()
                && !texture.format.is_signed();
            for (&stored, found) in stored.iter().zip(expanded.pixels(0, 0, 0, 1).unwrap().texels) {
                let expected = if made_linear { linear_from_srgb(stored) } else { stored };
                let close =
                    found.cmpeq(expected) | (found - expected).abs().cmple(Vec4::splat(0.501 / 255.0));
                let both_nan = found.is_nan_mask() & expected.is_nan_mask();
                assert!((close | both_nan).all(), "{}: {found} for {expected}", texture.format.name());
            }
        }
    }
    assert_eq!(
        untested.iter().map(|format| format.name()).collect::<Vec<_>>(),
        ["UYVY", "RGBE"],
        "these have no number"
    );
}
