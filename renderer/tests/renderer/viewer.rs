//! The texture viewer's values and pictures.

use glam::{UVec2, UVec3, Vec2, Vec4, uvec2};
use sconce_assets::geometry::shapes;
use sconce_assets::texture::{Format, Texture};
use sconce_renderer::settings::View;
use sconce_renderer::{Comparison, Levels, Sight, Source, Surface, Viewer};

use crate::stage::*;
use crate::textures::noise_dds;

const TOP: Surface = Surface { mip: 0, layer: 0, face: 0, slice: 0, unfolded: false };

fn sight(size: UVec2, texels_per_px: f32) -> Sight {
    Sight {
        size,
        corner: Vec2::ZERO,
        texels_per_px,
        levels: Levels::default(),
        marks_invalid: false,
        marks_negative: false,
        comparison: Comparison::Wipe,
        wipe_px: 0.0,
    }
}

fn values(viewer: &mut Viewer, source: &Source, surface: Surface) -> Vec<Vec4> {
    viewer.read(source, surface, (UVec2::ZERO, source.size(surface), 1), None).unwrap().texels
}

#[test]
fn every_dds_format_reads_as_it_decodes() {
    let stage = Stage::new();
    let (gpu, mut wrong) = (stage.renderer.gpu(), Vec::new());
    let mut viewer = Viewer::new(gpu).unwrap();
    for (dxgi, (format, _)) in (1..200).filter_map(|dxgi| Some((dxgi, Format::from_dxgi(dxgi)?))) {
        let texture = noise_dds(dxgi, format, UVec2::splat(12));
        let decoded = texture.linear(texture.pixels(0, 0, 0, 0).unwrap(), false).texels;
        let read = values(&mut viewer, &Source::of_texture(gpu, texture).unwrap(), TOP);
        // Cards may interpolate BC1 to BC5 with fewer bits.
        let tolerance = if ("BC1".."BC6").contains(&format.name()) { 0.025 } else { 0.004 };
        let tolerance = if format.integer_scale().is_some() { 1e-6 } else { tolerance };
        let differs = |(a, b): &(Vec4, Vec4)| {
            a.is_finite() && !a.abs_diff_eq(*b, tolerance * a.abs().max_element().max(1.0))
        };
        wrong.extend(decoded.into_iter().zip(read).find(differs).map(|pair| (format.name(), pair)));
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn one_bad_texel_is_counted_and_marked_from_afar() {
    let stage = Stage::new();
    let mut texels = vec![Vec4::new(0.2, 0.4, 0.6, 1.0); 64 * 64];
    (texels[64 * 37 + 50].y, texels[3].x, texels[64 * 60].z) = (f32::NAN, f32::INFINITY, -2.0);
    let source =
        Source::of_texture(stage.renderer.gpu(), Texture::from_rgba32f(uvec2(64, 64), texels)).unwrap();
    let mut viewer = Viewer::new(stage.renderer.gpu()).unwrap();
    let spread = viewer.measure(&source, TOP).unwrap();
    assert_eq!(
        (spread.nan, spread.infinite, spread.negative, spread.invalid_at),
        (1, 1, 1, Some(uvec2(50, 37)))
    );
    assert_eq!((spread.least, spread.most), (Vec4::new(0.2, 0.4, -2.0, 1.0), Vec4::new(0.2, 0.4, 0.6, 1.0)));

    viewer
        .draw(
            &source,
            None,
            TOP,
            Sight { marks_invalid: true, marks_negative: true, ..sight(uvec2(4, 4), 16.0) },
        )
        .unwrap();
    let picture = viewer.read_picture().unwrap();
    let bytes = |x, y| (pixel(&picture, x, y) * 255.0).round().as_uvec4().truncate().to_array();
    assert_eq!(
        [bytes(3, 2), bytes(0, 0), bytes(0, 3), bytes(1, 1)],
        [[255, 0, 255], [255, 255, 0], [0, 124, 255], [51, 102, 153]]
    );
}

#[test]
fn slices_levels_and_comparisons_show_their_values() {
    let stage = Stage::new();
    let (gpu, slice) = (stage.renderer.gpu(), Surface { slice: 1, ..TOP });
    let volume = [0.0, 0.0, 0.6, 0.8].map(|green| Vec4::new(0.0, green, 0.0, 1.0));
    let a = Source::of_texture(gpu, Texture::from_volume(UVec3::new(2, 1, 2), volume.into())).unwrap();
    let b = Source::of_texture(gpu, Texture::from_rgba8(UVec2::ONE, vec![0, 51, 0, 255])).unwrap();
    let mut viewer = Viewer::new(gpu).unwrap();
    let mut greens = |other, sight| {
        viewer.draw(&a, other, slice, sight).unwrap();
        viewer
            .read_picture()
            .unwrap()
            .texels
            .iter()
            .map(|it| (it.y * 255.0).round() as u8)
            .collect::<Vec<_>>()
    };
    let plain = sight(uvec2(4, 1), 0.5);
    assert_eq!(greens(None, plain), [153, 153, 204, 204]);
    assert_eq!(greens(Some(&b), Sight { wipe_px: 3.0, ..plain }), [153, 153, 204, 51]);
    assert_eq!(greens(Some(&b), Sight { comparison: Comparison::Difference, ..plain }), [102, 102, 153, 153]);
    let with = |levels| Sight { levels, ..plain };
    assert_eq!(greens(None, with(Levels { range: Vec2::new(0.6, 0.8), ..plain.levels })), [0, 0, 255, 255]);
    assert_eq!(
        greens(None, with(Levels { channels: [false, false, false, true], ..plain.levels })),
        [255; 4]
    );
    assert_eq!(greens(None, with(Levels { linear: true, exposure_ev: -2.0, ..plain.levels }))[2], 124);
}

#[test]
fn a_frozen_target_stays_while_the_live_one_moves_on() {
    let (mut stage, mut scene) = (Stage::new(), dark_scene());
    add(&mut scene, shapes::plane(10.0, 1), matte([0.5; 3]), at(0.0, 0.0, 0.0));
    let from = |height| request([0.0, height, 0.0], [0.0; 3], [8, 8], View::Depth);
    stage.render(&mut scene, &from(2.0));
    let frozen = stage.renderer.freeze("depth").unwrap();
    stage.render(&mut scene, &from(3.0));
    let mut viewer = Viewer::new(stage.renderer.gpu()).unwrap();
    for (source, metres) in [(frozen, 2.0), (stage.renderer.source("depth").unwrap(), 3.0)] {
        assert!(values(&mut viewer, &source, TOP).iter().all(|it| (it.x - metres).abs() < 1e-4));
    }
}
