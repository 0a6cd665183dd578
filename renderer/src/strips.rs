//! Pictures too large for one frame, drawn in strips.
//!
//! Strips are as high as the picture, so that what is sized by its height, and what a floor reflects,
//! stays as it is. They overlap, and are faded into each other to hide what screen-space effects lose
//! at their sides. Exposure and bloom come from a small frame of the whole picture.

use glam::UVec2;
use rayon::prelude::*;
use sconce_assets::texture::Pixels;

use crate::settings::ExposureMode;
use crate::{Renderer, Request};

/// The targets of a frame of this many pixels take about two gigabytes.
pub const FRAME_PIXELS: u32 = 1 << 24;

/// Where a frame lies in a wider picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    pub left: u32,
    pub whole_width: u32,
}

/// The frames that make up one picture.
pub struct Strips {
    /// The small whole picture and then the strips from the left; or only the picture itself.
    frames: Vec<Request>,
    size: UVec2,
}

impl Strips {
    pub fn new(request: &Request, frame_pixels: u32) -> Self {
        let size = request.size;
        // A multiple of 8 keeps the passes that work at half size in step from strip to strip.
        let width = (frame_pixels / size.y.max(1) / 8 * 8).max(64);
        if size.x <= width {
            return Self { frames: vec![request.clone()], size };
        }
        let mut whole = request.clone();
        if whole.settings.exposure.mode == ExposureMode::Auto {
            whole.settings.exposure.mode = ExposureMode::Metered;
        }
        let shrink = (size.as_vec2().element_product() * 4.0 / frame_pixels as f32).sqrt().ceil() as u32;
        let stride = width - (size.y / 12).min(width / 3).next_multiple_of(8);
        let strips = (0..=(size.x - width).div_ceil(stride)).map(|index| {
            let strip = Strip { left: index * stride, whole_width: size.x };
            Request { size: size.with_x(width.min(size.x - strip.left)), strip: Some(strip), ..whole.clone() }
        });
        let small = Request { size: (size / shrink).max(UVec2::ONE), ..whole.clone() };
        Self { frames: std::iter::once(small).chain(strips).collect(), size }
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// `draw` finishes each frame and reads it back.
    pub fn draw<E>(
        &self,
        renderer: &mut Renderer,
        mut draw: impl FnMut(&mut Renderer, &Request) -> Result<Pixels, E>,
    ) -> Result<Pixels, E> {
        let first = draw(renderer, &self.frames[0])?;
        if self.frames.len() == 1 {
            return Ok(first);
        }
        let (width, mut covered) = (self.size.x as usize, 0usize);
        let mut texels = bytemuck::zeroed_vec::<glam::Vec4>(width * self.size.y as usize);
        for request in &self.frames[1..] {
            let (strip, left) =
                (draw(renderer, request)?, request.strip.map_or(0, |strip| strip.left as usize));
            let (overlap, columns) = (covered.saturating_sub(left) as f32, strip.size.x as usize);
            texels.par_chunks_mut(width).zip(strip.texels.par_chunks(columns)).for_each(|(row, new)| {
                for (column, (old, new)) in row[left..].iter_mut().zip(new).enumerate() {
                    // The outer quarters of the overlap, where one of the two is at its worst, are not mixed.
                    let share = (column as f32 + 0.5) / overlap * 2.0 - 0.5;
                    *old = if share >= 1.0 { *new } else { *old + (*new - *old) * share.max(0.0) };
                }
            });
            covered = left + columns;
        }
        Ok(Pixels { size: self.size, texels })
    }
}
