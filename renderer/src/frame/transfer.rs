//! Moving data to and from the GPU within a frame.

use std::ops::Range;

use bytemuck::Pod;

use super::{Address, Buffer, Frame, Image, Read};
use crate::Result;
use crate::gpu::{Input, Region, Rows, Structure};
use crate::shader::Usage;

impl Frame<'_> {
    /// A few elements that this frame's passes read straight from mapped memory.
    pub fn upload<T: Pod>(&mut self, elements: &[T]) -> Result<Read<T>> {
        let place = self.slot.uploads.push(self.gpu, bytemuck::cast_slice(elements))?;
        let address = self.slot.uploads.buffer(place).address() + place.offset;
        Ok(Read { address: Address::new(address, elements.len() as u32), buffer: None })
    }

    /// Overwrites the start of a buffer.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer<T>, elements: &[T]) -> Result<()> {
        self.write_runs(buffer, std::slice::from_ref(&(0..elements.len())), elements)
    }

    /// Overwrites disjoint runs of a buffer, with one command. `elements` holds them end to end.
    pub fn write_runs<T: Pod>(
        &mut self,
        buffer: &Buffer<T>,
        runs: &[Range<usize>],
        elements: &[T],
    ) -> Result<()> {
        if elements.is_empty() {
            return Ok(());
        }
        assert_eq!(runs.iter().map(Range::len).sum::<usize>(), elements.len());
        let place = self.slot.staging.push(self.gpu, bytemuck::cast_slice(elements))?;
        let mut from = place.offset;
        let region = |run: &Range<usize>| {
            let to = buffer.slice(run.start as u32..run.end as u32);
            from += to.bytes();
            Region { from: from - to.bytes(), to: to.offset, bytes: to.bytes() }
        };
        let regions: Vec<_> = runs.iter().map(region).collect();
        self.order(&[buffer.access(Usage::Write)]);
        self.slot.commands.copy(self.slot.staging.buffer(place), &buffer.raw, &regions);
        self.keep(buffer.raw.clone());
        Ok(())
    }

    /// A new buffer that holds those bytes. Follow it with [`Frame::publish`].
    pub fn filled<T>(&mut self, name: &str, bytes: &[u8]) -> Result<Buffer<T>> {
        let buffer = Buffer::to_hold(self.gpu, name, bytes)?;
        self.write(&buffer.view(0, bytes.len() as u32), bytes)?;
        Ok(buffer)
    }

    /// Builds or refits an acceleration structure from published input. Follow it with [`Frame::publish`].
    pub fn build(&mut self, structure: &Structure, input: Input, refit: bool) -> Result<()> {
        let scratch = self.slot.commands.build(structure, input, refit)?;
        self.keep(std::sync::Arc::new(scratch));
        self.finish_pass("build_structure");
        Ok(())
    }

    /// Copies the same runs from one buffer to another.
    pub fn copy_runs<T>(&mut self, from: &Buffer<T>, to: &Buffer<T>, runs: &[Range<usize>]) {
        let region = |run: &Range<usize>| {
            let run = run.start as u32..run.end as u32;
            let (from, to) = (from.slice(run.clone()), to.slice(run));
            Region { from: from.offset, to: to.offset, bytes: to.bytes() }
        };
        if !runs.is_empty() {
            self.order(&[from.access(Usage::Read), to.access(Usage::Write)]);
            self.slot.commands.copy(&from.raw, &to.raw, &runs.iter().map(region).collect::<Vec<_>>());
            self.keep(from.raw.clone());
            self.keep(to.raw.clone());
        }
    }

    /// Fills a buffer with zeros.
    pub fn clear<T>(&mut self, buffer: &Buffer<T>) {
        if buffer.count() > 0 {
            self.order(&[buffer.access(Usage::Write)]);
            self.slot.commands.fill(&buffer.raw, buffer.offset, buffer.bytes(), 0);
            self.keep(buffer.raw.clone());
            self.time("clear");
        }
    }

    pub fn clear_image(&mut self, image: &Image, value: [f32; 4]) {
        self.order(&[image.access(Usage::Write)]);
        self.slot.commands.clear(&image.raw, value);
        self.keep(image.raw.clone());
        self.time("clear");
    }

    /// Fills the first mip of each layer from tightly packed texels.
    pub fn write_image<'t>(&mut self, image: &Image, surface: impl Fn(u32) -> &'t [u8]) -> Result<()> {
        self.order(&[image.access(Usage::Write)]);
        self.keep(image.raw.clone());
        for layer in 0..image.desc().layers() {
            let place = self.slot.staging.push(self.gpu, surface(layer))?;
            let rows = Rows { mip: 0, layer, rows: 0..image.desc().size.y };
            self.slot.commands.copy_to_image(self.slot.staging.buffer(place), place.offset, &image.raw, rows);
        }
        Ok(())
    }

    /// Fills each mip from `first` on by filtering the one above it.
    pub fn downsample(&mut self, image: &Image, first: u32) {
        self.keep(image.raw.clone());
        for mip in first..image.mips() {
            self.order(&[image.access(Usage::Write)]);
            self.slot.commands.downsample(&image.raw, mip);
        }
    }

    /// Makes all work so far visible to passes that reach its results without declaring them.
    pub fn publish(&mut self) {
        self.slot.commands.barrier();
        self.hazards.clear();
        self.time("upload");
    }

    /// Sends a buffer, as it stands at the end of the frame, to the CPU. Nothing waits for it: it
    /// appears in [`Frame::latest`] once the frame has finished.
    pub fn report<T>(&mut self, name: &str, buffer: &Buffer<T>) -> Result<()> {
        let place = self.slot.staging.reserve(self.gpu, buffer.bytes())?;
        self.slot.reports.push((name.into(), buffer.view(0, buffer.bytes() as u32), place));
        Ok(())
    }

    pub(super) fn copy_reports(&mut self) {
        let accesses: Vec<_> =
            self.slot.reports.iter().map(|(_, buffer, _)| buffer.access(Usage::Read)).collect();
        self.order(&accesses);
        for (_, buffer, place) in &self.slot.reports {
            let region = Region { from: buffer.offset, to: place.offset, bytes: buffer.bytes() };
            self.slot.commands.copy(&buffer.raw, self.slot.staging.buffer(*place), &[region]);
        }
    }
}
