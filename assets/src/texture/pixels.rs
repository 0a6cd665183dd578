//! One decoded image, and writing it to a file.

use std::io::{BufWriter, Write};
use std::path::Path;

use glam::{UVec2, Vec4};
use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use super::Error;
use super::decode::Texel;

/// RGBA, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    pub size: UVec2,
    pub texels: Vec<Vec4>,
}

impl Pixels {
    /// Writes the values as they are, as 32-bit floats.
    pub fn save_exr(&self, path: &Path) -> Result<(), Error> {
        self.save(path, |file| {
            let bytes = bytemuck::cast_slice(&self.texels);
            OpenExrEncoder::new(file).write_image(bytes, self.size.x, self.size.y, ExtendedColorType::Rgba32F)
        })
    }

    /// Writes the values clamped to 0..1 and rounded to 8 bits, with no colour conversion.
    pub fn save_png(&self, path: &Path) -> Result<(), Error> {
        let texels: Vec<[u8; 4]> = self.texels.par_iter().map(|&texel| Texel::from_float(texel)).collect();
        self.save(path, |file| {
            let encoder = PngEncoder::new_with_quality(file, CompressionType::Fast, FilterType::Adaptive);
            encoder.write_image(texels.as_flattened(), self.size.x, self.size.y, ExtendedColorType::Rgba8)
        })
    }

    /// Writes beside `path` and renames, so that a failure leaves nothing behind.
    fn save(
        &self,
        path: &Path,
        encode: impl FnOnce(&mut BufWriter<&std::fs::File>) -> image::ImageResult<()>,
    ) -> Result<(), Error> {
        let write = || {
            if self.texels.len() as u64 != u64::from(self.size.x) * u64::from(self.size.y) {
                return Err(Error::Io(std::io::Error::other("the texels do not fill the image")));
            }
            // Created like any other file, where a plain temporary would be private to its owner.
            let partial = tempfile::Builder::new()
                .make_in(path.parent().unwrap_or(Path::new("")), |path| std::fs::File::create_new(path))?;
            let mut file = BufWriter::with_capacity(1 << 20, partial.as_file());
            encode(&mut file)?;
            file.flush()?;
            drop(file);
            partial.persist(path).map_err(|failure| failure.error)?;
            Ok(())
        };
        write().map_err(|error| error.in_file(path))
    }
}
