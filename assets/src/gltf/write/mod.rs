//! Writes a model as one GLB: full-detail geometry, and images as PNG.

mod animations;
mod materials;
mod meshes;
mod package;
mod renumber;

use std::collections::BTreeSet;

use bytemuck::{Pod, cast_slice};
use serde_json::{Value, json};

pub use package::{Included, Package};

use super::container::{BINARY_CHUNK, JSON_CHUNK};
use super::error::{Cause, Result};
use super::limits::{self, at_most};
use super::optics::{CAMERA_FIELDS, LIGHT_FIELDS};
use crate::animation::Field;
use crate::light::{Light, LightKind};
use crate::model::{Camera, Lens, Model, Node, Transform};

const FLOAT: u32 = 5126;

/// What glTF cannot hold is approximated: area lights become points, and hashed alpha is blended.
pub fn write(model: &Model) -> Result<Vec<u8>, Cause> {
    let mut writer = Writer {
        root: json!({ "asset": { "version": "2.0", "generator": "Sconce" }, "scene": 0 }),
        binary: Vec::new(),
    };
    let meshes = meshes::write(&mut writer, model);
    materials::write(&mut writer, model)?;
    animations::write(&mut writer, model);
    for camera in &model.cameras {
        writer.push("/cameras", self::camera(camera));
    }
    for light in &model.lights {
        writer.push("/extensions/KHR_lights_punctual/lights", self::light(light));
    }
    for name in &model.variants {
        writer.push("/extensions/KHR_materials_variants/variants", json!({ "name": name }));
    }
    writer.push("/scenes", json!({}));
    for (index, node) in model.nodes.iter().enumerate() {
        let json = writer.node(node, node.mesh.and_then(|mesh| meshes[mesh as usize]));
        writer.push("/nodes", json);
        writer.push(
            &node.parent.map_or("/scenes/0/nodes".into(), |parent| format!("/nodes/{parent}/children")),
            json!(index),
        );
    }
    writer.finish()
}

struct Writer {
    root: Value,
    binary: Vec<u8>,
}

/// The value at a JSON pointer, made if need be, in place of anything on the way that is no object.
fn place<'a>(object: &'a mut Value, pointer: &str) -> &'a mut Value {
    pointer.split('/').skip(1).fold(object, |value, key| match key.parse::<usize>() {
        Ok(index) => &mut value[index],
        Err(_) => {
            if !value.is_object() {
                *value = Value::Null;
            }
            &mut value[key]
        }
    })
}

/// Sets each field of a table that has finite numbers and that `wanted` accepts.
fn fields<T: Clone>(
    json: &mut Value,
    table: &[(&str, Field<T>)],
    object: &T,
    wanted: impl Fn(&str, Field<T>, &[f32]) -> bool,
) {
    let mut object = object.clone();
    for (pointer, field) in table {
        let numbers = &*field(&mut object);
        if !numbers.is_empty()
            && numbers.iter().all(|number| number.is_finite())
            && wanted(pointer, *field, numbers)
        {
            *place(json, pointer) = if let [number] = numbers { json!(number) } else { json!(numbers) };
        }
    }
}

impl Writer {
    /// Appends to the array at a pointer, and returns the new index.
    fn push(&mut self, pointer: &str, value: Value) -> usize {
        match place(&mut self.root, pointer) {
            Value::Array(values) => {
                values.push(value);
                values.len() - 1
            }
            absent => {
                *absent = Value::Array(vec![value]);
                0
            }
        }
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("/bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, elements: &[T], component: u32, shape: &str) -> usize {
        let view = self.view(cast_slice(elements));
        self.push(
            "/accessors",
            json!({ "bufferView": view, "componentType": component, "count": elements.len(), "type": shape }),
        )
    }

    /// An accessor of elements of `width` floats, with its bounds.
    fn floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let index = self.accessor(numbers, FLOAT, shape);
        let accessor = &mut self.root["accessors"][index];
        accessor["count"] = json!(numbers.len() / width);
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            accessor[key] = (0..width)
                .map(|axis| numbers.iter().skip(axis).step_by(width).copied().reduce(pick))
                .collect();
        }
        index
    }

    fn node(&mut self, node: &Node, mesh: Option<u32>) -> Value {
        let Transform { translation, rotation, scale } = node.transform;
        let mut json =
            json!({ "name": node.name, "translation": translation, "rotation": rotation, "scale": scale });
        let references = [
            ("/mesh", mesh),
            ("/camera", node.camera),
            ("/skin", node.skin),
            ("/extensions/KHR_lights_punctual/light", node.light),
        ];
        for (pointer, index) in references.into_iter().filter(|(_, index)| index.is_some()) {
            *place(&mut json, pointer) = json!(index);
        }
        if !node.weights.is_empty() {
            json["weights"] = json!(node.weights);
        }
        if node.hidden {
            json["extensions"]["KHR_node_visibility"] = json!({ "visible": false });
        }
        if !node.copies.is_empty() {
            let copies = node.copies.iter();
            let translations: Vec<_> = copies.clone().map(|copy| copy.translation.as_vec3()).collect();
            let rotations: Vec<_> = copies.clone().map(|copy| copy.rotation.as_quat()).collect();
            let scales: Vec<_> = copies.map(|copy| copy.scale.as_vec3()).collect();
            json["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = json!({
                "TRANSLATION": self.floats(cast_slice(&translations), 3),
                "ROTATION": self.floats(cast_slice(&rotations), 4),
                "SCALE": self.floats(cast_slice(&scales), 3),
            });
        }
        json
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        let mut used: BTreeSet<String> =
            serde_json::from_value(self.root["extensionsUsed"].clone()).unwrap_or_default();
        find_extensions(&self.root, &mut used);
        if !used.is_empty() {
            self.root["extensionsUsed"] = json!(used);
        }
        if !self.binary.is_empty() {
            self.push("/buffers", json!({ "byteLength": self.binary.len() }));
        }
        let mut json = serde_json::to_vec(&self.root)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunks = [(JSON_CHUNK, json), (BINARY_CHUNK, self.binary)];
        let chunks = chunks.iter().filter(|(_, data)| !data.is_empty());
        let size = 12 + chunks.clone().map(|(_, data)| 8 + data.len()).sum::<usize>();
        at_most("the GLB's size in bytes", size, limits::FILE_BYTES)?;
        let mut file = [*b"glTF", 2u32.to_le_bytes(), (size as u32).to_le_bytes()].concat();
        for (kind, data) in chunks {
            file.extend([(data.len() as u32).to_le_bytes(), *kind].as_flattened());
            file.extend(data);
        }
        Ok(file)
    }
}

fn find_extensions(value: &Value, used: &mut BTreeSet<String>) {
    used.extend(
        value["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys().cloned()),
    );
    let children = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|object| object.values()));
    children.for_each(|child| find_extensions(child, used));
}

fn lens_name(camera: &Camera) -> &'static str {
    if matches!(camera.lens, Lens::Perspective { .. }) { "perspective" } else { "orthographic" }
}

fn camera(camera: &Camera) -> Value {
    let mut json = json!({ "name": camera.name, "type": lens_name(camera) });
    if let Lens::Orthographic { half_height_m } = camera.lens {
        json["orthographic"] = json!({ "xmag": half_height_m, "zfar": 1e6 });
    }
    fields(&mut json, &CAMERA_FIELDS, camera, |pointer, _, _| pointer[1..].starts_with(lens_name(camera)));
    json
}

fn light(light: &Light) -> Value {
    let kind = match light.kind {
        LightKind::Sun { .. } => "directional",
        LightKind::Spot { .. } => "spot",
        _ => "point",
    };
    let mut json = json!({ "name": light.name, "type": kind });
    fields(&mut json, &LIGHT_FIELDS, light, |_, _, _| true);
    json
}
