//! The files that a document names, once read.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use sconce_assets::model::Model;
use sconce_assets::progress::Progress;
use sconce_assets::texture::Texture;
use sconce_assets::{gltf, ies, showroom, sprite};

use super::Source;
use crate::cli::describe;
use crate::document::keys::{IES, PATH, SHOWROOM};
use crate::document::{Document, Entry, Key, Kind};

pub const IMAGE_EXTENSIONS: &[&str] = &["hdr", "exr", "png", "jpg", "jpeg", "webp", "tga", "dds", "ktx2"];

/// A model whose file is an image is a sprite.
pub fn is_image(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&crate::files::extension(path).as_str())
}

/// Something that has to be read before a document can be drawn.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Need {
    Showroom,
    Model(PathBuf),
    Texture(PathBuf),
    Profile(PathBuf),
}

impl Need {
    fn of_model(entry: &Entry) -> Option<Self> {
        let file = entry.values.path(PATH).map(|path| Self::Model(path.into()));
        file.or(entry.values.switch(SHOWROOM).then_some(Self::Showroom))
    }

    /// The file of a property other than a model's.
    pub fn of_file(key: Key, path: &Path) -> Self {
        if key == IES { Self::Profile(path.into()) } else { Self::Texture(path.into()) }
    }

    pub fn of_entry(entry: &Entry) -> Vec<Self> {
        match entry.kind {
            Kind::Model => Self::of_model(entry).into_iter().collect(),
            Kind::Material | Kind::Light | Kind::Environment => entry
                .values
                .iter()
                .filter_map(|(key, _)| Some(Self::of_file(key, entry.values.path(key)?)))
                .collect(),
            _ => entry.children.iter().flat_map(Self::of_entry).collect(),
        }
    }

    pub fn of_document(document: &Document) -> BTreeSet<Self> {
        document.entries().flat_map(|(_, entry)| Self::of_entry(entry)).collect()
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Showroom => None,
            Self::Model(path) | Self::Texture(path) | Self::Profile(path) => Some(path),
        }
    }
}

/// A lamp's measured brightness by direction.
#[derive(Clone)]
pub struct Profile {
    pub texture: Arc<Texture>,
    pub peak_candela: f32,
    pub lumens_per_candela: f64,
}

#[derive(Clone)]
enum Loaded {
    Profile(Profile),
    Model(Arc<Source>),
    Texture(Arc<Texture>),
    Failed(String),
}

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct Library {
    files: HashMap<Need, Loaded>,
}

impl Library {
    /// Reads one file, and remembers why if it cannot. `preview` may be shown a rough model first.
    pub fn load(
        &mut self,
        need: &Need,
        progress: &Progress,
        preview: Option<&(dyn Fn(Model) + Sync)>,
    ) -> Result<()> {
        let model = |model: Model| {
            let name = need.path().and_then(Path::file_name).unwrap_or_default().display();
            model.warnings.iter().for_each(|warning| log::warn!("{name}: {warning}"));
            let mut source = Source::new(model);
            source.is_sprite = need.path().is_some_and(is_image);
            Loaded::Model(Arc::new(source))
        };
        let options = gltf::LoadOptions { cache_dir: crate::files::cache_dir(), ..Default::default() };
        let loaded = match (need, preview) {
            (Need::Showroom, _) => Ok(model(showroom::build())),
            (Need::Model(path), _) if is_image(path) => Texture::open(path)
                .and_then(|texture| {
                    sprite::model(&path.file_stem().unwrap_or_default().to_string_lossy(), texture)
                })
                .map(model)
                .with_context(|| format!("cannot open {}", path.display())),
            (Need::Model(path), Some(preview)) => {
                gltf::load_with_preview(path, &options, progress, preview).map(model).map_err(Into::into)
            }
            (Need::Model(path), None) => gltf::load(path, &options, progress).map(model).map_err(Into::into),
            (Need::Profile(path), _) => ies::Profile::open(path).map_err(Into::into).map(|lamp| {
                let (texture, peak_candela) =
                    (Arc::new(lamp.texture(glam::UVec2::new(256, 64))), lamp.peak_candela());
                Loaded::Profile(Profile {
                    texture,
                    peak_candela,
                    lumens_per_candela: (lamp.lumens() / peak_candela).into(),
                })
            }),
            (Need::Texture(path), _) => Texture::open(path)
                .map(|texture| Loaded::Texture(Arc::new(texture)))
                .with_context(|| format!("cannot open {}", path.display())),
        };
        let kept = loaded.as_ref().map_or_else(|error| Loaded::Failed(describe(error)), Clone::clone);
        self.files.insert(need.clone(), kept);
        loaded.map(drop)
    }

    pub fn insert_model(&mut self, need: Need, model: Model) {
        self.files.insert(need, Loaded::Model(Arc::new(Source::new(model))));
    }

    /// Takes another library's files in place of its own, but never a failure in place of a file
    /// that was read: that one may be half written. Returns whether any model is new.
    pub fn absorb(&mut self, newer: Self) -> bool {
        let mut new_model = false;
        for (need, loaded) in newer.files {
            if !matches!(loaded, Loaded::Failed(_)) || !self.has(&need) {
                new_model |= matches!(loaded, Loaded::Model(_));
                self.files.insert(need, loaded);
            }
        }
        new_model
    }

    /// Whether it was read, or tried.
    pub fn knows(&self, need: &Need) -> bool {
        self.files.contains_key(need)
    }

    pub fn has(&self, need: &Need) -> bool {
        self.knows(need) && self.failure(need).is_none()
    }

    pub fn failure(&self, need: &Need) -> Option<&str> {
        if let Some(Loaded::Failed(why)) = self.files.get(need) { Some(why) } else { None }
    }

    pub fn source(&self, model: &Entry) -> Option<&Arc<Source>> {
        if let Loaded::Model(source) = self.files.get(&Need::of_model(model)?)? { Some(source) } else { None }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files
            .values()
            .filter_map(|loaded| if let Loaded::Model(source) = loaded { Some(source) } else { None })
    }

    pub fn texture(&self, path: &Path) -> Option<&Arc<Texture>> {
        let loaded = self.files.get(&Need::Texture(path.into()))?;
        if let Loaded::Texture(texture) = loaded { Some(texture) } else { None }
    }

    pub fn profile(&self, path: &Path) -> Option<&Profile> {
        if let Loaded::Profile(profile) = self.files.get(&Need::Profile(path.into()))? {
            Some(profile)
        } else {
            None
        }
    }

    /// The texture, or a placeholder.
    pub fn image(&self, path: &Path) -> Arc<Texture> {
        static PLACEHOLDER: LazyLock<Arc<Texture>> = LazyLock::new(|| Arc::new(Texture::placeholder()));
        self.texture(path).unwrap_or(&PLACEHOLDER).clone()
    }

    /// Every file on disk that a need was read from.
    pub fn files_of(&self, need: &Need) -> Vec<PathBuf> {
        let others = match self.files.get(need) {
            Some(Loaded::Model(source)) => source.model.files.as_slice(),
            _ => &[],
        };
        need.path().map(PathBuf::from).into_iter().chain(others.iter().cloned()).collect()
    }
}
