//! Writes meshes at full detail.

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::Writer;
use crate::geometry::packing::{unpack_direction, unpack_tangent, unpack_unorm4};
use crate::geometry::{Geometry, Topology};
use crate::model::{Model, Primitive};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;

/// Returns each mesh's index in the file. glTF has no empty meshes, so those are left out.
pub fn write(writer: &mut Writer, model: &Model) -> Vec<Option<u32>> {
    let shapes: Vec<_> = model
        .geometries
        .iter()
        .map(|geometry| (geometry.primitive_count > 0).then(|| shape(writer, geometry)))
        .collect();
    let primitive = |primitive: &Primitive| {
        let mut json = shapes[primitive.geometry as usize].clone()?;
        json["material"] = json!(primitive.material);
        if !primitive.variants.is_empty() {
            let mappings = primitive
                .variants
                .iter()
                .map(|(variant, material)| json!({ "material": material, "variants": [variant] }));
            json["extensions"]["KHR_materials_variants"]["mappings"] = mappings.collect();
        }
        Some(json)
    };
    let meshes = model.meshes.iter().map(|mesh| {
        let primitives: Vec<Value> = mesh.primitives.iter().filter_map(primitive).collect();
        (!primitives.is_empty())
            .then(|| writer.push("/meshes", json!({ "name": mesh.name, "primitives": primitives })) as u32)
    });
    meshes.collect()
}

fn attributes<'a>(
    writer: &mut Writer,
    arrays: impl IntoIterator<Item = (&'a str, &'a [f32], usize)>,
) -> Value {
    let present = arrays.into_iter().filter(|(_, numbers, _)| !numbers.is_empty());
    present.map(|(name, numbers, width)| (name, writer.floats(numbers, width))).collect()
}

pub fn shape(writer: &mut Writer, geometry: &Geometry) -> Value {
    let normals: Vec<Vec3> = geometry.normals.iter().copied().map(unpack_direction).collect();
    let tangents: Vec<Vec4> = geometry.tangents.iter().copied().map(unpack_tangent).collect();
    let colors: Vec<Vec4> = geometry.colors.iter().copied().map(unpack_unorm4).collect();
    let uvs: [Vec<Vec2>; 2] =
        geometry.uvs.each_ref().map(|uvs| (0..).map_while(|vertex| uvs.get(vertex)).collect());
    let arrays = [
        ("POSITION", cast_slice(&geometry.positions), 3),
        ("NORMAL", cast_slice(&normals), 3),
        ("TANGENT", cast_slice(&tangents), 4),
        ("TEXCOORD_0", cast_slice(&uvs[0]), 2),
        ("TEXCOORD_1", cast_slice(&uvs[1]), 2),
        ("COLOR_0", cast_slice(&colors), 4),
    ];
    let mut vertices = attributes(writer, arrays);
    for (set, influences) in geometry.influences.chunks(geometry.positions.len()).enumerate() {
        let (joints, weights): (Vec<_>, Vec<_>) =
            influences.iter().map(|set| (set.joints, unpack_unorm4(set.weights))).unzip();
        vertices[format!("JOINTS_{set}")] = json!(writer.accessor(&joints, UNSIGNED_SHORT, "VEC4"));
        vertices[format!("WEIGHTS_{set}")] = json!(writer.floats(cast_slice(&weights), 4));
    }
    let corners = geometry.topology.corner_count();
    let indices: Vec<u32> =
        geometry.primitives().flat_map(|primitive| primitive.into_iter().take(corners)).collect();
    let mode = match geometry.topology {
        Topology::Points => 0,
        Topology::Lines => 1,
        Topology::Triangles => 4,
    };
    let mut json = json!({ "attributes": vertices, "indices": writer.accessor(&indices, UNSIGNED_INT, "SCALAR"), "mode": mode });
    if !geometry.morph_targets.is_empty() {
        let targets = geometry.morph_targets.iter().map(|target| {
            let arrays =
                [("POSITION", &target.positions), ("NORMAL", &target.normals), ("TANGENT", &target.tangents)];
            attributes(writer, arrays.map(|(name, array)| (name, cast_slice(array), 3)))
        });
        json["targets"] = targets.collect();
    }
    json
}
