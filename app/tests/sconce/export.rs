//! `sconce export`: the edits arrive, the rest is kept, and the Khronos validator agrees.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use sconce::command::{self, Session};
use sconce::document::keys::{DEFAULT_SUN, HIDDEN, POSITION};
use sconce::document::{Entry, Id, material_keys};
use sconce::export;
use serde_json::{Value, json};

use crate::fixture::*;
use crate::random_edits::random_command;
use crate::scene_files::FORMAT_1;

const VALIDATE: &str = "
    const validator = require(process.argv[1]), fs = require('fs'), { dirname, join } = require('path');
    const read = async path => new Uint8Array(fs.readFileSync(path));
    const errors = async path => {
        const externalResourceFunction = uri => read(join(dirname(path), decodeURIComponent(uri)));
        const report = await validator.validateBytes(await read(path), { maxIssues: 0, externalResourceFunction });
        return report.issues.messages.filter(it => it.severity == 0).map(it => `${path}: ${it.code} ${it.pointer}`);
    };
    Promise.all(process.argv.slice(2).map(errors)).then(all => console.log(all.flat().join('\\n')));";

/// The validator's errors, a line each.
fn errors(files: &[PathBuf]) -> String {
    let Some(validator) = std::env::var_os("SCONCE_GLTF_VALIDATOR") else {
        eprintln!("not validated: SCONCE_GLTF_VALIDATOR is not set");
        return String::new();
    };
    let output = std::process::Command::new("node")
        .args(["-e", VALIDATE])
        .arg(validator)
        .args(files)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

fn json_of(glb: &Path) -> Value {
    let file = std::fs::read(glb).unwrap();
    serde_json::Deserializer::from_slice(&file[20..]).into_iter().next().unwrap().unwrap()
}

/// As it stands, with no default sun.
fn reopen(glb: &Path) -> Session {
    let opened = Session::open(&[glb.into()]).unwrap();
    let mut document: sconce::document::Document = [Entry::model(glb)].into_iter().collect();
    document.set(Id::ENVIRONMENT, DEFAULT_SUN, Some(false.into()));
    Session::quietly(document, None, opened.library().clone())
}

#[test]
fn an_export_draws_what_the_scene_does() {
    let project = Project::new(true);
    let mut files = Vec::new();
    for seed in 0..25 {
        let (mut rng, mut session) = (Rng::with_seed(seed), project.open("room.glb"));
        (0..30).for_each(|_| session.apply(random_command(&mut rng, &session, &project.path("room.glb"))));
        let path = files.push_mut(project.path(&format!("{seed}.glb")));
        export::write(&session, path).unwrap();
        assert_eq!(Drawn::of(&reopen(path), true), Drawn::of(&session, true), "seed {seed}");
    }
    assert_eq!(errors(&files), "");
}

#[test]
fn what_is_not_edited_is_kept_and_what_gltf_lacks_is_said() {
    let project = Project::new(true);
    let mut original = json_of(&project.path("room.glb"));
    let glb = std::fs::read(project.path("room.glb")).unwrap();
    project.write(
        "data file.bin",
        &glb[glb.len() - original["buffers"][0]["byteLength"].as_u64().unwrap() as usize..],
    );
    original["buffers"][0]["uri"] = json!("data%20file.bin");
    original["asset"]["copyright"] = json!("CC0");
    original["extras"] = json!({ "shot": 12 });
    original["nodes"][4]["extras"] = json!({ "sku": "T-100" });
    original["materials"][1]["extensions"] = json!({ "ACME_finish": { "lacquer": true } });
    original["extensionsUsed"] = json!(["ACME_finish", "KHR_lights_punctual"]);
    project.write("room.gltf", original.to_string());
    image::RgbImage::from_pixel(4, 4, [9, 99, 199].into()).save(project.path("grain.jpg")).unwrap();
    let scene = FORMAT_1
        .replace("room.glb", "room.gltf")
        .replace("metallic = 1", "metallic = 1\nbase_color_texture = 'grain.jpg'");
    project.write("a.sconce", scene);

    let output = project.run("export a.sconce -o out.glb");
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success()
            && ["area lights (1)", "looks", "excludes", "shadows"].iter().all(|it| notes.contains(it)),
        "{notes}"
    );
    let written = json_of(&project.path("out.glb"));
    for pointer in [
        "/asset/copyright",
        "/extras",
        "/nodes/0",
        "/nodes/4/extras",
        "/materials/0",
        "/materials/1/extensions",
        "/meshes/1",
        "/accessors/0",
    ] {
        assert_eq!(written.pointer(pointer), original.pointer(pointer), "{pointer}");
    }
    assert_eq!(written["images"][0]["mimeType"], "image/jpeg");
    assert_eq!(
        Drawn::of(&reopen(&project.path("out.glb")), true),
        Drawn::of(&project.open("a.sconce"), true)
    );
    assert_eq!(errors(&[project.path("out.glb")]), "");

    assert_eq!(project.run("export room.glb -o room.glb").status.code(), Some(1));
    assert_eq!(std::fs::read(project.path("room.glb")).unwrap(), glb);
}

#[test]
fn public_models_stay_valid_when_edited_and_joined() {
    let Some(corpus) = corpus() else { return };
    let mut models = Vec::new();
    let mut folders = vec![corpus.join("gltf")];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            match sconce::files::extension(&path).as_str() {
                "glb" | "gltf" => models.push(path),
                _ => folders.extend(path.is_dir().then_some(path)),
            }
        }
    }
    let size = |path: &Path| {
        std::fs::read_dir(path.parent().unwrap())
            .unwrap()
            .map(|it| it.unwrap().metadata().unwrap().len())
            .sum::<u64>()
    };
    models.retain(|path| size(path) < 1 << 20);
    let already_invalid = errors(&models);
    models.retain(|path| !already_invalid.contains(path.to_str().unwrap()));
    models.sort();
    let (project, mut files) = (Project::new(true), Vec::new());
    for pair in models.chunks(2) {
        let mut session = Session::open(pair).unwrap();
        let all = items(&session);
        session.apply(command::duplicate(&all[all.len() / 2..][..1]));
        session.apply(command::set(&all[..1], POSITION, glam::DVec3::X));
        session.apply(command::set(&all[all.len() - 1..], HIDDEN, true));
        session.apply(command::set(
            &session.stage().materials(session.document()),
            material_keys::ROUGHNESS,
            0.25,
        ));
        let path = files.push_mut(project.path(&format!("{}-{}.glb", files.len(), session.name())));
        export::write(&session, path).unwrap();
        session.apply(command::delete(&named(&session, "Sun")));
        let mut exported = reopen(path);
        exported.apply(command::delete(&named(&exported, "Sun")));
        assert_eq!(Drawn::of(&exported, true), Drawn::of(&session, true), "{pair:?}");
    }
    assert!(files.len() > 5);
    assert_eq!(errors(&files), "");
}
