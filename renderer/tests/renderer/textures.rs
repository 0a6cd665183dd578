//! What the GPU samples from each texture format, against the CPU's decoding of it.

use std::sync::Arc;

use glam::{UVec2, Vec3, vec2};
use sconce_assets::geometry::shapes;
use sconce_assets::material::{Binding, Filter, Material, Sampler, Slot};
use sconce_assets::texture::{Format, Texture, linear_from_srgb};
use sconce_renderer::Lens;
use sconce_renderer::settings::View;

use crate::stage::*;

const SIDE: u32 = 12;

/// Random texels behind a DX10 header.
pub fn noise_dds(dxgi: u32, format: Format, size: UVec2) -> Texture {
    let mut header = [0; 37];
    (header[0], header[21]) = (u32::from_le_bytes(*b"DDS "), u32::from_le_bytes(*b"DX10"));
    (header[3], header[4], header[32]) = (size.y, size.x, dxgi);
    let mut texels = vec![0; format.surface_bytes(size.extend(1))];
    fastrand::Rng::with_seed(dxgi.into()).fill(&mut texels);
    Texture::decode([bytemuck::cast_slice(&header), &texels[..]].concat()).unwrap()
}

#[test]
fn every_dds_format_samples_as_it_decodes() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    let sampler =
        Sampler { magnify: Filter::Nearest, minify: Filter::Nearest, mips: None, ..Sampler::default() };
    let textures = vec![(Slot::Emissive, Binding { sampler, ..Binding::new(0) })];
    let corner =
        |x, y| (Vec3::new(x as f32 * 2.0 - 1.0, 1.0 - y as f32 * 2.0, 0.0), vec2(x as f32, y as f32));
    let material = Material { textures, emissive: Vec3::ONE, double_sided: true, ..matte([0.0; 3]) };
    add(&mut scene, shapes::sheet(1, 1, corner), material, at(0.0, 0.0, 0.0));
    scene.images.push(Arc::new(Texture::placeholder()));
    let mut request = request([0.0, 0.0, 1.0], [0.0; 3], [SIDE; 2], View::Emissive);
    request.camera.lens = Lens::Orthographic { half_height_m: 1.0 };

    let mut wrong = Vec::new();
    for (dxgi, (format, srgb)) in (1..200).filter_map(|dxgi| Some((dxgi, Format::from_dxgi(dxgi)?))) {
        let mut texture = noise_dds(dxgi, format, UVec2::splat(SIDE));
        texture.srgb = Some(srgb);
        let decoded = texture.pixels(0, 0, 0, 0).unwrap().texels;
        *scene.images.edit(0) = Arc::new(texture);
        let sampled = stage.render(&mut scene, &request).texels;
        // Cards may interpolate BC1 to BC5 with fewer bits. The emissive target holds light, in half floats.
        let tolerance = if ("BC1".."BC6").contains(&format.name()) { 0.025 } else { 0.005 };
        let differs = |(decoded, sampled): &(glam::Vec4, glam::Vec4)| {
            let expected = if srgb { linear_from_srgb(*decoded) } else { *decoded }.truncate();
            let is_light =
                expected.is_finite() && expected.min_element() >= 0.0 && expected.max_element() < 1e20;
            is_light && !expected.abs_diff_eq(sampled.truncate(), tolerance * expected.max_element().max(1.0))
        };
        wrong.extend(decoded.into_iter().zip(sampled).find(differs).map(|pair| (format.name(), pair)));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}
