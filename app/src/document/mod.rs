//! The scene as the user describes it: references to models, and what was added to or changed in them.
//!
//! A document is a set of entries, and an entry is a sparse record of properties. Each property is
//! declared once in [`keys`], and that yields its line in the file, its checks and its widget.

mod file;
pub mod keys;
pub mod material_keys;
pub mod paths;
mod property;
mod read;
mod record;
mod schema;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

pub use file::SceneFile;
pub use property::{Key, Mark, Property, Type, Value, caption, tidy};
pub use read::ReadError;
pub use record::Record;
pub use schema::{Kind, setting_key};

/// Names an entry while the document is open. Entries are saved in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

impl Id {
    pub const ENVIRONMENT: Self = Self(0);
    pub const SETTINGS: Self = Self(1);
}

/// One table of the scene file.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub kind: Kind,
    pub values: Record,
    /// What a look holds.
    pub children: Vec<Entry>,
}

impl Entry {
    pub fn new(kind: Kind) -> Self {
        Self { kind, values: Record::default(), children: Vec::new() }
    }

    pub fn with(mut self, key: Key, value: impl Into<Value>) -> Self {
        self.values.set(key, Some(value.into()));
        self
    }

    pub fn model(path: &Path) -> Self {
        Self::new(Kind::Model).with(keys::PATH, paths::absolute(path))
    }

    pub fn showroom() -> Self {
        Self::new(Kind::Model).with(keys::NAME, "Showroom").with(keys::SHOWROOM, true)
    }

    /// Whether a property means anything here. A light of the scene's own is aimed; a model's is rotated.
    pub fn takes(&self, key: Key) -> bool {
        let unused = if self.values.has(keys::NODE) {
            [keys::DIRECTION, keys::ROLL]
        } else {
            [keys::ROTATION, keys::SCALE]
        };
        self.kind.keys().contains(&key) && !(self.kind == Kind::Light && unused.contains(&key))
    }

    /// Whether a file is the same without it.
    pub fn says_nothing(&self) -> bool {
        self.kind.is_single() && self.values == *Record::empty()
    }

    /// Every handle of another entry that it holds.
    pub fn references(&self) -> impl Iterator<Item = &String> {
        self.values.references().chain(self.children.iter().flat_map(|child| child.values.references()))
    }

    /// Its name, or else that of its file.
    pub fn name(&self) -> &str {
        let stem = || self.values.path(keys::PATH)?.file_stem()?.to_str();
        Some(self.values.text(keys::NAME)).filter(|name| !name.is_empty()).or_else(stem).unwrap_or_default()
    }

    /// Of entries with one handle, the least by this answers to it, and of equals the first.
    pub fn precedence(&self) -> impl Ord + use<> {
        (!self.values.has(keys::ID), self.kind)
    }

    /// What other entries call it.
    pub fn handle(&self) -> &str {
        Some(self.values.text(keys::ID)).filter(|id| !id.is_empty()).unwrap_or_else(|| self.name())
    }
}

#[derive(Clone, Debug)]
pub struct Document {
    entries: BTreeMap<Id, Entry>,
    next_id: u32,
}

impl Default for Document {
    fn default() -> Self {
        let fixed = [(Id::ENVIRONMENT, Kind::Environment), (Id::SETTINGS, Kind::Settings)];
        Self { entries: fixed.map(|(id, kind)| (id, Entry::new(kind))).into(), next_id: 2 }
    }
}

/// Documents are equal when they would be saved alike, whatever their ids.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Kind::ALL.iter().all(|&kind| self.of_kind(kind).map(|it| it.1).eq(other.of_kind(kind).map(|it| it.1)))
    }
}

impl FromIterator<Entry> for Document {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut document = Self::default();
        for entry in entries {
            document.add(entry);
        }
        document
    }
}

impl Document {
    pub fn get(&self, id: Id) -> Option<&Entry> {
        self.entries.get(&id)
    }

    /// Empty if there is no such entry.
    pub fn values(&self, id: Id) -> &Record {
        self.get(id).map_or(Record::empty(), |entry| &entry.values)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Id, &Entry)> {
        self.entries.iter().map(|(id, entry)| (*id, entry))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = (Id, &Entry)> {
        self.entries().filter(move |(_, entry)| entry.kind == kind)
    }

    /// The id that an entry of this kind should be put at.
    pub fn new_id(&mut self, kind: Kind) -> Id {
        match kind {
            Kind::Environment => Id::ENVIRONMENT,
            Kind::Settings => Id::SETTINGS,
            _ => {
                self.next_id += 1;
                Id(self.next_id - 1)
            }
        }
    }

    pub fn add(&mut self, entry: Entry) -> Id {
        let id = self.new_id(entry.kind);
        self.put(id, Some(entry));
        id
    }

    /// Replaces or removes an entry, and returns what was there.
    pub fn put(&mut self, id: Id, entry: Option<Entry>) -> Option<Entry> {
        match entry {
            Some(entry) => self.entries.insert(id, entry),
            None => self.entries.remove(&id),
        }
    }

    /// Changes one property of an entry that exists.
    pub fn set(&mut self, id: Id, key: Key, value: Option<Value>) {
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.values.set(key, value);
        }
    }
}
