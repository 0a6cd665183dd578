//! Acceleration structures, for cards with ray queries.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::Affine3A;

use super::{Commands, Gpu, Memory, RawBuffer};
use crate::Result;

/// `VkAccelerationStructureInstanceKHR`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Placed {
    rows: [[f32; 4]; 3],
    index_and_mask: u32,
    flags: u32,
    structure: u64,
}

impl Placed {
    /// A ray can ignore the front faces only of an instance that is `one_sided`.
    pub fn new(
        structure: &Structure,
        transform: Affine3A,
        index: u32,
        mask: u32,
        opaque: bool,
        one_sided: bool,
    ) -> Self {
        use vk::GeometryInstanceFlagsKHR as Flags;
        let [x, y, z, _] = glam::Mat4::from(transform).transpose().to_cols_array_2d();
        let opacity = if opaque { Flags::FORCE_OPAQUE } else { Flags::FORCE_NO_OPAQUE };
        let sides = if one_sided { Flags::empty() } else { Flags::TRIANGLE_FACING_CULL_DISABLE };
        Self {
            rows: [x, y, z],
            index_and_mask: index | mask << 24,
            flags: (opacity | sides).as_raw() << 24,
            structure: structure.address,
        }
    }
}

/// What a structure is built from: elements at a device address.
#[derive(Clone, Copy)]
pub enum Input {
    /// Three corners each, sixteen bytes apart.
    Triangles {
        address: u64,
        count: u32,
    },
    Instances {
        address: u64,
        count: u32,
    },
}

impl Input {
    fn count(self) -> u32 {
        let (Self::Triangles { count, .. } | Self::Instances { count, .. }) = self;
        count
    }

    fn describe<R>(self, with: impl FnOnce(vk::AccelerationStructureBuildGeometryInfoKHR) -> R) -> R {
        use vk::BuildAccelerationStructureFlagsKHR as Flags;
        let at = |device_address| vk::DeviceOrHostAddressConstKHR { device_address };
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION);
        let (kind, flags, geometry) = match self {
            Self::Triangles { address, count } => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(at(address))
                    .vertex_stride(16)
                    .max_vertex((3 * count).saturating_sub(1))
                    .index_type(vk::IndexType::NONE_KHR);
                let geometry = geometry
                    .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { triangles });
                (vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, Flags::PREFER_FAST_TRACE, geometry)
            }
            Self::Instances { address, .. } => {
                let instances =
                    vk::AccelerationStructureGeometryInstancesDataKHR::default().data(at(address));
                let geometry = geometry
                    .geometry_type(vk::GeometryTypeKHR::INSTANCES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
                (
                    vk::AccelerationStructureTypeKHR::TOP_LEVEL,
                    Flags::PREFER_FAST_TRACE | Flags::ALLOW_UPDATE,
                    geometry,
                )
            }
        };
        with(
            vk::AccelerationStructureBuildGeometryInfoKHR::default()
                .ty(kind)
                .flags(flags)
                .geometries(&[geometry]),
        )
    }
}

pub struct Structure {
    raw: vk::AccelerationStructureKHR,
    pub address: u64,
    scratch_bytes: u64,
    functions: ash::khr::acceleration_structure::Device,
    _storage: RawBuffer,
}

impl Structure {
    /// An empty structure with room for the input.
    pub fn new(gpu: &Arc<Gpu>, name: &str, input: Input) -> Result<Self> {
        let functions = gpu.acceleration.clone().ok_or_else(|| gpu.unsupported("ray queries"))?;
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let kind = input.describe(|info| {
            let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
            // SAFETY: a plain query, with a count for the one geometry.
            unsafe {
                functions.get_acceleration_structure_build_sizes(
                    on_device,
                    &info,
                    &[input.count()],
                    &mut sizes,
                )
            };
            info.ty
        });
        let storage = RawBuffer::new(gpu, name, sizes.acceleration_structure_size, Memory::Device)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(storage.raw)
            .size(sizes.acceleration_structure_size)
            .ty(kind);
        // SAFETY: the buffer has the size that the driver asked for, and outlives the structure.
        let (raw, address) = unsafe {
            let raw = functions.create_acceleration_structure(&info, None)?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(raw);
            (raw, functions.get_acceleration_structure_device_address(&info))
        };
        gpu.name(raw, name);
        Ok(Self {
            raw,
            address,
            scratch_bytes: sizes.build_scratch_size.max(sizes.update_scratch_size),
            functions,
            _storage: storage,
        })
    }
}

impl Drop for Structure {
    fn drop(&mut self) {
        // SAFETY: frames keep the structures that they use alive.
        unsafe { self.functions.destroy_acceleration_structure(self.raw, None) }
    }
}

impl Commands {
    /// Builds a structure from the input that it was made for, or refits it to instances that have moved.
    /// Returns scratch memory, to be kept until the work has finished.
    pub fn build(&mut self, structure: &Structure, input: Input, refit: bool) -> Result<RawBuffer> {
        let scratch =
            RawBuffer::new(&self.gpu, "acceleration scratch", structure.scratch_bytes, Memory::Device)?;
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(input.count())];
        input.describe(|info| {
            let info = info
                .dst_acceleration_structure(structure.raw)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch.address() });
            let update = info
                .mode(vk::BuildAccelerationStructureModeKHR::UPDATE)
                .src_acceleration_structure(structure.raw);
            // SAFETY: it is recording, and buffers are aligned to 256 bytes, the most that scratch may need.
            unsafe {
                structure.functions.cmd_build_acceleration_structures(
                    self.raw,
                    &[if refit { update } else { info }],
                    &[&range],
                )
            };
        });
        self.count += 1;
        Ok(scratch)
    }
}
