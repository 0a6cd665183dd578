//! An image with alpha as a model: a tight polygon around its visible texels.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::geometry::{Geometry, Source};
use crate::material::{AlphaMode, Binding, Material, Sampler, Slot, Wrap};
use crate::model::{Image, Mesh, Model, Node, Primitive};
use crate::texture::{Error, Pixels, Texture};

const SIDES: usize = 16;
/// Filtering spreads alpha past the last visible texel, and mips spread it further. As a share of the height.
const MARGIN: f32 = 1.0 / 16.0;

/// Keeps the part of a convex polygon that reaches no further than `reach` in a direction.
fn clip(polygon: &[Vec2], direction: Vec2, reach: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [from_past, to_past] = [from, to].map(|point| point.dot(direction) - reach);
        kept.extend((from_past <= 0.0).then_some(from));
        kept.extend((from_past * to_past < 0.0).then(|| from.lerp(to, from_past / (from_past - to_past))));
    }
    kept
}

/// A convex polygon, in texels, around all that have any alpha. Counter-clockwise as the image is seen.
fn outline(pixels: &Pixels) -> Vec<Vec2> {
    let mut ends = Vec::new();
    for (y, row) in pixels.texels.chunks(pixels.size.x as usize).enumerate() {
        let found = [row.iter().position(|it| it.w > 0.0), row.iter().rposition(|it| it.w > 0.0)];
        ends.extend(found.into_iter().flatten().map(|x| Vec2::new(x as f32, y as f32) + 0.5));
    }
    let size = pixels.size.as_vec2();
    let whole = vec![Vec2::ZERO, size * Vec2::Y, size, size * Vec2::X];
    (0..SIDES).map(|side| Vec2::from_angle(side as f32 * TAU / SIDES as f32)).fold(
        whole,
        |polygon, direction| {
            let reach = ends.iter().map(|end| end.dot(direction)).reduce(f32::max);
            reach.map_or(Vec::new(), |reach| clip(&polygon, direction, reach + 1.5 + MARGIN * size.y))
        },
    )
}

/// An unlit, blended sprite that is one metre high, centred in the XY plane and seen from both sides.
pub fn model(name: &str, texture: Texture) -> Result<Model, Error> {
    let pixels = texture.pixels(0, 0, 0, 0)?;
    let (size, corners) = (pixels.size.as_vec2(), outline(&pixels));
    let in_plane = |corner: &Vec2| ((*corner - size / 2.0) / Vec2::new(size.y, -size.y)).extend(0.0);
    let source = Source {
        positions: corners.iter().map(in_plane).collect(),
        normals: vec![Vec3::Z; corners.len()],
        uvs: [corners.iter().map(|corner| *corner / size).collect(), Vec::new()],
        indices: (2..corners.len() as u32).flat_map(|corner| [0, corner - 1, corner]).collect(),
        ..Source::default()
    };
    let binding =
        Binding { sampler: Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() }, ..Binding::new(0) };
    let material = Material {
        name: name.into(),
        textures: vec![(Slot::BaseColor, binding)],
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        unlit: true,
        metallic: 0.0,
        ..Material::default()
    };
    Ok(Model {
        nodes: vec![Node { name: name.into(), mesh: Some(0), subtree_end: 1, ..Node::default() }],
        meshes: vec![Mesh { name: name.into(), primitives: vec![Primitive::default()] }],
        geometries: vec![Arc::new(Geometry::from_source(source))],
        materials: vec![material],
        images: vec![Image { name: name.into(), texture: Arc::new(texture) }],
        warnings: Vec::from_iter(corners.is_empty().then(|| "every texel is transparent".into())),
        ..Model::default()
    })
}
