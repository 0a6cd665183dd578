//! Writes skins and animations.

use glam::Mat4;
use serde_json::{Value, json};

use super::materials::code;
use super::{Writer, lens_name};
use crate::animation::{Channel, Field, Target};
use crate::gltf::animations::INTERPOLATIONS;
use crate::gltf::material_fields::{FACTORS, TEXTURES, TRANSFORM, applies};
use crate::gltf::materials::UV_TRANSFORM;
use crate::gltf::optics::{CAMERA_FIELDS, LIGHT_FIELDS};
use crate::model::Model;

const UNSIGNED_BYTE: u32 = 5121;

pub fn write(writer: &mut Writer, model: &Model) {
    for skin in &model.skins {
        let numbers: Vec<f32> =
            skin.joint_from_mesh.iter().flat_map(|matrix| Mat4::from(*matrix).to_cols_array()).collect();
        let json = json!({ "name": skin.name, "joints": skin.joints, "inverseBindMatrices": writer.floats(&numbers, 16) });
        writer.push("/skins", json);
    }
    for animation in &model.animations {
        let inputs: Vec<usize> = animation.timelines.iter().map(|times| writer.floats(times, 1)).collect();
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for channel in &animation.channels {
            let width = animation.width(channel);
            let Some(target) = target(model, channel, width) else { continue };
            let output = match channel.target {
                Target::Weights { .. } => writer.floats(&channel.values, 1),
                Target::Visible(_) => {
                    let flags: Vec<u8> = channel.values.iter().map(|value| u8::from(*value != 0.0)).collect();
                    writer.accessor(&flags, UNSIGNED_BYTE, "SCALAR")
                }
                _ => writer.floats(&channel.values, width),
            };
            let (input, interpolation) =
                (inputs[channel.timeline as usize], code(&INTERPOLATIONS, channel.interpolation));
            channels.push(json!({ "sampler": samplers.len(), "target": target }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        if !channels.is_empty() {
            writer.push(
                "/animations",
                json!({ "name": animation.name, "samplers": samplers, "channels": channels }),
            );
        }
    }
}

fn target(model: &Model, channel: &Channel, width: usize) -> Option<Value> {
    let core = |node: u32, path: &str| Some(json!({ "node": node, "path": path }));
    let pointer = match channel.target {
        Target::Translation(node) => return core(node, "translation"),
        Target::Rotation(node) => return core(node, "rotation"),
        Target::Scale(node) => return core(node, "scale"),
        Target::Weights { node, .. } if width == model.nodes[node as usize].weights.len() => {
            return core(node, "weights");
        }
        Target::Weights { node, first } => format!("/nodes/{node}/weights/{first}"),
        Target::Visible(node) => format!("/nodes/{node}/extensions/KHR_node_visibility/visible"),
        Target::Material(index, field) => {
            let material = &model.materials[index as usize];
            format!(
                "/materials/{index}{}",
                path(&FACTORS, material, field).find(|path| applies(path, material))?
            )
        }
        Target::UvTransform { material, slot, rest, field } => {
            let counts = |path| applies(path, &model.materials[material as usize]);
            let (texture, _) = TEXTURES.iter().find(|(path, held)| *held == slot && counts(path))?;
            format!("/materials/{material}{texture}{TRANSFORM}{}", path(&UV_TRANSFORM, &rest, field).next()?)
        }
        Target::Light(index, field) => {
            let path = path(&LIGHT_FIELDS, &model.lights[index as usize], field).next()?;
            format!("/extensions/KHR_lights_punctual/lights/{index}{path}")
        }
        Target::Camera(index, field) => {
            let camera = &model.cameras[index as usize];
            format!(
                "/cameras/{index}{}",
                path(&CAMERA_FIELDS, camera, field).find(|path| path[1..].starts_with(lens_name(camera)))?
            )
        }
    };
    Some(json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } }))
}

/// The entries of a table that lead to the same numbers as `field`.
fn path<T: Clone>(
    table: &[(&'static str, Field<T>)],
    object: &T,
    field: Field<T>,
) -> impl Iterator<Item = &'static str> {
    let mut object = object.clone();
    let same = move |entry: &&(_, Field<T>)| {
        entry.1(&mut object).as_ptr_range() == field(&mut object).as_ptr_range()
    };
    table.iter().filter(same).map(|(path, _)| *path)
}
