//! Reads skins and animations, `KHR_animation_pointer` included.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Affine3A, Mat4};
use rayon::prelude::*;

use super::accessor::Elements;
use super::buffers::Buffers;
use super::document::Document;
use super::error::{Result, Within, ensure, invalid, label};
use super::material_fields::{FACTORS, TEXTURES, TRANSFORM};
use super::materials::{UV_TRANSFORM, uv_transform};
use super::meshes::number;
use super::optics::{CAMERA_FIELDS, LIGHT_FIELDS};
use super::schema::{self, Whole, field, text};
use crate::animation::{Animation, Channel, Field, Interpolation, Skin, Target};
use crate::limits::{self, at_most};
use crate::model::Model;

pub const INTERPOLATIONS: [(&str, Interpolation); 3] =
    [("STEP", Interpolation::Step), ("LINEAR", Interpolation::Linear), ("CUBICSPLINE", Interpolation::Cubic)];

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    model: &'a Model,
    /// Where each of the file's nodes is in the model.
    places: &'a [Option<u32>],
}

pub fn check_size(document: &Document) -> Result<()> {
    let channels = document.animations.iter().flat_map(|animation| {
        let samplers = || animation.channels.iter().filter_map(|it| animation.samplers.get(it.sampler.0));
        let inputs: HashSet<Whole> = samplers().map(|sampler| sampler.input).collect();
        samplers().map(|sampler| sampler.output).chain(inputs)
    });
    let binds = document.skins.iter().filter_map(|skin| skin.inverse_bind_matrices);
    let accessors = channels.chain(binds).filter_map(|index| document.accessors.get(index.0));
    let size = limits::total(accessors.map(|accessor| accessor.count.0 * accessor.shape.width() * 4));
    Ok(at_most("the decoded size of animations and skins", size, limits::DECODED_BYTES)?)
}

/// Fills `model.skins` and `model.animations`.
pub fn read(buffers: &Buffers, places: &[Option<u32>], model: &mut Model) -> Result<()> {
    let document = buffers.document;
    let reader = Reader { buffers, model, places };
    let skins = document
        .skins
        .iter()
        .enumerate()
        .map(|(index, skin)| reader.skin(skin).within("skin", index, text(&skin.name)));
    let skins = skins.collect::<Result<_>>()?;
    let animations = document.animations.par_iter().enumerate();
    let animations: Vec<_> = animations
        .map(|(index, json)| reader.animation(json).within("animation", index, text(&json.name)))
        .collect();
    model.skins = skins;
    for (index, animation) in animations.into_iter().enumerate() {
        let (animation, ignored) = animation?;
        let label = label("animation", index, &animation.name);
        model.warnings.extend(ignored.iter().map(|pointer| format!("{label}: {pointer} cannot be animated")));
        model.animations.push(animation);
    }
    Ok(())
}

impl Reader<'_> {
    fn numbers(&self, accessor: Whole) -> Result<Vec<f32>> {
        Elements::read(self.buffers, accessor)?.finite_numbers().within("accessor", accessor.0, "")
    }

    fn skin(&self, json: &schema::Skin) -> Result<Skin> {
        let place =
            |joint: &Whole| joint.of(self.places, "node")?.ok_or_else(|| invalid("a joint has no place"));
        let joints: Vec<u32> = json.joints.iter().map(place).collect::<Result<_>>()?;
        let mut joint_from_mesh = vec![Affine3A::IDENTITY; joints.len()];
        if let Some(accessor) = json.inverse_bind_matrices {
            let numbers = self.numbers(accessor)?;
            ensure!(numbers.len() >= joints.len() * 16, "it has fewer inverse bind matrices than joints");
            for (matrix, columns) in joint_from_mesh.iter_mut().zip(numbers.as_chunks().0) {
                *matrix = Affine3A::from_mat4(Mat4::from_cols_array(columns));
            }
        }
        Ok(Skin { name: text(&json.name).to_owned(), joints, joint_from_mesh })
    }

    /// Also returns the pointers that were ignored.
    fn animation(&self, json: &schema::Animation) -> Result<(Animation, Vec<String>)> {
        let mut animation = Animation { name: text(&json.name).to_owned(), ..Animation::default() };
        let (mut timelines, mut ignored) = (HashMap::new(), Vec::new());
        for (index, channel) in json.channels.iter().enumerate() {
            let mut add = || {
                let sampler = channel.sampler.of(&json.samplers, "sampler")?;
                let (timeline, is_new) = number(&mut timelines, sampler.input);
                if is_new {
                    let times = self.numbers(sampler.input)?;
                    ensure!(!times.is_empty() && times.is_sorted(), "its times are missing or out of order");
                    animation.timelines.push(times.into());
                }
                let pointer = match (channel.target.node, channel.target.path.as_str()) {
                    (_, "pointer") => field(&channel.target.extensions, "/KHR_animation_pointer/pointer")?
                        .unwrap_or_default(),
                    (Some(node), path) => format!("/nodes/{}/{path}", node.0),
                    (None, _) => return Ok(()),
                };
                match self.target(&pointer)? {
                    None => ignored.push(pointer),
                    Some((_, 0)) => {}
                    Some((target, width)) => {
                        let name = sampler.interpolation.as_deref().unwrap_or("LINEAR");
                        let known = INTERPOLATIONS.iter().find(|(known, _)| *known == name);
                        let interpolation =
                            known.ok_or_else(|| invalid(format!("{name:?} is not an interpolation")))?.1;
                        let values: Arc<[f32]> = self.numbers(sampler.output)?.into();
                        let needed = animation.timelines[timeline as usize].len()
                            * interpolation.values_per_key()
                            * width;
                        ensure!(
                            values.len() == needed,
                            "it has {} numbers in place of {needed}",
                            values.len()
                        );
                        animation.channels.push(Channel { target, timeline, interpolation, values });
                    }
                }
                Ok(())
            };
            add().within("channel", index, "")?;
        }
        Ok((animation, ignored))
    }

    /// What a pointer animates, and how many numbers that takes: none if the scene lacks it.
    fn target(&self, pointer: &str) -> Result<Option<(Target, usize)>> {
        let model = self.model;
        if let Some((index, path)) = object(pointer, "/nodes/") {
            let Some(node) = *index.of(self.places, "node")? else { return Ok(Some((Target::Scale(0), 0))) };
            let weights = model.nodes[node as usize].weights.len();
            let one_weight =
                object(path, "/weights/").filter(|(weight, rest)| weight.0 < weights && rest.is_empty());
            return Ok(match path {
                "/translation" => Some((Target::Translation(node), 3)),
                "/rotation" => Some((Target::Rotation(node), 4)),
                "/scale" => Some((Target::Scale(node), 3)),
                "/weights" => Some((Target::Weights { node, first: 0 }, weights)),
                "/extensions/KHR_node_visibility/visible" => Some((Target::Visible(node), 1)),
                _ => one_weight.map(|(weight, _)| (Target::Weights { node, first: weight.0 as u32 }, 1)),
            });
        }
        if let Some((index, path)) = object(pointer, "/extensions/KHR_lights_punctual/lights/") {
            let found = find(&LIGHT_FIELDS, path, index.of(&model.lights, "light")?);
            return Ok(found.map(|(field, width)| (Target::Light(index.0 as u32, field), width)));
        }
        if let Some((index, path)) = object(pointer, "/cameras/") {
            let found = find(&CAMERA_FIELDS, path, index.of(&model.cameras, "camera")?);
            return Ok(found.map(|(field, width)| (Target::Camera(index.0 as u32, field), width)));
        }
        let Some((index, path)) = object(pointer, "/materials/") else { return Ok(None) };
        let (json, material) = (index.of(&self.buffers.document.materials, "material")?, index.0 as u32);
        if let Some((texture, part)) = path.split_once(TRANSFORM) {
            let slot = TEXTURES.iter().find(|(known, _)| *known == texture);
            let Some((&(_, slot), info)) = slot.zip(json.pointer(texture)) else { return Ok(None) };
            let rest = uv_transform(info)?;
            let found = find(&UV_TRANSFORM, part, &rest);
            return Ok(
                found.map(|(field, width)| (Target::UvTransform { material, slot, rest, field }, width))
            );
        }
        let found = find(&FACTORS, path, &model.materials[index.0]);
        Ok(found.map(|(field, width)| (Target::Material(material, field), width)))
    }
}

/// The index after `list` in a pointer, and the rest of it.
fn object<'a>(pointer: &'a str, list: &str) -> Option<(Whole, &'a str)> {
    let rest = pointer.strip_prefix(list)?;
    let (index, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    Some((Whole(index.parse().ok()?), path))
}

/// The field at `path`, and the number of numbers that it has in `object`.
fn find<T: Clone>(table: &[(&str, Field<T>)], path: &str, object: &T) -> Option<(Field<T>, usize)> {
    let field = table.iter().find(|(known, _)| *known == path)?.1;
    Some((field, field(&mut object.clone()).len())).filter(|(_, width)| *width > 0)
}
