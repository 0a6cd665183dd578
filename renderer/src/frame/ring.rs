//! The frames in flight, and what each keeps until the GPU has finished it.

use std::sync::Arc;

use bytemuck::Pod;

use super::arena::{Arena, Place};
use super::named::Named;
use super::trail::Trail;
use super::{Buffer, Frame, Invalid, Listing, Reading};
use crate::gpu::{Commands, Gpu, Memory, PARAMS_BYTES, RawBuffer, TWEAKS_BYTES, UniformSet};
use crate::settings::Settings;
use crate::shader::{Block, Glsl, Library, TAPS_OFFSET, Taps};
use crate::{Error, Result};

const IN_FLIGHT: usize = 2;
/// The tweaks, then the parameters of every pass.
const UNIFORM_BYTES: u64 = 1 << 20;
/// How many frames count their passes on a device that replaced a lost one.
const WARY_FRAMES: u64 = 1000;

/// What became of a frame.
#[derive(Default)]
pub struct Finished {
    pub index: u64,
    pub incomplete: bool,
    pub failure: Option<Error>,
    pub progress: Option<(&'static str, f32)>,
    pub refining: bool,
    pub shader_generation: u64,
    pub commands: u32,
    pub cpu_ms: f32,
    pub gpu_ms: f32,
    /// In order of first use, with repeats added up.
    pub passes: Vec<(String, f32)>,
    pub passes_cpu_ms: Vec<f32>,
    /// The writes that the guard checked.
    pub(super) guarded: Vec<Invalid>,
    pub(super) reports: Vec<(String, Vec<u8>)>,
}

impl Finished {
    /// What [`Frame::report`] sent under that name; empty if nothing.
    pub fn report<T: Pod>(&self, name: &str) -> Vec<T> {
        let found = self.reports.iter().find(|(held, _)| held == name);
        found.map_or_else(Vec::new, |(_, bytes)| bytemuck::pod_collect_to_vec(bytes))
    }
}

pub(super) struct Slot {
    /// First, because dropping it waits for the work that uses the rest.
    pub commands: Commands,
    pub uniforms: UniformSet,
    /// Persistently mapped.
    uniform_buffer: RawBuffer,
    uniform_bytes: usize,
    /// Every pass writes its parameters here in turn, and it keeps alive all that the frame uses.
    pub block: Block,
    _spare: RawBuffer,
    pub uploads: Arena,
    pub staging: Arena,
    pub reports: Vec<(String, Buffer<u8>, Place)>,
    /// The pass before each timestamp, and how long it took to record.
    pub timed: Vec<(String, f32)>,
    pub taps: Taps,
    pub trail: Trail,
    pub outcome: Finished,
    submitted: bool,
}

impl Slot {
    fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let uniform_buffer = RawBuffer::new(gpu, "tweaks and parameters", UNIFORM_BYTES, Memory::Mapped)?;
        let spare = RawBuffer::new(gpu, "spare", 0, Memory::Device)?;
        Ok(Self {
            commands: Commands::new(gpu)?,
            uniforms: UniformSet::new(gpu, &uniform_buffer)?,
            uniform_buffer,
            uniform_bytes: 0,
            block: Block { spare_address: spare.address(), ..Block::default() },
            _spare: spare,
            uploads: Arena::new("uploads", Memory::Mapped),
            staging: Arena::new("staging", Memory::Host),
            reports: Vec::new(),
            timed: Vec::new(),
            taps: Taps::default(),
            trail: Trail::new(gpu)?,
            outcome: Finished::default(),
            submitted: false,
        })
    }

    fn begin(&mut self, settings: &Settings) -> Result<()> {
        self.commands.begin()?;
        self.uploads.reset();
        self.staging.reset();
        self.reports.clear();
        self.timed.clear();
        self.trail.clear();
        self.taps = Taps::default();
        let mut tweaks = Block::default();
        settings.write(&mut tweaks);
        self.uniform_buffer.mapped_mut()[..tweaks.bytes.len()].copy_from_slice(&tweaks.bytes);
        self.uniform_bytes = TWEAKS_BYTES as usize;
        // Whatever else is on the queue, such as the editor drawing the last picture, comes first.
        self.commands.timestamp();
        self.commands.barrier();
        Ok(())
    }

    /// Comes last, because a shader that was first used in this frame may have brought tweaks.
    fn write_live(&mut self, library: &Library) {
        let values = library.tweak_values();
        let bytes = [bytemuck::bytes_of(&self.taps), bytemuck::cast_slice(&values)].concat();
        self.uniform_buffer.mapped_mut()[TAPS_OFFSET..][..bytes.len()].copy_from_slice(&bytes);
    }

    /// Copies the block's bytes to where shaders read them, and returns their offset.
    pub fn push_params(&mut self) -> Result<u32> {
        let (bytes, offset) = (&self.block.bytes, self.uniform_bytes);
        if bytes.len() as u64 > PARAMS_BYTES || offset as u64 + PARAMS_BYTES > UNIFORM_BYTES {
            return Err(Error::Limit("the frame's pass parameters do not fit their buffer".into()));
        }
        self.uniform_buffer.mapped_mut()[offset..][..bytes.len()].copy_from_slice(bytes);
        self.uniform_bytes = (offset + bytes.len()).next_multiple_of(UniformSet::ALIGNMENT);
        Ok(offset as u32)
    }

    /// Waits for the frame, if one was submitted, and lets go of what it used.
    fn finish(&mut self) -> Result<Option<Finished>> {
        if !std::mem::take(&mut self.submitted) {
            return Ok(None);
        }
        self.commands.wait().map_err(|error| self.trail.explain(error))?;
        self.block.resources.clear();
        let mut outcome = std::mem::take(&mut self.outcome);
        let intervals = self.commands.intervals_ms()?;
        #[cfg(feature = "tracy")]
        super::tracy::finish_frame(&self.timed, &intervals);
        outcome.gpu_ms = intervals.iter().sum();
        for ((pass, cpu_ms), ms) in self.timed.drain(..).zip(intervals) {
            let at = outcome.passes.iter().position(|(held, _)| *held == pass).unwrap_or_else(|| {
                outcome.passes.push((pass, 0.0));
                outcome.passes_cpu_ms.push(0.0);
                outcome.passes.len() - 1
            });
            outcome.passes[at].1 += ms;
            outcome.passes_cpu_ms[at] += cpu_ms;
        }
        let reports = self.reports.drain(..);
        outcome.reports.extend(reports.map(|(name, _, place)| (name, self.staging.bytes(place).to_vec())));
        Ok(Some(outcome))
    }
}

pub struct Frames {
    /// The last is for work aside from frames.
    slots: Vec<Slot>,
    named: Named,
    pub library: Library,
    pub latest: Finished,
    drawn: u64,
    gpu: Arc<Gpu>,
}

impl Frames {
    pub fn new(gpu: &Arc<Gpu>, library: Library) -> Result<Self> {
        let slots = (0..=IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_>>()?;
        Ok(Self {
            slots,
            named: Named::default(),
            library,
            latest: Finished::default(),
            drawn: 0,
            gpu: gpu.clone(),
        })
    }

    /// Takes in every finished frame, and waits only if too many are in flight.
    pub fn collect_before_drawing(&mut self) -> Result<()> {
        self.collect(IN_FLIGHT - 1)
    }

    /// How many frames have been submitted.
    pub fn drawn(&self) -> u64 {
        self.drawn
    }

    /// Waits for every frame, and frees all that they kept.
    pub fn forget(&mut self) -> Result<()> {
        self.collect(0)?;
        self.slots.iter_mut().for_each(|slot| slot.staging.release());
        (self.named, self.latest) = (Named::default(), Finished::default());
        Ok(())
    }

    /// Records and submits a frame.
    pub fn draw<R>(
        &mut self,
        settings: &Settings,
        time_passes: bool,
        passes: impl FnOnce(&mut Frame) -> Result<R>,
    ) -> Result<R> {
        self.collect_before_drawing()?;
        self.drawn += 1;
        self.named.readings.clear();
        let result = self.record(self.drawn as usize % IN_FLIGHT, settings, time_passes, passes);
        self.named.free_unused(self.drawn);
        result
    }

    /// Runs passes after the last frame, whose images and buffers they may read, and waits for them.
    pub fn aside<R>(
        &mut self,
        settings: &Settings,
        passes: impl FnOnce(&mut Frame) -> Result<R>,
    ) -> Result<(R, Finished)> {
        let result = self.record(IN_FLIGHT, settings, true, passes);
        let finished = self.slots[IN_FLIGHT].finish()?.unwrap_or_default();
        self.slots[IN_FLIGHT].staging.release();
        Ok((result?, finished))
    }

    fn record<R>(
        &mut self,
        slot: usize,
        settings: &Settings,
        time_passes: bool,
        passes: impl FnOnce(&mut Frame) -> Result<R>,
    ) -> Result<R> {
        #[cfg(feature = "tracy")]
        let (_zone, time_passes) =
            (super::tracy::zone("frame"), time_passes || tracy_client::Client::is_connected());
        let started = std::time::Instant::now();
        let slot = &mut self.slots[slot];
        slot.begin(settings)?;
        slot.outcome = Finished {
            index: self.drawn,
            shader_generation: self.library.generation(),
            ..Finished::default()
        };
        // A device is most often lost to a shader that has just been edited or tuned.
        let is_edited = self.library.is_watched()
            && (self.latest.index == 0 || self.latest.shader_generation != self.library.generation());
        let is_wary = self.gpu.follows_loss && self.drawn <= WARY_FRAMES;
        let mut frame = Frame {
            gpu: &self.gpu,
            settings,
            index: self.drawn,
            may_wait: false,
            texture_side: u32::MAX,
            leaves_trail: settings.debug.full_barriers || is_edited || is_wary,
            slot,
            named: &mut self.named,
            library: &mut self.library,
            latest: &self.latest,
            hazards: Default::default(),
            scope: "",
            time_passes,
            recorded: started,
            watching: None,
        };
        // A frame that fails midway is still submitted: the uploads and new images in it are counted on.
        let result = passes(&mut frame);
        frame.copy_reports();
        slot.write_live(&self.library);
        if let Err(error) = slot.commands.submit() {
            // The loss is an earlier frame's doing, and that frame knows where.
            return Err(self.collect(0).err().unwrap_or(error));
        }
        slot.submitted = true;
        slot.outcome.commands = slot.commands.count;
        slot.outcome.cpu_ms = started.elapsed().as_secs_f32() * 1e3;
        result
    }

    /// Takes in every finished frame, waiting until at most `unfinished` remain.
    pub fn collect(&mut self, unfinished: usize) -> Result<()> {
        for age in (0..IN_FLIGHT).rev() {
            let slot = &mut self.slots[(self.drawn as usize + IN_FLIGHT - age) % IN_FLIGHT];
            if age < unfinished && !slot.commands.has_finished().map_err(|error| slot.trail.explain(error))? {
                break;
            }
            if let Some(finished) = slot.finish()? {
                self.latest = finished;
            }
        }
        Ok(())
    }

    /// The last frame's buffers, in pass order.
    pub fn listings(&self) -> Vec<(String, Listing)> {
        self.named.listings()
    }

    /// The last frame's images, in pass order.
    pub fn readings(&self) -> &[Reading] {
        &self.named.readings
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // One slot may keep alive what another's frame still uses.
        for slot in &mut self.slots {
            let _ = slot.commands.wait();
        }
    }
}
