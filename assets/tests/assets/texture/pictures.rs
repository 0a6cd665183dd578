use glam::{UVec2, Vec4, vec4};
use image::ImageFormat::{Jpeg, OpenExr, Png, Tga, WebP};
use sconce_assets::texture::{Pixels, Texture};

use super::{refusal, rgba8, write};

#[test]
fn single_images_open_by_their_content() {
    for format in [Png, Jpeg, WebP, Tga, OpenExr] {
        let found = rgba8(&Texture::decode(write::picture(format)).unwrap(), 0, 0, 0);
        assert_eq!(found.len(), 45);
        assert!(found[22].iter().zip([255, 102, 0, 255]).all(|(a, b)| a.abs_diff(b) <= 2), "{format:?}");
    }
    assert!(refusal(b"Some notes, which are not a picture at all.".to_vec()).starts_with("not a DDS"));
}

#[test]
fn an_exr_shows_a_lone_channel_or_its_first_color_layer_within_its_display_window() {
    use exr::prelude::*;
    let read = |channels: &[(&str, f32)]| {
        let list = channels.iter().map(|&(name, value)| AnyChannel::new(name, FlatSamples::F32(vec![value])));
        let mut image = Image::from_channels((1, 1), AnyChannels::sort(list.collect()));
        image.attributes.display_window = IntegerBounds::new((-1, 0), (2, 1));
        let mut file = std::io::Cursor::new(Vec::new());
        image.write().to_buffered(&mut file).unwrap();
        Texture::decode(file.into_inner()).unwrap().pixels(0, 0, 0, 0).unwrap().texels
    };
    assert_eq!(read(&[("Z", 7.0)]), [Vec4::ZERO, vec4(7.0, 7.0, 7.0, 1.0)]);
    assert_eq!(read(&[("A", 0.5), ("Y", 2.0)])[1], vec4(2.0, 2.0, 2.0, 0.5));
    assert_eq!(
        read(&[("Depth.Z", 9.0), ("Lit.R", 1.0), ("Lit.G", 2.0), ("Lit.B", 3.0)])[1],
        vec4(1.0, 2.0, 3.0, 1.0)
    );
}

#[test]
fn radiance_values_are_exact_however_bright() {
    let column = |axis, rows: &[[u8; 4]]| {
        let texels = Texture::decode(write::radiance(axis, rows)).unwrap().pixels(0, 0, 0, 0).unwrap().texels;
        [texels[7], texels[15]]
    };
    let (dim, dim_value) = ([128, 65, 0, 129], vec4(1.0, 65.0 / 128.0, 0.0, 1.0));
    assert_eq!(column("-Y", &[dim, [255, 0, 0, 144]]), [dim_value, vec4(65_280.0, 0.0, 0.0, 1.0)]);
    assert_eq!(column("-Y", &[dim, [128, 0, 0, 149]]), [dim_value, vec4(1_048_576.0, 0.0, 0.0, 1.0)]);
    assert_eq!(column("+Y", &[dim, [0; 4]]), [Vec4::W, dim_value]);
}

#[test]
fn saved_pixels_read_back_and_a_failure_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let pixels = Pixels { size: UVec2::new(1, 2), texels: vec![vec4(-1.0, 0.2, 1e6, 0.4), Vec4::ONE] };
    let (exr, png) = (folder.path().join("a.exr"), folder.path().join("a.png"));
    pixels.save_exr(&exr).unwrap();
    pixels.save_png(&png).unwrap();
    assert_eq!(Texture::open(&exr).unwrap().pixels(0, 0, 0, 0).unwrap(), pixels);
    assert_eq!(rgba8(&Texture::open(&png).unwrap(), 0, 0, 0), [[0, 51, 255, 102], [255; 4]]);

    let empty = Pixels { size: UVec2::ZERO, texels: Vec::new() };
    assert!(empty.save_png(&folder.path().join("b.png")).unwrap_err().to_string().contains("b.png"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
