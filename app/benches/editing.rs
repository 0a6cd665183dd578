//! Times editing in a scene of a million instances: `cargo bench -p sconce --bench editing`. It needs no GPU.

use std::sync::Arc;
use std::time::Instant;

use glam::{DAffine3, DVec3, Vec3};
use sconce::command::{self, Session};
use sconce::document::keys::HIDDEN;
use sconce::document::{Entry, Kind};
use sconce::stage::{Item, Library, Need, Spot};
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::light::{Light, LightKind};
use sconce_assets::model::{Mesh, Model, Node, Primitive, Transform};

const NODES: u32 = 1_000_000;

/// The hardest case for telling nodes apart: one name, one mesh, no hierarchy.
fn lattice() -> Model {
    let node = |at: u32| {
        let translation = glam::UVec3::new(at % 100, at / 100 % 100, at / 10_000).as_dvec3() * 2.0;
        let transform = Transform { translation, ..Transform::IDENTITY };
        Node { name: "Crate".into(), mesh: Some(0), subtree_end: at + 1, transform, ..Node::default() }
    };
    // Its one light comes last, where a search of the nodes would take longest.
    let lamp = Node { light: Some(0), mesh: None, ..node(NODES) };
    Model {
        nodes: (0..NODES).map(node).chain([lamp]).collect(),
        lights: vec![Light::new("Lamp", LightKind::Point, 1.0)],
        meshes: vec![Mesh { primitives: vec![Primitive::default()], ..Mesh::default() }],
        geometries: vec![Arc::new(Geometry::from_source(shapes::cuboid(Vec3::ONE)))],
        materials: vec![Default::default()],
        ..Model::default()
    }
}

fn time<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{what:<36}{:10.3} ms", start.elapsed().as_secs_f64() * 1e3);
    result
}

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let (path, mut library) = (folder.path().join("lattice.glb"), Library::default());
    library.insert_model(Need::Model(path.clone()), lattice());
    time("index the nodes, on opening", || library.sources().for_each(|source| source.prepare_for_editing()));
    let mut session = time("place them, on opening", || {
        Session::new([Entry::model(&path)].into_iter().collect(), None, library)
    });
    let Some((model, _)) = session.document().of_kind(Kind::Model).next() else {
        anyhow::bail!("the scene is not as built")
    };
    let node = Item::Object(model, Spot::node(NODES / 2));
    let move_to = |item, x| command::place("Move", vec![(item, DAffine3::from_translation(DVec3::X * x))]);

    time("select a node", || session.select(vec![node]));
    time("move it, the first time", || session.continue_gesture(move_to(node, 1.0)));
    time("move it again", || session.continue_gesture(move_to(node, 2.0)));
    time("move a light", || session.apply(move_to(Item::Object(model, Spot::node(NODES)), 1.0)));
    time("duplicate the node", || session.apply(command::duplicate(&[node])));
    time("undo", || session.undo());
    time("save", || session.save(&folder.path().join("lattice.sconce")))?;
    let many: Vec<Item> = (0..1000).map(|at| Item::Object(model, Spot::node(at * 997))).collect();
    time("hide 1,000 nodes", || session.apply(command::set(&many, HIDDEN, true)));
    time("then move another, the first time", || {
        session.apply(move_to(Item::Object(model, Spot::node(7)), 1.0))
    });
    time("then save", || session.save(&folder.path().join("lattice.sconce")))?;
    time("select the whole model", || session.select(vec![Item::Entry(model)]));
    time("move the whole model", || session.apply(move_to(Item::Entry(model), 1.0)));
    time("undo that", || session.undo());
    Ok(())
}
