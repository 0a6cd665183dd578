//! Pipelines. All share one layout: the bindless set, then a pass's parameters and the tweaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ash::vk;
use xxhash_rust::xxh3::xxh3_64;

use super::bindless::Bindless;
use super::{DeviceInfo, Gpu, RasterArea, RawBuffer};
use crate::Result;
use crate::cache::Cache;

/// The most that a pass's parameters, and all tweaks, may take.
pub const PARAMS_BYTES: u64 = 2048;
pub const TWEAKS_BYTES: u64 = 8192;
/// Past this the saved cache is mostly pipelines of shaders since edited, and it starts afresh.
const LARGEST_CACHE_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Compute,
    Mesh,
    Vertex,
    Fragment,
}

pub(super) struct Layout {
    pub raw: vk::PipelineLayout,
    uniforms: vk::DescriptorSetLayout,
    cache: vk::PipelineCache,
    cache_name: String,
    cache_grew: AtomicBool,
}

impl Layout {
    pub fn new(device: &ash::Device, bindless: &Bindless, cache: &Cache, info: &DeviceInfo) -> Result<Self> {
        let bindings = [0, 1].map(|binding| {
            let info = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_count(1);
            info.descriptor_type(vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC)
                .stage_flags(vk::ShaderStageFlags::ALL)
        });
        let cache_name = info.cache_name("pipelines");
        let saved =
            cache.read(&cache_name).filter(|saved| saved.len() < LARGEST_CACHE_BYTES).unwrap_or_default();
        // SAFETY: the create infos are complete; the saved cache passed its checksum and came from this driver.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let uniforms = device.create_descriptor_set_layout(&info, None)?;
            let sets = [bindless.layout, uniforms];
            let raw = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let cache = device
                .create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(&saved), None)?;
            Ok(Self { raw, uniforms, cache, cache_name, cache_grew: false.into() })
        }
    }

    /// # Safety
    /// Every pipeline and uniform set must be gone.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: by the caller's promise.
        unsafe {
            device.destroy_pipeline_cache(self.cache, None);
            device.destroy_pipeline_layout(self.raw, None);
            device.destroy_descriptor_set_layout(self.uniforms, None);
        }
    }
}

impl DeviceInfo {
    /// A file name for something that holds only for this device and driver.
    pub(crate) fn cache_name(&self, what: &str) -> String {
        format!("{what}-{:016x}", xxh3_64(format!("{}\n{}", self.name, self.driver).as_bytes()))
    }
}

impl Gpu {
    /// Writes the pipeline cache to disk, if it has grown, and keeps the folder within its limit.
    pub(crate) fn save_pipeline_cache(&self) {
        if self.layout.cache_grew.swap(false, Relaxed) {
            // SAFETY: a plain query; the cache is internally synchronised.
            if let Ok(bytes) = unsafe { self.device().get_pipeline_cache_data(self.layout.cache) } {
                self.cache.write(&self.layout.cache_name, &bytes);
            }
        }
        self.cache.trim();
    }
}

pub struct Pipeline {
    pub(super) raw: vk::Pipeline,
    pub(super) bind_point: vk::PipelineBindPoint,
    gpu: Arc<Gpu>,
}

impl Pipeline {
    /// One compute stage, or stages that rasterise triangles with no attachment. Vertex pipelines
    /// cull clockwise triangles; mesh shaders cull for themselves.
    pub fn new(gpu: &Arc<Gpu>, name: &str, stages: &[(Stage, Vec<u32>)]) -> Result<Self> {
        let device = gpu.device();
        let mut infos = Vec::new();
        let mut feedback = vk::PipelineCreationFeedback::default();
        let created = stages.iter().try_for_each(|(stage, code)| {
            // SAFETY: the code is glslang's output.
            let module = unsafe {
                device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?
            };
            let flags = match stage {
                Stage::Compute => vk::ShaderStageFlags::COMPUTE,
                Stage::Mesh => vk::ShaderStageFlags::MESH_EXT,
                Stage::Vertex => vk::ShaderStageFlags::VERTEX,
                Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
            };
            infos
                .push(vk::PipelineShaderStageCreateInfo::default().stage(flags).module(module).name(c"main"));
            Ok(())
        });
        let created = created.and_then(|()| create(gpu, &infos, &mut feedback));
        // SAFETY: a pipeline does not need its modules.
        infos.iter().for_each(|info| unsafe { device.destroy_shader_module(info.module, None) });
        let (raw, bind_point) = created?;
        gpu.name(raw, name);
        if !feedback.flags.contains(vk::PipelineCreationFeedbackFlags::APPLICATION_PIPELINE_CACHE_HIT) {
            gpu.layout.cache_grew.store(true, Relaxed);
        }
        Ok(Self { raw, bind_point, gpu: gpu.clone() })
    }
}

fn create(
    gpu: &Gpu,
    stages: &[vk::PipelineShaderStageCreateInfo],
    feedback: &mut vk::PipelineCreationFeedback,
) -> ash::prelude::VkResult<(vk::Pipeline, vk::PipelineBindPoint)> {
    let mut feedback = vk::PipelineCreationFeedbackCreateInfo::default().pipeline_creation_feedback(feedback);
    if let [stage] = stages {
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(*stage)
            .layout(gpu.layout.raw)
            .push_next(&mut feedback);
        // SAFETY: the create info is complete.
        let made = unsafe { gpu.device().create_compute_pipelines(gpu.layout.cache, &[info], None) };
        return Ok((made.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::COMPUTE));
    }
    let pulls_vertices = stages[0].stage == vk::ShaderStageFlags::VERTEX;
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports = vk::PipelineViewportStateCreateInfo::default()
        .viewport_count(RasterArea::VIEWPORTS)
        .scissor_count(RasterArea::VIEWPORTS);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(if pulls_vertices { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0);
    let samples =
        vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let mut rendering = vk::PipelineRenderingCreateInfo::default();
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .viewport_state(&viewports)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .dynamic_state(&dynamic)
        .layout(gpu.layout.raw)
        .push_next(&mut rendering)
        .push_next(&mut feedback);
    if pulls_vertices {
        info = info.vertex_input_state(&input).input_assembly_state(&assembly);
    }
    // SAFETY: the create info is complete.
    let made = unsafe { gpu.device().create_graphics_pipelines(gpu.layout.cache, &[info], None) };
    Ok((made.map_err(|(_, error)| error)?[0], vk::PipelineBindPoint::GRAPHICS))
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: frames keep the pipelines that they use alive.
        unsafe { self.gpu.device().destroy_pipeline(self.raw, None) }
    }
}

/// Two windows onto a mapped buffer, which slide to a pass's parameters and to the frame's tweaks.
pub struct UniformSet {
    pub(super) raw: vk::DescriptorSet,
    pool: vk::DescriptorPool,
    gpu: Arc<Gpu>,
}

impl UniformSet {
    /// Offsets must be multiples of this, the most that Vulkan lets a device ask.
    pub const ALIGNMENT: usize = 256;

    /// The buffer must outlive every use of the set.
    pub fn new(gpu: &Arc<Gpu>, buffer: &RawBuffer) -> Result<Self> {
        let kind = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 2 }];
        let windows = [PARAMS_BYTES, TWEAKS_BYTES]
            .map(|range| [vk::DescriptorBufferInfo { buffer: buffer.raw, offset: 0, range }]);
        let (device, layouts) = (gpu.device(), [gpu.layout.uniforms]);
        // SAFETY: the pool fits exactly this set, which nothing uses yet.
        unsafe {
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let mut set = Self { raw: vk::DescriptorSet::null(), pool, gpu: gpu.clone() };
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            set.raw = device.allocate_descriptor_sets(&info)?[0];
            let writes = [0, 1].map(|binding| {
                let write = vk::WriteDescriptorSet::default().dst_set(set.raw).dst_binding(binding as u32);
                write.descriptor_type(kind).buffer_info(&windows[binding])
            });
            device.update_descriptor_sets(&writes, &[]);
            Ok(set)
        }
    }
}

impl Drop for UniformSet {
    fn drop(&mut self) {
        // SAFETY: its owner waits for the frame that used it.
        unsafe { self.gpu.device().destroy_descriptor_pool(self.pool, None) }
    }
}
