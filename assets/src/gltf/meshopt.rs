//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshopt::ffi;

use super::error::{Result, ensure, invalid};
use super::schema::View;

/// No valid stream expands further than this.
const GREATEST_RATIO: usize = 4096;

/// The wrappers in `meshopt` fix the stride at compile time, and a file chooses it.
#[expect(unsafe_code)]
pub fn decode(view: &View, encoded: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    let (mode, filter) = (view.mode.as_deref().unwrap_or_default(), view.filter.as_deref().unwrap_or("NONE"));
    let (decoder, fits): (unsafe extern "C" fn(_, _, _, _, _) -> _, _) = match mode {
        "ATTRIBUTES" => (ffi::meshopt_decodeVertexBuffer, stride % 4 == 0 && (4..=256).contains(&stride)),
        "TRIANGLES" => (ffi::meshopt_decodeIndexBuffer, matches!(stride, 2 | 4) && count % 3 == 0),
        "INDICES" => (ffi::meshopt_decodeIndexSequence, matches!(stride, 2 | 4)),
        _ => return Err(invalid(format!("{mode:?} is not a meshopt mode"))),
    };
    let (unfilter, filter_fits): (Option<unsafe extern "C" fn(_, _, _)>, _) = match filter {
        "NONE" => (None, true),
        "OCTAHEDRAL" => (Some(ffi::meshopt_decodeFilterOct), matches!(stride, 4 | 8)),
        "QUATERNION" => (Some(ffi::meshopt_decodeFilterQuat), stride == 8),
        "EXPONENTIAL" => (Some(ffi::meshopt_decodeFilterExp), stride % 4 == 0),
        "COLOR" => (Some(ffi::meshopt_decodeFilterColor), matches!(stride, 4 | 8)),
        _ => return Err(invalid(format!("{filter:?} is not a meshopt filter"))),
    };
    ensure!(
        fits && filter_fits,
        "{count} elements of {stride} bytes do not suit meshopt's {mode} and {filter}"
    );
    let size = count.saturating_mul(stride);
    ensure!(size / GREATEST_RATIO <= encoded.len(), "its meshopt data is too short for {count} elements");

    // Spare room lets the output start on a word, as the decoders expect.
    let mut bytes = vec![0u8; size + 3];
    let start = bytes.as_ptr().align_offset(4);
    let output = bytes[start..start + size].as_mut_ptr().cast();
    // SAFETY: the output is aligned and holds `count` elements of `stride` bytes, which suit the mode;
    // the decoders read no further than the length given, whatever the input holds.
    let status = unsafe { decoder(output, count, stride, encoded.as_ptr(), encoded.len()) };
    ensure!(status == 0, "its meshopt data is damaged");
    if let Some(unfilter) = unfilter {
        // SAFETY: the same output, with a stride that suits the filter.
        unsafe { unfilter(output, count, stride) };
    }
    bytes.drain(..start);
    bytes.truncate(size);
    Ok(bytes)
}
