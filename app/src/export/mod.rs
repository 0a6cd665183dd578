//! Writes the scene with its edits as one GLB. Each model's own JSON and data are carried over whole,
//! and changed only where the document says so.

mod materials;
mod nodes;
mod optics;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use sconce_assets::gltf::{self, Included, Package};
use serde_json::{Value, json};

use crate::command::Session;
use crate::document::keys::*;
use crate::document::{Id, Kind, Record};
use crate::files;
use crate::stage::{Item, Need};

struct Export<'a> {
    session: &'a Session,
    package: Package,
    /// For each model that is no copy.
    included: HashMap<Id, Included>,
    /// Its nodes as its file has them, which copies start from. Kept only for models that have copies.
    originals: HashMap<Id, Vec<Value>>,
    /// `None` for glTF's default material.
    materials: HashMap<Item, Option<usize>>,
    images: BTreeMap<u32, u32>,
    meshes: HashMap<nodes::MeshKey, Option<usize>>,
    area_lights: usize,
    /// The scene's, once a camera has needed it.
    radius_m: Option<f64>,
    /// What glTF cannot hold.
    notes: BTreeSet<String>,
}

/// Returns a line on each thing that glTF could not hold.
pub fn write(session: &Session, path: &Path) -> Result<Vec<String>> {
    let is_output = |file: &std::path::PathBuf| {
        file.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|it| it == file))
    };
    let mut inputs =
        Need::of_document(session.document()).into_iter().flat_map(|need| session.library().files_of(&need));
    ensure!(
        !inputs.any(|file| is_output(&file)),
        "{} is one of the scene's models, which are never written",
        path.display()
    );

    let (package, included, originals, materials, images, meshes, notes) = Default::default();
    let mut export = Export {
        session,
        package,
        included,
        originals,
        materials,
        images,
        meshes,
        area_lights: 0,
        radius_m: None,
        notes,
    };
    export.include_models()?;
    export.write_materials()?;
    let roots = export.write_nodes();
    export.write_scenes(roots);
    export.note_the_rest();

    let Export { mut package, notes, .. } = export;
    let notes = std::mem::take(&mut package.warnings).into_iter().chain(notes).collect();
    files::replace(path, package.finish().with_context(|| format!("cannot write {}", path.display()))?)?;
    Ok(notes)
}

impl Export<'_> {
    fn include_models(&mut self) -> Result<()> {
        let tree = self.session.tree();
        let copied: BTreeSet<Id> =
            tree.placements().filter(|it| it.origin != it.id).map(|it| it.origin).collect();
        for placement in tree.placements().filter(|it| it.origin == it.id) {
            let model = &placement.source.model;
            let included = match self
                .session
                .document()
                .values(placement.id)
                .path(PATH)
                .filter(|_| !placement.source.is_sprite)
            {
                Some(path) => {
                    let mut include = || -> Result<_> {
                        let included = self.package.include(&std::fs::read(path)?, files::folder_of(path))?;
                        let json = self.package.json()["nodes"]
                            .as_array()
                            .map_or(&[][..], |all| &all[included.nodes.clone()]);
                        let is_same = |node: &sconce_assets::model::Node| {
                            json.get(node.source_index as usize)
                                .is_some_and(|it| it["name"].as_str().unwrap_or_default() == node.name)
                        };
                        ensure!(model.nodes.iter().all(is_same), "it has changed since it was read");
                        Ok(included)
                    };
                    include().with_context(|| format!("cannot export {}", path.display()))?
                }
                None => self.package.include(&gltf::write(model)?, Path::new(""))?,
            };
            if copied.contains(&placement.id) {
                let nodes = included.nodes.clone().map(|node| self.package.json()["nodes"][node].clone());
                self.originals.insert(placement.id, nodes.collect());
            }
            self.included.insert(placement.id, included);
        }
        Ok(())
    }

    /// The scene that was shown gets the new roots. The file's other scenes keep those of theirs that still are roots.
    fn write_scenes(&mut self, roots: Vec<usize>) {
        let json = self.package.json();
        let children =
            json["nodes"].as_array().into_iter().flatten().filter_map(|node| node["children"].as_array());
        let children: std::collections::HashSet<u64> = children.flatten().filter_map(Value::as_u64).collect();
        let shown = json["scene"].as_u64().unwrap_or(0) as usize;
        let mut scenes = json["scenes"].as_array().cloned().unwrap_or_default();
        scenes.resize(scenes.len().max(shown + 1), json!({}));
        scenes[shown]["nodes"] = json!(roots);
        for scene in &mut scenes {
            let nodes = scene["nodes"].as_array().into_iter().flatten().filter_map(Value::as_u64);
            let nodes: Vec<u64> = nodes.filter(|node| !children.contains(node)).collect();
            nodes::set(scene, "nodes", (!nodes.is_empty()).then(|| json!(nodes)));
        }
        (json["scene"], json["scenes"]) = (json!(shown), json!(scenes));
    }

    fn note_the_rest(&mut self) {
        let document = self.session.document();
        let any = |wanted: fn(&Record) -> bool| document.entries().any(|(_, entry)| wanted(&entry.values));
        let area_lights =
            format!("area lights ({}); a rect is a wide spot, and the others are points", self.area_lights);
        let lost = [
            (self.area_lights > 0, area_lights.as_str()),
            (document.values(Id::ENVIRONMENT).path(PATH).is_some(), "the environment image"),
            (
                document.values(Id::SETTINGS) != Record::empty() || any(|it| it.has(EXPOSURE)),
                "exposure, grading and other settings",
            ),
            (document.of_kind(Kind::Look).next().is_some(), "looks; the lighting is the one now shown"),
            (any(|it| !it.switch(CASTS_SHADOW) || !it.switch(SHADOWS)), "switches for shadows"),
            (any(|it| !it.switch(SEEN_BY_CAMERA)), "hiding from the camera alone; such objects are visible"),
            (any(|it| it.has(EXCLUDES)), "the objects that a light excludes"),
            (
                any(|it| it.path(IES).or(it.path(PROJECTION)).is_some() || it.switch(CLIP)),
                "lights' profiles, slides and clipping",
            ),
        ];
        self.notes.extend(
            lost.into_iter().filter(|(lost, _)| *lost).map(|(_, what)| format!("glTF cannot hold {what}")),
        );
        self.notes.extend(
            self.session.tree().problems().iter().map(|problem| format!("not exported: {}", problem.message)),
        );
    }
}
