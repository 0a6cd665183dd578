//! Turns a document and its files into the renderer's `Scene`, and keeps that up to date at the cost
//! of what changed.

mod cameras;
mod describe;
mod fitting;
mod framing;
mod identity;
mod library;
pub mod lights;
mod links;
mod materials;
mod models;
mod motion;
mod pieces;
mod place;
mod placement;
mod source;
mod tree;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use sconce_assets::limits::TooLarge;
use sconce_renderer::scene::{Scene, Sky, WorldBox};

pub use cameras::pose;
pub use describe::Class;
pub use library::{IMAGE_EXTENSIONS, Library, Need, is_image};
pub use links::Problem;
pub use motion::Moment;
pub use placement::Placement;
pub use source::Source;
pub use tree::{Item, Spot, Tree};

use crate::document::keys::*;
use crate::document::{Document, Entry, Id, Key, Kind, Record, Type};

pub struct Stage {
    pub scene: Scene,
    pub tree: Tree,
    /// Why some models are not in the scene.
    pub refusal: Option<TooLarge>,
    /// Every light that there has been, and its index in the scene.
    lights: BTreeMap<Item, u32>,
    any_solo: bool,
    /// The index in the scene of each of the document's own materials.
    materials: FxHashMap<Id, u32>,
    /// The index in the scene of each image that the document names.
    images: FxHashMap<PathBuf, u32>,
    selected: Vec<Range<u32>>,
    moment: Option<Moment>,
    /// The index in the scene of the sprite that each instance is.
    sprites: FxHashMap<u32, u32>,
}

/// Whether a change of this property can alter what refers to what.
fn relinks(key: Key) -> bool {
    matches!(key.holds, Type::Reference | Type::References | Type::Mark | Type::File)
        || [ID, NAME, SHOWROOM, VARIANT, DELETED, SOLO].contains(&key)
}

/// Whether a change of this property can alter the hierarchy, or a name in it.
fn reshapes(key: Key) -> bool {
    [NAME, PATH, SHOWROOM, COPY_OF, VARIANT, PIECE, PARENT, DELETED].contains(&key)
}

impl Stage {
    pub fn new(document: &Document, library: &Library) -> Self {
        let mut stage = Self {
            scene: Scene::default(),
            tree: Tree::default(),
            refusal: None,
            lights: BTreeMap::new(),
            any_solo: false,
            materials: FxHashMap::default(),
            images: FxHashMap::default(),
            selected: Vec::new(),
            moment: None,
            sprites: FxHashMap::default(),
        };
        let everything: Vec<_> = document.entries().map(|(id, _)| (id, None)).collect();
        stage.update(document, library, &everything);
        stage
    }

    /// Follows a change of the document. `before` holds each changed entry as it was.
    /// Returns whether the hierarchy, or any name in it, may have changed.
    pub fn update(&mut self, document: &Document, library: &Library, before: &[(Id, Option<Entry>)]) -> bool {
        let (mut relink, mut reshaped) = (false, false);
        let mut changed = Vec::new();
        for (id, old) in before {
            let sides = [old.as_ref(), document.get(*id)];
            let [old, new] = sides.map(|entry| entry.map_or(Record::empty(), |entry| &entry.values));
            let keys: Vec<Key> = old.differences(new).collect();
            let came_or_went = sides.contains(&None);
            let is_edit = old.has(MODEL) || new.has(MODEL);
            let is_linked = sides[0].is_none() && self.tree.link_plain_edit(document, *id);
            relink |= !is_linked && (came_or_went || keys.iter().any(|key| relinks(key)));
            reshaped |= (came_or_went && !is_edit) || keys.iter().any(|key| reshapes(key));
            if came_or_went || keys.iter().any(|key| ![NAME, ID, LOCKED].contains(key)) {
                changed.push(*id);
            }
        }
        let mut stale: Vec<Item> = changed.iter().filter_map(|id| self.tree.target(*id)).collect();
        if relink {
            stale.extend(self.relink(document, library));
            stale.extend(changed.iter().filter_map(|id| self.tree.target(*id)));
        }
        self.refresh(document, library, stale);
        reshaped
    }

    /// Writes these items into the scene again, with all that lies under them.
    fn refresh(&mut self, document: &Document, library: &Library, mut stale: Vec<Item>) {
        stale.sort_unstable();
        stale.dedup();
        for &item in &stale {
            match item {
                Item::Entry(Id::ENVIRONMENT) => self.update_environment(document, library),
                _ if self.tree.is_material(document, item) => self.update_material(document, library, item),
                _ => {}
            }
        }
        for item in self.tree.topmost(&stale) {
            self.place(document, item);
        }
        self.deform(document);
        self.scene.probe_volumes = self.volumes(document).map(|(_, bounds)| bounds).collect();
    }

    /// The probe volumes that are not hidden. A turned one is the box around it.
    pub fn volumes(&self, document: &Document) -> impl Iterator<Item = (Item, WorldBox)> {
        let cube =
            sconce_assets::geometry::Bounds { center: Default::default(), half_size: glam::Vec3::splat(0.5) };
        let items = document.of_kind(Kind::Volume).map(|(id, _)| Item::Entry(id));
        let shown = items.filter(|item| !self.tree.inherits(document, *item, HIDDEN));
        shown.map(move |item| (item, WorldBox::around(cube, &self.tree.world_from_local(document, item))))
    }

    /// Takes up images and profiles that the library has read since the stage last looked.
    pub fn refresh_images(&mut self, document: &Document, library: &Library) {
        for (path, &index) in &self.images {
            let image = library.image(path);
            if !std::sync::Arc::ptr_eq(&self.scene.images[index as usize], &image) {
                *self.scene.images.edit(index) = image;
            }
        }
        let users = document
            .entries()
            .filter(|(_, entry)| entry.kind != Kind::Model && !Need::of_entry(entry).is_empty());
        self.update(document, library, &users.map(|(id, _)| (id, None)).collect::<Vec<_>>());
    }

    fn update_environment(&mut self, document: &Document, library: &Library) {
        let values = document.values(Id::ENVIRONMENT);
        let environment = &mut self.scene.environment;
        environment.sky = match values.path(PATH).and_then(|path| library.texture(path)) {
            Some(texture) => Sky::Map(texture.clone()),
            None if values.text(SKY) == "none" => Sky::Dark,
            None => Sky::Daylight,
        };
        environment.intensity = values.number(SKY_INTENSITY) as f32;
        environment.rotation_rad = values.number(SKY_ROTATION).to_radians() as f32;
    }

    /// Every light in the scene, with its index there: the document's own, then the models'.
    pub fn lights(&self, document: &Document) -> impl Iterator<Item = (Item, u32)> {
        let mut exists = self.tree.existing(document);
        self.lights.iter().map(|(item, index)| (*item, *index)).filter(move |(item, _)| exists(*item))
    }

    /// Marks the instances under these items for the selection outline.
    pub fn select(&mut self, items: &[Item]) {
        let runs = self.tree.instances(items);
        for (runs, selected) in [(&self.selected, false), (&runs, true)] {
            for index in runs.iter().cloned().flatten() {
                self.scene.instances.edit(index).selected = selected;
            }
        }
        self.selected = runs;
    }

    /// Whether any instance is selected.
    pub fn has_outline(&self) -> bool {
        self.selected.iter().any(|run| !run.is_empty())
    }

    /// The box around what shows of these items' geometry.
    pub fn bounds_of(&self, items: &[Item]) -> WorldBox {
        let runs = self.tree.instances(items).into_iter().map(|run| run.start as usize..run.end as usize);
        runs.map(|run| self.scene.bounds_of(&self.scene.instances[run]))
            .fold(WorldBox::EMPTY, WorldBox::union)
    }
}

/// Whether opening this document would give it the default sun.
pub fn wants_default_sun(document: &Document, library: &Library) -> bool {
    let environment = document.values(Id::ENVIRONMENT);
    let lit = |entry: &Entry| library.source(entry).is_some_and(|source| source.has_lights);
    environment.switch(DEFAULT_SUN)
        && environment.path(PATH).is_none()
        && environment.text(SKY) != "none"
        && !document
            .entries()
            .any(|(_, entry)| entry.kind == Kind::Light || (entry.kind == Kind::Model && lit(entry)))
}
