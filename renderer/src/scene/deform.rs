//! Skinning and morphing, in two dispatches for all characters. Each posture gets a geometry record of its
//! own, after those of the geometries, so no later pass knows that anything was deformed.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bytemuck::Pod;
use glam::{Mat3, UVec2, UVec4, Vec3};
use sconce_assets::geometry::{Bounds, Branch, Cluster, Geometry, Level};

use super::Scene;
use super::geometries::{Geometries, GeometryData};
use crate::frame::{Address, Buffer, Frame, Read, Write};
use crate::shader::{Compute, params, shared};
use crate::{Error, Result};

shared! {
    struct Joint { basis: Mat3, position: Vec3 }
}
shared! {
    struct Morph { positions: Address<Vec3>, normals: Address<Vec3>, tangents: Address<Vec3>, weight: f32 }
}

shared! {
    struct DeformJob {
        first_groups: UVec2,
        geometry: u32,
        record: u32,
        /// Whether it has no earlier posture to have moved from.
        is_new: u32,
        bounds: Bounds,
        /// The most that a joint stretches it.
        stretch: f32,
        influences: Address<UVec4>,
        first_joint: u32,
        joint_count: u32,
        first_morph: u32,
        morph_count: u32,
        /// Where it writes in each pool. Those that share a pool follow one another.
        first_position: u32,
        first_direction: u32,
        first_cluster: u32,
        first_branch: u32,
        first_level: u32,
        /// The same places, for its record.
        positions: Address<Vec3>,
        previous_positions: Address<Vec3>,
        normals: Address<u32>,
        tangents: Address<u32>,
        clusters: Address<Cluster>,
        groups: Address<Branch>,
        bundles: Address<Branch>,
        levels: Address<Level>,
    }
}

params! {
    struct Deform {
        jobs: Read<DeformJob>,
        joints: Read<Joint>,
        morphs: Read<Morph>,
        geometries: Write<GeometryData>,
        positions: Write<Vec3>,
        directions: Write<u32>,
        clusters: Write<Cluster>,
        branches: Write<Branch>,
        levels: Write<Level>,
    }
}

const THREADS: u32 = 64;
const VERTICES: Compute<Deform> = Compute::with_group("deform_vertices", THREADS, 1);
const BOUNDS: Compute<Deform> = Compute::with_group("deform_bounds", THREADS, 1);

fn sized<T>(frame: &Frame, name: &str, count: usize) -> Result<Buffer<T>> {
    let count = count.try_into().map_err(|_| Error::Limit(format!("the scene has {count} {name}")))?;
    Buffer::new(frame.gpu, name, count)
}

/// Copies a frame's list to the GPU's own memory, since many threads read each element.
fn listed<T: Pod + crate::shader::Glsl>(frame: &mut Frame, name: &str, elements: &[T]) -> Result<Read<T>> {
    let buffer = frame.buffer(name, (elements.len() as u32).next_power_of_two())?;
    frame.write(&buffer, elements)?;
    Ok(buffer.slice(0..elements.len() as u32).read())
}

/// What only deforming needs of a geometry.
struct Rig {
    geometry: Arc<Geometry>,
    influences: Buffer<UVec4>,
    /// Positions, normals and tangents.
    targets: Vec<[Buffer<Vec3>; 3]>,
}

impl Rig {
    fn upload(frame: &mut Frame, geometry: &Arc<Geometry>) -> Result<Self> {
        let influences = sized(frame, "joint weights", geometry.influences.len())?;
        frame.write(&influences, bytemuck::cast_slice(&geometry.influences))?;
        let arrays = || geometry.morph_targets.iter().map(|it| [&it.positions, &it.normals, &it.tangents]);
        let mut pool = Pool::new(frame, "morph displacements", arrays().flatten().map(Vec::len).sum())?;
        let targets: Vec<_> = arrays().map(|arrays| arrays.map(|array| pool.take(array.len()))).collect();
        for (buffer, array) in targets.iter().flatten().zip(arrays().flatten()) {
            frame.write(buffer, array)?;
        }
        Ok(Self { geometry: geometry.clone(), influences, targets })
    }
}

/// A buffer that is handed out from its start.
struct Pool<T> {
    buffer: Buffer<T>,
    taken: u32,
}

impl<T> Pool<T> {
    fn new(frame: &Frame, name: &str, count: usize) -> Result<Self> {
        Ok(Self { buffer: sized(frame, name, count)?, taken: 0 })
    }

    fn take(&mut self, count: usize) -> Buffer<T> {
        self.taken += count as u32;
        self.buffer.slice(self.taken - count as u32..self.taken)
    }
}

/// Room for every posture's output.
struct Layout {
    /// For each posture: its geometry, and its job as far as that stays the same.
    places: Vec<(Arc<Geometry>, DeformJob)>,
    first_record: usize,
    params: Deform,
}

impl Layout {
    fn new(frame: &Frame, shapes: Vec<Arc<Geometry>>, first_record: usize) -> Result<Self> {
        let total = |count: fn(&Geometry) -> usize| shapes.iter().map(|shape| count(shape)).sum();
        let mut positions = Pool::new(frame, "posed positions", total(|it| 2 * it.positions.len()))?;
        let mut directions =
            Pool::new(frame, "posed normals", total(|it| it.normals.len() + it.tangents.len()))?;
        let mut clusters = Pool::new(frame, "posed clusters", total(|it| it.clusters.len()))?;
        let mut branches = Pool::new(frame, "posed groups", total(|it| it.groups.len() + it.bundles.len()))?;
        let mut levels = Pool::new(frame, "posed levels", total(|it| it.levels.len()))?;
        let place = |shape: Arc<Geometry>| {
            let job = DeformJob {
                is_new: 1,
                first_position: positions.taken,
                first_direction: directions.taken,
                first_cluster: clusters.taken,
                first_branch: branches.taken,
                first_level: levels.taken,
                positions: positions.take(shape.positions.len()).address(),
                previous_positions: positions.take(shape.positions.len()).address(),
                normals: directions.take(shape.normals.len()).address(),
                tangents: directions.take(shape.tangents.len()).address(),
                clusters: clusters.take(shape.clusters.len()).address(),
                groups: branches.take(shape.groups.len()).address(),
                bundles: branches.take(shape.bundles.len()).address(),
                levels: levels.take(shape.levels.len()).address(),
                ..DeformJob::default()
            };
            (shape, job)
        };
        let places = shapes.into_iter().map(place).collect();
        let params = Deform {
            jobs: Read::default(),
            joints: Read::default(),
            morphs: Read::default(),
            geometries: Write::default(),
            positions: positions.buffer.write(),
            directions: directions.buffer.write(),
            clusters: clusters.buffer.write(),
            branches: branches.buffer.write(),
            levels: levels.buffer.write(),
        };
        Ok(Self { places, first_record, params })
    }
}

#[derive(Default)]
pub struct Deformer {
    layout: Option<Layout>,
    rigs: HashMap<u32, Rig>,
    /// Postures that changed in the last frame, and so must learn that they no longer move, or whose
    /// geometry had yet to arrive.
    due: BTreeSet<usize>,
}

impl Deformer {
    /// `replaced` says that the table of geometries has changed.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        geometries: &mut Geometries,
        replaced: bool,
    ) -> Result<()> {
        let mut changed: BTreeSet<usize> =
            scene.postures.table.take_changes().into_iter().flatten().collect();
        let postures = &scene.postures.table;
        if postures.is_empty() || (changed.is_empty() && self.due.is_empty() && !replaced) {
            return Ok(());
        }
        let nothing = Arc::<Geometry>::default();
        let shapes =
            || postures.iter().map(|it| scene.geometries.get(it.geometry as usize).unwrap_or(&nothing));
        let fits = |layout: &Layout| {
            layout.first_record == scene.geometries.len()
                && layout.places.len() == postures.len()
                && layout.places.iter().zip(shapes()).all(|((held, _), shape)| Arc::ptr_eq(held, shape))
        };
        let layout = match self.layout.take() {
            Some(layout) if fits(&layout) => layout,
            old => {
                let first = scene.geometries.len();
                let records = first..first + postures.len();
                geometries.records.update(frame, records.end, &[records], |_| GeometryData::default())?;
                let is_stale = |index: &u32, rig: &mut Rig| {
                    scene.geometries.get(*index as usize).is_none_or(|it| !Arc::ptr_eq(it, &rig.geometry))
                };
                frame.keep(Arc::new((old, Vec::from_iter(self.rigs.extract_if(is_stale)))));
                self.due.extend(0..postures.len());
                Layout::new(frame, shapes().cloned().collect(), first)?
            }
        };
        let layout = self.layout.insert(layout);

        let (mut jobs, mut joints, mut morphs, mut groups) =
            (Vec::new(), Vec::new(), Vec::new(), UVec2::ZERO);
        self.due.extend(&changed);
        // Records point into the geometries' buffers, which may have been replaced.
        self.due.extend(0..if replaced { postures.len() } else { 0 });
        for &index in &self.due {
            let (posture, (shape, place)) = (&postures[index], &mut layout.places[index]);
            if geometries.is_arriving(posture.geometry) {
                changed.insert(index);
            } else if !shape.clusters.is_empty() {
                let rig = match self.rigs.entry(posture.geometry) {
                    Entry::Occupied(held) => held.into_mut(),
                    Entry::Vacant(place) => place.insert(Rig::upload(frame, shape)?),
                };
                let first_morph = morphs.len();
                for (target, &weight) in
                    rig.targets.iter().zip(&posture.weights).filter(|(_, it)| **it != 0.0)
                {
                    let [positions, normals, tangents] = target.each_ref().map(Buffer::address);
                    morphs.push(Morph { positions, normals, tangents, weight });
                }
                let axes = posture.joints.iter().flat_map(|it| [it.x_axis, it.y_axis, it.z_axis]);
                let stretch = axes.map(|axis| axis.length_squared()).reduce(f32::max).map_or(1.0, f32::sqrt);
                jobs.push(DeformJob {
                    first_groups: groups,
                    geometry: posture.geometry,
                    record: (layout.first_record + index) as u32,
                    bounds: posture.bounds,
                    stretch,
                    influences: rig.influences.address(),
                    first_joint: joints.len() as u32,
                    joint_count: posture.joints.len() as u32,
                    first_morph: first_morph as u32,
                    morph_count: (morphs.len() - first_morph) as u32,
                    ..*place
                });
                place.is_new = 0;
                joints.extend(
                    posture
                        .joints
                        .iter()
                        .map(|it| Joint { basis: it.matrix3.into(), position: it.translation.into() }),
                );
                let parts = shape.clusters.len().max(shape.groups.len() + shape.bundles.len());
                groups +=
                    UVec2::new(shape.positions.len() as u32, parts as u32).map(|it| it.div_ceil(THREADS));
            }
        }
        self.due = changed;
        if jobs.is_empty() {
            return Ok(());
        }
        let params = Deform {
            jobs: listed(frame, "deform jobs", &jobs)?,
            joints: listed(frame, "joints", &joints)?,
            morphs: listed(frame, "morphs", &morphs)?,
            geometries: geometries.records.buffer().write(),
            ..layout.params.clone()
        };
        // Rigs, and what is written here, are reached through addresses.
        frame.publish();
        frame.dispatch_linear(VERTICES, groups.x * THREADS, params.clone())?;
        frame.dispatch_linear(BOUNDS, groups.y * THREADS, params)?;
        frame.publish();
        Ok(())
    }
}
