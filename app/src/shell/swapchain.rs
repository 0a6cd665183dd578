//! A window's surface, and the images that are presented to it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};
use sconce_renderer::gpu::Gpu;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

#[derive(Clone, Copy)]
pub struct Target {
    index: u32,
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// To be signalled when it has been painted. Presenting may hold it for long, so each image has its own.
    pub painted: vk::Semaphore,
}

pub struct Swapchain {
    gpu: Arc<Gpu>,
    surfaces: khr::surface::Instance,
    swapchains: khr::swapchain::Device,
    surface: vk::SurfaceKHR,
    handle: vk::SwapchainKHR,
    targets: Vec<Target>,
    /// The window's size when it was built; `None` when it must be built again.
    built_for: Option<[u32; 2]>,
    pub format: vk::SurfaceFormatKHR,
    pub extent: vk::Extent2D,
}

impl Swapchain {
    /// The window must outlive it.
    pub fn new(gpu: Arc<Gpu>, window: &Window) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        // SAFETY: the instance has the extensions for this display, and the window outlives the surface.
        let surface =
            unsafe { ash_window::create_surface(gpu.entry(), gpu.instance(), display, handle, None) }?;
        let mut swapchain = Self {
            surfaces: khr::surface::Instance::new(gpu.entry(), gpu.instance()),
            swapchains: khr::swapchain::Device::new(gpu.instance(), gpu.device()),
            surface,
            handle: vk::SwapchainKHR::null(),
            targets: Vec::new(),
            built_for: None,
            format: Default::default(),
            extent: Default::default(),
            gpu,
        };
        let Self { gpu, surfaces, .. } = &swapchain;
        // SAFETY: the surface and the device belong to this instance.
        let presents = unsafe {
            surfaces.get_physical_device_surface_support(gpu.physical_device(), gpu.queue_family(), surface)
        }?;
        ensure!(presents, "{} cannot draw to this display; choose another with --device", gpu.info().name);
        // SAFETY: as above, and the device supports the surface.
        let formats =
            unsafe { surfaces.get_physical_device_surface_formats(gpu.physical_device(), surface) }?;
        let is_srgb = |it: &vk::SurfaceFormatKHR| {
            [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB].contains(&it.format)
                && it.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
        };
        swapchain.format = formats.into_iter().find(is_srgb).context("the display offers no sRGB format")?;
        Ok(swapchain)
    }

    /// The next image, which may be written once `acquired` is signalled. `None` if the window has
    /// just changed and should be drawn again.
    pub fn acquire(&mut self, size: [u32; 2], acquired: vk::Semaphore) -> Result<Option<Target>> {
        if self.built_for != Some(size) && !self.build(size)? {
            return Ok(None);
        }
        // SAFETY: the caller has waited for the frame that last used the semaphore.
        match unsafe {
            self.swapchains.acquire_next_image(self.handle, u64::MAX, acquired, vk::Fence::null())
        } {
            Ok((index, _)) => Ok(Some(self.targets[index as usize])),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => {
                self.built_for = None;
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Returns whether the image suited the window.
    pub fn present(&mut self, target: Target) -> Result<bool> {
        let (painted, handle, index) = ([target.painted], [self.handle], [target.index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&painted).swapchains(&handle).image_indices(&index);
        // SAFETY: the image was acquired, the queue is locked, and submitted work will signal the semaphore.
        match unsafe { self.swapchains.queue_present(*self.gpu.queue(), &info) } {
            Ok(false) => Ok(true),
            // A compositor may call every image suboptimal, so that alone asks for no other frame.
            outcome @ (Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR)) => {
                self.built_for = None;
                Ok(outcome.is_ok())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Returns false for a window with no area.
    fn build(&mut self, [width, height]: [u32; 2]) -> Result<bool> {
        // SAFETY: the surface and the device belong to this instance.
        let limits = unsafe {
            self.surfaces.get_physical_device_surface_capabilities(self.gpu.physical_device(), self.surface)
        }?;
        let (least, most) = (limits.min_image_extent, limits.max_image_extent);
        self.extent = vk::Extent2D {
            width: width.max(least.width).min(most.width),
            height: height.max(least.height).min(most.height),
        };
        if self.extent.width == 0 || self.extent.height == 0 {
            return Ok(false);
        }
        let alphas = [vk::CompositeAlphaFlagsKHR::OPAQUE, vk::CompositeAlphaFlagsKHR::INHERIT];
        let alpha = alphas.into_iter().find(|alpha| limits.supported_composite_alpha.contains(*alpha));
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface)
            .min_image_count(limits.min_image_count)
            .image_format(self.format.format)
            .image_color_space(self.format.color_space)
            .image_extent(self.extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(limits.current_transform)
            .composite_alpha(alpha.unwrap_or(vk::CompositeAlphaFlagsKHR::PRE_MULTIPLIED))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(self.handle);
        // SAFETY: every value lies within the surface's limits.
        let handle = unsafe { self.swapchains.create_swapchain(&info, None) }?;
        self.destroy_images();
        self.handle = handle;
        // SAFETY: the swapchain was just created.
        for (image, index) in unsafe { self.swapchains.get_swapchain_images(handle) }?.into_iter().zip(0..) {
            let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D);
            let info = info.format(self.format.format).subresource_range(WHOLE_IMAGE);
            let device = self.gpu.device();
            // SAFETY: the image is the swapchain's, and has this format.
            let (view, painted) = unsafe {
                (device.create_image_view(&info, None)?, device.create_semaphore(&Default::default(), None)?)
            };
            self.targets.push(Target { index, image, view, painted });
        }
        self.built_for = Some([width, height]);
        Ok(true)
    }

    fn destroy_images(&mut self) {
        let device = self.gpu.device();
        _ = self.gpu.wait_idle();
        // SAFETY: nothing uses these once the queue is idle. A lost device has stopped using them too.
        unsafe {
            for target in self.targets.drain(..) {
                device.destroy_image_view(target.view, None);
                device.destroy_semaphore(target.painted, None);
            }
            self.swapchains.destroy_swapchain(std::mem::take(&mut self.handle), None);
        }
    }
}

pub const WHOLE_IMAGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy_images();
        // SAFETY: its swapchain is gone.
        unsafe { self.surfaces.destroy_surface(self.surface, None) };
    }
}
