//! Times reading and decoding texture files, slowest format first.
//!
//!     cargo bench -p sconce-assets --bench decode -- FILE...
//!
//! Of the files that share a format, the largest is timed.

use std::collections::BTreeMap;
use std::time::Instant;

use sconce_assets::texture::{Description, Texture};

/// The best of three, in milliseconds.
fn time<T>(mut job: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        let _result = std::hint::black_box(job());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let mut largest = BTreeMap::new();
    for path in std::env::args_os().skip(1).map(std::path::PathBuf::from) {
        let Ok((about, Some(texture))) = Description::open(&path) else { continue };
        let texels: u64 =
            (0..texture.mips).map(|mip| u64::from(texture.mip_size(mip).element_product())).sum();
        let found = (texels * u64::from(texture.layers * texture.faces), path);
        let name =
            format!("{} {} {}", about.container, about.format, about.supercompression.unwrap_or_default());
        let held = largest.entry(name).or_insert_with(|| found.clone());
        *held = found.max(held.clone());
    }
    let mut rows = Vec::new();
    for (name, (texels, path)) in largest {
        let Ok(texture) = Texture::open(&path) else { continue };
        let (open, expand) = (time(|| Texture::open(&path)), time(|| texture.expanded(false)));
        rows.push((texels as f64 / 1e3 / (open + expand), name, texels, open, expand));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("{:<48} {:>10} {:>9} {:>9} {:>10}", "format", "texels", "open ms", "expand ms", "Mtexels/s");
    for (rate, name, texels, open, expand) in rows {
        println!("{name:<48} {texels:>10} {open:>9.2} {expand:>9.2} {rate:>10.0}");
    }
}
