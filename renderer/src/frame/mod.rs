//! Recording a frame. Passes record at once, in call order, and barriers follow from their accesses.

mod arena;
mod buffer;
mod courier;
mod hazards;
mod image;
mod named;
mod ring;
#[cfg(feature = "tracy")]
mod tracy;
mod trail;
mod transfer;
mod uploader;
mod watch;

use std::sync::Arc;

use bytemuck::Pod;
use glam::{UVec2, UVec3};

pub(crate) use buffer::{Accumulate, Address, Buffer, Listing, Read, Write};
pub(crate) use courier::Courier;
pub use image::Hint;
pub(crate) use image::{AtomicImage, Desc, Image, Sampled, SampledCube, Storage};
pub(crate) use named::Reading;
pub(crate) use ring::{Finished, Frames};
pub(crate) use uploader::{Arrival, Uploader};
pub use watch::{Invalid, Watch};
pub(crate) use watch::{SCRATCH, Watched};

use self::hazards::Hazards;
use self::named::Named;
use self::ring::Slot;
use crate::Result;
use crate::gpu::{Gpu, Launch, RasterArea};
use crate::settings::Settings;
use crate::shader::{Access, Compute, Glsl, Library, Program, Raster, Usage};

/// Linear launches fold into rows of this many workgroups, to stay within every device's limits.
pub(crate) const LAUNCH_ROW: u32 = 4096;

pub(crate) struct Frame<'a> {
    pub gpu: &'a Arc<Gpu>,
    pub settings: &'a Settings,
    /// Counts the frames that this renderer has drawn.
    pub index: u64,
    /// Whether nobody is watching, so that a pass may wait for other threads and take its time.
    pub may_wait: bool,
    /// The longest side that a texture from a file may have.
    pub texture_side: u32,
    slot: &'a mut Slot,
    named: &'a mut Named,
    library: &'a mut Library,
    latest: &'a Finished,
    hazards: Hazards,
    scope: &'static str,
    time_passes: bool,
    /// Whether passes are counted as they finish, in case the device is lost.
    leaves_trail: bool,
    /// When the last timed pass had been recorded.
    recorded: std::time::Instant,
    watching: Option<Box<watch::Watching>>,
}

impl Frame<'_> {
    /// The image of that name. It keeps its contents for as long as every frame asks for it with the
    /// same description, and appears among the targets.
    pub fn image(&mut self, name: &str, desc: Desc) -> Result<Image> {
        let image = match self.kept_image(name, desc) {
            Some(image) => image,
            None => self.unnamed_image(name, desc)?,
        };
        self.named.keep_image(name, &image, self.index);
        if let Some(hint) = desc.hint {
            self.expose(name, &image, hint);
        }
        Ok(image)
    }

    /// The image that [`Self::image`] would return, if it exists already and so has contents.
    pub fn kept_image(&self, name: &str, desc: Desc) -> Option<Image> {
        self.named.image(name).filter(|image| image.fits(desc)).cloned()
    }

    /// An image that lives as long as its handles do, and is no target.
    pub fn unnamed_image(&mut self, name: &str, desc: Desc) -> Result<Image> {
        let image = Image::new(self.gpu, name, desc)?;
        self.slot.commands.initialise(&image.raw);
        self.keep(image.raw.clone());
        Ok(image)
    }

    /// Lists an image among the targets, or lists it again under another name and reading.
    pub fn expose(&mut self, name: &str, image: &Image, hint: Hint) {
        self.named.expose(Reading { name: name.into(), image: image.clone(), hint });
    }

    /// The target of that name, if a pass has made it so far.
    pub fn reading(&self, name: &str) -> Option<Reading> {
        self.named.readings.iter().find(|reading| reading.name == name).cloned()
    }

    /// The buffer of that name. It keeps its contents for as long as every frame asks for it with the
    /// same count.
    pub fn buffer<T: Pod + Glsl>(&mut self, name: &str, count: u32) -> Result<Buffer<T>> {
        let buffer = match self.kept_buffer(name, count) {
            Some(buffer) => buffer,
            None => Buffer::new(self.gpu, name, count)?,
        };
        self.named.keep_buffer(name, &buffer, self.index);
        Ok(buffer)
    }

    /// The buffer that [`Self::buffer`] would return, if it exists already and so has contents.
    pub fn kept_buffer<T: Pod>(&self, name: &str, count: u32) -> Option<Buffer<T>> {
        self.named.buffer::<T>(name).filter(|buffer| buffer.count() == count).cloned()
    }

    /// Keeps the buffers whose names start so, although this frame does not ask for them.
    pub fn keep_buffers_named(&mut self, prefix: &str) {
        self.named.keep_buffers_named(prefix, self.index);
    }

    /// Adds CPU-side figures to the frame's reports.
    pub fn note<T: Pod>(&mut self, name: &str, values: &[T]) {
        self.slot.outcome.reports.push((name.into(), bytemuck::cast_slice(values).into()));
    }

    /// Keeps something alive until this frame, and so every earlier one, has finished.
    pub fn keep(&mut self, resource: Arc<impl std::any::Any + Send + Sync>) {
        self.slot.block.resources.push(resource);
    }

    /// The latest frame that the GPU has finished, with what it reported.
    pub fn latest(&self) -> &Finished {
        self.latest
    }

    /// Changes when a shader is reloaded. A result kept from another generation must be made again.
    pub fn shader_generation(&self) -> u64 {
        self.slot.outcome.shader_generation
    }

    /// Says that this frame lacks part of the scene, so that even `render` draws another.
    pub fn mark_incomplete(&mut self) {
        self.slot.outcome.incomplete = true;
    }

    /// Says why this frame may be incomplete in a way that drawing again cannot mend.
    pub fn mark_failed(&mut self, cause: crate::Error) {
        self.slot.outcome.failure = Some(cause);
    }

    /// Says how far along some long work is, from 0 to 1. The first such work in a frame is reported.
    pub fn mark_progress(&mut self, work: &'static str, done: f32) {
        self.slot.outcome.progress.get_or_insert((work, done));
    }

    /// Says that drawing the same again would improve the picture, so that the editor stays awake.
    pub fn mark_refining(&mut self) {
        self.slot.outcome.refining = true;
    }

    /// Labels and times the passes inside as `scope/pass`.
    pub fn scoped<R>(&mut self, scope: &'static str, passes: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = passes(self);
        self.scope = outer;
        result
    }

    /// Runs a thread for each pixel, and more to fill the last workgroups.
    pub fn dispatch<P: Glsl>(&mut self, pass: Compute<P>, threads: UVec2, params: P) -> Result<()> {
        self.dispatch_layers(pass, threads.extend(1), params)
    }

    pub fn dispatch_layers<P: Glsl>(&mut self, pass: Compute<P>, threads: UVec3, params: P) -> Result<()> {
        let group = pass.0.group.extend(1);
        self.run(&pass.0, &params, None, Launch::Groups((threads + group - 1) / group))
    }

    /// Runs at least that many threads, which the shader tells apart by `thread_index()`.
    pub fn dispatch_linear<P: Glsl>(&mut self, pass: Compute<P>, threads: u32, params: P) -> Result<()> {
        let groups = threads.div_ceil(pass.0.group.element_product());
        let launch = UVec3::new(groups.min(LAUNCH_ROW), groups.div_ceil(LAUNCH_ROW), 1);
        self.run(&pass.0, &params, None, Launch::Groups(launch))
    }

    /// `groups` starts with three workgroup counts.
    pub fn dispatch_indirect<P: Glsl, T>(
        &mut self,
        pass: Compute<P>,
        groups: &Buffer<T>,
        params: P,
    ) -> Result<()> {
        self.run(
            &pass.0,
            &params,
            Some(groups.access(Usage::Read)),
            Launch::GroupsIndirect(&groups.raw, groups.offset),
        )
    }

    /// `groups` starts with three workgroup counts.
    pub fn draw_meshes<P: Glsl, T>(
        &mut self,
        pass: Raster<P>,
        groups: &Buffer<T>,
        size: UVec2,
        params: P,
    ) -> Result<()> {
        let launch = Launch::MeshesIndirect(&groups.raw, groups.offset, RasterArea(size));
        self.run(&pass.mesh, &params, Some(groups.access(Usage::Read)), launch)
    }

    /// `draw` holds a `VkDrawIndirectCommand` at that byte offset.
    pub fn draw_vertices<P: Glsl, T>(
        &mut self,
        pass: Raster<P>,
        (draw, offset): (&Buffer<T>, usize),
        size: UVec2,
        params: P,
    ) -> Result<()> {
        let launch = Launch::VerticesIndirect(&draw.raw, draw.offset + offset as u64, RasterArea(size));
        self.run(&pass.vertex, &params, Some(draw.access(Usage::Read)), launch)
    }

    fn run(
        &mut self,
        program: &Program,
        params: &impl Glsl,
        arguments: Option<Access>,
        launch: Launch,
    ) -> Result<()> {
        #[cfg(feature = "tracy")]
        let _zone = tracy::zone(program.label.unwrap_or(program.name));
        let block = &mut self.slot.block;
        block.clear();
        params.write(block);
        block.accesses.extend(arguments);
        let pipeline = self.library.pipeline(program, &block.variants)?;
        let accesses = std::mem::take(&mut block.accesses);
        self.order(&accesses);
        self.slot.block.accesses = accesses;
        let (offsets, name) = ([self.slot.push_params()?, 0], program.label.unwrap_or(program.name));
        self.slot.commands.run([self.scope, name], &pipeline, &self.slot.uniforms, offsets, launch);
        self.keep(pipeline);
        self.finish_pass(name);
        self.after_pass(name)
    }

    fn finish_pass(&mut self, name: &str) {
        self.time(name);
        if self.leaves_trail {
            let label = self.label(name);
            self.slot.trail.mark(&mut self.slot.commands, &label);
        }
    }

    /// Places a barrier if the next command's accesses need one.
    fn order(&mut self, accesses: &[Access]) {
        if self.hazards.admit(accesses) || self.settings.debug.full_barriers {
            self.slot.commands.barrier();
        }
    }

    fn label(&self, pass: &str) -> String {
        if self.scope.is_empty() { pass.into() } else { format!("{}/{pass}", self.scope) }
    }

    /// Charges the time since the last call to that pass.
    fn time(&mut self, pass: &str) {
        if self.time_passes && self.slot.commands.timestamp() {
            let label = self.label(pass);
            let since = std::mem::replace(&mut self.recorded, std::time::Instant::now());
            self.slot.timed.push((label, (self.recorded - since).as_secs_f32() * 1e3));
            // Lavapipe takes a timestamp only at the next barrier.
            self.slot.commands.barrier();
            self.hazards.clear();
        }
    }
}
