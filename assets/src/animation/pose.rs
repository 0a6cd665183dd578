//! The state, at one time, of everything that an animation changes.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, Vec3};

use super::curve::Span;
use super::{Animation, Target, UvTransform};
use crate::light::Light;
use crate::material::{Material, Slot};
use crate::model::{Camera, Model, Node, Transform};

/// Each list pairs an index into the model's array with the animated value, in order of index. The
/// indices stay the same from one time to the next, and seeking allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub transforms: Vec<(u32, Transform)>,
    pub weights: Vec<(u32, Box<[f32]>)>,
    /// As [`Node::hidden`].
    pub hidden: Vec<(u32, bool)>,
    pub materials: Vec<(u32, Material)>,
    pub lights: Vec<(u32, Light)>,
    pub cameras: Vec<(u32, Camera)>,
    /// The nodes that move, by themselves or with an ancestor. In order, and without overlap.
    pub moved: Vec<Range<u32>>,
    uv_transforms: Vec<(usize, Slot, UvTransform)>,
    animation: Animation,
    /// For each channel, its place in the list that it changes, and its number of numbers.
    entries: Vec<(usize, usize)>,
    spans: Vec<Span>,
}

impl Pose {
    /// The pose at `time_s` of one of the model's animations.
    pub fn new(model: &Model, animation: &Animation, time_s: f32) -> Self {
        fn list<T>(
            animation: &Animation,
            index: fn(Target) -> Option<u32>,
            rest: impl Fn(usize) -> T,
        ) -> Vec<(u32, T)> {
            let mut indices: Vec<u32> =
                animation.channels.iter().filter_map(|channel| index(channel.target)).collect();
            indices.sort_unstable();
            indices.dedup();
            indices.into_iter().map(|index| (index, rest(index as usize))).collect()
        }
        macro_rules! list {
            ($pattern:pat => $index:ident, $rest:expr) => {
                list(animation, |target| if let $pattern = target { Some($index) } else { None }, $rest)
            };
        }
        use Target::{Rotation, Scale, Translation};
        let mut pose = Self {
            transforms: list!(Translation(node) | Rotation(node) | Scale(node) => node, |at| model.nodes[at].transform),
            weights: list!(Target::Weights { node, .. } => node, |at| model.nodes[at].weights.clone()),
            hidden: list!(Target::Visible(node) => node, |at| model.nodes[at].hidden),
            materials: list!(
                Target::Material(material, _) | Target::UvTransform { material, .. } => material,
                |at| model.materials[at].clone()
            ),
            lights: list!(Target::Light(light, _) => light, |at| model.lights[at].clone()),
            cameras: list!(Target::Camera(camera, _) => camera, |at| model.cameras[at].clone()),
            spans: vec![Span::default(); animation.timelines.len()],
            animation: animation.clone(),
            ..Self::default()
        };
        for (node, _) in &pose.transforms {
            if pose.moved.last().is_none_or(|last| !last.contains(node)) {
                pose.moved.push(*node..model.nodes[*node as usize].subtree_end);
            }
        }
        pose.find_entries();
        pose.seek(time_s);
        pose
    }

    fn find_entries(&mut self) {
        fn place<T>(list: &[(u32, T)], index: u32) -> usize {
            list.partition_point(|(held, _)| *held < index)
        }
        let mut uv_entries = HashMap::new();
        for channel in &self.animation.channels {
            let entry = match channel.target {
                Target::Translation(node) | Target::Rotation(node) | Target::Scale(node) => {
                    place(&self.transforms, node)
                }
                Target::Weights { node, .. } => place(&self.weights, node),
                Target::Visible(node) => place(&self.hidden, node),
                Target::Material(material, _) => place(&self.materials, material),
                Target::Light(light, _) => place(&self.lights, light),
                Target::Camera(camera, _) => place(&self.cameras, camera),
                Target::UvTransform { material, slot, rest, .. } => {
                    *uv_entries.entry((material, slot)).or_insert_with(|| {
                        self.uv_transforms.push((place(&self.materials, material), slot, rest));
                        self.uv_transforms.len() - 1
                    })
                }
            };
            self.entries.push((entry, self.animation.width(channel)));
        }
    }

    /// Moves to another time. Outside its keys a channel holds the nearest, so the caller does any looping.
    pub fn seek(&mut self, time_s: f32) {
        for (span, times) in self.spans.iter_mut().zip(&self.animation.timelines) {
            *span = Span::find(times, time_s);
        }
        for (channel, &(entry, width)) in self.animation.channels.iter().zip(&self.entries) {
            let span = self.spans[channel.timeline as usize];
            let vector = || Vec3::from(channel.vector::<3>(span)).as_dvec3();
            match channel.target {
                Target::Translation(_) => self.transforms[entry].1.translation = vector(),
                Target::Rotation(_) => self.transforms[entry].1.rotation = channel.rotation(span).as_dquat(),
                Target::Scale(_) => self.transforms[entry].1.scale = vector(),
                Target::Weights { first, .. } => {
                    channel.sample(span, &mut self.weights[entry].1[first as usize..][..width])
                }
                Target::Visible(_) => self.hidden[entry].1 = channel.vector(span) == [0.0],
                Target::Material(_, field) => channel.sample(span, field(&mut self.materials[entry].1)),
                Target::UvTransform { field, .. } => {
                    channel.sample(span, field(&mut self.uv_transforms[entry].2))
                }
                Target::Light(_, field) => channel.sample(span, field(&mut self.lights[entry].1)),
                Target::Camera(_, field) => channel.sample(span, field(&mut self.cameras[entry].1)),
            }
        }
        for (material, slot, transform) in &self.uv_transforms {
            let bindings = self.materials[*material].1.textures.iter_mut().filter(|(held, _)| held == slot);
            bindings.for_each(|(_, binding)| binding.texture_from_uv = transform.texture_from_uv());
        }
    }

    /// Updates the [`moved`](Self::moved) entries of what [`Model::model_from_nodes`] returned.
    pub fn place(&self, nodes: &[Node], model_from_nodes: &mut [DAffine3]) {
        let mut animated = self.transforms.iter().peekable();
        for index in self.moved.iter().cloned().flatten() {
            let node = &nodes[index as usize];
            let transform =
                animated.next_if(|(node, _)| *node == index).map_or(&node.transform, |(_, posed)| posed);
            let local = transform.parent_from_local();
            model_from_nodes[index as usize] =
                node.parent.map_or(local, |parent| model_from_nodes[parent as usize] * local);
        }
    }
}
