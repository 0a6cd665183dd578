//! A command buffer with its fence and timestamps.
//!
//! The caller keeps everything that it records alive until [`Commands::wait`] has returned.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;
use glam::{UVec2, UVec3};

use super::{Gpu, Pipeline, RawBuffer, UniformSet};
use crate::Result;

const TIMESTAMPS: u32 = 1024;

/// How much work a pipeline does. Indirect arguments lie in a buffer, at a byte offset.
pub enum Launch<'a> {
    Groups(UVec3),
    GroupsIndirect(&'a RawBuffer, u64),
    MeshesIndirect(&'a RawBuffer, u64, RasterArea),
    VerticesIndirect(&'a RawBuffer, u64, RasterArea),
}

/// The size of viewport 0. Each further viewport is half the size of the one before.
#[derive(Clone, Copy)]
pub struct RasterArea(pub UVec2);

impl RasterArea {
    pub const VIEWPORTS: u32 = 8;
}

pub struct Commands {
    pub(super) raw: vk::CommandBuffer,
    pool: vk::CommandPool,
    fence: vk::Fence,
    queries: vk::QueryPool,
    timestamps: u32,
    pending: bool,
    /// It only copies, on the upload queue, and takes no timestamps.
    uploads: bool,
    label: String,
    /// How many commands have been recorded, not counting labels and timestamps.
    pub count: u32,
    pub(super) gpu: Arc<Gpu>,
}

impl Commands {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let mut commands = Self::untimed(gpu, "frame", gpu.queue_family(), false)?;
        let queries =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(TIMESTAMPS);
        // SAFETY: the create info is complete.
        commands.queries = unsafe { gpu.device().create_query_pool(&queries, None)? };
        commands.timestamps = TIMESTAMPS;
        gpu.name(commands.queries, "frame timestamps");
        Ok(commands)
    }

    /// It may only initialise images and copy from buffers.
    pub fn for_uploads(gpu: &Arc<Gpu>) -> Result<Self> {
        Self::untimed(gpu, "uploads", gpu.adapter.upload_family.unwrap_or(gpu.queue_family()), true)
    }

    fn untimed(gpu: &Arc<Gpu>, name: &str, family: u32, uploads: bool) -> Result<Self> {
        let device = gpu.device();
        let mut commands = Self {
            raw: vk::CommandBuffer::null(),
            pool: vk::CommandPool::null(),
            fence: vk::Fence::null(),
            queries: vk::QueryPool::null(),
            timestamps: 0,
            pending: false,
            uploads,
            label: String::new(),
            count: 0,
            gpu: gpu.clone(),
        };
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        // SAFETY: the create infos are complete, and `drop` accepts null handles.
        unsafe {
            commands.pool =
                device.create_command_pool(&pool.flags(vk::CommandPoolCreateFlags::TRANSIENT), None)?;
            commands.fence = device.create_fence(&Default::default(), None)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(commands.pool).command_buffer_count(1);
            commands.raw = device.allocate_command_buffers(&info)?[0];
        }
        gpu.name(commands.raw, name);
        gpu.name(commands.fence, name);
        Ok(commands)
    }

    /// Waits for its last submission, and starts recording afresh.
    pub fn begin(&mut self) -> Result<()> {
        self.wait()?;
        let (device, gpu) = (self.gpu.device(), &self.gpu);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: nothing here is pending.
        unsafe {
            if self.timestamps > 0 {
                device.reset_query_pool(self.queries, 0, self.timestamps);
            }
            device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(self.raw, &info)?;
            let points = [vk::PipelineBindPoint::COMPUTE, vk::PipelineBindPoint::GRAPHICS];
            for point in points.into_iter().filter(|_| !self.uploads) {
                device.cmd_bind_descriptor_sets(self.raw, point, gpu.layout.raw, 0, &[gpu.bindless.set], &[]);
            }
        }
        (self.timestamps, self.count) = (0, 2);
        Ok(())
    }

    pub fn submit(&mut self) -> Result<()> {
        self.gpu.check(Ok(()))?;
        self.barrier_to(vk::PipelineStageFlags2::ALL_COMMANDS | vk::PipelineStageFlags2::HOST);
        self.timestamp_within(TIMESTAMPS);
        let device = self.gpu.device();
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw)];
        // SAFETY: it is recording, its fence is idle, and the queue is locked.
        unsafe {
            device.end_command_buffer(self.raw)?;
            device.reset_fences(&[self.fence])?;
            let submits = [vk::SubmitInfo2::default().command_buffer_infos(&buffers)];
            let queue = if self.uploads { self.gpu.upload_queue() } else { self.gpu.queue() };
            let submitted = device.queue_submit2(*queue, &submits, self.fence);
            self.pending = submitted.is_ok();
            Ok(submitted.or_else(|_| self.gpu.check(submitted))?)
        }
    }

    pub fn wait(&mut self) -> Result<()> {
        if std::mem::take(&mut self.pending) {
            // SAFETY: the fence was submitted.
            self.gpu.check(unsafe { self.gpu.device().wait_for_fences(&[self.fence], true, u64::MAX) })?;
        }
        Ok(())
    }

    pub fn has_finished(&self) -> Result<bool> {
        // SAFETY: a plain query.
        Ok(!self.pending || self.gpu.check(unsafe { self.gpu.device().get_fence_status(self.fence) })?)
    }

    /// Marks when all earlier work has finished, if a query is left. `submit` adds a last one.
    pub fn timestamp(&mut self) -> bool {
        self.timestamp_within(TIMESTAMPS - 1)
    }

    fn timestamp_within(&mut self, limit: u32) -> bool {
        let fits = self.timestamps < limit && !self.uploads;
        if fits {
            let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
            // SAFETY: it is recording, and the query was reset.
            unsafe { self.gpu.device().cmd_write_timestamp2(self.raw, stage, self.queries, self.timestamps) };
            self.timestamps += 1;
        }
        fits
    }

    /// The milliseconds between consecutive timestamps of a finished submission.
    pub fn intervals_ms(&self) -> Result<Vec<f32>> {
        let mut ticks = vec![0_u64; self.timestamps as usize];
        // SAFETY: all of these queries were written.
        unsafe {
            self.gpu.device().get_query_pool_results(
                self.queries,
                0,
                &mut ticks,
                vk::QueryResultFlags::TYPE_64,
            )?
        };
        let tick_ms = self.gpu.adapter.properties.limits.timestamp_period * 1e-6;
        Ok(ticks.array_windows().map(|[start, end]| end.saturating_sub(*start) as f32 * tick_ms).collect())
    }

    /// Makes all earlier work finish, and its writes visible, before any later work starts.
    pub fn barrier(&mut self) {
        self.barrier_to(vk::PipelineStageFlags2::ALL_COMMANDS);
    }

    fn barrier_to(&mut self, stages: vk::PipelineStageFlags2) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(stages)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)];
        // SAFETY: it is recording, outside any rendering.
        unsafe {
            self.gpu
                .device()
                .cmd_pipeline_barrier2(self.raw, &vk::DependencyInfo::default().memory_barriers(&barriers))
        };
        self.count += 1;
    }

    /// Runs a pipeline under a label of a scope, if any, and a name. `offsets` are those of its parameters and of the tweaks.
    pub fn run(
        &mut self,
        [scope, name]: [&str; 2],
        pipeline: &Pipeline,
        uniforms: &UniformSet,
        offsets: [u32; 2],
        launch: Launch,
    ) {
        let (gpu, raw) = (&self.gpu, self.raw);
        let device = gpu.device();
        self.label.clear();
        self.label.extend([scope, if scope.is_empty() { "" } else { "/" }, name, "\0"]);
        let labeller = gpu.debug.as_ref().zip(CStr::from_bytes_until_nul(self.label.as_bytes()).ok());
        // SAFETY: it is recording; the launch suits the pipeline, whose layout is the shared one.
        unsafe {
            if let Some((debug, label)) = &labeller {
                debug.cmd_begin_debug_utils_label(raw, &vk::DebugUtilsLabelEXT::default().label_name(label));
            }
            device.cmd_bind_pipeline(raw, pipeline.bind_point, pipeline.raw);
            device.cmd_bind_descriptor_sets(
                raw,
                pipeline.bind_point,
                gpu.layout.raw,
                1,
                &[uniforms.raw],
                &offsets,
            );
            match launch {
                Launch::Groups(groups) => device.cmd_dispatch(raw, groups.x, groups.y, groups.z),
                Launch::GroupsIndirect(buffer, offset) => {
                    device.cmd_dispatch_indirect(raw, buffer.raw, offset)
                }
                Launch::MeshesIndirect(buffer, offset, area) => self.rasterise(area, || {
                    if let Some(mesh) = &gpu.mesh {
                        mesh.cmd_draw_mesh_tasks_indirect(raw, buffer.raw, offset, 1, 0);
                    }
                }),
                Launch::VerticesIndirect(buffer, offset, area) => {
                    self.rasterise(area, || device.cmd_draw_indirect(raw, buffer.raw, offset, 1, 0));
                }
            }
            if let Some((debug, _)) = labeller {
                debug.cmd_end_debug_utils_label(raw);
            }
        }
        self.count += if pipeline.bind_point == vk::PipelineBindPoint::COMPUTE { 3 } else { 7 };
    }

    fn rasterise(&self, RasterArea(size): RasterArea, draw: impl FnOnce()) {
        let scissors: [vk::Rect2D; RasterArea::VIEWPORTS as usize] = std::array::from_fn(|step| {
            let size = (size >> step as u32).max(UVec2::ONE);
            vk::Extent2D { width: size.x, height: size.y }.into()
        });
        let viewports = scissors.map(|scissor| {
            let viewport = vk::Viewport::default().max_depth(1.0);
            viewport.width(scissor.extent.width as f32).height(scissor.extent.height as f32)
        });
        let device = self.gpu.device();
        // SAFETY: it is recording, and fragments are written by address, so there is no attachment.
        unsafe {
            device.cmd_set_viewport(self.raw, 0, &viewports);
            device.cmd_set_scissor(self.raw, 0, &scissors);
            device.cmd_begin_rendering(
                self.raw,
                &vk::RenderingInfo::default().render_area(scissors[0]).layer_count(1),
            );
            draw();
            device.cmd_end_rendering(self.raw);
        }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        // A lost device has nothing left to wait for.
        let _ = self.wait();
        let device = self.gpu.device();
        // SAFETY: its work has finished.
        unsafe {
            device.destroy_query_pool(self.queries, None);
            device.destroy_fence(self.fence, None);
            device.destroy_command_pool(self.pool, None);
        }
    }
}
