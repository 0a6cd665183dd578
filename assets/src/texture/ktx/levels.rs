//! A KTX2 file's mip levels: checked against the header, and inflated if they are supercompressed.

use ktx2::SupercompressionScheme as Scheme;
use rayon::prelude::*;

use super::container::Container;
use crate::texture::{Data, Error, Format, Shape, Texture};

impl Container {
    pub fn read_levels(&self, bytes: Vec<u8>, format: Format, shape: Shape) -> Result<Texture, Error> {
        shape.check(format)?;
        let scheme = self.header.supercompression_scheme;
        // The most that one byte can become.
        let expansion = match scheme {
            None => 1,
            Some(Scheme::ZLIB) => 1032,
            Some(Scheme::Zstandard) => 1 << 15,
            Some(other) => return Err(Error::UnsupportedFormat(format!("{} in {other:?}", format.name))),
        };
        for (mip, (range, inflated)) in (0..).zip(&self.levels) {
            let needed = shape.level_bytes(format, mip);
            let held = if scheme.is_some() { *inflated as usize } else { range.len() };
            let held = held.min(range.len().saturating_mul(expansion));
            if held < needed || (held > needed && scheme.is_some()) {
                return Err(Error::Damaged(format!("mip {mip} needs {needed} bytes but holds {held}")));
            }
        }
        let Some(scheme) = scheme else {
            let offsets = shape.surfaces().map(|(mip, layer, face)| {
                let images_before = (layer * shape.faces + face) as usize;
                self.levels[mip as usize].0.start + images_before * format.surface_bytes(shape.mip_size(mip))
            });
            return Ok(Texture::scattered(format, shape, Data::Bytes(bytes), offsets.collect()));
        };
        let mut inflated = vec![0; shape.bytes(format)];
        let mut rest = inflated.as_mut_slice();
        let outputs: Vec<_> =
            (0..shape.mips).filter_map(|mip| rest.split_off_mut(..shape.level_bytes(format, mip))).collect();
        outputs.into_par_iter().zip(&self.levels).enumerate().try_for_each(|(mip, (out, (range, _)))| {
            match inflate(scheme, &bytes[range.clone()], out) {
                Some(length) if length == out.len() => Ok(()),
                _ => Err(Error::Damaged(format!("mip {mip} does not decompress as {scheme:?}"))),
            }
        })?;
        Ok(Texture::packed(format, shape, Data::Bytes(inflated)))
    }
}

fn inflate(scheme: Scheme, packed: &[u8], out: &mut [u8]) -> Option<usize> {
    match scheme {
        Scheme::ZLIB => {
            miniz_oxide::inflate::decompress_slice_iter_to_slice(out, [packed].into_iter(), true, false).ok()
        }
        _ => ruzstd::decoding::FrameDecoder::new().decode_all(packed, out).ok(),
    }
}
