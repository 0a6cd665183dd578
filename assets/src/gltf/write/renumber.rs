//! Appends one glTF document's objects to another's, and mends every index that they hold.

use serde_json::{Value, json};

use super::package::take;
use super::place;
use crate::gltf::error::{Result, ensure};
use crate::gltf::material_fields::TEXTURES;

const LIGHTS: &str = "/extensions/KHR_lights_punctual/lights";
const VARIANTS: &str = "/extensions/KHR_materials_variants/variants";

/// Each array of objects, and every place that holds an index into it. `*` is any key or element.
const REFERENCES: [(&str, &[&str]); 13] = [
    (
        "/accessors",
        &[
            "meshes/*/primitives/*/attributes/*",
            "meshes/*/primitives/*/indices",
            "meshes/*/primitives/*/targets/*/*",
            "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
            "skins/*/inverseBindMatrices",
            "animations/*/samplers/*/input",
            "animations/*/samplers/*/output",
        ],
    ),
    ("/animations", &[]),
    (
        "/bufferViews",
        &[
            "accessors/*/bufferView",
            "accessors/*/sparse/*/bufferView",
            "images/*/bufferView",
            "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
        ],
    ),
    ("/cameras", &["nodes/*/camera"]),
    ("/images", &["textures/*/source", "textures/*/extensions/*/source"]),
    (
        "/materials",
        &[
            "meshes/*/primitives/*/material",
            "meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/material",
        ],
    ),
    ("/meshes", &["nodes/*/mesh"]),
    (
        "/nodes",
        &[
            "nodes/*/children/*",
            "skins/*/joints/*",
            "skins/*/skeleton",
            "animations/*/channels/*/target/node",
        ],
    ),
    ("/samplers", &["textures/*/sampler"]),
    ("/skins", &["nodes/*/skin"]),
    ("/textures", &[]),
    (LIGHTS, &["nodes/*/extensions/KHR_lights_punctual/light"]),
    (VARIANTS, &["meshes/*/primitives/*/extensions/KHR_materials_variants/mappings/*/variants/*"]),
];

const ANIMATED: &str = "animations/*/channels/*/target/extensions/KHR_animation_pointer/pointer";

/// Visits what lies at a path.
pub fn each(json: &mut Value, path: &[&str], visit: &mut dyn FnMut(&mut Value)) {
    match (path, json) {
        ([], json) => visit(json),
        (["*", rest @ ..], Value::Array(values)) => {
            values.iter_mut().for_each(|value| each(value, rest, visit))
        }
        (["*", rest @ ..], Value::Object(fields)) => {
            fields.values_mut().for_each(|value| each(value, rest, visit))
        }
        ([key, rest @ ..], json) => json.get_mut(key).into_iter().for_each(|value| each(value, rest, visit)),
    }
}

fn each_at(json: &mut Value, path: &str, mut visit: impl FnMut(&mut Value)) {
    each(json, &path.split('/').collect::<Vec<_>>(), &mut visit);
}

/// Every place that holds an index into an array.
fn places(array: &str, listed: &[&str]) -> Vec<String> {
    let of_materials = TEXTURES
        .iter()
        .filter(|_| array == "/textures")
        .map(|(pointer, _)| format!("materials/*{pointer}/index"));
    listed.iter().map(|path| path.to_string()).chain(of_materials).collect()
}

/// The reader passes over some values of the wrong type that could not be changed here.
pub fn check_objects(root: &mut Value) -> Result<()> {
    ensure!(root.is_object() && root["asset"].is_object(), "it is not a JSON object with an asset");
    let elements = REFERENCES.iter().map(|(array, _)| format!("{}/*", &array[1..]));
    let others = ["scenes/*", "meshes/*/primitives/*", "meshes/*/primitives/*/attributes"];
    for path in elements.chain(others.map(String::from)) {
        let mut are_objects = true;
        each_at(root, &path, |value| are_objects &= value.is_object());
        ensure!(are_objects, "{path} must be a JSON object");
    }
    Ok(())
}

/// JSON may write the index 2 as 2.0.
pub fn whole_numbers(root: &mut Value) {
    for path in REFERENCES.iter().flat_map(|(array, listed)| places(array, listed)) {
        each_at(root, &path, |index| {
            index.as_f64().into_iter().for_each(|number| *index = json!(number as u64))
        });
    }
}

/// Moves the arrays of objects out of `from`.
pub fn append(to: &mut Value, from: &mut Value) {
    for (array, listed) in REFERENCES {
        let offset = to.pointer(array).and_then(Value::as_array).map_or(0, Vec::len) as u64;
        for path in places(array, listed).into_iter().filter(|_| offset > 0) {
            each_at(from, &path, |index| {
                index.as_u64().into_iter().for_each(|old| *index = json!(old.saturating_add(offset)))
            });
        }
        each_at(from, ANIMATED, |pointer| {
            let parts =
                pointer.as_str().and_then(|it| it.strip_prefix(array)?.strip_prefix('/')?.split_once('/'));
            let moved = parts.and_then(|(old, rest)| {
                Some(format!("{array}/{}/{rest}", old.parse::<u64>().ok()?.saturating_add(offset)))
            });
            moved.into_iter().for_each(|moved| *pointer = json!(moved));
        });
    }
    for (array, _) in REFERENCES {
        match (take(from, array), to.pointer_mut(array)) {
            (Some(Value::Array(more)), Some(Value::Array(held))) => held.extend(more),
            (Some(Value::Array(more)), _) if !more.is_empty() => *place(to, array) = Value::Array(more),
            _ => {}
        }
    }
}
