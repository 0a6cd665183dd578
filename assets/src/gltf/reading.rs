//! The first half of loading: everything but cluster hierarchies and decoded images.

use std::path::Path;

use serde_json::Value;

use super::buffers::Buffers;
use super::error::{Result, Within};
use super::images::{self, Encoded};
use super::uri::Base;
use super::{animations, census, document, materials, meshes, nodes, optics, schema};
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
    census::check(path)?;
    let (file, base) = (file::read(path, limits::FILE_BYTES)?, Base::new(path.parent().unwrap_or(path)));
    let (json, chunk) = document::split(&file)?;
    let document = document::parse(json, &mut model.warnings)?;
    progress.advance(1)?;
    let buffers = Buffers::read(&document, chunk, &base, &mut model.files)?;

    model.scenes = document.scenes.iter().map(|scene| schema::text(&scene.name).to_owned()).collect();
    model.variants = document.variants.iter().map(|variant| schema::name(variant).to_owned()).collect();
    model.cameras = each(&document.cameras, "camera", optics::camera)?;
    model.lights = each(&document.lights, "light", optics::light)?;
    let wanted = materials::read(&document, &mut model)?;
    let images = images::read(&buffers, &wanted, &base)?;
    let places = nodes::read(&buffers, scene, &mut model)?;
    animations::read(&buffers, &places, &mut model)?;
    let sources = meshes::read(&buffers, &mut model, progress)?;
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
