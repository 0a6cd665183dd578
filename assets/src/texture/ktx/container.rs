//! The parts of a KTX2 file. `ktx2::Reader` is not used, since some data format descriptors make it panic.

use std::ops::Range;

use ktx2::{ColorModel, Header, LevelIndex, TransferFunction};

use crate::texture::Error;

pub(super) struct Container {
    pub header: Header,
    /// Each level's place in the file, and the length that it claims once inflated.
    pub levels: Vec<(Range<usize>, u64)>,
    pub key_values: Range<usize>,
    pub model: Option<ColorModel>,
    pub transfer: Option<TransferFunction>,
    pub premultiplied: bool,
    /// The channel id of each sample of the descriptor.
    pub channels: Vec<u8>,
}

impl Container {
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let found = bytes.len() as u64;
        let span = |start: u64, length: u64| match start.saturating_add(length) {
            needed if needed > found => Err(Error::Truncated { needed, found }),
            end => Ok(start as usize..end as usize),
        };
        let header = bytes.first_chunk().ok_or(Error::Truncated { needed: Header::LENGTH as u64, found })?;
        let header = Header::from_bytes(header).map_err(Error::damaged)?;
        let index = header.index;
        span(index.sgd_byte_offset, index.sgd_byte_length)?;

        let levels =
            span(Header::LENGTH as u64, u64::from(header.level_count.max(1)) * LevelIndex::LENGTH as u64)?;
        let levels = bytes[levels].as_chunks().0.iter().map(LevelIndex::from_bytes);
        let levels = levels
            .map(|level| Ok((span(level.byte_offset, level.byte_length)?, level.uncompressed_byte_length)));

        // The total size, a block header, the basic fields, and then 16 bytes for each sample.
        let descriptor = &bytes[span(index.dfd_byte_offset.into(), index.dfd_byte_length.into())?];
        let byte = |at: usize| descriptor.get(at).copied().unwrap_or(0);
        let block_end = 4 + usize::from(u16::from_le_bytes([byte(10), byte(11)]));
        Ok(Self {
            header,
            levels: levels.collect::<Result<_, Error>>()?,
            key_values: span(index.kvd_byte_offset.into(), index.kvd_byte_length.into())?,
            model: ColorModel::new(byte(12)),
            transfer: TransferFunction::new(byte(14)),
            premultiplied: byte(15) & 1 != 0,
            channels: (31..block_end).step_by(16).map(|at| byte(at) & 15).collect(),
        })
    }
}
