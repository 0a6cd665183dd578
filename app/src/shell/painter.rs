//! Paints egui's meshes, and the renderer's images among them, to the window.
//!
//! One frame is in flight: the next is laid out meanwhile, and waits for it only before it is recorded.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{DynamicRendering, Options, RenderMode};
use sconce_renderer::Displayed;
use sconce_renderer::gpu::Gpu;
use winit::window::Window;

use super::swapchain::{Swapchain, Target, WHOLE_IMAGE};

/// The most of the renderer's images that one frame shows.
const MOST_IMAGES: u32 = 256;

pub struct Painter {
    egui: egui_ash_renderer::Renderer<GpuAllocator>,
    swapchain: Swapchain,
    commands: (vk::CommandPool, vk::CommandBuffer),
    acquired: vk::Semaphore,
    finished: vk::Fence,
    sampler: vk::Sampler,
    descriptors: (vk::DescriptorPool, vk::DescriptorSetLayout),
    /// The images of the frame in flight: the editor's number for each, and the painter's.
    shown: Vec<(u64, TextureId, Displayed)>,
    /// Textures that egui is done with once the frame in flight has finished.
    retired: Vec<TextureId>,
    gpu: Arc<Gpu>,
}

impl Painter {
    /// The window must outlive it.
    pub fn new(gpu: Arc<Gpu>, window: &Window) -> Result<Self> {
        let (swapchain, device) = (Swapchain::new(gpu.clone(), window)?, gpu.device());
        let color_attachment_format = swapchain.format.format;
        let mode = DynamicRendering {
            color_attachment_format,
            depth_attachment_format: None,
            stencil_attachment_format: None,
        };
        let options = Options { srgb_framebuffer: true, ..Options::default() };
        let egui = egui_ash_renderer::Renderer::with_gpu_allocator(
            gpu.allocator(),
            device.clone(),
            RenderMode::DynamicRendering(mode),
            options,
        )?;

        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family());
        let fence = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let sampler = vk::SamplerCreateInfo::default().address_mode_u(clamp).address_mode_v(clamp);
        let sizes = [vk::DescriptorPoolSize {
            ty: vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            descriptor_count: MOST_IMAGES,
        }];
        let descriptors = vk::DescriptorPoolCreateInfo::default().max_sets(MOST_IMAGES).pool_sizes(&sizes);
        let layout = egui_ash_renderer::vulkan::create_vulkan_descriptor_set_layout(device)?;
        // SAFETY: each description is complete, and `drop` destroys what is made.
        unsafe {
            let pool = device.create_command_pool(&pool, None)?;
            let buffer = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            Ok(Self {
                egui,
                swapchain,
                commands: (pool, device.allocate_command_buffers(&buffer)?[0]),
                acquired: device.create_semaphore(&Default::default(), None)?,
                finished: device.create_fence(&fence, None)?,
                sampler: device.create_sampler(&sampler, None)?,
                descriptors: (device.create_descriptor_pool(&descriptors, None)?, layout),
                shown: Vec::new(),
                retired: Vec::new(),
                gpu: gpu.clone(),
            })
        }
    }

    /// Waits for the frame in flight, releases what it used, and takes egui's new textures.
    pub fn upload(&mut self, textures: &TexturesDelta) -> Result<()> {
        let device = self.gpu.device();
        // SAFETY: the fence is signalled or has been submitted, and nothing else uses these pools.
        unsafe {
            device.wait_for_fences(&[self.finished], true, u64::MAX)?;
            device.reset_command_pool(self.commands.0, Default::default())?;
            device.reset_descriptor_pool(self.descriptors.0, Default::default())?;
        }
        self.shown.drain(..).for_each(|(_, texture, _)| self.egui.remove_user_texture(texture));
        self.retired.drain(..).try_for_each(|texture| self.egui.free_texture(texture))?;
        self.retired.extend(&textures.free);
        for (texture, delta) in
            textures.set.iter().flat_map(|(texture, deltas)| deltas.iter().map(move |it| (*texture, it)))
        {
            self.egui.set_texture(*self.gpu.queue(), self.commands.0, texture, delta)?;
        }
        Ok(())
    }

    /// Takes over from another painter, which egui has already given its textures.
    pub fn restore_textures(&mut self, context: &egui::Context) -> Result<()> {
        context.forget_all_images();
        let glyphs = ImageDelta::full(context.fonts(|fonts| fonts.image()), Default::default());
        Ok(self.egui.set_texture(*self.gpu.queue(), self.commands.0, TextureId::default(), &glyphs)?)
    }

    /// The painter's name for one of the renderer's images, for this frame.
    fn bind(&mut self, number: u64, image: impl Fn(u64) -> Option<Displayed>) -> Option<TextureId> {
        if let Some((_, texture, _)) = self.shown.iter().find(|(known, ..)| *known == number) {
            return Some(*texture);
        }
        let (image, layouts) = (image(number)?, [self.descriptors.1]);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.descriptors.0)
            .set_layouts(&layouts);
        let images = [vk::DescriptorImageInfo {
            sampler: self.sampler,
            image_view: image.view,
            image_layout: vk::ImageLayout::GENERAL,
        }];
        let write = vk::WriteDescriptorSet::default()
            .descriptor_type(vk::DescriptorType::COMBINED_IMAGE_SAMPLER)
            .image_info(&images);
        // SAFETY: the set is new, and `shown` keeps the image alive until the frame has finished.
        let set = unsafe {
            let set = self.gpu.device().allocate_descriptor_sets(&info).ok()?[0];
            self.gpu.device().update_descriptor_sets(&[write.dst_set(set)], &[]);
            set
        };
        let texture = self.egui.add_user_texture(set);
        self.shown.push((number, texture, image));
        Some(texture)
    }

    /// Follows [`Self::upload`]. Returns false if the window changed meanwhile, and wants another frame.
    pub fn paint(
        &mut self,
        window: &Window,
        pixels_per_point: f32,
        mut primitives: Vec<ClippedPrimitive>,
        image: impl Fn(u64) -> Option<Displayed>,
    ) -> Result<bool> {
        primitives.retain_mut(|clipped| match &mut clipped.primitive {
            Primitive::Mesh(egui::Mesh { texture_id, .. }) => match *texture_id {
                TextureId::User(number) => {
                    self.bind(number, &image).map(|bound| *texture_id = bound).is_some()
                }
                TextureId::Managed(_) => true,
            },
            Primitive::Callback(_) => false,
        });
        // The painter truncates a scissor's corner and size apart, which can lose a row of pixels.
        for ClippedPrimitive { clip_rect, .. } in &mut primitives {
            let pixels = *clip_rect * pixels_per_point;
            let (min, max) = (pixels.min.round().max(egui::Pos2::ZERO), pixels.max.round());
            *clip_rect =
                egui::Rect::from_min_max(min + egui::Vec2::splat(0.25), max + egui::Vec2::splat(0.5))
                    / pixels_per_point;
        }
        let Some(target) = self.swapchain.acquire(window.inner_size().into(), self.acquired)? else {
            return Ok(false);
        };
        self.submit(target, pixels_per_point, &primitives)?;
        window.pre_present_notify();
        self.swapchain.present(target)
    }

    fn submit(
        &mut self,
        target: Target,
        pixels_per_point: f32,
        primitives: &[ClippedPrimitive],
    ) -> Result<()> {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        let (device, commands, extent) = (self.gpu.device(), self.commands.1, self.swapchain.extent);
        let barrier = vk::ImageMemoryBarrier2::default().image(target.image).subresource_range(WHOLE_IMAGE);
        let barrier = barrier
            .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
            .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT);
        let written = Access::COLOR_ATTACHMENT_WRITE | Access::COLOR_ATTACHMENT_READ;
        let before = [barrier.dst_access_mask(written).new_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)];
        let after = [barrier
            .src_access_mask(written)
            .old_layout(Layout::COLOR_ATTACHMENT_OPTIMAL)
            .new_layout(Layout::PRESENT_SRC_KHR)];
        // The renderer's next frame must not write its images while they are still being sampled here.
        let sampled = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::FRAGMENT_SHADER)
            .dst_stage_mask(Stage::ALL_COMMANDS)];
        let clear = vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } };
        let color = vk::RenderingAttachmentInfo::default()
            .image_view(target.view)
            .image_layout(Layout::COLOR_ATTACHMENT_OPTIMAL);
        let colors = [color
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(clear)
            .store_op(vk::AttachmentStoreOp::STORE)];
        let rendering =
            vk::RenderingInfo::default().render_area(extent.into()).layer_count(1).color_attachments(&colors);

        let waits = [vk::SemaphoreSubmitInfo::default()
            .semaphore(self.acquired)
            .stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)];
        let signals =
            [vk::SemaphoreSubmitInfo::default().semaphore(target.painted).stage_mask(Stage::ALL_COMMANDS)];
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands)];
        let submit = vk::SubmitInfo2::default()
            .wait_semaphore_infos(&waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(&signals);
        // SAFETY: `upload` has waited for the last use of the buffer and the fence, the target has been
        // acquired, and the queue is locked.
        unsafe {
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&before),
            );
            device.cmd_begin_rendering(commands, &rendering);
            self.egui.cmd_draw(commands, extent, pixels_per_point, primitives)?;
            device.cmd_end_rendering(commands);
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&after).memory_barriers(&sampled),
            );
            device.end_command_buffer(commands)?;
            device.reset_fences(&[self.finished])?;
            device.queue_submit2(*self.gpu.queue(), &[submit], self.finished)?;
        }
        Ok(())
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        let device = self.gpu.device();
        _ = self.gpu.wait_idle();
        // SAFETY: nothing uses these once the queue is idle. A lost device has stopped using them too.
        unsafe {
            device.destroy_command_pool(self.commands.0, None);
            device.destroy_semaphore(self.acquired, None);
            device.destroy_fence(self.finished, None);
            device.destroy_sampler(self.sampler, None);
            device.destroy_descriptor_pool(self.descriptors.0, None);
            device.destroy_descriptor_set_layout(self.descriptors.1, None);
        }
    }
}
