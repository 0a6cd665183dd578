//! Reading and saving `.sconce` files.

use glam::{DVec3, UVec2, Vec2};
use sconce::cli::describe;
use sconce::command::{self, Session, looks};
use sconce::document::keys::*;
use sconce::document::{Kind, SceneFile};
use sconce::stage::Library;
use sconce_assets::light::LightKind;

use crate::fixture::*;

pub const FORMAT_1: &str = include_str!("files/format-1.sconce");

#[test]
fn a_format_1_file_keeps_its_meaning() {
    let project = Project::new(true);
    project.write("a.sconce", FORMAT_1);
    let mut session = project.open("a.sconce");
    assert_eq!(session.tree().problems(), []);
    let (scene, chair) = (&session.stage().scene, named(&session, "Chair")[1]);
    let key = scene.lights.iter().find(|it| it.light.name == "Key").unwrap();
    assert_eq!(
        (key.light.kind, key.light.intensity),
        (LightKind::Rect { size_m: Vec2::new(1.2, 0.6) }, 120.0)
    );
    assert!(key.direction().abs_diff_eq(DVec3::NEG_Y, 1e-9));
    let lamp = scene.lights.iter().find(|it| it.light.name == "Lamp").unwrap();
    assert_eq!((lamp.position, lamp.light.intensity), (DVec3::new(2.0, 5.0, 2.0), 10.0));
    let instance = scene.instances[session.tree().instances(&[chair])[0].start as usize];
    assert!(!instance.casts_shadow && instance.light_groups & key.excludes != 0);
    assert!(instance.world_from_local.x_axis.abs_diff_eq(DVec3::NEG_Z * 2.0, 1e-9));
    assert_eq!(scene.materials[instance.material as usize].roughness, 0.2);
    assert!(center(&session, leg(&session, -1.0)).abs_diff_eq(DVec3::new(-1.0, 2.7, -1.0), 1e-6));
    assert_eq!(session.stage().material_of(leg(&session, -1.0)), Some(material(&session, "Brass")));
    assert_eq!(center(&session, first(&session, "Spare table")).z, 4.0);
    let request = sconce::output::request(&session, Some(first(&session, "Door")), UVec2::ONE);
    assert_eq!(
        (request.settings.exposure.ev, request.settings.lod.error_px, request.camera.position.z),
        (-3.0, 2.0, 9.0)
    );

    let (night, _) = session.document().of_kind(Kind::Look).next().unwrap();
    session.apply(looks::show(night));
    assert_eq!(
        (
            named(&session, "Key").len(),
            named(&session, "Moon").len(),
            session.document().settings().exposure.ev
        ),
        (0, 1, 2.0)
    );
}

#[test]
fn saving_changes_only_the_lines_that_changed() {
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let project = Project::new(true);
        let path = project.write("a.sconce", mark.to_owned() + &FORMAT_1.replace('\n', newline));
        let expect =
            |text: &str| assert_eq!(project.read("a.sconce"), mark.to_owned() + &text.replace('\n', newline));
        let mut session = project.open("a.sconce");
        session.save(&path).unwrap();
        expect(FORMAT_1);

        let key = first(&session, "Key");
        session.apply(command::set(&[key], INTENSITY, 80.5));
        session.apply(command::place(
            "Move",
            vec![(key, command::aimed(DVec3::new(0.1 + 0.2, 2.5, 0.0), DVec3::NEG_Y))],
        ));
        session.apply(command::change_settings("Set", |settings| settings.exposure.ev = 0.1));
        session.save(&path).unwrap();
        let edited =
            FORMAT_1.replace("intensity = 120 ", "intensity = 80.5 ").replace("[0, 2.5, 0]", "[0.3, 2.5, 0]");
        let edited = edited.replace("lod.error_px = 2\n", "lod.error_px = 2\nexposure.ev = 0.1\n");
        expect(&edited);

        session.apply(command::reset(&[key], INTENSITY));
        session.save(&path).unwrap();
        expect(&edited.replace("intensity = 80.5          # candela\n", ""));
    }
}

#[test]
fn mistakes_get_their_line_and_the_nearest_word() {
    let project = Project::new(true);
    for (text, expected) in [
        (
            "format = 1\n[[light]]\nintensty = 3",
            "line 3: there is no key 'intensty' here; the nearest is 'intensity'",
        ),
        ("format = 1\n\n[[lights]]", "line 3: there is no key 'lights' here; the nearest is 'light'"),
        (
            "[settings]\ntonemap.curv = 'agx'",
            "line 2: there is no key 'tonemap.curv' here; the nearest is 'tonemap.curve'",
        ),
        ("[[light]]\nkind = 'spott'", "the nearest is 'spot'"),
        ("[[light]]\n\ndirection = [0, 0, 0]", "line 3: 'direction' must be [x, y, z], not all 0"),
        ("[[light]]\nintensity = nan", "line 2: 'intensity' must be a number"),
        ("[[light]]\nposition = [1, 2]", "line 2: 'position' must be [x, y, z]"),
        ("[light]", "line 1: 'light' must be written as [[light]]"),
        ("format = 1\n[[model]]\nscale = 2", "line 2: this [[model]] needs a path"),
        ("format = 2\n[[hologram]]", "line 1: format 2 needs a newer Sconce"),
        ("format = 1\n[[model]\n", "line 2: "),
        ("", "the file is empty"),
    ] {
        let path = project.write("bad.sconce", text);
        let message = describe(&SceneFile::open(&path).unwrap_err());
        assert!(message.contains(expected) && message.contains("bad.sconce"), "{message}");
        assert_eq!(project.read("bad.sconce"), text);
    }
}

#[test]
fn other_spellings_of_the_same_toml_read_and_save_alike() {
    let project = Project::new(true);
    let plain = "[[model]]\npath = 'room.glb'\nrotation = [0, 90, 0]\n[settings]\nlod.error_px = 2";
    let expected = SceneFile::open(&project.write("a.sconce", plain)).unwrap();
    for text in [
        "model = [{ path = '.\\room.glb', rotation = [0, 0.7071068, 0, 0.7071068] }]\nsettings = { lod = { error_px = 2.0 } }",
        "[settings.lod]\nerror_px = 2\n[[model]]\nrotation = [0.0, 9e1, 0]\npath = 'config/../room.glb'",
        "[settings]\n'lod.error_px' = 2\n[[model]]\nrotation = [0, 90, 0,]\npath = 'room.glb'",
    ] {
        let path = project.write("b.sconce", text);
        assert_eq!(SceneFile::open(&path).unwrap().document(), expected.document(), "{text}");
        let mut session = project.open("b.sconce");
        session.apply(command::change_settings("Set", |settings| {
            (settings.lod.error_px, settings.exposure.ev) = (3.0, 1.0)
        }));
        session.apply(command::set(&[first(&session, "room")], SCALE, DVec3::splat(2.0)));
        session.save(&path).unwrap();
        assert_eq!(
            SceneFile::open(&path).unwrap().document(),
            session.document(),
            "{}",
            project.read("b.sconce")
        );
    }
}

#[test]
fn paths_survive_save_as_and_moving_the_folder() {
    let project = Project::new(true);
    project.write("job/models/room.glb", std::fs::read(project.path("room.glb")).unwrap());
    project.write("job/shots/empty", "");
    let mut session = project.open("job/models/room.glb");
    session.save(&project.path("job/a.sconce")).unwrap();
    session.save(&project.path("job/shots/b.sconce")).unwrap();
    assert_eq!(
        project.read("job/shots/b.sconce"),
        "format = 1\n\n[[model]]\npath = \"../models/room.glb\"\n"
    );
    std::fs::rename(project.path("job"), project.path("moved")).unwrap();
    for name in ["moved/a.sconce", "moved/shots/b.sconce"] {
        assert_eq!(Drawn::of(&project.open(name), false), Drawn::of(&session, false));
    }
}

#[test]
fn a_missing_model_keeps_its_edits_through_a_save() {
    let project = Project::new(true);
    let path = project.write("a.sconce", FORMAT_1);
    let (document, file) = Session::read(std::slice::from_ref(&path)).unwrap();
    let mut session = Session::new(document, file, Library::default());
    assert!(session.stage().scene.instances.is_empty());
    session.apply(command::set(&[first(&session, "Key")], INTENSITY, 7.0));
    session.save(&path).unwrap();
    assert_eq!(project.read("a.sconce"), FORMAT_1.replace("intensity = 120 ", "intensity = 7 "));
}

#[test]
fn a_failed_save_says_so_and_harms_nothing() {
    let project = Project::new(true);
    let path = project.write("a.sconce", FORMAT_1);
    let mut session = project.open("a.sconce");
    session.apply(command::set(&[first(&session, "Key")], INTENSITY, 7.0));
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    for target in [path.clone(), project.path("no/folder.sconce")] {
        let message = describe(&session.save(&target).unwrap_err());
        assert!(message.starts_with(&format!("cannot write {}", target.display())), "{message}");
    }
    assert!(session.is_modified() && session.file().unwrap().path() == path);
    assert_eq!(project.read("a.sconce"), FORMAT_1);
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 2, "nothing is left behind");
}

#[test]
fn a_probe_volume_is_a_scaled_cube_unless_it_is_hidden() {
    let project = Project::new(false);
    project.write(
        "a.sconce",
        "[[volume]]\nposition = [1, 2, 3]\nscale = [4, 2, 6]\n\n[[volume]]\nhidden = true\n",
    );
    let session = sconce::command::Session::open(&[project.path("a.sconce")]).unwrap();
    let volumes: Vec<_> = session
        .stage()
        .scene
        .probe_volumes
        .iter()
        .map(|it| [it.min, it.max].map(|it| it.to_array()))
        .collect();
    assert_eq!(volumes, [[[-1.0, 1.0, 0.0], [3.0, 3.0, 6.0]]]);
}
