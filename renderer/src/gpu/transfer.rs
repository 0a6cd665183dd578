//! Commands that fill and copy. The caller keeps their ranges in bounds and orders them with barriers.

use std::ops::Range;

use ash::vk;

use super::{Commands, RawBuffer, RawImage};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// Bytes to copy between two buffers.
#[derive(Clone, Copy)]
pub struct Region {
    pub from: u64,
    pub to: u64,
    pub bytes: u64,
}

/// Every upload queue can copy bands of an image that start at a multiple of this many rows of blocks.
pub const BAND_BLOCKS: u32 = 16;

/// Whole rows of texels in one mip of one layer, through all of its slices.
pub struct Rows {
    pub mip: u32,
    pub layer: u32,
    pub rows: Range<u32>,
}

fn subresource(mip: u32, layer: u32, layers: u32) -> vk::ImageSubresourceLayers {
    let color = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
    color.mip_level(mip).base_array_layer(layer).layer_count(layers)
}

impl Commands {
    fn record(&mut self, command: impl FnOnce(&ash::Device, vk::CommandBuffer)) {
        command(self.gpu.device(), self.raw);
        self.count += 1;
    }

    /// Moves a new image to the general layout.
    pub fn initialise(&mut self, image: &RawImage) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .new_layout(GENERAL)
            .image(image.raw)
            .subresource_range(image.whole())];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: it is recording, and nothing has used the image.
        self.record(|device, raw| unsafe { device.cmd_pipeline_barrier2(raw, &info) });
    }

    pub fn fill(&mut self, buffer: &RawBuffer, offset: u64, bytes: u64, word: u32) {
        // SAFETY: it is recording, and the range is the caller's concern.
        self.record(|device, raw| unsafe { device.cmd_fill_buffer(raw, buffer.raw, offset, bytes, word) });
    }

    pub fn clear(&mut self, image: &RawImage, value: [f32; 4]) {
        let color = vk::ClearColorValue { float32: value };
        // SAFETY: it is recording, and the image is initialised.
        self.record(|device, raw| unsafe {
            device.cmd_clear_color_image(raw, image.raw, GENERAL, &color, &[image.whole()])
        });
    }

    pub fn copy(&mut self, from: &RawBuffer, to: &RawBuffer, regions: &[Region]) {
        let copy = |it: &Region| vk::BufferCopy { src_offset: it.from, dst_offset: it.to, size: it.bytes };
        let regions: Vec<_> = regions.iter().filter(|region| region.bytes > 0).map(copy).collect();
        if !regions.is_empty() {
            // SAFETY: it is recording, and the ranges are the caller's concern.
            self.record(|device, raw| unsafe { device.cmd_copy_buffer(raw, from.raw, to.raw, &regions) });
        }
    }

    /// Fills rows from tightly packed blocks.
    pub fn copy_to_image(&mut self, from: &RawBuffer, offset: u64, to: &RawImage, part: Rows) {
        let (size, rows) = (to.desc.mip_size(part.mip), part.rows);
        let copy = [vk::BufferImageCopy::default()
            .buffer_offset(offset)
            .image_subresource(subresource(part.mip, part.layer, 1))
            .image_offset(vk::Offset3D { x: 0, y: rows.start as i32, z: 0 })
            .image_extent(vk::Extent3D { width: size.x, height: rows.end - rows.start, depth: size.z })];
        // SAFETY: it is recording, and the buffer holds all of those rows.
        self.record(|device, raw| unsafe {
            device.cmd_copy_buffer_to_image(raw, from.raw, to.raw, GENERAL, &copy)
        });
    }

    /// Copies all of an image to another of the same description.
    pub fn copy_image(&mut self, from: &RawImage, to: &RawImage) {
        let whole = |mip| {
            let (layers, size) = (subresource(mip, 0, from.desc.layers()), from.desc.mip_size(mip));
            let extent = vk::Extent3D { width: size.x, height: size.y, depth: size.z };
            vk::ImageCopy::default().src_subresource(layers).dst_subresource(layers).extent(extent)
        };
        let copies: Vec<_> = (0..from.desc.mips).map(whole).collect();
        // SAFETY: it is recording, and both images are initialised.
        self.record(|device, raw| unsafe {
            device.cmd_copy_image(raw, from.raw, GENERAL, to.raw, GENERAL, &copies)
        });
    }

    /// Fills a mip of every layer by filtering the one above it.
    pub fn downsample(&mut self, image: &RawImage, mip: u32) {
        let corners = |mip| {
            let size = image.desc.mip_size(mip).as_ivec3();
            [vk::Offset3D::default(), vk::Offset3D { x: size.x, y: size.y, z: size.z }]
        };
        let blit = [vk::ImageBlit {
            src_subresource: subresource(mip - 1, 0, image.desc.layers()),
            src_offsets: corners(mip - 1),
            dst_subresource: subresource(mip, 0, image.desc.layers()),
            dst_offsets: corners(mip),
        }];
        // SAFETY: it is recording, and the caller checked that the format can be blitted.
        self.record(|device, raw| unsafe {
            device.cmd_blit_image(raw, image.raw, GENERAL, image.raw, GENERAL, &blit, vk::Filter::LINEAR);
        });
    }
}
