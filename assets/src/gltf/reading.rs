//! The first half of loading: everything but cluster hierarchies and decoded images.

use std::path::Path;

use serde_json::Value;

use super::buffers::Buffers;
use super::container::{self, Layout};
use super::error::{Result, Within};
use super::images::{self, Encoded};
use super::uri::Base;
use super::{accessor, animations, census, document, materials, meshes, nodes, optics, schema};
use crate::geometry::Source;
use crate::model::Model;
use crate::progress::Progress;
use crate::{file, limits};

pub struct Reading {
    /// Without geometries and images.
    pub model: Model,
    /// For each geometry, its source and the content hash of that.
    pub sources: Vec<(Source, u128)>,
    pub images: Vec<Encoded>,
    pub generator: String,
    pub extensions: Vec<String>,
}

pub fn read(path: &Path, scene: Option<usize>, progress: &Progress) -> Result<Reading> {
    progress.begin("Reading the file", 1);
    let mut model = Model { files: vec![path.to_owned()], ..Model::default() };
    let (file, base) = (file::open(path, limits::FILE_BYTES)?, Base::new(path.parent().unwrap_or(path)));
    let Layout { json, binary } = Layout::of(&file)?;
    census::check(container::part(&file, &json)?)?;
    let document = document::parse(&container::read(&file, &json)?, &mut model.warnings)?;
    progress.advance(1)?;

    model.scenes = document.scenes.iter().map(|scene| schema::text(&scene.name).to_owned()).collect();
    model.variants = document.variants.iter().map(|variant| schema::name(variant).to_owned()).collect();
    model.cameras = each(&document.cameras, "camera", optics::camera)?;
    model.lights = each(&document.lights, "light", optics::light)?;
    let wanted = materials::read(&document, &mut model)?;
    // Whatever the JSON shows to be past a limit is refused before any buffer is read.
    accessor::check_counts(&document.accessors)?;
    images::check_size(&document, &wanted)?;
    animations::check_size(&document)?;
    let walk = nodes::walk(&document, scene)?;
    let plan = meshes::plan(&document, &walk, &mut model)?;

    let chunk = || binary.map(|bytes| Ok(container::read(&file, &bytes)?.into())).transpose();
    let buffers = Buffers::read(&document, chunk, &base, &mut model.files)?;
    let images = images::read(&buffers, &wanted, &base)?;
    let places = nodes::read(&buffers, walk, &mut model)?;
    animations::read(&buffers, &places, &mut model)?;
    let sources = meshes::read(&buffers, plan, &mut model, progress)?;
    model.files.extend(images.iter().flat_map(Encoded::files));
    model.files[1..].sort_unstable();
    model.files.dedup();
    Ok(Reading {
        model,
        sources,
        images,
        generator: document.generator,
        extensions: document.extensions_used,
    })
}

fn each<T>(objects: &[Value], kind: &str, read: fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    objects
        .iter()
        .enumerate()
        .map(|(index, json)| read(json).within(kind, index, schema::name(json)))
        .collect()
}
