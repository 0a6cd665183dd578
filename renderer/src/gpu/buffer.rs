//! Buffers, which shaders reach by address.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::Gpu;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Memory {
    Device,
    /// Mapped for writing, and on the card where it allows that.
    Mapped,
    /// Mapped, in cached system memory: for staging and reading back.
    Host,
}

pub struct RawBuffer {
    pub(super) raw: vk::Buffer,
    allocation: Option<Allocation>,
    address: u64,
    bytes: u64,
    gpu: Arc<Gpu>,
}

impl RawBuffer {
    pub fn new(gpu: &Arc<Gpu>, name: &str, bytes: u64, memory: Memory) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::SHADER_DEVICE_ADDRESS;
        let for_rays = Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
            | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        let usage = if gpu.info().ray_queries { usage | for_rays } else { usage };
        // The slack lets a clamped index read the first element of an empty buffer.
        let bytes = bytes.max(512).next_multiple_of(16);
        let location = match memory {
            Memory::Device => MemoryLocation::GpuOnly,
            Memory::Mapped => MemoryLocation::CpuToGpu,
            Memory::Host => MemoryLocation::GpuToCpu,
        };
        let (device, (sharing, families)) = (gpu.device(), gpu.adapter.sharing());
        let info = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        let info = info.sharing_mode(sharing).queue_family_indices(&families);
        // SAFETY: the buffer is bound to memory that meets its requirements before any other use.
        unsafe {
            let raw = device.create_buffer(&info, None)?;
            let mut buffer = Self { raw, allocation: None, address: 0, bytes, gpu: gpu.clone() };
            let mut requirements = device.get_buffer_memory_requirements(raw);
            requirements.alignment = requirements.alignment.max(256);
            let allocation = buffer.allocation.insert(gpu.allocate(name, requirements, location, true)?);
            device.bind_buffer_memory(raw, allocation.memory(), allocation.offset())?;
            buffer.address =
                device.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw));
            gpu.name(raw, name);
            Ok(buffer)
        }
    }

    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Empty for device memory. The work that writes it must have finished.
    pub fn mapped(&self) -> &[u8] {
        self.allocation.as_ref().and_then(Allocation::mapped_slice).unwrap_or_default()
    }

    /// Empty for device memory. The work that reads it must have finished.
    pub fn mapped_mut(&mut self) -> &mut [u8] {
        self.allocation.as_mut().and_then(Allocation::mapped_slice_mut).unwrap_or_default()
    }
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        // SAFETY: frames keep the buffers that they use alive.
        unsafe { self.gpu.device().destroy_buffer(self.raw, None) };
        if let Some(allocation) = self.allocation.take() {
            self.gpu.free(allocation);
        }
    }
}
