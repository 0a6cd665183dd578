//! Animations and sprites, in the editor and on the command line.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec4};
use sconce::document::keys::{FACES_CAMERA, POSITION};
use sconce::stage::Moment;
use sconce_assets::animation::{Animation, Channel, Interpolation, Skin, Target};
use sconce_assets::geometry::{Geometry, Influences, shapes};
use sconce_assets::gltf;

use crate::fixture::*;
use crate::user::User;

/// A room whose chair is skinned to a joint, which rises 2 m in 2 s.
fn project() -> Project {
    let (project, mut model) =
        (Project::new(false), room(&[("Chair", CHAIR, [0.0; 3]), ("Joint", CHAIR, [0.0; 3])], false));
    let mut ball = shapes::sphere(0.3, 16);
    ball.influences = vec![Influences::new([0; 4], Vec4::X); ball.positions.len()];
    model.geometries[CHAIR as usize] = Arc::new(Geometry::from_source(ball));
    (model.nodes[2].skin, model.nodes[3].mesh) = (Some(0), None);
    model.skins.push(Skin { joints: vec![3], joint_from_mesh: vec![Affine3A::IDENTITY], ..Skin::default() });
    let values = [0.0, 0.0, 0.0, 0.0, 2.0, 0.0].into();
    let rise =
        Channel { target: Target::Translation(3), timeline: 0, interpolation: Interpolation::Linear, values };
    model.animations.push(Animation {
        name: "Rise".into(),
        timelines: vec![[0.0, 2.0].into()],
        channels: vec![rise],
    });
    project.write("room.glb", gltf::write(&model).unwrap());
    project
}

fn assert_chair_at(session: &sconce::command::Session, x: f64, y: f64) {
    let found = center(session, first(session, "Chair"));
    assert!(found.abs_diff_eq(DVec3::new(x, y, -0.5), 1e-3), "the chair is at {found}");
}

#[test]
fn a_skin_follows_its_animation_and_edits_of_its_joint_and_node() {
    let mut session = project().open("room.glb");
    session.seek(Some(Moment { animation: "Rise".into(), time_s: 0.5 }));
    assert_chair_at(&session, 0.0, 0.5);
    session.apply(sconce::command::set(&[first(&session, "Chair")], POSITION, DVec3::X));
    assert_chair_at(&session, 1.0, 0.5);
    session.apply(sconce::command::set(&[first(&session, "Joint")], POSITION, DVec3::Y * 3.0));
    assert_chair_at(&session, 1.0, 3.0);
    session.travel(0);
    assert_chair_at(&session, 0.0, 0.5);
    session.seek(None);
    assert_chair_at(&session, 0.0, 0.0);
    assert!(!session.is_modified());
}

#[test]
fn the_timeline_chooses_scrubs_and_plays() {
    let project = project();
    let mut user = User::open(&project, "room.glb");
    let rest = user.picture();
    user.click("Timeline tab");
    user.click("Animation");
    user.click("Rise");
    user.click("Time");
    let time_s = user.session().stage().moment().unwrap().time_s;
    assert!((time_s - 1.0).abs() < 0.05);
    assert_chair_at(user.session(), 0.0, time_s.into());
    assert!(user.picture() != rest);

    user.bench().toggle_playing();
    user.until("it loops", |user| user.session().stage().moment().unwrap().time_s < time_s);
    user.bench().toggle_playing();
    user.click("Loop");
    user.click("Play");
    user.until("it ends", |user| !user.bench().playback.is_playing());
    assert_chair_at(user.session(), 0.0, 2.0);
}

#[test]
fn the_command_line_poses_and_names_a_wrong_animation() {
    let project = project();
    let [rest, start, later] = ["", " --animation 0", " --time 1"].map(|pose| {
        project.ok(&format!("render room.glb -o a.png --size 48x48 --view depth --preset plain --eye 0,1,4 --target 0,1,0{pose}"));
        png(&project.path("a.png"))
    });
    assert!(rest == start && rest != later);
    let wrong = project.run("render room.glb -o a.png --animation Rize");
    assert_eq!(wrong.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("'Rise'"));
}

#[test]
fn an_image_in_a_scene_file_is_a_sprite_that_can_be_exported() {
    let project = Project::new(false);
    let texel = |x: u32, _| image::Rgba([255, 0, 0, if x < 32 { 255 } else { 0 }]);
    image::RgbaImage::from_fn(128, 64, texel).save(project.path("flag.png")).unwrap();
    project
        .write("flag.sconce", "format = 1\n[[model]]\npath = \"flag.png\"\nfaces_camera = true\nlayer = 3\n");
    let mut session = project.open("flag.sconce");
    let size = session.stage().scene.bounds().size();
    assert!((0.5..0.6).contains(&size.x) && (size.y - 1.0).abs() < 1e-6, "the polygon is {size}");
    let sprite = session.stage().scene.sprites[0];
    assert_eq!((sprite.faces_camera, sprite.layer), (true, 3));
    session.apply(sconce::command::set(&[first(&session, "flag")], FACES_CAMERA, false));
    assert!(!session.stage().scene.sprites[0].faces_camera);
    project.ok("export flag.sconce -o flag.glb");
    assert!(project.open("flag.glb").stage().scene.bounds().size().abs_diff_eq(size, 1e-6));
}
