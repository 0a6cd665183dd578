//! The state, at one time, of everything that an animation changes.

use std::collections::HashMap;
use std::ops::Range;

use glam::{DAffine3, Vec3};
use rayon::prelude::*;

use super::curve::Span;
use super::{Animation, Channel, Target, UvTransform};
use crate::light::Light;
use crate::material::{Material, Slot};
use crate::model::{Camera, Model, Node, Transform};

/// Fewer nodes than this are not worth another thread.
const NODES_A_THREAD: usize = 512;

/// Each list pairs an index into the model's array with the animated value, in order of index. The
/// indices stay the same from one time to the next.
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
    /// Without the channels of transforms, which follow, entry by entry.
    animation: Animation,
    transform_channels: Vec<Vec<Channel>>,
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
        self.transform_channels = vec![Vec::new(); self.transforms.len()];
        for channel in std::mem::take(&mut self.animation.channels) {
            let entry = match channel.target {
                Target::Translation(node) | Target::Rotation(node) | Target::Scale(node) => {
                    self.transform_channels[place(&self.transforms, node)].push(channel);
                    continue;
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
            self.entries.push((entry, self.animation.width(&channel)));
            self.animation.channels.push(channel);
        }
    }

    /// Moves to another time. Outside its keys a channel holds the nearest, so the caller does any looping.
    pub fn seek(&mut self, time_s: f32) {
        for (span, times) in self.spans.iter_mut().zip(&self.animation.timelines) {
            *span = Span::find(times, time_s);
        }
        let transforms = self.transforms.par_iter_mut().zip(&self.transform_channels);
        transforms.with_min_len(NODES_A_THREAD).for_each(|((_, transform), channels)| {
            for channel in channels {
                let span = self.spans[channel.timeline as usize];
                let vector = || Vec3::from(channel.vector::<3>(span)).as_dvec3();
                match channel.target {
                    Target::Rotation(_) => transform.rotation = channel.rotation(span).as_dquat(),
                    Target::Scale(_) => transform.scale = vector(),
                    _ => transform.translation = vector(),
                }
            }
        });
        for (channel, &(entry, width)) in self.animation.channels.iter().zip(&self.entries) {
            let span = self.spans[channel.timeline as usize];
            match channel.target {
                Target::Translation(_) | Target::Rotation(_) | Target::Scale(_) => {}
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
        // No run depends on another, since a moved node's descendants are in its own.
        let above =
            |run: &Range<u32>| nodes[run.start as usize].parent.map(|it| model_from_nodes[it as usize]);
        let above: Vec<_> = self.moved.iter().map(above).collect();
        let (mut rest, mut end, mut runs) = (model_from_nodes, 0, Vec::new());
        for (run, above) in self.moved.iter().zip(above) {
            let (head, tail) = rest.split_at_mut((run.end - end) as usize);
            runs.push((
                run.start,
                above.unwrap_or(DAffine3::IDENTITY),
                &mut head[(run.start - end) as usize..],
            ));
            (rest, end) = (tail, run.end);
        }
        let moved: usize = self.moved.iter().map(|run| run.len()).sum();
        let runs_a_thread = (NODES_A_THREAD * runs.len()).div_ceil(moved.max(1));
        runs.into_par_iter().with_min_len(runs_a_thread.max(1)).for_each(|(first, above, placed)| {
            let mut animated =
                self.transforms[self.transforms.partition_point(|it| it.0 < first)..].iter().peekable();
            for (at, node) in nodes[first as usize..][..placed.len()].iter().enumerate() {
                let posed = animated.next_if(|it| it.0 == first + at as u32);
                let parent =
                    node.parent.and_then(|it| it.checked_sub(first)).map_or(above, |it| placed[it as usize]);
                placed[at] = parent * posed.map_or(&node.transform, |it| &it.1).parent_from_local();
            }
        });
    }
}
