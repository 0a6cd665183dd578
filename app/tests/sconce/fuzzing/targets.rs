//! What the fuzzer does with its bytes. `fuzz/` includes this file. Each returns whether they were read.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::Vec4;
use sconce::command::Session;
use sconce::document::{Document, SceneFile};
use sconce::stage::{Library, Need};
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::light::{Light, LightKind};
use sconce_assets::material::Material;
use sconce_assets::model::{Mesh, Model, Node, Primitive};
use sconce_renderer::{Bake, Tweak};

/// Neither is ever opened.
static SCENE: LazyLock<std::path::PathBuf> = LazyLock::new(|| std::env::temp_dir().join("fuzz/a.sconce"));
static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let node = |(name, at): (&str, u32)| Node {
        name: name.into(),
        parent: (at > 0).then_some(0),
        subtree_end: if at == 0 { 5 } else { at + 1 },
        mesh: (name != "Lamp").then_some(0),
        light: (name == "Lamp").then_some(0),
        ..Node::default()
    };
    let model = Model {
        nodes: ["Floor", "Chair", "Chair", "Table", "Lamp"].into_iter().zip(0..).map(node).collect(),
        meshes: vec![Mesh { primitives: vec![Primitive::default()], ..Mesh::default() }],
        geometries: vec![Arc::new(Geometry::from_source(shapes::cuboid(glam::Vec3::ONE)))],
        materials: vec![Material { name: "Oak".into(), ..Material::default() }],
        lights: vec![Light::new("Bulb", LightKind::Point, 20.0)],
        ..Model::default()
    };
    let mut library = Library::default();
    library.insert_model(Need::Model(SCENE.with_file_name("room.glb")), model);
    library
});

/// Stages a scene, and saves it over its own text, emptied, and from nothing.
pub fn scene(file: &[u8]) -> bool {
    let path: &Path = &SCENE;
    let read = |text: String| SceneFile::from_text(path, text, String::new());
    let Ok(file) = read(String::from_utf8_lossy(file).into()) else { return false };
    let session = Session::quietly(file.document().clone(), None, LIBRARY.clone());
    for camera in session.tree().cameras(session.document()) {
        session.tree().camera(session.document(), camera);
    }
    let (document, new) = (file.document(), SceneFile::new(path));
    for (file, document) in [(&file, document), (&file, &Document::default()), (&new, document)] {
        assert_eq!(read(file.text_for(document, path).unwrap()).unwrap().document(), document);
    }
    true
}

/// Bakes, and the tweaks of a shader.
pub fn renderer(file: &[u8]) -> bool {
    if let Some(bake) = Bake::from_bytes(file) {
        assert_eq!(bake.to_bytes(), file);
        return true;
    }
    let source = String::from_utf8_lossy(file);
    let tweaks = |source: &str| -> Vec<Tweak> {
        source.lines().filter_map(|line| Tweak::parse("a.comp", line)?.ok()).collect()
    };
    let found = tweaks(&source);
    if let Some(first) = found.first() {
        assert!(first.range.iter().all(|end| end.is_finite()));
        let written = first.written_into(&source, Vec4::ONE).unwrap();
        assert_eq!(tweaks(&written)[0].default.x, 1.0);
    }
    !found.is_empty()
}
