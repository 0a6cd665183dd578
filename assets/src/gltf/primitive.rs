//! Decodes one mesh primitive, plain or Draco, into a [`Source`].

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::{Vec3, Vec4};

use super::accessor::{Elements, below};
use super::buffers::Buffers;
use super::error::{Result, ensure, invalid};
use super::schema::{self, Attributes, Draco, Whole, field};
use crate::geometry::{Influences, MorphTarget, Source, Topology};
use crate::limits;

/// Squares of distances must stay finite.
const FARTHEST: f32 = 1e15;

/// Everything that decides a primitive's geometry, so that equal recipes are decoded once.
#[derive(PartialEq, Eq, Hash)]
pub struct Recipe<'a> {
    attributes: &'a Attributes,
    targets: &'a [Attributes],
    indices: Option<Whole>,
    mode: usize,
    draco: Option<Draco>,
    tangents_from: Option<usize>,
}

impl<'a> Recipe<'a> {
    pub fn new(primitive: &'a schema::Primitive, tangents_from: Option<usize>) -> Result<Self> {
        limits::at_most("the number of morph targets", primitive.targets.len(), limits::MORPH_TARGETS)?;
        Ok(Self {
            attributes: &primitive.attributes,
            targets: &primitive.targets,
            indices: primitive.indices,
            mode: primitive.mode.map_or(4, |mode| mode.0),
            draco: field(&primitive.extensions, "/KHR_draco_mesh_compression")?,
            tangents_from,
        })
    }

    /// The most memory that decoding it takes, going by the accessors' counts.
    pub fn decoded_bytes(&self, accessors: &[schema::Accessor]) -> usize {
        let count = |index: &Whole| accessors.get(index.0).map(|accessor| accessor.count.0);
        let corners = self.indices.as_ref().and_then(count);
        let arrays =
            self.targets.iter().chain([self.attributes]).flat_map(Attributes::values).filter_map(count);
        let vertices = limits::total(arrays.map(|count| count.min(corners.unwrap_or(count))));
        limits::total([vertices.saturating_mul(12), corners.unwrap_or(0) * 4])
    }

    /// Its vertices or its corners, whichever are more, going by the accessors' counts.
    fn declared_count(&self, accessors: &[schema::Accessor]) -> usize {
        let declared = self.attributes.get("POSITION").into_iter().chain(&self.indices);
        declared.filter_map(|index| accessors.get(index.0)).map(|it| it.count.0).max().unwrap_or(0)
    }

    pub fn decode(&self, buffers: &Buffers) -> Result<Source> {
        let decompress = |draco: &Draco| {
            decompress(buffers.view(draco.buffer_view)?, self.declared_count(&buffers.document.accessors))
        };
        let draco = self.draco.as_ref().map(decompress).transpose()?;
        let attribute = |name: &str| {
            let Some(index) = self.attributes.get(name) else { return Ok(None) };
            let id = self.draco.as_ref().and_then(|draco| draco.attributes.get(name));
            let Some((mesh, id)) = draco.as_ref().zip(id) else {
                return Elements::read(buffers, *index).map(Some);
            };
            let stored = mesh.attribute_by_unique_id(id.0 as u32);
            let stored = stored.ok_or_else(|| invalid(format!("its Draco data has no {name}")))?;
            let (accessor, count) = (index.of(&buffers.document.accessors, "accessor")?, mesh.num_points());
            Elements::decoded(accessor, count, |width| stored.read_f32s(count, width)).map(Some)
        };
        let Some(positions) = attribute("POSITION")? else { return Ok(Source::default()) };
        let count = positions.count;
        let (topology, mut indices) = match (&draco, self.indices) {
            (Some(mesh), _) if mesh.num_faces() > 0 => (
                Topology::Triangles,
                below(count, mesh.faces().iter().flatten().map(|point| point.0).collect())?,
            ),
            (None, Some(indices)) => unstrip(self.mode, Elements::read(buffers, indices)?.indices(count)?)?,
            _ => unstrip(self.mode, (0..count as u32).collect())?,
        };
        let vertices = Selection { used: compact(&mut indices), count };

        let mut source = Source {
            topology,
            indices,
            tangents_from: self.tangents_from,
            positions: vertices.read::<3, _>("POSITION", Some(positions))?,
            normals: vertices.read::<3, _>("NORMAL", attribute("NORMAL")?)?,
            colors: vertices.read::<4, _>("COLOR_0", attribute("COLOR_0")?)?,
            ..Source::default()
        };
        check_positions(&source.positions)?;
        if !source.normals.is_empty() {
            source.tangents = vertices.read::<4, _>("TANGENT", attribute("TANGENT")?)?;
        }
        for (uvs, name) in source.uvs.iter_mut().zip(["TEXCOORD_0", "TEXCOORD_1"]) {
            *uvs = vertices.read::<2, _>(name, attribute(name)?)?;
            uvs.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = glam::Vec2::ZERO);
        }
        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for set in 0.. {
            let names = [format!("JOINTS_{set}"), format!("WEIGHTS_{set}")];
            let [Some(set_joints), Some(set_weights)] = [attribute(&names[0])?, attribute(&names[1])?] else {
                break;
            };
            joints.extend(vertices.read::<4, [f32; 4]>(&names[0], Some(set_joints))?);
            weights.extend(vertices.read::<4, Vec4>(&names[1], Some(set_weights))?);
        }
        source.influences = influences(&joints, weights, vertices.used.len());
        for target in self.targets {
            let read = |name: &str| {
                let elements = target.get(name).map(|index| Elements::read(buffers, *index)).transpose()?;
                let displacements = vertices.read::<3, _>(name, elements)?;
                check_positions(&displacements).map(|()| displacements)
            };
            let (positions, normals, tangents) = (read("POSITION")?, read("NORMAL")?, read("TANGENT")?);
            source.morph_targets.push(MorphTarget { positions, normals, tangents });
        }
        Ok(source)
    }
}

/// The vertices that a primitive uses, among the `count` that it may share with others.
struct Selection {
    used: Vec<u32>,
    count: usize,
}

impl Selection {
    fn read<const N: usize, T: From<[f32; N]> + Send>(
        &self,
        name: &str,
        elements: Option<Elements>,
    ) -> Result<Vec<T>> {
        let Some(elements) = elements else { return Ok(Vec::new()) };
        ensure!(
            elements.count >= self.count,
            "{name} has {} elements for {} vertices",
            elements.count,
            self.count
        );
        ensure!((N.min(3)..=4).contains(&elements.width), "{name} has {} components", elements.width);
        Ok(elements.vectors(&self.used))
    }
}

fn check_positions(positions: &[Vec3]) -> Result<()> {
    let numbers: &[f32] = bytemuck::cast_slice(positions);
    let sound = numbers.iter().fold(true, |sound, number| sound & (number.abs() <= FARTHEST));
    ensure!(sound, "a position or displacement is NaN, infinite or beyond {FARTHEST:e}");
    Ok(())
}

/// The limits were checked against the `declared` count, so the stream may not hold much more. Encoders
/// do split a few vertices.
fn decompress(bytes: &[u8], declared: usize) -> Result<draco_core::Mesh> {
    let most = (2 * declared + 1024).min(limits::ACCESSOR_ELEMENTS) as u64;
    let limits = DecodeLimits::default()
        .with_max_points(most)
        .with_max_faces(most.min(limits::ACCESSOR_ELEMENTS as u64 / 3));
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    decoded.map(|()| mesh).map_err(|error| invalid(format!("its Draco data is damaged: {error}")))
}

/// Turns loops, strips and fans into lists.
fn unstrip(mode: usize, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let topology = match mode {
        0 => Topology::Points,
        1..=3 => Topology::Lines,
        4..=6 => Topology::Triangles,
        _ => return Err(invalid(format!("{mode} is not a primitive mode"))),
    };
    if mode == 2 && indices.len() > 2 {
        indices.push(indices[0]);
    }
    let triples = indices.windows(3).enumerate();
    let mut list = match mode {
        2 | 3 => indices.windows(2).flatten().copied().collect(),
        5 => triples.flat_map(|(at, strip)| [strip[0], strip[1 + at % 2], strip[2 - at % 2]]).collect(),
        6 => indices.array_windows().flat_map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices,
    };
    list.truncate(list.len() - list.len() % topology.corner_count());
    Ok((topology, list))
}

/// Renumbers the vertices in use from zero, and returns their old numbers.
fn compact(indices: &mut [u32]) -> Vec<u32> {
    let (least, most) =
        indices.iter().fold((u32::MAX, 0), |(least, most), at| (least.min(*at), most.max(*at)));
    let range = (most + 1).saturating_sub(least) as usize;
    // Each of many primitives may use a few vertices from all over one large array.
    if range / 64 > indices.len() {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|vertex| *vertex = used.partition_point(|it| it < vertex) as u32);
        return used;
    }
    let mut numbers = vec![0u32; range];
    indices.iter().for_each(|vertex| numbers[(vertex - least) as usize] = 1);
    let mut used = Vec::with_capacity(numbers.len().min(indices.len()));
    for (number, vertex) in numbers.iter_mut().zip(least..=most).filter(|(number, _)| **number == 1) {
        *number = used.len() as u32;
        used.push(vertex);
    }
    if used.len() != most as usize + 1 {
        indices.iter_mut().for_each(|vertex| *vertex = numbers[(*vertex - least) as usize]);
    }
    used
}

/// Makes each vertex's weights add up to one over all its sets. A joint without weight becomes joint 0.
fn influences(joints: &[[f32; 4]], mut weights: Vec<Vec4>, count: usize) -> Vec<Influences> {
    weights.iter_mut().for_each(|set| *set = if set.is_finite() { set.max(Vec4::ZERO) } else { Vec4::ZERO });
    for vertex in 0..count.min(weights.len()) {
        let sum: f32 = weights[vertex..].iter().step_by(count).map(|set| set.element_sum()).sum();
        let mut units_left = 65535.0;
        for set in weights[vertex..].iter_mut().step_by(count) {
            *set = if sum.is_normal() { (*set / sum * 65535.0).floor() } else { Vec4::ZERO };
            units_left -= set.element_sum();
        }
        let strongest = weights[vertex].max_position();
        weights[vertex][strongest] += units_left;
    }
    let pack = |(joints, units): (&[f32; 4], Vec4)| {
        let joints = std::array::from_fn(|at| if units[at] > 0.0 { joints[at] as u16 } else { 0 });
        Influences::new(joints, units / 65535.0)
    };
    joints.iter().zip(weights).map(pack).collect()
}
