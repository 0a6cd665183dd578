//! The one descriptor set of images and samplers, whose slots are reused.

use std::collections::HashMap;

use ash::vk;
use parking_lot::Mutex;
use sconce_assets::material::{Filter, Sampler, Wrap};

use super::Gpu;
use crate::{Error, Result};

pub const SAMPLED_SLOTS: u32 = 32768;
pub const STORAGE_SLOTS: u32 = 2048;
/// More than there are distinct [`SamplerDesc`]s.
pub const SAMPLER_SLOTS: u32 = 256;

/// The value is the array's binding.
#[derive(Clone, Copy)]
pub(super) enum Array {
    Sampled,
    Storage,
    Samplers,
}

const ARRAYS: [(vk::DescriptorType, u32); 3] = [
    (vk::DescriptorType::SAMPLED_IMAGE, SAMPLED_SLOTS),
    (vk::DescriptorType::STORAGE_IMAGE, STORAGE_SLOTS),
    (vk::DescriptorType::SAMPLER, SAMPLER_SLOTS),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerDesc {
    pub sampler: Sampler,
    pub anisotropic: bool,
}

impl SamplerDesc {
    const fn plain(wrap: [Wrap; 2], filter: Filter) -> Self {
        Self {
            sampler: Sampler { wrap, magnify: filter, minify: filter, mips: Some(filter) },
            anisotropic: false,
        }
    }

    /// These take the first slots, in this order; shaders know them by these names.
    pub const FIXED: [(&str, Self); 4] = [
        ("LINEAR_CLAMP", Self::plain([Wrap::Clamp; 2], Filter::Linear)),
        ("NEAREST_CLAMP", Self::plain([Wrap::Clamp; 2], Filter::Nearest)),
        ("LINEAR_REPEAT", Self::plain([Wrap::Repeat; 2], Filter::Linear)),
        ("LINEAR_LAT_LONG", Self::plain([Wrap::Repeat, Wrap::Clamp], Filter::Linear)),
    ];
}

#[derive(Default)]
struct Slots {
    taken: u32,
    free: Vec<u32>,
}

pub(super) struct Bindless {
    pub layout: vk::DescriptorSetLayout,
    pub set: vk::DescriptorSet,
    pool: vk::DescriptorPool,
    /// The lock also serialises updates of the set.
    slots: Mutex<[Slots; 3]>,
    samplers: Mutex<HashMap<SamplerDesc, (vk::Sampler, u32)>>,
}

impl Bindless {
    pub fn new(device: &ash::Device) -> Result<Self> {
        let bindings = [0, 1, 2].map(|binding| {
            let (kind, count) = ARRAYS[binding];
            let info = vk::DescriptorSetLayoutBinding::default().binding(binding as u32);
            info.descriptor_type(kind).descriptor_count(count).stage_flags(vk::ShaderStageFlags::ALL)
        });
        let flags = [vk::DescriptorBindingFlags::PARTIALLY_BOUND
            | vk::DescriptorBindingFlags::UPDATE_AFTER_BIND
            | vk::DescriptorBindingFlags::UPDATE_UNUSED_WHILE_PENDING; 3];
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let layout_info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL)
            .bindings(&bindings)
            .push_next(&mut flags);
        let sizes = ARRAYS.map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
        let pool_info = vk::DescriptorPoolCreateInfo::default()
            .flags(vk::DescriptorPoolCreateFlags::UPDATE_AFTER_BIND)
            .max_sets(1)
            .pool_sizes(&sizes);
        // SAFETY: the create infos are complete, and the pool fits exactly this set.
        unsafe {
            let layout = device.create_descriptor_set_layout(&layout_info, None)?;
            let pool = device.create_descriptor_pool(&pool_info, None)?;
            let layouts = [layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            Ok(Self { layout, set, pool, slots: Mutex::default(), samplers: Mutex::default() })
        }
    }

    pub fn bind(
        &self,
        device: &ash::Device,
        array: Array,
        descriptor: vk::DescriptorImageInfo,
    ) -> Result<u32> {
        let (kind, capacity) = ARRAYS[array as usize];
        let slots = &mut self.slots.lock()[array as usize];
        let slot = match slots.free.pop() {
            Some(slot) => slot,
            None if slots.taken < capacity => {
                slots.taken += 1;
                slots.taken - 1
            }
            None => return Err(Error::Limit(format!("more than {capacity} images are in use at once"))),
        };
        let descriptors = [descriptor];
        let write = vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(array as u32);
        let write = write.dst_array_element(slot).descriptor_type(kind).image_info(&descriptors);
        // SAFETY: no pending work uses a free slot, and the lock excludes other updates.
        unsafe { device.update_descriptor_sets(&[write], &[]) };
        Ok(slot)
    }

    pub fn release(&self, array: Array, slot: u32) {
        self.slots.lock()[array as usize].free.push(slot);
    }

    /// # Safety
    /// The set must be out of use.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: by the caller's promise.
        unsafe {
            self.samplers.lock().values().for_each(|(sampler, _)| device.destroy_sampler(*sampler, None));
            device.destroy_descriptor_pool(self.pool, None);
            device.destroy_descriptor_set_layout(self.layout, None);
        }
    }
}

impl Gpu {
    pub(super) fn create_fixed_samplers(&self) -> Result<()> {
        SamplerDesc::FIXED.iter().try_for_each(|(_, desc)| self.sampler(*desc).map(drop))
    }

    /// The slot of that sampler, which lives as long as the device.
    pub(crate) fn sampler(&self, desc: SamplerDesc) -> Result<u32> {
        let mut samplers = self.bindless.samplers.lock();
        if let Some((_, slot)) = samplers.get(&desc) {
            return Ok(*slot);
        }
        let Sampler { wrap, magnify, minify, mips } = desc.sampler;
        let filter =
            |filter| if filter == Filter::Nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let [u, v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        });
        let blends_mips = mips == Some(Filter::Linear);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter(magnify))
            .min_filter(filter(minify))
            .mipmap_mode(if blends_mips {
                vk::SamplerMipmapMode::LINEAR
            } else {
                vk::SamplerMipmapMode::NEAREST
            })
            .address_mode_u(u)
            .address_mode_v(v)
            .address_mode_w(v)
            // A quarter keeps to the top mip, yet still tells minifying from magnifying.
            .max_lod(if mips.is_some() { vk::LOD_CLAMP_NONE } else { 0.25 })
            .anisotropy_enable(desc.anisotropic)
            .max_anisotropy(self.adapter.properties.limits.max_sampler_anisotropy.min(16.0));
        // SAFETY: the create info is complete.
        let sampler = unsafe { self.device().create_sampler(&info, None)? };
        let descriptor = vk::DescriptorImageInfo::default().sampler(sampler);
        let slot = self.bindless.bind(self.device(), Array::Samplers, descriptor)?;
        samplers.insert(desc, (sampler, slot));
        Ok(slot)
    }

    /// The most image slots that were ever in use at once.
    pub fn image_slots_peak(&self) -> u32 {
        let slots = self.bindless.slots.lock();
        slots[Array::Sampled as usize].taken + slots[Array::Storage as usize].taken
    }
}
