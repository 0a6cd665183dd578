//! Looking in between passes: a target as one of them left it, the first to write a value that is not
//! finite, and what shaders print. None of it is recorded unless it is asked for.

use glam::{IVec2, UVec2};

use super::{Buffer, Desc, Finished, Frame, Hint, Image, Reading, Sampled, Write};
use crate::Result;
use crate::gpu::Format;
use crate::shader::{Compute, Printed, Taps, Usage, params};

/// The target that `SCRATCH` writes to.
pub const SCRATCH: &str = "scratch";
const PRINTED: &str = "printed";
const GUARDED: &str = "guarded";
const MOST_PRINTED: u32 = 256;
const MOST_GUARDED: u32 = 1024;

/// A target whose writers are listed.
#[derive(Clone, Debug, PartialEq)]
pub struct Watch {
    pub target: String,
    /// Keeps a copy of it as the writer at this place in the list left it.
    pub after: Option<usize>,
}

/// What came of a [`Watch`].
#[derive(Clone, Default)]
pub struct Watched {
    pub writers: Vec<String>,
    pub copy: Option<Reading>,
}

/// A pass that wrote NaN, infinity, or the largest radiance, to which the lighting pass clamps both.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    pub pass: String,
    pub target: String,
    pub mip: u32,
    pub texels: u32,
    /// One of them.
    pub pixel: UVec2,
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { pass, target, mip, texels, pixel } = self;
        write!(
            f,
            "{pass} wrote NaN or infinity to mip {mip} of {target}: {texels} in all, one at {},{}",
            pixel.x, pixel.y
        )
    }
}

pub(super) struct Watching {
    watch: Option<Watch>,
    watched: Watched,
    /// For each guarded write, a count and a pixel.
    found: Option<Buffer<UVec2>>,
}

params! {
    struct Guard { written: Sampled, found: Write<UVec2> }
}

const GUARD: Compute<Guard> = Compute::new("guard");

impl Finished {
    /// Of the passes that `debug.nan_guard` checked.
    pub fn first_invalid(&self) -> Option<Invalid> {
        let (write, found) = self.guarded.iter().zip(self.report::<UVec2>(GUARDED)).find(|it| it.1.x > 0)?;
        Some(Invalid { texels: found.x, pixel: UVec2::new(found.y & 0xffff, found.y >> 16), ..write.clone() })
    }

    pub fn printed(&self) -> Vec<Printed> {
        let all = self.report::<Printed>(PRINTED);
        let count = all.first().map_or(0, |counter| counter.site as usize);
        all.into_iter().skip(1).take(count).collect()
    }
}

impl Frame<'_> {
    /// Starts watching the passes that follow.
    pub fn watch(&mut self, watch: Option<&Watch>) -> Result<()> {
        let mut found = None;
        if self.settings.debug.nan_guard {
            let buffer = self.buffer(GUARDED, MOST_GUARDED)?;
            self.clear(&buffer);
            self.report(GUARDED, &buffer)?;
            found = Some(buffer);
        }
        if watch.is_some() || found.is_some() {
            self.watching =
                Some(Box::new(Watching { watch: watch.cloned(), watched: Watched::default(), found }));
        }
        Ok(())
    }

    pub fn stop_watching(&mut self) -> Watched {
        if self.slot.taps.capacity > 0 {
            self.publish();
        }
        self.watching.take().map(|it| it.watched).unwrap_or_default()
    }

    /// Gives `PRINT` a pixel and `SCRATCH` an image, for the passes that follow.
    pub fn tap(&mut self, pixel: Option<UVec2>, size: UVec2, shows_scratch: bool) -> Result<()> {
        let mut taps = Taps::default();
        if let Some(pixel) = pixel.filter(|_| self.library.is_watched()) {
            let printed = self.buffer::<Printed>(PRINTED, MOST_PRINTED)?;
            self.clear(&printed);
            self.report(PRINTED, &printed)?;
            let address = printed.raw.address();
            taps.printed = UVec2::new(address as u32, (address >> 32) as u32);
            (taps.capacity, taps.pixel) = (MOST_PRINTED, pixel.as_ivec2());
        } else {
            taps.pixel = IVec2::NEG_ONE;
        }
        if shows_scratch || self.library.uses_scratch() {
            let scratch = self.image(SCRATCH, Desc::new(Format::RGBA32F, size, Hint::Data))?;
            self.clear_image(&scratch, [0.0; 4]);
            (taps.scratch_slot, taps.scratch_size) = (scratch.raw.storage_slots[0], size);
        }
        if taps.capacity > 0 || taps.scratch_size.x > 0 {
            self.publish();
        }
        self.slot.taps = taps;
        Ok(())
    }

    /// A target with an image of its own, which holds what the target does now.
    pub fn copy_of(&mut self, reading: &Reading) -> Result<Reading> {
        let image: Image =
            self.unnamed_image(&format!("a copy of {}", reading.name), reading.image.description())?;
        self.order(&[reading.image.access(Usage::Read), image.access(Usage::Write)]);
        self.slot.commands.copy_image(&reading.image.raw, &image.raw);
        self.keep(reading.image.raw.clone());
        Ok(Reading { image, ..reading.clone() })
    }

    pub(super) fn after_pass(&mut self, name: &str) -> Result<()> {
        // Taken out, so that the guard's own passes are not watched.
        let Some(mut watching) = self.watching.take() else { return Ok(()) };
        let (pass, written) = (self.label(name), self.slot.block.written.clone());
        let target =
            watching.watch.as_ref().and_then(|watch| Some((self.reading(&watch.target)?, watch.after)));
        if let Some((reading, after)) =
            target.filter(|it| written.iter().any(|(id, _)| *id == it.0.image.raw.id()))
        {
            if after == Some(watching.watched.writers.len()) {
                watching.watched.copy = Some(self.copy_of(&reading)?);
            }
            watching.watched.writers.push(pass.clone());
        }
        if let Some(found) = &watching.found {
            written.iter().try_for_each(|write| self.guard(&pass, *write, found))?;
        }
        self.watching = Some(watching);
        Ok(())
    }

    fn guard(&mut self, pass: &str, (id, mip): (u64, u32), found: &Buffer<UVec2>) -> Result<()> {
        // Shadow maps are written only in part, and the rest may hold anything.
        let is_whole = |hint| !matches!(hint, Hint::ShadowDepth | Hint::LocalShadowDepth);
        let reading = self.named.readings.iter().find(|it| it.image.raw.id() == id && is_whole(it.hint));
        let place = self.slot.outcome.guarded.len() as u32;
        let Some(Reading { name, image, .. }) = reading.filter(|_| place < MOST_GUARDED).cloned() else {
            return Ok(());
        };
        self.slot.outcome.guarded.push(Invalid {
            pass: pass.into(),
            target: name,
            mip,
            texels: 0,
            pixel: UVec2::ZERO,
        });
        let params = Guard { written: image.sampled_mip(mip), found: found.slice(place..place + 1).write() };
        self.dispatch_layers(GUARD, image.mip_size(mip).extend(image.desc().layers()), params)
    }
}
