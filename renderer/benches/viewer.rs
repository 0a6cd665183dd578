//! Times each texture file from disk to the viewer's finished 1920x1080 picture. It needs no window.
//!
//!     cargo bench -p sconce-renderer --bench viewer -- FILE...

use std::time::Instant;

use glam::{UVec2, Vec2};
use sconce_assets::texture::Texture;
use sconce_renderer::{Comparison, Gpu, Levels, Sight, Source, Surface, Viewer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if files.is_empty() {
        return Ok(());
    }
    let gpu = Gpu::new(&Default::default())?;
    let (mut viewer, size, top) = (Viewer::new(&gpu)?, UVec2::new(1920, 1080), Surface::default());
    println!("{}; the first line includes compiling the shaders", gpu.info().name);
    for file in files.iter().flat_map(|file| [file; 3]) {
        let started = Instant::now();
        let source = Source::of_texture(&gpu, Texture::open(file.as_ref())?)?;
        let read = started.elapsed();
        let sight = Sight {
            size,
            corner: Vec2::ZERO,
            texels_per_px: (source.size(top).as_vec2() / size.as_vec2()).max_element(),
            levels: Levels::default(),
            marks_invalid: false,
            marks_negative: false,
            comparison: Comparison::Wipe,
            wipe_px: 0.0,
        };
        // The editor measures a surface and samples its histogram too, which waits for the picture.
        viewer.measure(&source, top)?;
        viewer.draw(&source, None, top, sight)?;
        viewer.read(&source, top, (UVec2::ZERO, UVec2::splat(160), 1), Some(sight.levels))?;
        println!("{file}: read in {read:.1?}, on screen in {:.1?}", started.elapsed());
    }
    Ok(())
}
