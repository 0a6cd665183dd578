//! Mapped memory that one frame fills, and that is reused once the frame has finished.

use std::sync::Arc;

use crate::Result;
use crate::gpu::{Gpu, Memory, RawBuffer};

const SMALLEST_CHUNK: u64 = 1 << 18;
/// Suits every element, and every texel block.
const ALIGNMENT: u64 = 48;

/// A place in an arena.
#[derive(Clone, Copy)]
pub struct Place {
    chunk: usize,
    pub offset: u64,
    bytes: u64,
}

pub struct Arena {
    name: &'static str,
    memory: Memory,
    /// Each with the bytes taken from it.
    chunks: Vec<(RawBuffer, u64)>,
}

impl Arena {
    pub fn new(name: &'static str, memory: Memory) -> Self {
        Self { name, memory, chunks: Vec::new() }
    }

    /// Frees the chunks that the last frame had no use for, so that a large upload does not stay.
    pub fn reset(&mut self) {
        self.chunks.retain_mut(|(chunk, taken)| {
            std::mem::take(taken) * 64 > chunk.bytes() || chunk.bytes() == SMALLEST_CHUNK
        });
    }

    /// Frees every chunk. No frame may be in flight with them.
    pub fn release(&mut self) {
        self.chunks.clear();
    }

    pub fn reserve(&mut self, gpu: &Arc<Gpu>, bytes: u64) -> Result<Place> {
        let chunk = match self.chunks.iter().position(|(chunk, taken)| taken + bytes <= chunk.bytes()) {
            Some(chunk) => chunk,
            None => {
                let held: u64 = self.chunks.iter().map(|(chunk, _)| chunk.bytes()).sum();
                let size = bytes.max(held.clamp(SMALLEST_CHUNK, 16 << 20));
                self.chunks.push((RawBuffer::new(gpu, self.name, size, self.memory)?, 0));
                self.chunks.len() - 1
            }
        };
        let taken = &mut self.chunks[chunk].1;
        let offset = std::mem::replace(taken, (*taken + bytes).next_multiple_of(ALIGNMENT));
        Ok(Place { chunk, offset, bytes })
    }

    pub fn push(&mut self, gpu: &Arc<Gpu>, bytes: &[u8]) -> Result<Place> {
        let place = self.reserve(gpu, bytes.len() as u64)?;
        self.bytes_mut(place).copy_from_slice(bytes);
        Ok(place)
    }

    pub fn buffer(&self, place: Place) -> &RawBuffer {
        &self.chunks[place.chunk].0
    }

    pub fn bytes(&self, place: Place) -> &[u8] {
        &self.buffer(place).mapped()[place.offset as usize..][..place.bytes as usize]
    }

    pub fn bytes_mut(&mut self, place: Place) -> &mut [u8] {
        &mut self.chunks[place.chunk].0.mapped_mut()[place.offset as usize..][..place.bytes as usize]
    }
}
