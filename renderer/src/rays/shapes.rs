//! The triangles of one geometry, at full detail and in one pose, ready for rays.

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use obvhs::aabb::Aabb;
use sconce_assets::geometry::{Geometry, Topology};

use super::bvh::{Bvh, Node};
use crate::Result;
use crate::frame::{Buffer, Courier, Frame};
use crate::gpu::{Input, Structure};
use crate::scene::{Instance, Posture, Scene};
use crate::shader::shared;

shared! {
    /// Each corner's position, and its index among the geometry's vertices.
    pub struct RayTriangle { a: Vec3, first: u32, b: Vec3, second: u32, c: Vec3, third: u32 }
}

/// Tells shapes apart: the address of a geometry, and the index and revision of a posture.
pub type ShapeKey = (usize, Option<(u32, u64)>);

/// What a shape is made from.
#[derive(Clone)]
pub struct Recipe {
    geometry: Arc<Geometry>,
    posture: Option<Posture>,
}

impl Recipe {
    /// `None` if rays cannot hit the instance's geometry.
    pub fn key(scene: &Scene, instance: &Instance) -> Option<ShapeKey> {
        let geometry = scene.geometries.get(instance.geometry as usize)?;
        let posture = scene.posture_of(instance).map(|(index, posture)| (index, posture.revision));
        (geometry.topology == Topology::Triangles && geometry.primitive_count > 0)
            .then_some((Arc::as_ptr(geometry).addr(), posture))
    }

    pub fn new(scene: &Scene, instance: &Instance) -> Self {
        let posture = scene.posture_of(instance).map(|(_, posture)| posture.clone());
        Self { geometry: scene.geometries[instance.geometry as usize].clone(), posture }
    }

    fn position(&self, vertex: u32) -> Vec3 {
        let (geometry, vertex) = (&self.geometry, vertex as usize);
        let Some(Posture { joints, weights, .. }) = &self.posture else { return geometry.positions[vertex] };
        let morphs = geometry
            .morph_targets
            .iter()
            .zip(weights)
            .filter_map(|(target, weight)| Some(target.positions.get(vertex)? * *weight));
        let morphed = geometry.positions[vertex] + morphs.sum::<Vec3>();
        if joints.is_empty() {
            return morphed;
        }
        let sets = geometry.influences.iter().skip(vertex).step_by(geometry.positions.len());
        let pulls = sets.flat_map(|set| {
            bytemuck::cast::<_, [u16; 4]>(set.joints)
                .into_iter()
                .zip(bytemuck::cast::<_, [u16; 4]>(set.weights))
        });
        let pull = |(joint, weight): (u16, u16)| {
            joints[usize::from(joint).min(joints.len() - 1)].transform_point3(morphed)
                * (f32::from(weight) / 65535.0)
        };
        pulls.map(pull).sum()
    }

    /// The slow part, which needs no GPU.
    pub fn prepare(self, with_bvh: bool) -> Prepared {
        let triangle = |[first, second, third]: [u32; 3]| RayTriangle {
            a: self.position(first),
            first,
            b: self.position(second),
            second,
            c: self.position(third),
            third,
        };
        let mut triangles: Vec<_> = self.geometry.primitives().map(triangle).collect();
        let boxes: Vec<_> =
            triangles.iter().map(|it| Aabb::from_points(&[it.a, it.b, it.c].map(Vec3A::from))).collect();
        let bvh = if with_bvh { Bvh::new(&boxes, 3) } else { Bvh::default() };
        if with_bvh {
            triangles = bvh.order.iter().map(|index| triangles[*index as usize]).collect();
        }
        let running = |sum: &mut f64, it: &RayTriangle| {
            *sum += f64::from((it.b - it.a).cross(it.c - it.a).length() * 0.5);
            Some(*sum as f32)
        };
        let areas = triangles.iter().scan(0.0, running).collect();
        let bounds = boxes.iter().fold(Aabb::empty(), |all, it| all.union(it));
        Prepared { geometry: self.geometry, triangles, areas, bvh, bounds }
    }
}

pub struct Prepared {
    geometry: Arc<Geometry>,
    triangles: Vec<RayTriangle>,
    areas: Vec<f32>,
    bvh: Bvh,
    bounds: Aabb,
}

pub struct Shape {
    /// Held so that no other geometry takes its address, which is the key.
    pub geometry: Arc<Geometry>,
    pub triangles: Buffer<RayTriangle>,
    /// The area of each triangle and all before it.
    pub areas: Buffer<f32>,
    pub area: f32,
    pub bounds: Aabb,
    /// One of the two.
    pub nodes: Buffer<Node>,
    pub structure: Option<Structure>,
}

impl Prepared {
    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.triangles[..]) + size_of_val(&self.areas[..]) + self.bvh.nodes().len()) as u64
    }

    pub fn upload(self, courier: &mut Courier) -> Result<Shape> {
        let Self { geometry, triangles, areas, bvh, bounds } = self;
        let area = areas.last().copied().unwrap_or(0.0);
        let triangles: Buffer<RayTriangle> =
            courier.filled("ray triangles", bytemuck::cast_slice(&triangles))?;
        let areas = courier.filled("triangle areas", bytemuck::cast_slice(&areas))?;
        let nodes = courier.filled("shape BVH", bvh.nodes())?;
        let input = Input::Triangles { address: triangles.device_address(), count: triangles.count() };
        let structure =
            bvh.order.is_empty().then(|| Structure::new(&courier.gpu, "shape", input)).transpose()?;
        Ok(Shape { geometry, triangles, areas, area, bounds, nodes, structure })
    }
}

impl Shape {
    /// Records the build of its acceleration structure, once it has arrived.
    pub fn build(&self, frame: &mut Frame) -> Result<()> {
        let input =
            Input::Triangles { address: self.triangles.device_address(), count: self.triangles.count() };
        self.structure.iter().try_for_each(|structure| frame.build(structure, input, false))
    }
}
