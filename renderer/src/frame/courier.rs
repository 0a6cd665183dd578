//! Copies into new buffers and images on the upload queue, in batches: one is filled while the other is sent.

use std::sync::Arc;

use sconce_assets::texture::Block;

use super::arena::Arena;
use super::{Buffer, Desc, Image};
use crate::Result;
use crate::gpu::{BAND_BLOCKS, Commands, Gpu, Memory, Region, Rows};

const BATCH_BYTES: usize = 8 << 20;
const PIECE_BYTES: usize = 1 << 20;
/// Recording a command takes about as long as copying this many bytes.
const LEAST_COPY_BYTES: usize = 2 << 10;

struct Batch {
    /// First, because dropping it waits for the copies that use the rest.
    commands: Commands,
    staging: Arena,
    /// Zero until it is recording.
    bytes: usize,
    afterwards: Vec<Box<dyn FnOnce()>>,
}

impl Batch {
    fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let (commands, staging) = (Commands::for_uploads(gpu)?, Arena::new("staging", Memory::Host));
        Ok(Self { commands, staging, bytes: 0, afterwards: Vec::new() })
    }

    fn keep(&mut self, resource: impl Sized + 'static) {
        self.afterwards.push(Box::new(|| drop(resource)));
    }
}

pub struct Courier {
    filling: Batch,
    sent: Batch,
    pub gpu: Arc<Gpu>,
}

impl Courier {
    pub(super) fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        Ok(Self { filling: Batch::new(gpu)?, sent: Batch::new(gpu)?, gpu: gpu.clone() })
    }

    /// Submits the batch that is being filled, and waits for the one before it, whose staging it then clears.
    fn turn(&mut self, clear: fn(&mut Arena)) -> Result<()> {
        if std::mem::take(&mut self.filling.bytes) > 0 {
            self.filling.commands.submit()?;
        }
        std::mem::swap(&mut self.filling, &mut self.sent);
        self.filling.commands.wait()?;
        clear(&mut self.filling.staging);
        self.filling.afterwards.drain(..).for_each(|call| call());
        Ok(())
    }

    /// The batch in which to record a command that copies that many bytes.
    fn batch_for(&mut self, bytes: usize) -> Result<&mut Batch> {
        if self.filling.bytes >= BATCH_BYTES {
            self.turn(Arena::reset)?;
        }
        if self.filling.bytes == 0 {
            self.filling.commands.begin()?;
        }
        self.filling.bytes += bytes.max(LEAST_COPY_BYTES);
        Ok(&mut self.filling)
    }

    /// Calls that once every copy so far has finished.
    pub(super) fn afterwards(&mut self, call: impl FnOnce() + 'static) {
        self.filling.afterwards.push(Box::new(call));
    }

    /// Waits for every copy, and frees the staging memory.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.turn(Arena::release)?;
        self.turn(Arena::release)
    }

    /// Writes bytes at offsets in a buffer that no frame has used.
    pub fn write<T>(&mut self, buffer: &Buffer<T>, arrays: &[(u64, &[u8])]) -> Result<()> {
        let gpu = self.gpu.clone();
        for &(offset, bytes) in arrays {
            for (piece, offset) in bytes.chunks(PIECE_BYTES).zip((offset..).step_by(PIECE_BYTES)) {
                let to = buffer.view::<u8>(offset, piece.len() as u32);
                let batch = self.batch_for(piece.len())?;
                let place = batch.staging.push(&gpu, piece)?;
                let region = Region { from: place.offset, to: to.offset, bytes: to.bytes() };
                batch.commands.copy(batch.staging.buffer(place), &to.raw, &[region]);
                batch.keep(to);
            }
        }
        Ok(())
    }

    /// A new buffer that holds those bytes.
    pub fn filled<T>(&mut self, name: &str, bytes: &[u8]) -> Result<Buffer<T>> {
        let buffer = Buffer::to_hold(&self.gpu, name, bytes)?;
        self.write(&buffer, &[(0, bytes)])?;
        Ok(buffer)
    }

    /// A new image, whose first mips are filled from the tightly packed blocks of each mip and layer.
    pub fn image<'t>(
        &mut self,
        name: &str,
        desc: Desc,
        (mips, block): (u32, Block),
        surface: impl Fn(u32, u32) -> &'t [u8],
    ) -> Result<Image> {
        let (image, gpu) = (Image::new(&self.gpu, name, desc)?, self.gpu.clone());
        let batch = self.batch_for(0)?;
        batch.commands.initialise(&image.raw);
        batch.keep(image.clone());
        for mip in 0..mips {
            let size = image.mip_size(mip);
            let row_bytes = (size.x.div_ceil(block.width) * block.bytes) as usize;
            let band = ((PIECE_BYTES / row_bytes).max(1) as u32).next_multiple_of(BAND_BLOCKS) * block.height;
            for layer in 0..desc.image.layers() {
                for top in (0..size.y).step_by(band as usize) {
                    let rows = top..size.y.min(top + band);
                    let [from, to] =
                        [rows.start, rows.end].map(|y| y.div_ceil(block.height) as usize * row_bytes);
                    let batch = self.batch_for(to - from)?;
                    let place = batch.staging.push(&gpu, &surface(mip, layer)[from..to])?;
                    let staged = batch.staging.buffer(place);
                    batch.commands.copy_to_image(staged, place.offset, &image.raw, Rows { mip, layer, rows });
                    batch.keep(image.clone());
                }
            }
        }
        Ok(image)
    }
}
