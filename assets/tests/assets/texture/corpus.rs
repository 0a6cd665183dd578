//! Public files from other writers, found through `SCONCE_CORPUS`.

use std::path::{Path, PathBuf};

use sconce_assets::texture::{Description, Texture};

use super::{damage, rgba8};

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    fn walk(path: &Path) -> Vec<PathBuf> {
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|entry| walk(&entry.unwrap().path())).collect(),
            Err(_) => vec![path.to_owned()],
        }
    }
    let Some(corpus) = std::env::var_os("SCONCE_CORPUS") else {
        eprintln!("skipped: SCONCE_CORPUS is not set");
        return Vec::new();
    };
    let mut files = walk(&Path::new(&corpus).join(folder));
    files.retain(|file| file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)));
    files.sort();
    assert!(!files.is_empty(), "the corpus has no {folder}");
    files
}

#[test]
fn every_file_opens_or_is_refused_by_its_format() {
    for file in
        [files("dds", "dds"), files("ktx2", "ktx2"), files("env", "exr"), files("env", "hdr")].concat()
    {
        match Description::open(&file).unwrap() {
            (_, Some(texture)) => {
                drop(texture.pixels(texture.mips - 1, texture.layers - 1, texture.faces - 1, 0).unwrap())
            }
            (about, None) => assert!(
                ["P016", "ASTC_3x3x3_UNORM_BLOCK"].contains(&about.format.as_str()),
                "{file:?}: {about}"
            ),
        }
    }
}

#[test]
fn dds_files_match_their_png_answers() {
    let mut wrong = Vec::new();
    for file in files("dds", "dds") {
        let parts = file.iter().map(|part| if part == "images" { "output".as_ref() } else { part });
        let answer = parts.collect::<PathBuf>().with_extension("png");
        let (Ok(answer), (_, Some(texture))) = (image::open(answer), Description::open(&file).unwrap())
        else {
            continue;
        };
        let answer = answer.into_rgba8();
        // A cube's answer is unfolded into a cross.
        let cross = [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)];
        let corners =
            if texture.faces == 6 && answer.width() > texture.size.x { &cross[..] } else { &[(0, 0)] };
        // Nothing in this file marks it as a normal map, so only its stored X and Y can be compared.
        let unmarked_normals = file.ends_with("DX9 BC3n (DXT5nm).dds");
        let channels: &[_] =
            if unmarked_normals { &[(3, 0), (1, 1)] } else { &[(0, 0), (1, 1), (2, 2), (3, 3)] };
        let (width, height) = texture.size.truncate().into();
        let mut worst = 0;
        for (face, (column, row)) in (0..).zip(corners) {
            for (i, found) in (0..).zip(rgba8(&texture, 0, 0, face)) {
                let expected = answer.get_pixel(column * width + i % width, row * height + i / width);
                worst = channels
                    .iter()
                    .map(|&(ours, theirs)| found[ours].abs_diff(expected[theirs]))
                    .fold(worst, u8::max);
            }
        }
        if worst > 2 {
            wrong.push((file, worst));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn radiance_files_read_as_the_image_crate_reads_them() {
    for file in files("env", "hdr") {
        let found = Texture::open(&file).unwrap().pixels(0, 0, 0, 0).unwrap().texels;
        let expected = image::open(&file).unwrap().into_rgba32f();
        assert!(
            found.iter().zip(expected.pixels()).all(|(a, b)| a.abs_diff_eq(b.0.into(), 6e-8)),
            "{file:?}"
        );
    }
}

/// These tests have no ETC1S encoder, so its streams come from here.
#[test]
fn no_mutation_of_an_etc1s_file_panics_and_a_false_size_is_refused() {
    let mut rng = fastrand::Rng::with_seed(5);
    for file in files("ktx2/cts_valid", "ktx2").iter().filter(|file| file.to_string_lossy().contains("BLZE"))
    {
        let file = std::fs::read(file).unwrap();
        (0..500).for_each(|_| crate::fuzzing::targets::use_texture(damage::mutated(&file, &mut rng)));
        let mut boastful = file;
        boastful[20..28].copy_from_slice(bytemuck::bytes_of(&[16_384_u32; 2]));
        assert!(super::refusal(boastful).contains("does not decode to an image of its size"));
    }
}
