//! The top level: a record for each instance that rays can hit, and the structure over them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DVec3, Mat3, Vec3};
use obvhs::aabb::Aabb;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sconce_assets::material::{AlphaMode, Material};

use super::bvh::{Node, Refitted};
use super::shapes::{RayTriangle, Recipe, Shape, ShapeKey};
use crate::Result;
use crate::frame::{Address, Buffer, Frame};
use crate::gpu::{Input, Placed, Structure};
use crate::scene::{Scene, flags};
use crate::shader::shared;

shared! {
    pub struct RayInstance {
        /// From rays' space, whose origin is the world's anchor, to the shape's.
        basis: Mat3,
        position: Vec3,
        nodes: Address<Node>,
        flags: u32,
        triangles: Address<RayTriangle>,
        instance: u32,
        areas: Address<f32>,
        /// Its weight among the emitters, for each unit of its shape's area.
        emission: f32,
    }
    const RAY_SEEN: u32 = 1;
    const RAY_CASTS: u32 = 2;
    /// A hit needs no look at the material.
    const RAY_OPAQUE: u32 = 4;
    /// A lamp inside it shines out, as in `lib/sidedness.glsl`.
    const RAY_ONE_SIDED: u32 = 8;
}

shared! {
    pub struct Emitter {
        place: u32,
        /// Its power, and that of all before it.
        power: f32,
    }
}

/// A bit that no ray has in its mask. Lavapipe's ray queries can crash on a structure that holds an
/// instance whose mask is zero, as a hidden one's would be.
const NO_RAY: u32 = 0x80;

pub type Shapes = FxHashMap<ShapeKey, Arc<Shape>>;

/// All that the top level needs to know of a material.
#[derive(PartialEq)]
pub struct Finish {
    glow: f32,
    opaque: bool,
    double_sided: bool,
}

impl Finish {
    pub fn of(material: &Material) -> Self {
        Self {
            glow: (material.emissive * material.emissive_strength).element_sum().max(0.0),
            opaque: material.alpha_mode == AlphaMode::Opaque && material.transmission == 0.0,
            double_sided: material.double_sided,
        }
    }
}

/// Fewer than this many instances are not worth sharing out.
const WORTH_THREADS: usize = 4096;

/// An instance that rays can hit.
#[derive(Clone, Copy)]
struct Member<'a> {
    instance: u32,
    key: ShapeKey,
    shape: &'a Shape,
}

impl Member<'_> {
    fn transform(&self, scene: &Scene, anchor: DVec3) -> Affine3A {
        let mut transform = scene.instances[self.instance as usize].world_from_local;
        transform.translation -= anchor;
        // Rays need the inverse, so a flattened axis gets a sliver of thickness.
        let basis = transform.matrix3;
        let least = 1e-6 * basis.x_axis.length().max(basis.y_axis.length()).max(basis.z_axis.length());
        for axis in (0..3).filter(|axis| basis.col(*axis).length() < least) {
            *transform.matrix3.col_mut(axis) =
                basis.col((axis + 1) % 3).cross(basis.col((axis + 2) % 3)).normalize_or_zero() * least;
        }
        let transform = transform.as_affine3a();
        if transform.inverse().is_finite() { transform } else { Affine3A::from_scale(Vec3::splat(1e-12)) }
    }

    fn bounds(&self, scene: &Scene, anchor: DVec3) -> Aabb {
        let (transform, Aabb { min, max }) = (self.transform(scene, anchor), self.shape.bounds);
        let center = transform.transform_point3a((min + max) * 0.5);
        let half_size = transform.matrix3.abs() * ((max - min) * 0.50001) + center.abs() * 1e-6;
        Aabb::new(center - half_size, center + half_size)
    }

    fn record(&self, scene: &Scene, anchor: DVec3) -> RayInstance {
        let (instance, transform) = (&scene.instances[self.instance as usize], self.transform(scene, anchor));
        // One that has lost its shape keeps its place, since undo may give the shape back.
        let material = scene.materials.get(instance.material as usize);
        let Some(material) = material.filter(|_| Recipe::key(scene, instance) == Some(self.key)) else {
            return RayInstance::default();
        };
        let Finish { glow, opaque, double_sided } = Finish::of(material);
        let inverse = transform.inverse();
        RayInstance {
            basis: inverse.matrix3.into(),
            position: inverse.translation.into(),
            nodes: self.shape.nodes.address(),
            flags: flags([
                (instance.seen_by_camera, RAY_SEEN),
                (instance.casts_shadow, RAY_CASTS),
                (opaque, RAY_OPAQUE),
                (opaque && self.shape.geometry.closed && (!double_sided || glow > 0.0), RAY_ONE_SIDED),
            ]),
            triangles: self.shape.triangles.address(),
            instance: self.instance,
            areas: self.shape.areas.address(),
            emission: if instance.is_hidden() { 0.0 } else { glow * largest_area_scale(transform) },
        }
    }
}

fn largest_area_scale(transform: Affine3A) -> f32 {
    let m = transform.matrix3;
    [m.x_axis.cross(m.y_axis), m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis)]
        .map(|it| it.length())
        .into_iter()
        .fold(0.0, f32::max)
}

/// The members of a world, and their boxes: all that is needed to build its tree on another thread.
pub struct Draft {
    anchor: DVec3,
    shapes: Vec<(ShapeKey, Arc<Shape>)>,
    /// The instance of each, and which of the shapes it has.
    members: Vec<(u32, u32)>,
    boxes: Vec<Aabb>,
    tree: Option<Refitted>,
    instance_count: usize,
}

impl Draft {
    pub fn new(scene: &Scene, shapes: &Shapes, anchor: DVec3) -> Self {
        let shapes: Vec<_> = shapes.iter().map(|(key, shape)| (*key, shape.clone())).collect();
        let numbers: FxHashMap<ShapeKey, u32> = shapes.iter().map(|(key, _)| *key).zip(0..).collect();
        let member = |(instance, it)| Some((instance as u32, *numbers.get(&Recipe::key(scene, it)?)?));
        let members =
            scene.instances.par_iter().with_min_len(WORTH_THREADS).enumerate().filter_map(member).collect();
        let (boxes, instance_count) = (Vec::new(), scene.instances.len());
        let draft = Self { anchor, shapes, members, boxes, tree: None, instance_count };
        let all = (0..draft.members.len()).into_par_iter().with_min_len(WORTH_THREADS);
        Self { boxes: all.map(|at| draft.member(at).bounds(scene, anchor)).collect(), ..draft }
    }

    fn member(&self, at: usize) -> Member<'_> {
        let (instance, shape) = self.members[at];
        let (key, shape) = &self.shapes[shape as usize];
        Member { instance, key: *key, shape }
    }

    /// Whether the scene has as many instances as it had.
    pub fn is_of(&self, scene: &Scene) -> bool {
        self.instance_count == scene.instances.len()
    }

    pub fn with_tree(self) -> Self {
        Self { tree: Some(Refitted::new(&self.boxes)), ..self }
    }
}

pub struct World {
    draft: Draft,
    /// The member at each place, and the place of each instance that is a member.
    order: Vec<u32>,
    places: Vec<Option<u32>>,
    powers: Vec<f32>,
    pub records: Buffer<RayInstance>,
    pub nodes: Buffer<Node>,
    pub emitters: Buffer<Emitter>,
    pub structure: Option<(Arc<Structure>, Buffer<Placed>)>,
}

fn runs_of(sorted: &[usize]) -> Vec<Range<usize>> {
    sorted.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

impl World {
    pub fn new(frame: &mut Frame, scene: &Scene, draft: Draft) -> Result<Self> {
        let count = draft.members.len() as u32;
        let order = draft.tree.as_ref().map_or_else(|| (0..count).collect(), |tree| tree.bvh.order.clone());
        let mut places = vec![None; draft.instance_count];
        (0..)
            .zip(&order)
            .for_each(|(place, member)| places[draft.members[*member as usize].0 as usize] = Some(place));
        let nodes = frame.filled("world BVH", draft.tree.as_ref().map_or(&[], |tree| tree.bvh.nodes()))?;
        let structure = if draft.tree.is_none() {
            let placed = Buffer::new(frame.gpu, "placed shapes", count)?;
            let input = Input::Instances { address: placed.device_address(), count };
            Some((Arc::new(Structure::new(frame.gpu, "world", input)?), placed))
        } else {
            None
        };
        let (records, emitters) =
            (Buffer::new(frame.gpu, "ray instances", count)?, Buffer::new(frame.gpu, "emitters", 0)?);
        let mut world = Self {
            draft,
            powers: vec![0.0; order.len()],
            order,
            places,
            records,
            nodes,
            emitters,
            structure,
        };
        frame.publish();
        world.write(frame, scene, &Vec::from_iter(0..count as usize), false)?;
        Ok(world)
    }

    pub fn anchor(&self) -> DVec3 {
        self.draft.anchor
    }

    /// Whether none of those instances has a shape other than the one that the world was built with.
    pub fn fits(&self, scene: &Scene, instances: &[usize]) -> bool {
        let held = |index: usize| self.places[index].map(|place| self.member(place as usize).key);
        let fits = |index: &usize| {
            Recipe::key(scene, &scene.instances[*index]).is_none_or(|now| held(*index) == Some(now))
        };
        self.draft.is_of(scene) && instances.iter().all(fits)
    }

    fn member(&self, place: usize) -> Member<'_> {
        self.draft.member(self.order[place] as usize)
    }

    /// Follows instances that have moved or changed their material. They must still fit.
    pub fn refit(&mut self, frame: &mut Frame, scene: &Scene, instances: &[usize]) -> Result<()> {
        let mut places: Vec<usize> =
            instances.iter().filter_map(|index| Some(self.places[*index]? as usize)).collect();
        places.par_sort_unstable();
        places.dedup();
        if places.is_empty() {
            return Ok(());
        }
        for &place in &places {
            self.draft.boxes[self.order[place] as usize] =
                self.member(place).bounds(scene, self.draft.anchor);
        }
        if let Some(tree) = &mut self.draft.tree {
            let bytes = |run: Range<usize>| run.start * size_of::<Node>()..run.end * size_of::<Node>();
            let runs: Vec<_> = runs_of(&tree.refit(places.iter().copied(), &self.draft.boxes))
                .into_iter()
                .map(bytes)
                .collect();
            let nodes: Vec<u8> =
                runs.iter().flat_map(|run| &tree.bvh.nodes()[run.clone()]).copied().collect();
            frame.write_runs(&self.nodes.view(0, self.nodes.bytes() as u32), &runs, &nodes)?;
        }
        self.write(frame, scene, &places, true)
    }

    fn write(&mut self, frame: &mut Frame, scene: &Scene, places: &[usize], refit: bool) -> Result<()> {
        let (runs, anchor) = (runs_of(places), self.draft.anchor);
        let records: Vec<_> = places
            .par_iter()
            .with_min_len(WORTH_THREADS)
            .map(|place| self.member(*place).record(scene, anchor))
            .collect();
        frame.write_runs(&self.records, &runs, &records)?;
        let mut relit = false;
        for (&place, record) in places.iter().zip(&records) {
            let power =
                if record.emission > 0.0 { record.emission * self.member(place).shape.area } else { 0.0 };
            relit |= std::mem::replace(&mut self.powers[place], power) != power;
        }
        if relit {
            let emitter = |sum: &mut f32, (place, power): (u32, &f32)| {
                *sum += power;
                Some(Emitter { place, power: *sum })
            };
            let emitters: Vec<_> =
                (0..).zip(&self.powers).filter(|(_, power)| **power > 0.0).scan(0.0, emitter).collect();
            self.emitters = frame.filled("emitters", bytemuck::cast_slice(&emitters))?;
        }
        if let Some((structure, buffer)) = &self.structure {
            let place = |(&place, record): (&usize, &RayInstance)| {
                let (member, has) = (self.member(place), |flag| record.flags & flag != 0);
                let (transform, mask) =
                    (member.transform(scene, anchor), record.flags & (RAY_SEEN | RAY_CASTS) | NO_RAY);
                Some(Placed::new(
                    member.shape.structure.as_ref()?,
                    transform,
                    place as u32,
                    mask,
                    has(RAY_OPAQUE),
                    has(RAY_ONE_SIDED),
                ))
            };
            frame.write_runs(
                buffer,
                &runs,
                &places.iter().zip(&records).filter_map(place).collect::<Vec<_>>(),
            )?;
            frame.publish();
            frame.build(
                structure,
                Input::Instances { address: buffer.device_address(), count: buffer.count() },
                refit,
            )?;
        }
        frame.publish();
        Ok(())
    }
}
