use image::ImageFormat::{Jpeg, OpenExr, Png, Tga, WebP};
use sconce_assets::texture::Texture;

use super::refusal;
use super::write::{self, Dds, Ktx, noise, solid_uastc};
use crate::fuzzing::targets::use_texture;

pub fn containers() -> Vec<Vec<u8>> {
    let uastc = [solid_uastc([1, 2, 3, 4]); 4];
    vec![
        Dds::fourcc(b"DXT2", [7, 5, 1]).file(&noise(1, 64)),
        Dds::masked(0x41, 16, [0xf00, 0xf0, 0xf, 0xf000], [5, 3, 1]).file(&noise(2, 30)),
        Dds::masked(0x2_0001, 16, [0xff, 0xff, 0xff, 0xff00], [5, 3, 1]).file(&noise(2, 30)),
        Dds::masked(0x20, 8, [0; 4], [2, 2, 1]).file(&noise(3, 1028)),
        Dds::dxgi(96, [5, 5, 2]).file(&noise(4, 128)),
        Dds { dx10: Some([138, 3, 4, 1, 0]), ..Dds::dxgi(0, [4, 4, 1]) }.file(&noise(5, 96)),
        Ktx { keys: &[("KTXorientation", "lu"), ("KTXswizzle", "bgr1")], ..Ktx::new(149, [5, 4, 0]) }
            .file(&[&noise(6, 16), &noise(7, 8)]),
        Ktx { scheme: 2, layers: 2, ..Ktx::new(23, [8, 8, 0]) }.file(&[&noise(8, 48).repeat(8)]),
        Ktx { scheme: 3, ..Ktx::new(97, [2, 2, 2]) }.file(&[&[9; 64], &[9; 8]]),
        Ktx { model: 166, ..Ktx::new(0, [8, 8, 0]) }.file(&[uastc.as_flattened()]),
        Ktx { model: 167, ..Ktx::new(1_000_066_000, [4, 4, 0]) }
            .file(&[&[0xfc, 255, 255, 255, 255, 255, 255, 255, 0, 60, 0, 60, 0, 60, 0, 60]]),
        write::radiance("-Y", &[[1, 2, 3, 130]; 3]),
    ]
}

pub fn mutated(file: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..file.len() - 4);
        match rng.u8(..3) {
            0 => file[at] = rng.u8(..),
            1 => file[at] ^= 1 << rng.u8(..8),
            _ => file[at & !3..][..4]
                .copy_from_slice(&[0, 1, 6, 1 << 31, u32::MAX][rng.usize(..5)].to_le_bytes()),
        }
    }
    file
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in containers() {
        Texture::decode(file.clone()).unwrap();
        for length in 0..file.len() {
            assert!(Texture::decode(file[..length].to_vec()).is_err(), "{length} of {} bytes", file.len());
        }
    }
}

#[test]
fn no_mutation_panics() {
    let mut rng = fastrand::Rng::with_seed(5);
    for file in containers() {
        (0..2000).for_each(|_| use_texture(mutated(&file, &mut rng)));
    }
    for file in [Png, Jpeg, WebP, Tga, OpenExr].map(write::picture) {
        (0..file.len()).for_each(|length| use_texture(file[..length].to_vec()));
        (0..100).for_each(|_| use_texture(mutated(&file, &mut rng)));
    }
}

#[test]
fn a_header_that_promises_too_much_is_refused_by_its_numbers() {
    let huge = [16_384, 16_384, 1];
    assert!(
        refusal(Dds::dxgi(28, huge).file(&[0; 64])).contains("needs at least 1073741972 bytes but has 212")
    );
    assert!(refusal(Dds::dxgi(2, [65_536; 3]).file(&[])).contains("past the limit"));
    assert!(refusal(Dds::dxgi(61, [70_000, 1, 1]).file(&[])).contains("the longest side is 70000"));
    for scheme in [0, 2, 3] {
        let mut file = Ktx { scheme, ..Ktx::new(37, huge) }.file(&[&[0; 64]]);
        file[96..100].copy_from_slice(&(1u32 << 30).to_le_bytes());
        assert!(refusal(file).contains("mip 0 needs 1073741824 bytes"));
    }
    assert!(refusal(b"#?RADIANCE\n\n-Y 20000 +X 30000\n".to_vec()).contains("row 0 of 20000"));
    let mut tga = write::picture(Tga);
    tga[12..16].copy_from_slice(&[0, 64, 0, 64]);
    assert!(refusal(tga).contains("cut short"));
}
