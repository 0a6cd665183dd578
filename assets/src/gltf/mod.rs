//! glTF 2.0 and GLB, with the extensions listed in `docs/models.md`.

mod accessor;
mod animations;
mod buffers;
mod census;
mod container;
mod document;
mod error;
mod images;
mod material_fields;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod optics;
mod primitive;
mod reading;
mod schema;
mod summary;
mod uri;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub use error::{Cause, Error};
pub use summary::{AnimationSummary, Summary, TextureSummary};
pub use write::{Included, Package, write};

use crate::geometry::{Cache, Geometry, Source};
use crate::limits;
use crate::model::Model;
use crate::progress::{Cancelled, Progress};
use images::Encoded;
use reading::Reading;

/// Work is counted in triangles to build. Decoding this much of an image file takes about as long as one.
const IMAGE_BYTES_PER_UNIT: u64 = 32;
/// Less work than this is over before a preview would be noticed.
const PREVIEW_UNITS: u64 = 400_000;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Built hierarchies are kept in a `geometry` folder inside it.
    pub cache_dir: Option<PathBuf>,
    /// An index into [`Model::scenes`]. By default, the one that the file names, else its first.
    pub scene: Option<usize>,
}

pub fn load(path: &Path, options: &LoadOptions, progress: &Progress) -> Result<Model, Error> {
    open(path, options, progress, None::<fn(Model)>)
}

/// Like [`load`]. If much is left to build, it first hands over the same model, with the same indices,
/// but with single-level geometries and one-texel images.
pub fn load_with_preview(
    path: &Path,
    options: &LoadOptions,
    progress: &Progress,
    on_preview: impl FnOnce(Model),
) -> Result<Model, Error> {
    open(path, options, progress, Some(on_preview))
}

fn open(
    path: &Path,
    options: &LoadOptions,
    progress: &Progress,
    on_preview: Option<impl FnOnce(Model)>,
) -> Result<Model, Error> {
    let cache =
        options.cache_dir.as_ref().map(|folder| Cache::new(folder.join("geometry"), Cache::DEFAULT_BYTES));
    reading::read(path, options.scene, progress)
        .and_then(|reading| finish(reading, cache.as_ref(), progress, on_preview))
        .map_err(|cause| Error { path: path.to_owned(), cause })
}

enum Pending {
    Cached(Arc<Geometry>),
    Unbuilt(Box<Source>, u128),
}

fn finish(
    reading: Reading,
    cache: Option<&Cache>,
    progress: &Progress,
    on_preview: Option<impl FnOnce(Model)>,
) -> Result<Model, Cause> {
    let Reading { mut model, sources, images, .. } = reading;
    let look_up = |(source, hash): (Source, u128)| match cache.and_then(|cache| cache.get(hash, &source)) {
        Some(geometry) => Pending::Cached(Arc::new(geometry)),
        None => Pending::Unbuilt(Box::new(source), hash),
    };
    let pending: Vec<Pending> = sources.into_par_iter().map(look_up).collect();
    let triangles = pending.iter().map(|pending| match pending {
        Pending::Cached(_) => 0,
        Pending::Unbuilt(source, _) => source.primitive_count() as u64,
    });
    let image_units = |image: &Encoded| image.byte_size() as u64 / IMAGE_BYTES_PER_UNIT;
    let units = triangles.chain(images.iter().map(image_units)).sum();

    progress.begin("Building geometry and textures", units);
    progress.advance(0)?;
    if let Some(on_preview) = on_preview.filter(|_| units >= PREVIEW_UNITS) {
        let preview = |pending: &Pending| match pending {
            Pending::Cached(geometry) => geometry.clone(),
            Pending::Unbuilt(source, _) => Arc::new(Geometry::preview(source)),
        };
        let geometries = pending.par_iter().map(preview).collect();
        on_preview(Model {
            geometries,
            images: images.iter().map(Encoded::stand_in).collect(),
            ..model.clone()
        });
    }

    let build = |pending: Pending| match pending {
        Pending::Cached(geometry) => Ok(geometry),
        Pending::Unbuilt(source, hash) => {
            let mut geometry = Geometry::build(*source, progress)?;
            cache.inspect(|cache| cache.put(hash, &mut geometry));
            Ok(Arc::new(geometry))
        }
    };
    let decoded_bytes = AtomicUsize::new(0);
    let decode = |image: Encoded| {
        progress.advance(image_units(&image))?;
        let (image, warnings) = image.decode();
        let bytes = image.texture.byte_size();
        // Not every header tells its size in advance.
        limits::at_most(
            "the size of decoded images",
            decoded_bytes.fetch_add(bytes, Relaxed) + bytes,
            limits::DECODED_BYTES,
        )?;
        Ok((image, warnings))
    };
    let (geometries, images) = rayon::join(
        || pending.into_par_iter().with_max_len(1).map(build).collect::<Result<Vec<_>, Cancelled>>(),
        || images.into_par_iter().with_max_len(1).map(decode).collect::<Result<Vec<_>, Cause>>(),
    );
    cache.inspect(|cache| cache.trim());
    model.geometries = geometries?;
    for (image, warnings) in images? {
        model.images.push(image);
        model.warnings.extend(warnings);
    }
    Ok(model)
}
