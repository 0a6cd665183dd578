//! The glTF reader and writer, on files that these tests make.

mod animation;
mod bad_input;
mod cache;
mod corpus;
mod reading;

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bytemuck::Pod;
use sconce_assets::gltf::{self, Error, LoadOptions};
use sconce_assets::model::Model;
use sconce_assets::progress::Progress;
use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
const SHORT: u32 = 5122;
const UNSIGNED_BYTE: u32 = 5121;

fn load(path: &Path) -> Result<Model, Error> {
    gltf::load(path, &LoadOptions::default(), &Progress::default())
}

pub fn open_bytes(bytes: &[u8]) -> Result<Model, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.gltf");
    std::fs::write(&path, bytes).unwrap();
    load(&path)
}

pub fn open(json: &Value) -> Result<Model, Error> {
    open_bytes(json.to_string().as_bytes())
}

pub fn push(json: &mut Value, list: &str, value: Value) -> usize {
    let mut values = json[list].as_array().cloned().unwrap_or_default();
    values.push(value);
    json[list] = json!(values);
    values.len() - 1
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}

pub fn view(json: &mut Value, bytes: &[u8]) -> usize {
    let buffer = push(json, "buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
    push(json, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
}

pub fn accessor<T: Pod>(json: &mut Value, elements: &[T], component: u32, shape: &str) -> usize {
    let view = view(json, bytemuck::cast_slice(elements));
    push(
        json,
        "accessors",
        json!({ "bufferView": view, "componentType": component, "count": elements.len(), "type": shape }),
    )
}

/// One node with a unit square as a triangle strip. Its positions are accessor 0.
pub fn square() -> Value {
    let mut json = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Panel", "mesh": 0 }],
        "meshes": [{ "name": "Square", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
    });
    accessor(
        &mut json,
        &[[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]],
        FLOAT,
        "VEC3",
    );
    json
}

fn primitive(json: &mut Value) -> &mut Value {
    &mut json["meshes"][0]["primitives"][0]
}

fn png() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, [10, 20, 30, 255].into())
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

/// Adds a channel with keys at 1 s and 3 s to animation 0.
fn animate(json: &mut Value, pointer: &str, interpolation: &str, values: &[f32]) {
    if json["animations"].is_null() {
        let input = accessor(json, &[1f32, 3.0], FLOAT, "SCALAR");
        json["animations"] = json!([{ "name": "Act", "extras": input }]);
    }
    let output = accessor(json, values, FLOAT, "SCALAR");
    let animation = &mut json["animations"][0];
    let sampler = json!({ "input": animation["extras"], "output": output, "interpolation": interpolation });
    let sampler = push(animation, "samplers", sampler);
    let target =
        json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } });
    push(animation, "channels", json!({ "sampler": sampler, "target": target }));
}

/// The square with a little of everything: its top edge follows node 2, a child of node 1.
pub fn everything() -> Value {
    let mut json = square();
    let uvs = accessor(&mut json, &[[0f32, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]], FLOAT, "VEC2");
    let joints =
        accessor(&mut json, &[[0u8, 9, 0, 0], [0; 4], [1, 0, 0, 0], [1, 0, 0, 0]], UNSIGNED_BYTE, "VEC4");
    let weights = accessor(&mut json, &[[2f32, 0.0, 0.0, 0.0]; 4], FLOAT, "VEC4");
    let lift = accessor(&mut json, &[[0f32, 0.0, 1.0]; 4], FLOAT, "VEC3");
    let indices = accessor(&mut json, &[0u8, 1, 2, 3], UNSIGNED_BYTE, "SCALAR");
    let binds = [0.0, -1.0].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y));
    let binds = accessor(&mut json, &binds, FLOAT, "MAT4");
    *primitive(&mut json) = json!({
        "attributes": { "POSITION": 0, "TEXCOORD_0": uvs, "JOINTS_0": joints, "WEIGHTS_0": weights },
        "targets": [{ "POSITION": lift }], "indices": indices, "mode": 5, "material": 0,
        "extensions": { "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } },
    });
    json["scenes"][0]["nodes"] = json!([0, 1, 3]);
    json["nodes"] = json!([
        { "name": "Panel", "mesh": 0, "skin": 0, "weights": [0.25] },
        { "name": "Hip", "children": [2], "camera": 0 },
        { "name": "Knee", "translation": [0, 1, 0], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } }, "KHR_node_visibility": { "visible": false } } },
    ]);
    json["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": binds }]);
    json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.25 } }]);
    json["extensions"] = json!({
        "KHR_lights_punctual": { "lights": [{ "type": "spot", "intensity": 5, "range": 9, "spot": { "outerConeAngle": 0.5 } }] },
        "KHR_materials_variants": { "variants": [{ "name": "Worn" }] },
    });
    json["images"] = json!([{ "uri": data_uri(&png()) }]);
    json["samplers"] = json!([{ "wrapS": 33071, "minFilter": 9728 }]);
    json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "scale": [2, 4] } });
    json["materials"] = json!([
        {
            "normalTexture": { "index": 0, "scale": 0.5, "extensions": transform }, "alphaMode": "MASK",
            "extensions": { "KHR_materials_ior": { "ior": 1.25 }, "KHR_materials_iridescence": { "iridescenceThicknessMaximum": 800 } },
        },
        {
            "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1], "baseColorTexture": { "index": 0 } },
            "extensions": { "KHR_materials_pbrSpecularGlossiness": { "glossinessFactor": 0.5 } },
        },
    ]);
    animate(&mut json, "/nodes/1/rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0, -1.0]);
    animate(&mut json, "/nodes/0/weights", "LINEAR", &[0.0, 2.0]);
    animate(&mut json, "/nodes/3/extensions/KHR_node_visibility/visible", "STEP", &[1.0, 0.0]);
    animate(&mut json, "/materials/0/emissiveFactor", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.5, 0.0]);
    animate(
        &mut json,
        "/materials/0/normalTexture/extensions/KHR_texture_transform/offset",
        "LINEAR",
        &[0.0, 0.0, 0.0, 6.0],
    );
    animate(
        &mut json,
        "/extensions/KHR_lights_punctual/lights/0/intensity",
        "CUBICSPLINE",
        &[0.0, 0.0, 4.0, 0.0, 8.0, 0.0],
    );
    animate(&mut json, "/cameras/0/perspective/yfov", "STEP", &[0.25, 1.0]);
    json
}

fn mutate_bytes(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..file.len());
        file[at] = if file[at].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
    }
    file
}
