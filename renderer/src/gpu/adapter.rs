//! The GPUs in the machine, and what each lacks.

use std::ffi::CStr;

use ash::vk;

use super::BAND_BLOCKS;
use super::instance::Instance;
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct DeviceInfo {
    pub index: usize,
    pub name: String,
    pub driver: String,
    /// It runs on the CPU.
    pub software: bool,
    /// Required features that it lacks. Sconce runs on it if there are none.
    pub missing: Vec<&'static str>,
    pub mesh_shaders: bool,
    pub ray_queries: bool,
    /// The size of its largest device-local heap.
    pub memory_bytes: u64,
    pub largest_image: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
}

macro_rules! required {
    ($($set:ident: $($feature:ident)+;)+) => {
        impl Features {
            pub fn required() -> Self {
                let mut features = Self::default();
                $($(features.$set.$feature = vk::TRUE;)+)+
                features
            }

            fn missing(&self) -> Vec<&'static str> {
                let all = [$($((stringify!($feature), self.$set.$feature),)+)+];
                all.into_iter().filter(|(_, has)| *has == vk::FALSE).map(|(name, _)| name).collect()
            }
        }
    };
}

required! {
    core: shader_int64 fragment_stores_and_atomics sampler_anisotropy multi_viewport
        shader_storage_image_extended_formats shader_storage_image_read_without_format
        shader_storage_image_write_without_format shader_sampled_image_array_dynamic_indexing
        shader_storage_image_array_dynamic_indexing;
    v12: buffer_device_address scalar_block_layout shader_buffer_int64_atomics runtime_descriptor_array
        descriptor_binding_partially_bound descriptor_binding_sampled_image_update_after_bind
        descriptor_binding_storage_image_update_after_bind descriptor_binding_update_unused_while_pending
        shader_sampled_image_array_non_uniform_indexing shader_output_viewport_index host_query_reset;
    v13: dynamic_rendering synchronization2 maintenance4 shader_demote_to_helper_invocation
        shader_terminate_invocation;
}

/// A device that has these also has the features of the same names.
pub(super) const RAY_EXTENSIONS: [&CStr; 3] = [
    ash::khr::ray_query::NAME,
    ash::khr::acceleration_structure::NAME,
    ash::khr::deferred_host_operations::NAME,
];

pub(super) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: Features,
    pub queue_family: u32,
    /// One that only copies, and so runs beside the frames.
    pub upload_family: Option<u32>,
    pub mesh_threads: u32,
}

impl Adapter {
    fn all(instance: &Instance) -> Result<Vec<Self>> {
        // SAFETY: a plain query.
        let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
            // The loader's way to say that no driver found its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
            other => other?,
        };
        devices.into_iter().enumerate().map(|(index, raw)| Self::new(&instance.raw, index, raw)).collect()
    }

    fn new(instance: &ash::Instance, index: usize, raw: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: plain queries.
        let (properties, extensions, families, memory) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.enumerate_device_extension_properties(raw)?,
                instance.get_physical_device_queue_family_properties(raw),
                instance.get_physical_device_memory_properties(raw),
            )
        };
        let has = |name: &CStr| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let mut features = Features::default();
        let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
        let mut mesh_limits = vk::PhysicalDeviceMeshShaderPropertiesEXT::default();
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut missing = vec!["Vulkan 1.3"];
        if properties.api_version >= vk::API_VERSION_1_3 {
            let mut all = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut features.v12)
                .push_next(&mut features.v13);
            let mut limits = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            if has(ash::ext::mesh_shader::NAME) {
                (all, limits) = (all.push_next(&mut mesh), limits.push_next(&mut mesh_limits));
            }
            // SAFETY: the device knows every chained structure.
            unsafe {
                instance.get_physical_device_features2(raw, &mut all);
                instance.get_physical_device_properties2(raw, &mut limits);
            }
            features.core = all.features;
            missing = features.missing();
        }
        let general = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family =
            families.iter().position(|it| it.queue_flags.contains(general) && it.timestamp_valid_bits > 0);
        missing.extend(family.is_none().then_some("a graphics and compute queue with timestamps"));
        let only_copies = |it: &vk::QueueFamilyProperties| {
            let copies = it.queue_flags & (general | vk::QueueFlags::TRANSFER) == vk::QueueFlags::TRANSFER;
            let video = vk::QueueFlags::VIDEO_DECODE_KHR
                | vk::QueueFlags::VIDEO_ENCODE_KHR
                | vk::QueueFlags::OPTICAL_FLOW_NV;
            copies
                && !it.queue_flags.intersects(video)
                && BAND_BLOCKS.is_multiple_of(it.min_image_transfer_granularity.height)
        };
        let upload_family = families.iter().position(only_copies).map(|family| family as u32);

        let text =
            |text: std::result::Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
        let heaps = memory.memory_heaps_as_slice().iter();
        let local = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let info = DeviceInfo {
            index,
            name: text(properties.device_name_as_c_str()),
            driver: format!(
                "{} {}",
                text(driver.driver_name_as_c_str()),
                text(driver.driver_info_as_c_str())
            ),
            software: properties.device_type == vk::PhysicalDeviceType::CPU,
            missing,
            mesh_shaders: mesh.mesh_shader == vk::TRUE,
            ray_queries: RAY_EXTENSIONS.iter().all(|name| has(name)),
            memory_bytes: local.map(|heap| heap.size).max().unwrap_or(0),
            largest_image: properties.limits.max_image_dimension2_d,
        };
        let mesh_threads = mesh_limits.max_preferred_mesh_work_group_invocations.clamp(32, 128);
        let queue_family = family.unwrap_or(0) as u32;
        Ok(Self { raw, info, properties, features, queue_family, upload_family, mesh_threads })
    }

    /// The queue families that use a resource which an upload may fill, if there are two.
    pub fn sharing(&self) -> (vk::SharingMode, Vec<u32>) {
        match self.upload_family {
            Some(family) => (vk::SharingMode::CONCURRENT, vec![self.queue_family, family]),
            None => (vk::SharingMode::EXCLUSIVE, Vec::new()),
        }
    }

    /// The device with that index or with that in its name; else the most capable usable one.
    pub fn choose(instance: &Instance, wanted: Option<&str>) -> Result<Self> {
        let all = Self::all(instance)?;
        let listing: Vec<_> = all.iter().map(|it| format!("{}: {}", it.info.index, it.info.name)).collect();
        let matches = |adapter: &Self| {
            wanted.is_none_or(|wanted| match wanted.parse::<usize>() {
                Ok(index) if index < listing.len() => index == adapter.info.index,
                _ => adapter.info.name.to_lowercase().contains(&wanted.to_lowercase()),
            })
        };
        let best = all.into_iter().filter(matches).min_by_key(|adapter| {
            let discrete = adapter.properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU;
            (!adapter.info.missing.is_empty(), adapter.info.software, !discrete)
        });
        Err(Error::NoDevice(match (best, wanted) {
            (Some(adapter), _) if adapter.info.missing.is_empty() => return Ok(adapter),
            (Some(adapter), _) => format!("{} lacks {}", adapter.info.name, adapter.info.missing.join(", ")),
            (None, Some(wanted)) if !listing.is_empty() => {
                format!("'{wanted}' is none of {}", listing.join(", "))
            }
            (None, _) => "Vulkan lists no device".into(),
        }))
    }
}

/// Every Vulkan device in the machine.
pub fn survey() -> Result<Vec<DeviceInfo>> {
    Ok(Adapter::all(&Instance::new(&Default::default())?)?.into_iter().map(|adapter| adapter.info).collect())
}
