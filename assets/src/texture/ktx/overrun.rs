//! Finds an ETC1S stream that ends long before the image that its header claims.
//!
//! Length alone cannot tell, since a flat image of any size takes a few bytes, and the transcoder reads
//! zeros past a stream's end for as long as it is asked to. But if what follows the stream changes the
//! image's first rows, then those rows were not in it.

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Header, LevelIndex};

/// The first number of blocks to try. An image of no more is quick to decode whatever it holds.
const FIRST_TRY: u64 = 1 << 14;
/// Only nearly flat images pack more blocks into a byte.
const PLAUSIBLE_BLOCKS_PER_BYTE: u64 = 16;

pub(super) fn is_overrun(file: &[u8]) -> bool {
    probe(file).unwrap_or(false)
}

fn probe(file: &[u8]) -> Option<bool> {
    let header = Header::from_bytes(file.first_chunk()?).ok()?;
    let level = LevelIndex::from_bytes(file.get(Header::LENGTH..)?.first_chunk()?).byte_offset as usize;
    // The first image's offset and length follow the global data's header and that image's flags.
    let place = header.index.sgd_byte_offset as usize + 24;
    let [offset, length]: [u32; 2] = bytemuck::pod_read_unaligned(file.get(place..place + 8)?);
    let columns = u64::from(header.pixel_width.div_ceil(4));
    let blocks = columns * u64::from(header.pixel_height.div_ceil(4));
    if blocks <= FIRST_TRY.max(PLAUSIBLE_BLOCKS_PER_BYTE * u64::from(length)) {
        return Some(false);
    }

    let stream = file.get(level + offset as usize..)?.get(..length as usize)?;
    let mut plain = file.to_vec();
    let mut padded = [file, stream, &[0xff; 64]].concat();
    padded[place..place + 8].copy_from_slice(bytemuck::bytes_of(&[(file.len() - level) as u32, length + 64]));
    let tries = std::iter::successors(Some(FIRST_TRY), |tried| Some(tried * 4));
    Some(tries.take_while(|&tried| tried < blocks).any(|tried| {
        let shorter = Header { pixel_height: 4 * tried.div_ceil(columns) as u32, ..header };
        let first_rows = |file: &mut [u8]| {
            file[..Header::LENGTH].copy_from_slice(&shorter.as_bytes());
            Transcoder::new(file).and_then(|it| it.transcode(0, TargetFormat::Bc4R, DecodeFlags::NONE))
        };
        first_rows(&mut plain) != first_rows(&mut padded)
    }))
}
