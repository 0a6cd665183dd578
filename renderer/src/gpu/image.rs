//! Images and their slots in the descriptor set. An image stays in the general layout for life.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;
use glam::{UVec2, UVec3};
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;
use sconce_assets::texture::Channel;

use super::Gpu;
use super::bindless::Array;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub name: &'static str,
    stored: vk::Format,
    sampled: vk::Format,
    writable: bool,
}

impl Format {
    pub const R8: Self = Self::target("R8", vk::Format::R8_UNORM);
    pub const RG8: Self = Self::target("RG8", vk::Format::R8G8_UNORM);
    pub const RGBA8: Self = Self::target("RGBA8", vk::Format::R8G8B8A8_UNORM);
    /// Shaders store encoded values and sample linear ones.
    pub const SRGBA8: Self =
        Self { sampled: vk::Format::R8G8B8A8_SRGB, ..Self::target("RGBA8 sRGB", vk::Format::R8G8B8A8_UNORM) };
    pub const RGBA16: Self = Self::target("RGBA16", vk::Format::R16G16B16A16_UNORM);
    pub const R16F: Self = Self::target("R16F", vk::Format::R16_SFLOAT);
    pub const RG16F: Self = Self::target("RG16F", vk::Format::R16G16_SFLOAT);
    pub const RGBA16F: Self = Self::target("RGBA16F", vk::Format::R16G16B16A16_SFLOAT);
    pub const R32F: Self = Self::target("R32F", vk::Format::R32_SFLOAT);
    pub const RG32F: Self = Self::target("RG32F", vk::Format::R32G32_SFLOAT);
    pub const RGBA32F: Self = Self::target("RGBA32F", vk::Format::R32G32B32A32_SFLOAT);
    /// Shaders write a float's bits with integer atomics, and sample the float.
    pub const R32F_ATOMIC: Self =
        Self { sampled: vk::Format::R32_SFLOAT, ..Self::target("R32F", vk::Format::R32_UINT) };

    const fn target(name: &'static str, format: vk::Format) -> Self {
        Self { name, stored: format, sampled: format, writable: true }
    }

    /// A format that is only uploaded and sampled, by its `VkFormat` number, if the device filters it.
    pub fn texture(gpu: &Gpu, name: &'static str, number: u32) -> Option<Self> {
        let format = vk::Format::from_raw(number as i32);
        let format = Self { name, stored: format, sampled: format, writable: false };
        format.has(gpu, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR).then_some(format)
    }

    /// Whether the device can fill in its mips.
    pub fn can_blit(&self, gpu: &Gpu) -> bool {
        self.has(gpu, vk::FormatFeatureFlags::BLIT_SRC | vk::FormatFeatureFlags::BLIT_DST)
    }

    fn has(&self, gpu: &Gpu, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: a plain query.
        let found = unsafe {
            gpu.instance().get_physical_device_format_properties(gpu.physical_device(), self.stored)
        };
        found.optimal_tiling_features.contains(features)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A 2D array, even with one layer, so that one shader type serves all.
    Layers(u32),
    /// Sampled as a cube, and written as six layers.
    Cube,
    Volume(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageDesc {
    pub format: Format,
    pub size: UVec2,
    pub shape: Shape,
    pub mips: u32,
    pub swizzle: [Channel; 4],
}

impl ImageDesc {
    pub fn layers(&self) -> u32 {
        match self.shape {
            Shape::Layers(layers) => layers,
            Shape::Cube => 6,
            Shape::Volume(_) => 1,
        }
    }

    pub fn mip_size(&self, mip: u32) -> UVec3 {
        let depth = if let Shape::Volume(depth) = self.shape { depth } else { 1 };
        (self.size.extend(depth) >> mip).max(UVec3::ONE)
    }
}

pub struct RawImage {
    pub(super) raw: vk::Image,
    pub desc: ImageDesc,
    /// All mips as layers, or as a volume.
    pub sampled_slot: u32,
    /// All mips as a cube; only for that shape.
    pub cube_slot: u32,
    /// One for each mip, if the format is writable.
    pub storage_slots: Vec<u32>,
    /// The first layer as a plain 2D image, for the user interface.
    pub flat_view: vk::ImageView,
    id: u64,
    views: Vec<vk::ImageView>,
    slots: Vec<(Array, u32)>,
    allocation: Option<Allocation>,
    gpu: Arc<Gpu>,
}

impl RawImage {
    pub fn new(gpu: &Arc<Gpu>, name: &str, desc: ImageDesc) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let limits = &gpu.adapter.properties.limits;
        let volume = matches!(desc.shape, Shape::Volume(_));
        let size = desc.mip_size(0);
        let largest = if volume { limits.max_image_dimension3_d } else { limits.max_image_dimension2_d };
        if size.max_element() > largest || desc.layers() > limits.max_image_array_layers {
            return Err(gpu.unsupported(format!(
                "an image of {}x{} for {name}; its limit is {largest}",
                size.x, size.y
            )));
        }
        let mut flags = vk::ImageCreateFlags::empty();
        if desc.format.stored != desc.format.sampled {
            flags |= vk::ImageCreateFlags::MUTABLE_FORMAT;
        }
        if desc.shape == Shape::Cube {
            flags |= vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        let storage = if desc.format.writable { Usage::STORAGE } else { Usage::empty() };
        // Targets are never uploaded, and sharing one can cost it its compression.
        let (sharing, families) =
            if desc.format.writable { Default::default() } else { gpu.adapter.sharing() };
        let info = vk::ImageCreateInfo::default()
            .sharing_mode(sharing)
            .queue_family_indices(&families)
            .flags(flags)
            .image_type(if volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D })
            .format(desc.format.stored)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: size.z })
            .mip_levels(desc.mips)
            .array_layers(desc.layers())
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST | storage);
        let device = gpu.device();
        let mut image = Self {
            // SAFETY: the size is within the device's limits, and the format is one that it has.
            raw: unsafe { device.create_image(&info, None)? },
            desc,
            sampled_slot: 0,
            cube_slot: 0,
            storage_slots: Vec::new(),
            flat_view: vk::ImageView::null(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            views: Vec::new(),
            slots: Vec::new(),
            allocation: None,
            gpu: gpu.clone(),
        };
        // SAFETY: the memory meets the image's requirements.
        unsafe {
            let requirements = device.get_image_memory_requirements(image.raw);
            let allocation =
                image.allocation.insert(gpu.allocate(name, requirements, MemoryLocation::GpuOnly, false)?);
            device.bind_image_memory(image.raw, allocation.memory(), allocation.offset())?;
        }
        gpu.name(image.raw, name);
        image.create_views(name)?;
        Ok(image)
    }

    fn create_views(&mut self, name: &str) -> Result<()> {
        use vk::ImageViewType as Kind;
        let desc = self.desc;
        let kind = if let Shape::Volume(_) = desc.shape { Kind::TYPE_3D } else { Kind::TYPE_2D_ARRAY };
        self.sampled_slot = self.bound_view(name, kind, Array::Sampled, self.whole())?;
        if desc.shape == Shape::Cube {
            self.cube_slot = self.bound_view(name, Kind::CUBE, Array::Sampled, self.whole())?;
        }
        if desc.format == Format::SRGBA8 && kind == Kind::TYPE_2D_ARRAY {
            self.flat_view = self.view(name, Kind::TYPE_2D, Array::Sampled, self.whole().layer_count(1))?;
        }
        for mip in (0..desc.mips).filter(|_| desc.format.writable) {
            let slot =
                self.bound_view(name, kind, Array::Storage, self.whole().base_mip_level(mip).level_count(1))?;
            self.storage_slots.push(slot);
        }
        Ok(())
    }

    fn view(
        &mut self,
        name: &str,
        kind: vk::ImageViewType,
        array: Array,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let [r, g, b, a] = self.desc.swizzle.map(|channel| match channel {
            Channel::R => vk::ComponentSwizzle::R,
            Channel::G => vk::ComponentSwizzle::G,
            Channel::B => vk::ComponentSwizzle::B,
            Channel::A => vk::ComponentSwizzle::A,
            Channel::Zero => vk::ComponentSwizzle::ZERO,
            Channel::One => vk::ComponentSwizzle::ONE,
        });
        let (format, usage, components) = match array {
            Array::Storage => (self.desc.format.stored, vk::ImageUsageFlags::STORAGE, Default::default()),
            _ => {
                (self.desc.format.sampled, vk::ImageUsageFlags::SAMPLED, vk::ComponentMapping { r, g, b, a })
            }
        };
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let info = vk::ImageViewCreateInfo::default().image(self.raw).view_type(kind).format(format);
        let info = info.components(components).subresource_range(range).push_next(&mut usage);
        // SAFETY: the image is bound, and was made with the flags that this view needs.
        let view = unsafe { self.gpu.device().create_image_view(&info, None)? };
        self.gpu.name(view, name);
        self.views.push(view);
        Ok(view)
    }

    fn bound_view(
        &mut self,
        name: &str,
        kind: vk::ImageViewType,
        array: Array,
        range: vk::ImageSubresourceRange,
    ) -> Result<u32> {
        let view = self.view(name, kind, array, range)?;
        let descriptor =
            vk::DescriptorImageInfo::default().image_view(view).image_layout(vk::ImageLayout::GENERAL);
        let slot = self.gpu.bindless.bind(self.gpu.device(), array, descriptor)?;
        self.slots.push((array, slot));
        Ok(slot)
    }

    pub(super) fn whole(&self) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        range.level_count(self.desc.mips).layer_count(self.desc.layers())
    }

    /// Distinct among all images ever made, and below any buffer's address in practice.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn is_on(&self, gpu: &Arc<Gpu>) -> bool {
        Arc::ptr_eq(&self.gpu, gpu)
    }

    pub fn bytes(&self) -> u64 {
        self.allocation.as_ref().map_or(0, Allocation::size)
    }
}

impl Drop for RawImage {
    fn drop(&mut self) {
        self.slots.iter().for_each(|(array, slot)| self.gpu.bindless.release(*array, *slot));
        // SAFETY: frames keep the images that they use alive.
        unsafe {
            self.views.iter().for_each(|view| self.gpu.device().destroy_image_view(*view, None));
            self.gpu.device().destroy_image(self.raw, None);
        }
        if let Some(allocation) = self.allocation.take() {
            self.gpu.free(allocation);
        }
    }
}
