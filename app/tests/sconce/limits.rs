//! Inputs at the edge of what is read, and caches that cannot be trusted.

use std::fs;
use std::process::{Child, Stdio};
use std::sync::Arc;

use sconce::cli::describe;
use sconce::command;
use sconce::document::SceneFile;
use sconce::document::keys::HIDDEN;
use sconce_assets::geometry::{Geometry, shapes};
use sconce_assets::gltf;
use sconce_assets::limits::SCENE_BYTES;
use sconce_assets::model::{Node, Transform};

use crate::fixture::*;
use crate::user::User;

const TINY: &str = "--size 16x16 --preset plain --set shadows.enabled=false";
/// One call for each level would overflow any thread's stack, and a climb from each level would not end.
const DEPTH: u32 = 100_000;

/// The last link has a chair and a lamp.
fn with_chain() -> Project {
    let (project, mut model) = (Project::new(true), room(&[], true));
    let link = |at: u32| Node { parent: at.checked_sub(1), subtree_end: DEPTH, ..Node::default() };
    let end = Node { name: "End".into(), mesh: Some(CHAIR), light: Some(0), ..link(DEPTH - 1) };
    model.nodes = (0..DEPTH - 1).map(link).chain([end]).collect();
    project.write("chain.glb", gltf::write(&model).unwrap());
    project
}

#[test]
fn a_deep_chain_is_inspected_rendered_and_exported() {
    let project = with_chain();
    project.ok("export chain.glb -o again.glb");
    assert!(project.ok("inspect again.glb").contains(&DEPTH.to_string()));
    project.ok(&format!("render chain.glb -o out.png {TINY}"));
}

#[test]
fn the_end_of_a_deep_chain_is_edited() {
    let project = with_chain();
    let mut user = User::open(&project, "chain.glb");
    let mut end = None;
    let session = user.session();
    session.tree().walk(sconce::stage::Item::Root, (), |item, ()| {
        end = end.or((session.tree().given_name(session.document(), item) == "End").then_some(item));
        Some(())
    });
    let end = end.unwrap();
    user.bench().select(vec![end]);
    user.settle();
    assert_eq!(user.selection(), ["End"]);
    for command in [command::duplicate(&[end]), command::set(&[end], HIDDEN, true), command::delete(&[end])] {
        user.bench().emit(command);
    }
    user.settle();
    assert_eq!(user.session().stage().scene.instances.iter().filter(|it| !it.is_hidden()).count(), 1);
}

#[test]
fn a_long_chain_of_parents_in_a_scene_file_is_followed() {
    let project = Project::new(false);
    let link = |at| format!("[[light]]\nid = '{at}'\nparent = '{}'\nposition = [1, 0, 0]\n", at - 1);
    project.write("a.sconce", (1..=20_000).map(link).fold("[[light]]\nid = '0'\n".to_owned(), |a, b| a + &b));
    let session = project.open("a.sconce");
    assert_eq!(session.stage().lights(session.document()).count(), 20_001);
    assert_eq!(
        session.stage().scene.lights.iter().map(|it| it.position.x.round() as u32).max(),
        Some(20_000)
    );
}

#[test]
fn a_scene_file_that_is_too_long_or_too_deep_is_refused() {
    let project = Project::new(false);
    let refusal = |path| describe(&SceneFile::open(path).unwrap_err());
    let deep = ["a = ".to_owned() + &"[".repeat(100_000), "a = ".to_owned() + &"{a=".repeat(100_000)];
    let dotted = ["a.".repeat(100_000) + "a = 1", format!("[{}a]", "a.".repeat(100_000))];
    let paths = Vec::from_iter(
        deep.iter().chain(&dotted).zip(0..).map(|(text, at)| project.write(&format!("{at}.sconce"), text)),
    );
    for path in &paths {
        assert!(refusal(path).contains("line 1: ") && refusal(path).contains("recurs"), "{}", refusal(path));
    }
    fs::File::create(&paths[0]).unwrap().set_len(SCENE_BYTES as u64 + 1).unwrap();
    assert!(refusal(&paths[0]).contains("past the limit"));
}

#[test]
fn copies_past_the_limit_of_instances_are_not_made() {
    let (project, mut model) = (Project::new(false), room(&[], false));
    model.nodes[0].copies = vec![Transform::IDENTITY; 10_000].into();
    project.write("crowd.glb", gltf::write(&model).unwrap());
    project.write(
        "a.sconce",
        "[[model]]\npath = 'crowd.glb'\n".to_owned() + &"[[model]]\ncopy_of = 'crowd'\n".repeat(3999),
    );
    let output = project.run("export a.sconce -o out.glb");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        message.contains("a.sconce: the scene's number of instances is 40000000, past the limit"),
        "{message}"
    );
    assert!(output.status.code() == Some(1) && !project.path("out.glb").exists());

    // The editor opens it, so that copies can be deleted.
    let user = User::open(&project, "a.sconce");
    assert!(user.session().tree().problems()[0].message.contains("past the limit"));
    assert!(user.session().stage().scene.instances.is_empty());
}

#[test]
fn no_state_of_the_cache_changes_the_picture() {
    let (project, mut model) = (Project::new(true), room(&FURNITURE, true));
    model.geometries[1] = Arc::new(Geometry::preview(&shapes::sphere(0.3, 32)));
    project.write("room.glb", gltf::write(&model).unwrap());
    let start = |cache: &str, output: &str| {
        let mut program = project.program();
        program.env("XDG_CACHE_HOME", project.path(cache)).env("MESA_SHADER_CACHE_DIR", project.path("mesa"));
        program
            .args(format!("render room.glb -o {output} {TINY}").split(' '))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let finish = |mut program: Child, output: &str| {
        assert!(program.wait().unwrap().success());
        png(&project.path(output))
    };
    let render = |cache| finish(start(cache, "out.png"), "out.png");

    let [expected, racing] =
        ["a.png", "b.png"].map(|name| (start("cache", name), name)).map(|it| finish(it.0, it.1));
    assert!(racing == expected, "two programs fill one cache");
    for folder in ["geometry", "gpu"] {
        let entries = fs::read_dir(project.path("cache/sconce").join(folder)).unwrap();
        let damage = |entry: std::io::Result<fs::DirEntry>| {
            let path = entry.unwrap().path();
            let mut bytes = fs::read(&path).unwrap();
            let middle = bytes.len() / 2;
            bytes[middle] ^= 1;
            fs::write(path, bytes).unwrap();
        };
        assert!(entries.map(damage).count() > 0);
    }
    assert!(render("cache") == expected, "every entry is damaged");
    project.write("blocked/sconce", "a file in the folder's place");
    assert!(render("blocked") == expected, "nothing can be written");
}
