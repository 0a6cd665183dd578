//! Collects the showroom's nodes and shapes into a model.

use std::sync::Arc;

use glam::{DQuat, Quat, Vec3};
use rayon::prelude::*;

use super::materials::{self, Finish};
use crate::geometry::{Geometry, Source};
use crate::light::Light;
use crate::material::Slot;
use crate::model::{Camera, Lens, Mesh, Model, Node, Primitive, Transform};

/// A place, and a turn about +Y.
pub fn at(position: Vec3, yaw_rad: f32) -> Transform {
    Transform {
        translation: position.as_dvec3(),
        rotation: DQuat::from_rotation_y(yaw_rad.into()),
        ..Transform::IDENTITY
    }
}

/// Points -Z from `eye` at `target`.
pub fn aimed(eye: Vec3, target: Vec3) -> Transform {
    let view = (target - eye).normalize();
    let rotation = Quat::from_rotation_y((-view.x).atan2(-view.z)) * Quat::from_rotation_x(view.y.asin());
    Transform { rotation: rotation.as_dquat().normalize(), ..at(eye, 0.0) }
}

#[derive(Default)]
pub struct Stage {
    model: Model,
    sources: Vec<(Source, Finish)>,
    parent: Option<u32>,
}

impl Stage {
    pub fn mesh(&mut self, name: &str, parts: impl IntoIterator<Item = (Source, Finish)>) -> u32 {
        let primitives = parts.into_iter().map(|(source, finish)| {
            self.sources.push((source, finish));
            Primitive {
                geometry: self.sources.len() as u32 - 1,
                material: finish as u32,
                variants: Vec::new(),
            }
        });
        self.model.meshes.push(Mesh { name: name.into(), primitives: primitives.collect() });
        self.model.meshes.len() as u32 - 1
    }

    fn node(&mut self, node: Node) {
        let index = self.model.nodes.len() as u32;
        self.model.nodes.push(Node {
            source_index: index,
            parent: self.parent,
            subtree_end: index + 1,
            ..node
        });
    }

    /// The nodes that `fill` adds become children of the latest one.
    pub fn children(&mut self, fill: impl FnOnce(&mut Self)) {
        let index = self.model.nodes.len() - 1;
        let outer = self.parent.replace(index as u32);
        fill(self);
        self.parent = outer;
        self.model.nodes[index].subtree_end = self.model.nodes.len() as u32;
    }

    pub fn group(&mut self, name: &str, fill: impl FnOnce(&mut Self)) {
        self.node(Node { name: name.into(), ..Node::default() });
        self.children(fill);
    }

    pub fn place(&mut self, mesh: u32, transform: Transform) {
        let name = self.model.meshes[mesh as usize].name.clone();
        self.node(Node { name, mesh: Some(mesh), transform, ..Node::default() });
    }

    /// A new mesh, drawn in all these places by one node.
    pub fn repeat(
        &mut self,
        name: &str,
        parts: impl IntoIterator<Item = (Source, Finish)>,
        places: impl IntoIterator<Item = Transform>,
    ) {
        let mesh = Some(self.mesh(name, parts));
        self.node(Node { name: name.into(), mesh, copies: places.into_iter().collect(), ..Node::default() });
    }

    /// A new mesh with a node of its own.
    pub fn single(
        &mut self,
        name: &str,
        parts: impl IntoIterator<Item = (Source, Finish)>,
        transform: Transform,
    ) {
        let mesh = self.mesh(name, parts);
        self.place(mesh, transform);
    }

    pub fn light(&mut self, light: Light, transform: Transform) {
        let index = Some(self.model.lights.len() as u32);
        self.node(Node { name: light.name.clone(), light: index, transform, ..Node::default() });
        self.model.lights.push(light);
    }

    pub fn camera(&mut self, name: &str, eye: Vec3, target: Vec3, fov_degrees: f32) {
        let camera = Some(self.model.cameras.len() as u32);
        self.node(Node { name: name.into(), camera, transform: aimed(eye, target), ..Node::default() });
        let lens = Lens::Perspective { vertical_fov_rad: fov_degrees.to_radians() };
        self.model.cameras.push(Camera { name: name.into(), lens, near_m: 0.05, far_m: None });
    }

    pub fn finish(self) -> Model {
        let materials = Finish::ALL.map(Finish::material).to_vec();
        let build = |(source, finish): (Source, Finish)| {
            let tangents_from = materials[finish as usize].texture(Slot::Normal).map(|_| 0);
            Arc::new(Geometry::from_source(Source { tangents_from, ..source }))
        };
        let (geometries, images) = rayon::join(
            || self.sources.into_par_iter().with_max_len(1).map(build).collect(),
            materials::images,
        );
        Model { geometries, images, materials, ..self.model }
    }
}
