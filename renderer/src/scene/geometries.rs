//! Geometry on the GPU: a buffer each, filled by the uploader.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::Pod;
use glam::{UVec2, Vec2, Vec3};
use sconce_assets::geometry::{
    Bounds, Branch, CLUSTER_TRIANGLES, CLUSTER_VERTICES, Cluster, Geometry, Level, LodError, NO_GROUP,
    Topology, Uvs,
};

use super::Table;
use super::mirror::Mirror;
use crate::frame::{Address, Arrival, Buffer, Courier, Frame, Uploader};
use crate::shader::{glsl_struct, shared};
use crate::{Error, Result};

glsl_struct!(Bounds { center: Vec3, half_size: Vec3 });
glsl_struct!(LodError { center: Vec3, radius: f32, error: f32 });
glsl_struct!(Branch {
    bounds: Bounds,
    parent: LodError,
    least_error: f32,
    first_child: u32,
    child_count: u32
});
glsl_struct!(Level { most_error: f32, least_error: f32, bundle_end: u32, group_end: u32, cluster_end: u32 });
glsl_struct!(
    Cluster { bounds: Bounds, cone: u32, first_vertex: u32, first_corner: u32, counts: u32, group: u32, refined: u32 }
    CLUSTER_TRIANGLES CLUSTER_VERTICES NO_GROUP
);

shared! {
    pub struct UvStream {
        /// One word a vertex if packed, else two.
        words: Address<u32>,
        is_packed: u32,
        offset: Vec2,
        scale: Vec2,
    }
}

shared! {
    /// All zeros, with no levels, until the geometry has arrived.
    pub struct GeometryData {
        clusters: Address<Cluster>,
        flags: u32,
        cluster_vertices: Address<u32>,
        cluster_corners: Address<u32>,
        positions: Address<Vec3>,
        /// Empty unless it is posed.
        previous_positions: Address<Vec3>,
        groups: Address<Branch>,
        bundles: Address<Branch>,
        levels: Address<Level>,
        lod_sphere: LodError,
        normals: Address<u32>,
        tangents: Address<u32>,
        colors: Address<UVec2>,
        uvs: [UvStream; 2],
    }
    const GEOMETRY_LINES: u32 = 1;
    const GEOMETRY_POINTS: u32 = 2;
    const GEOMETRY_CLOSED: u32 = 4;
}

/// Lays arrays end to end in one buffer. Without a buffer it only measures.
struct Packer<'a> {
    buffer: Option<&'a Buffer<u8>>,
    arrays: Vec<(u64, &'a [u8])>,
    bytes: u64,
}

impl<'a> Packer<'a> {
    fn add<T: Pod, U>(&mut self, array: &'a [T]) -> Address<U> {
        let (offset, bytes) = (self.bytes, bytemuck::cast_slice::<T, u8>(array));
        self.arrays.push((offset, bytes));
        // Bytes are read two words at a time, so an array of them needs slack.
        let room = bytes.len() + if size_of::<T>() == 1 { 7 } else { 0 };
        self.bytes = (offset + room as u64).next_multiple_of(16);
        let count = room / size_of::<U>();
        self.buffer.map(|buffer| buffer.view(offset, count as u32).address()).unwrap_or_default()
    }

    fn add_uvs(&mut self, uvs: &'a Uvs) -> UvStream {
        match uvs {
            Uvs::None => UvStream::default(),
            Uvs::Packed { values, offset, scale } => {
                UvStream { words: self.add(values), is_packed: 1, offset: *offset, scale: *scale }
            }
            Uvs::Float(values) => UvStream { words: self.add(values), ..UvStream::default() },
        }
    }

    fn pack(geometry: &'a Geometry, buffer: Option<&'a Buffer<u8>>) -> (Self, GeometryData) {
        let mut packer = Self { buffer, arrays: Vec::new(), bytes: 0 };
        let flags = match geometry.topology {
            Topology::Triangles if geometry.closed => GEOMETRY_CLOSED,
            Topology::Triangles => 0,
            Topology::Lines => GEOMETRY_LINES,
            Topology::Points => GEOMETRY_POINTS,
        };
        let data = GeometryData {
            clusters: packer.add(&geometry.clusters),
            flags,
            cluster_vertices: packer.add(&geometry.cluster_vertices),
            cluster_corners: packer.add(&geometry.cluster_corners),
            positions: packer.add(&geometry.positions),
            previous_positions: Address::default(),
            groups: packer.add(&geometry.groups),
            bundles: packer.add(&geometry.bundles),
            levels: packer.add(&geometry.levels),
            lod_sphere: geometry.lod_sphere,
            normals: packer.add(&geometry.normals),
            tangents: packer.add(&geometry.tangents),
            colors: packer.add(&geometry.colors),
            uvs: geometry.uvs.each_ref().map(|uvs| packer.add_uvs(uvs)),
        };
        (packer, data)
    }
}

fn upload(courier: &mut Courier, index: usize, geometry: &Geometry) -> Result<(Buffer<u8>, GeometryData)> {
    let bytes = Packer::pack(geometry, None).0.bytes;
    let bytes = bytes.try_into().map_err(|_| Error::Limit("a mesh takes more than 4 GB".into()))?;
    let buffer = Buffer::new(&courier.gpu, &format!("geometry {index}"), bytes)?;
    let (packer, record) = Packer::pack(geometry, Some(&buffer));
    courier.write(&buffer, &packer.arrays)?;
    Ok((buffer, record))
}

struct Upload {
    index: usize,
    arrival: Arrival<(Buffer<u8>, GeometryData)>,
}

pub struct Geometries {
    pub records: Mirror<GeometryData>,
    /// What each record points into.
    held: Vec<Option<Buffer<u8>>>,
    /// The bounds of each, to notice a replacement that changes them.
    bounds: Vec<Bounds>,
    uploads: VecDeque<Upload>,
    /// The most groups that any has had.
    pub most_groups: usize,
    pub has_lines: bool,
}

/// What an update did.
#[derive(Default)]
pub struct GeometryChanges {
    pub uploaded: bool,
    /// Instances that were placed earlier may have other bounds now.
    pub reshaped: bool,
}

impl Geometries {
    pub fn new(frame: &Frame) -> Result<Self> {
        let records = Mirror::new(frame, "geometries")?;
        Ok(Self {
            records,
            held: Vec::new(),
            bounds: Vec::new(),
            uploads: VecDeque::new(),
            most_groups: 0,
            has_lines: false,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.uploads.is_empty()
    }

    pub fn is_arriving(&self, index: u32) -> bool {
        self.uploads.iter().any(|upload| upload.index == index as usize)
    }

    /// A geometry that is being replaced keeps drawing until its replacement has arrived.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        table: &mut Table<Arc<Geometry>>,
        uploader: &mut Uploader,
    ) -> Result<GeometryChanges> {
        let runs = table.take_changes();
        let mut changes = GeometryChanges { uploaded: false, reshaped: table.len() != self.held.len() };
        if changes.reshaped {
            let added = self.held.len().min(table.len())..table.len();
            self.records
                .update(frame, table.len(), std::slice::from_ref(&added), |_| GeometryData::default())?;
            frame.keep(Arc::new(self.held.split_off(added.start)));
            self.held.resize(table.len(), None);
            self.bounds.resize(table.len(), Bounds::default());
        }
        self.uploads.retain(|upload| {
            upload.index < table.len() && !runs.iter().any(|run| run.contains(&upload.index))
        });
        for index in runs.into_iter().flatten() {
            let geometry = table[index].clone();
            changes.reshaped |=
                std::mem::replace(&mut self.bounds[index], geometry.bounds) != geometry.bounds;
            self.most_groups = self.most_groups.max(geometry.groups.len());
            self.has_lines |= geometry.topology != Topology::Triangles;
            let bytes = geometry.byte_size() as u64;
            let arrival = uploader.start(bytes, move |courier| upload(courier, index, &geometry));
            self.uploads.push_back(Upload { index, arrival });
        }

        uploader.catch_up(frame)?;
        let (mut runs, mut records, mut retired) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(Upload { index, arrival }) = self.uploads.front()
            && let Some((buffer, record)) = arrival.get()
        {
            retired.extend(self.held[*index].replace(buffer.clone()));
            runs.push(*index..index + 1);
            records.push(*record);
            self.uploads.pop_front();
        }
        changes.uploaded = !runs.is_empty();
        if !retired.is_empty() {
            frame.keep(Arc::new(retired));
        }
        frame.write_runs(&self.records.buffer(), &runs, &records)?;
        Ok(changes)
    }
}
