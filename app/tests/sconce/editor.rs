//! The editor, worked through its interface.

use egui::{Key, vec2};
use glam::{DVec3, Vec3};
use sconce::document::keys::*;
use sconce::document::{Kind, material_keys};
use sconce::stage::Item;
use sconce_assets::geometry::Geometry;

use crate::fixture::*;
use crate::scene_files::FORMAT_1;
use crate::user::{CTRL, PLAIN, User};

pub const TABLE_TOP: DVec3 = DVec3::new(0.0, 0.85, -0.5);

#[derive(Debug)]
pub struct Dropped(pub std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn an_artist_lights_a_model_and_hands_it_on() {
    let project = Project::new(false);
    let mut user = User::open(&project, "room.glb");

    user.click("Add");
    user.click("Spot Light");
    assert_eq!(user.selection(), ["Spot"]);
    user.press(PLAIN, Key::F2);
    user.enter("Clé 主光");
    let key = first(user.session(), "Clé 主光");
    user.click("Aim at Surface");
    let top = user.at(TABLE_TOP);
    user.click_at(top, PLAIN);
    let light = user.session().tree().world_from_local(user.session().document(), key);
    assert!((TABLE_TOP - light.translation).normalize().dot(-light.z_axis) > 0.999);
    user.press(PLAIN, Key::Escape);
    user.fill("Intensity", "40");

    user.click("Save Look");
    let day = user.picture();
    user.click("Mute Sun");
    user.fill("Stops of Clé 主光", "1");
    user.click("Save Look");
    let night = user.picture();
    assert_ne!(day, night);
    user.press(PLAIN, Key::L);
    assert!(user.picture() == day, "one key switches looks");
    user.click("Compare with Look 2");
    let wipe = user.find("Wipe").center();
    user.drag(wipe, wipe + vec2(60.0, 0.0));
    assert!(user.bench().display.wipe.unwrap().1 > 0.55 && user.bench().display.image(1).is_some());
    user.click("Compare with Look 2");

    for expected in ["Table", "Стекло 玻璃"] {
        user.click_at(top + vec2(-14.0, 0.0), PLAIN);
        assert_eq!(user.selection(), [expected]);
    }
    user.click("Preset");
    user.click("Glass");
    let glass = |user: &User| {
        user.session().values(material(user.session(), "Стекло 玻璃")).number(material_keys::TRANSMISSION)
    };
    assert_eq!(glass(&user), 1.0);
    user.press(PLAIN, Key::B);

    user.press(CTRL, Key::S);
    user.enter_path(&project, "lit");
    assert!(!user.bench().is_modified());
    assert_eq!(project.open("lit.sconce").document(), user.session().document());

    let [left, right, table] = FURNITURE;
    project.export_room(&[table, ("Stool", CHAIR, [0.0, 0.3, 1.5]), right, left], false);
    user.until("the model is reloaded", |user| !named(user.session(), "Stool").is_empty());
    assert_eq!((glass(&user), user.selection()), (1.0, vec!["Стекло 玻璃".into()]));

    user.press(PLAIN, Key::F12);
    user.fill("Width", "80");
    user.fill("Height", "50");
    user.click("All cameras (1)");
    user.click("All looks (2)");
    user.click("Render…");
    user.enter_path(&project, "shot.png");
    project.ok("render lit.sconce --size 80x50 --look 1 -o same.png");
    assert_eq!(png(&project.path("shot-View 1-Look 2.png")), png(&project.path("same.png")));
    assert_ne!(png(&project.path("shot-View 1-Look 1.png")), png(&project.path("same.png")));

    user.command("export");
    user.enter_path(&project, "lit.glb");
    assert!(user.sees("glTF cannot hold looks"));
    user.click("OK");
    assert_eq!(Drawn::of(&project.open("lit.glb"), true), Drawn::of(user.session(), true));
}

#[test]
fn the_outliner_searches_hides_and_reparents() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    assert_eq!(user.find_all("Table"), []);
    user.click("Expand Furniture");
    let (table, floor) = (user.find("Table").center(), user.find("Floor").center());
    user.drag(table, floor);
    assert_eq!(user.session().tree().parent(first(user.session(), "Table")), first(user.session(), "Floor"));
    user.fill("Search", "CHAIR");
    assert_eq!((user.find_all("Chair").len(), user.find_all("Floor").len()), (2, 0));
    user.click("Chair");
    user.click("Hide Chair");
    let chairs = named(user.session(), "Chair");
    assert_eq!(
        chairs.iter().filter(|chair| user.session().stage().bounds_of(&[**chair]).is_empty()).count(),
        1
    );
    user.press(PLAIN, Key::Delete);
    assert_eq!(user.find_all("Chair").len(), 1);
    user.click("History tab");
    user.click("Opened");
    assert_eq!(user.find_all("Chair").len(), 2);
}

#[test]
fn a_bad_file_is_named_and_the_open_scene_stays() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let picture = user.picture();
    project.write("empty.glb", "");
    project.write("cut.glb", &std::fs::read(project.path("room.glb")).unwrap()[..300]);
    for name in ["missing.glb", "empty.glb", "cut.glb"] {
        user.press(CTRL, Key::O);
        user.enter_path(&project, name);
        assert!(user.sees(name));
        user.click("OK");
        assert!(user.session().name() == "room" && user.picture() == picture);
    }
    user.bench().open(Vec::new());
    let job = user.bench().jobs.running()[0].progress.clone();
    user.bench().cancel(&job);
    user.settle();
    assert_eq!(user.session().name(), "room");
}

#[test]
fn a_missing_model_is_relinked_and_files_can_be_dropped() {
    let project = Project::new(true);
    project.write("a.sconce", FORMAT_1.replace("room.glb", "old/room.glb"));
    let mut user = User::open(&project, "a.sconce");
    user.click("Relink…");
    user.enter_path(&project, "room.glb");
    assert_eq!(user.session().tree().problems(), []);
    assert_eq!(user.session().values(material(user.session(), "Red")).number(material_keys::ROUGHNESS), 0.2);

    image::RgbImage::from_pixel(8, 4, [40, 90, 200].into()).save(project.path("blue.png")).unwrap();
    let drop = |user: &mut User, name: &str, at: egui::Pos2| {
        user.harness.hover_at(at);
        user.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(project.path(name))));
        user.harness.run_steps(6);
        user.settle();
    };
    let sky = user.find("Picture").center_top() + vec2(90.0, 6.0);
    drop(&mut user, "blue.png", sky);
    assert_eq!(user.session().values(Item::ENVIRONMENT).path(PATH), Some(&*project.path("blue.png")));
    let floor = user.at(DVec3::new(2.0, 0.0, 1.0));
    drop(&mut user, "blue.png", floor);
    user.click("Base Color");
    assert_eq!(
        user.session().stage().material(material(user.session(), "Plaster")).unwrap().textures.len(),
        1
    );
    drop(&mut user, "room.glb", floor);
    user.click("Add to Scene");
    assert_eq!(user.session().document().of_kind(Kind::Model).count(), 3);
}

#[test]
fn unsaved_work_is_asked_about_and_outlives_the_editor() {
    let project = Project::new(true);
    project.write("a.sconce", FORMAT_1);
    let mut user = User::open(&project, "a.sconce");
    user.click("Mute Key");
    user.press(CTRL, Key::Q);
    user.click("Cancel");
    assert!(!user.editor().has_quit());

    let theirs = format!("{FORMAT_1}# Reviewed.\n");
    project.write("a.sconce", &theirs);
    user.until("the change is noticed", |user| user.sees("changed by another program"));
    user.settle();
    user.click("Keep Mine");
    user.press(CTRL, Key::S);
    assert!(user.sees("changed by another program") && project.read("a.sconce") == theirs);
    user.click("Cancel");
    user.click("Debug workspace");
    let document = user.session().document().clone();
    drop(user);

    let mut user = User::start(&project, [1100.0, 640.0]);
    user.bench().offer_recovery();
    user.settle();
    user.click("Recover");
    assert!(user.session().document() == &document && user.bench().is_modified());
    assert!(user.sees("Targets tab"), "the workspace is remembered");
    user.press(CTRL, Key::Q);
    user.click("Save");
    user.click("Overwrite");
    assert!(user.editor().has_quit() && project.read("a.sconce").contains("# The key light."));
    assert_eq!(project.open("a.sconce").document(), &document);
    assert_eq!(std::fs::read_dir(project.path("state/sconce/recovery")).unwrap().count(), 0);
}

#[test]
fn every_panel_opens_and_the_editor_sleeps_when_nothing_changes() {
    let project = Project::new(false);
    project.write("a.sconce", "[[model]]\npath = 'room.glb'");
    let mut user = User::open(&project, "a.sconce");
    for panel in sconce::panels::ALL {
        user.command(&format!("panel: {}", panel.title));
        assert!(user.sees(&format!("{} tab", panel.title)));
        let frames = user.bench().display.frames();
        user.harness.run();
        assert_eq!(user.bench().display.frames(), frames, "{}", panel.title);
    }
}

const IES_FILE: &str = "IESNA:LM-63-2002\nTILT=NONE\n1 1000 1 3 1 1 2 0 0 0\n1 1 10\n0 45 90\n0\n300 150 0\n";

#[test]
fn a_light_takes_lumens_kelvin_and_a_profile_and_keeps_it_over_a_bad_one() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    user.click("Lamp");
    user.fill("Flux", "1257 lm");
    user.fill("Temperature", "2700");
    let lamp = |user: &User| user.session().stage().scene.lights[0].clone();
    let color = lamp(&user).light.color;
    assert!((lamp(&user).light.intensity - 100.0).abs() < 0.1);
    assert!(
        color.x > 1.5 && color.z < 0.3 && (color.dot([0.2126, 0.7152, 0.0722].into()) - 1.0).abs() < 1e-3,
        "{color}"
    );

    user.click("Reset Intensity");
    user.click("Shaping");
    for (name, text) in [("good.ies", IES_FILE), ("bad.ies", "IESNA:LM-63-2002\nTILT=NONE\n1 x")] {
        project.write(name, text);
        user.click("IES file");
        user.enter_path(&project, name);
        assert!(lamp(&user).shaping.profile.is_some() && lamp(&user).light.intensity == 300.0);
    }
    assert!(user.sees("bad.ies"));
}

#[test]
fn a_picture_gone_white_is_offered_the_meter_and_a_click_focuses() {
    let project = Project::new(false);
    let mut user = User::open(&project, "room.glb");
    let picture = user.picture();
    user.bench().emit(sconce::command::change_settings("Set", |settings| settings.exposure.ev = -0.123456));
    user.fill("Viewport exposure", "14");
    assert_eq!(user.session().document().settings().exposure.ev, 14.0);
    assert!(user.sees("nearly white"));
    user.click("Meter Again");
    assert!(!user.sees("nearly white") && user.picture() == picture);

    user.fill("Viewport exposure", "14");
    user.click("Keep this exposure");
    assert!(!user.sees("nearly white"));

    user.command("focus on");
    let at = user.at(TABLE_TOP);
    user.click_at(at, PLAIN);
    let (dof, depth) = (user.session().document().settings().dof, user.bench().viewpoint.depth_of(TABLE_TOP));
    assert!(dof.enabled && (f64::from(dof.focus_distance) - depth).abs() < 0.1);
}

#[test]
fn a_room_that_bounce_light_darkens_is_offered_the_meter_while_it_bakes() {
    let project = Project::new(false);
    let wall = |axis: Vec3| [axis, -axis].map(|side| ((8.0 - 7.5 * axis).into(), (side * 3.75).into()));
    let mut closed = room(&[("Walls", CHAIR, [0.0; 3])], false);
    closed.geometries[CHAIR as usize] =
        Geometry::from_source(boxes(Vec3::AXES.map(wall).as_flattened())).into();
    project.write("closed.glb", sconce_assets::gltf::write(&closed).unwrap());
    let mut user = User::open(&project, "closed.glb");
    user.bench().set_view(sconce_renderer::Camera::looking_at(DVec3::new(0.0, 1.0, 2.0), DVec3::Y, 0.7));
    user.settle();
    assert!(!user.sees("nearly black"));
    user.bench().emit(sconce::command::change_settings("Set", |settings| {
        (settings.gi.enabled, settings.gi.probes, settings.gi.rays) = (true, 64, 65536);
    }));
    user.until("the offer shows", |user| user.sees("nearly black"));
    assert!(user.sees("Baking bounce light"));
}
