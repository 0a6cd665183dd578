//! The logical device, its queues and its memory.

use std::ffi::{CStr, CString};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, PoisonError};

use ash::vk;
use gpu_allocator::vulkan::{
    Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc,
};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use parking_lot::{Mutex, MutexGuard};

use super::adapter::{Adapter, DeviceInfo, Features, RAY_EXTENSIONS};
use super::bindless::Bindless;
use super::instance::Instance;
use super::loss::Loss;
use super::pipeline::Layout;
use crate::cache::Cache;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct GpuOptions {
    /// An index, or part of a name.
    pub device: Option<String>,
    /// Run under the validation layer, with synchronisation checks.
    pub validate: bool,
    /// With `validate`, log what shaders pass to `debugPrintfEXT`.
    pub printf: bool,
    /// What the window system needs. With any, swapchains are enabled too.
    pub surface_extensions: Vec<&'static CStr>,
    /// Where compiled shaders, pipelines and the rasteriser crossover are kept.
    pub cache_dir: Option<PathBuf>,
    /// The most that the renderer's buffers and images may take.
    pub memory_limit_bytes: Option<u64>,
    /// This device replaces one that was lost, so every frame records how far it gets.
    pub follows_loss: bool,
}

struct Device(ash::Device);

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every object made from it holds the `Gpu`, or is destroyed by it first.
        unsafe { self.0.destroy_device(None) }
    }
}

/// Fields drop in this order.
pub struct Gpu {
    pub(super) bindless: Bindless,
    pub(super) layout: Layout,
    pub(super) mesh: Option<ash::ext::mesh_shader::Device>,
    pub(super) acceleration: Option<ash::khr::acceleration_structure::Device>,
    pub(super) debug: Option<ash::ext::debug_utils::Device>,
    pub(crate) cache: Cache,
    pub(crate) follows_loss: bool,
    pub(super) loss: Loss,
    pub(super) memory_limit_bytes: u64,
    allocated_bytes: AtomicU64,
    allocator: Arc<std::sync::Mutex<Allocator>>,
    queue: Mutex<vk::Queue>,
    upload_queue: Option<Mutex<vk::Queue>>,
    device: Device,
    pub(super) adapter: Adapter,
    instance: Instance,
}

// SAFETY: the only fields that are not `Send` and `Sync` are the adapter's feature structures, whose
// `p_next` pointers are never followed once the adapter is made.
unsafe impl Send for Gpu {}
// SAFETY: as above; the queues, the allocator and descriptor updates are behind locks.
unsafe impl Sync for Gpu {}

impl Gpu {
    pub fn new(options: &GpuOptions) -> Result<Arc<Self>> {
        let instance = Instance::new(options)?;
        let adapter = Adapter::choose(&instance, options.device.as_deref())?;
        let device = create_device(&instance.raw, &adapter, !options.surface_extensions.is_empty())?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.0.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: true,
            allocation_sizes: AllocationSizes::new(128 << 20, 16 << 20),
        })
        .map_err(|error| Error::NoDevice(error.to_string()))?;
        let cache = Cache::new(options.cache_dir.as_ref().map(|folder| folder.join("gpu")));
        let bindless = Bindless::new(&device.0)?;
        let layout = Layout::new(&device.0, &bindless, &cache, &adapter.info)?;
        // SAFETY: the device was made with one queue of each of the adapter's families.
        let queue = |family| Mutex::new(unsafe { device.0.get_device_queue(family, 0) });
        let gpu = Self {
            bindless,
            layout,
            mesh: adapter
                .info
                .mesh_shaders
                .then(|| ash::ext::mesh_shader::Device::new(&instance.raw, &device.0)),
            debug: instance.debug_utils.then(|| ash::ext::debug_utils::Device::new(&instance.raw, &device.0)),
            acceleration: adapter
                .info
                .ray_queries
                .then(|| ash::khr::acceleration_structure::Device::new(&instance.raw, &device.0)),
            cache,
            follows_loss: options.follows_loss,
            loss: Loss::default(),
            memory_limit_bytes: options.memory_limit_bytes.unwrap_or(u64::MAX),
            allocated_bytes: AtomicU64::new(0),
            allocator: Arc::new(allocator.into()),
            queue: queue(adapter.queue_family),
            upload_queue: adapter.upload_family.map(queue),
            device,
            adapter,
            instance,
        };
        gpu.create_fixed_samplers()?;
        Ok(Arc::new(gpu))
    }

    pub fn info(&self) -> &DeviceInfo {
        &self.adapter.info
    }

    pub fn entry(&self) -> &ash::Entry {
        &self.instance.entry
    }

    pub fn instance(&self) -> &ash::Instance {
        &self.instance.raw
    }

    pub fn physical_device(&self) -> vk::PhysicalDevice {
        self.adapter.raw
    }

    pub fn device(&self) -> &ash::Device {
        &self.device.0
    }

    pub fn queue_family(&self) -> u32 {
        self.adapter.queue_family
    }

    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock()
    }

    /// The frames' own queue, on a device that has no other.
    pub(super) fn upload_queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.upload_queue.as_ref().unwrap_or(&self.queue).lock()
    }

    /// Drop every clone before the `Gpu`.
    pub fn allocator(&self) -> Arc<std::sync::Mutex<Allocator>> {
        self.allocator.clone()
    }

    /// Fails with the validation errors since the last call, if there were any.
    pub fn check_validation(&self) -> Result<()> {
        let errors = self.instance.take_errors();
        if errors.is_empty() { Ok(()) } else { Err(Error::Validation(errors.join("\n"))) }
    }

    /// What the renderer's buffers and images take.
    pub fn memory_bytes(&self) -> u64 {
        self.allocated_bytes.load(Relaxed)
    }

    /// The workgroup size that the device prefers for mesh shaders.
    pub(crate) fn mesh_threads(&self) -> u32 {
        self.adapter.mesh_threads
    }

    pub(crate) fn unsupported(&self, what: impl Into<String>) -> Error {
        Error::Unsupported { device: self.info().name.clone(), what: what.into() }
    }

    pub(super) fn allocate(
        &self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        let exhausted = || Error::OutOfMemory { name: name.into(), bytes: requirements.size };
        if self.memory_bytes() + requirements.size > self.memory_limit_bytes {
            return Err(exhausted());
        }
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        let allocation = self.allocator.lock().unwrap_or_else(PoisonError::into_inner).allocate(&desc);
        let allocation = allocation.map_err(|_| exhausted())?;
        self.allocated_bytes.fetch_add(allocation.size(), Relaxed);
        Ok(allocation)
    }

    pub(super) fn free(&self, allocation: Allocation) {
        self.allocated_bytes.fetch_sub(allocation.size(), Relaxed);
        if let Err(error) = self.allocator.lock().unwrap_or_else(PoisonError::into_inner).free(allocation) {
            log::error!("cannot free GPU memory: {error}");
        }
    }

    /// Names an object for validation messages and frame debuggers.
    pub fn name(&self, handle: impl vk::Handle, name: &str) {
        let (Some(debug), Ok(name)) = (&self.debug, CString::new(name)) else { return };
        let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(handle).object_name(&name);
        // SAFETY: the handle belongs to this device. A name that does not stick harms nothing.
        let _ = unsafe { debug.set_debug_utils_object_name(&info) };
    }
}

fn create_device(instance: &ash::Instance, adapter: &Adapter, presents: bool) -> Result<Device> {
    let mut features = Features::required();
    let offered = &adapter.features.core;
    features.core.texture_compression_bc = offered.texture_compression_bc;
    features.core.texture_compression_etc2 = offered.texture_compression_etc2;
    features.core.texture_compression_astc_ldr = offered.texture_compression_astc_ldr;
    features.core.vertex_pipeline_stores_and_atomics = offered.vertex_pipeline_stores_and_atomics;
    features.v13.texture_compression_astc_hdr = adapter.features.v13.texture_compression_astc_hdr;

    let mut extensions = Vec::from_iter(presents.then_some(ash::khr::swapchain::NAME.as_ptr()));
    let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default().mesh_shader(true);
    let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default().ray_query(true);
    let mut structures =
        vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
    let queue =
        |family| vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
    let queues: Vec<_> =
        std::iter::once(adapter.queue_family).chain(adapter.upload_family).map(queue).collect();
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_features(&features.core)
        .push_next(&mut features.v12)
        .push_next(&mut features.v13);
    if adapter.info.mesh_shaders {
        extensions.push(ash::ext::mesh_shader::NAME.as_ptr());
        info = info.push_next(&mut mesh);
    }
    if adapter.info.ray_queries {
        extensions.extend(RAY_EXTENSIONS.map(CStr::as_ptr));
        info = info.push_next(&mut queries).push_next(&mut structures);
    }
    let info = info.enabled_extension_names(&extensions);
    // SAFETY: the adapter reported every feature and extension that is asked for.
    Ok(Device(unsafe { instance.create_device(adapter.raw, &info, None)? }))
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.save_pipeline_cache();
        // SAFETY: all that used these held the `Gpu`, and waited for its work before letting go.
        unsafe {
            self.layout.destroy(self.device());
            self.bindless.destroy(self.device());
        }
    }
}
