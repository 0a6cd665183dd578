//! The editor through too little GPU memory, a lost device, and a model that is still being written.

use egui::Key;
use glam::{DVec3, UVec2};
use sconce::document::keys::POSITION;
use sconce::workbench::Side;
use sconce_assets::gltf;
use sconce_renderer::gpu::{Gpu, GpuOptions};

use crate::fixture::*;
use crate::user::{CTRL, PLAIN, User};

/// An editor with the room open, on a device that has only 20 MB to spare after that.
fn cramped(project: &Project) -> User {
    let used = User::open(project, "room.glb").bench().display.gpu.memory_bytes();
    let options = GpuOptions { memory_limit_bytes: Some(used + (20 << 20)), ..gpu_options() };
    let mut user = User::start_on(Gpu::new(&options).unwrap(), project, [1100.0, 640.0]);
    user.open_cheaply(project.path("room.glb"));
    user
}

#[test]
fn textures_shrink_to_fit_the_memory_that_is_left() {
    let project = Project::new(true);
    project.write("large.glb", gltf::write(&textured_room(UVec2::splat(2048))).unwrap());
    let picture = User::open(&project, "large.glb").picture();

    // With its mips, the texture takes 21 MB.
    let mut user = cramped(&project);
    user.open_cheaply(project.path("large.glb"));
    assert_eq!(user.session().name(), "large");
    assert!(user.sees("textures are drawn at 1024 texels"));
    assert!(user.picture().iter().zip(picture).all(|(a, b)| a.abs_diff_eq(b, 0.02)));
}

#[test]
fn a_scene_that_cannot_fit_is_refused_and_the_open_scene_stays() {
    let project = Project::new(false);
    let vast =
        project.write("vast.sconce", "[[model]]\npath = 'room.glb'\n[settings]\nshadows.resolution = 4096");

    let mut user = cramped(&project);
    user.click("Mute Sun");
    user.press(CTRL, Key::Z);
    let picture = user.picture();
    user.bench().open(vec![vast]);
    user.settle();
    assert!(user.sees("vast does not fit on the GPU: out of GPU memory"));
    user.click("OK");
    assert!(user.session().name() == "room" && user.picture() == picture);
    user.bench().travel(2);
    assert!(user.bench().is_modified(), "its history stays too");
}

fn lose_device(user: &mut User) {
    user.bench().display.draw_again();
    user.harness.step();
    user.bench().display.gpu.simulate_loss();
    user.harness.step();
    let failure = user.bench().display.failure.clone();
    assert!(failure.as_ref().is_some_and(|it| it.starts_with("the GPU was lost")), "{failure:?}");
    user.bench().display.gpu.check_validation().unwrap();
    user.bench().replace_gpu(Gpu::new(&GpuOptions { follows_loss: true, ..gpu_options() }).unwrap()).unwrap();
    user.settle();
}

#[test]
fn a_lost_device_is_replaced_and_a_second_loss_pauses_drawing() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let table = first(user.session(), "Table");
    user.bench().emit(sconce::command::set(&[table], POSITION, DVec3::Y));
    user.settle();
    let (document, picture) = (user.session().document().clone(), user.picture());
    user.bench().view_target(Side::A, "albedo");
    user.bench().freeze_target();
    user.settle();
    user.click("Viewport tab");

    lose_device(&mut user);
    assert!(user.session().document() == &document && user.picture() == picture);
    assert!(user.bench().viewing.get(Side::A).is_some() && user.bench().viewing.get(Side::B).is_none());

    lose_device(&mut user);
    assert!(user.sees("Drawing is paused") && user.sees("the frame's last pass"));
    user.click("OK");
    user.press(PLAIN, Key::F8);
    assert!(user.picture() == picture);
    user.press(CTRL, Key::Z);
    assert!(!user.bench().is_modified());
}

#[test]
fn a_half_written_model_leaves_the_scene_until_it_is_whole() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    user.click("Mute Lamp");
    let (document, picture) = (user.session().document().clone(), user.picture());
    let export = gltf::write(&room(&FURNITURE[..2], true)).unwrap();
    for cut in [0, 40, export.len() - 100] {
        user.bench().notice = None;
        project.write("room.glb", &export[..cut]);
        user.until("the cut file is noticed", |user| user.sees("Not reloaded"));
        user.settle();
        assert!(user.sees("room.glb") && user.picture() == picture, "cut at {cut}");
    }
    project.write("room.glb", &export);
    user.until("the whole file is read", |user| user.sees("Reloaded room.glb"));
    assert!(named(user.session(), "Table").is_empty() && user.session().document() == &document);
}
