//! The debugging tools, worked as a developer does.

use egui::Key;
use glam::DVec3;
use sconce::workbench::Side;
use sconce_assets::texture::Texture;
use sconce_renderer::settings::AaMode;

use crate::fixture::*;
use crate::user::{CTRL, PLAIN, User};

#[test]
fn a_developer_probes_a_pixel_asks_after_an_object_and_freezes_a_target() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    user.click("Debug workspace");
    user.command("probe a pixel");
    let floor = user.at(DVec3::new(2.0, 0.0, 1.0));
    user.click_at(floor, PLAIN);
    assert!(user.sees("Material: Plaster") && user.sees("environment: "));
    user.press(PLAIN, Key::Escape);

    user.command("why is it missing");
    let table = first(user.session(), "Table");
    user.bench().select(vec![table]);
    user.settle();
    assert!(user.sees("Drawn."));
    user.press(PLAIN, Key::H);
    assert!(user.sees("Hidden from the camera"));
    user.click("Buffers tab");
    assert!(user.sees("position_high"));

    user.fill("Search targets", "albedo");
    user.click("Pin albedo to the viewport");
    user.press(PLAIN, Key::F8);
    let frames = user.bench().display.frames();
    user.press(CTRL, Key::Z);
    assert_eq!(user.bench().display.frames(), frames);
    user.click("Pinned albedo");
    user.click("Compare");
    user.click("With Itself, Frozen Now");
    user.click("Difference");
    let differs = |user: &mut User| {
        user.bench().with_viewer(|it| it.read_picture()).unwrap().texels.iter().any(|texel| texel.x > 0.2)
    };
    assert!(user.bench().viewing.get(Side::B).is_some() && !differs(&mut user));
    user.press(PLAIN, Key::F9);
    assert!(user.bench().display.frames() == frames + 1 && differs(&mut user), "the table is back");
}

#[test]
fn inspecting_stills_the_jitter_caches_can_be_bypassed_and_all_targets_are_saved() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    user.bench().emit(sconce::command::change_settings("Set", |all| {
        (all.shadows.cache, all.shadows.imported_lights) = (true, true);
        (all.aa.mode, all.aa.still_frames) = (AaMode::Taa, 2);
    }));
    user.settle();
    let drawn = |user: &mut User| user.bench().display.request().unwrap().settings.clone();
    assert_eq!(drawn(&mut user).aa.mode, AaMode::Taa);
    user.bench().view_target(Side::A, "ids");
    user.settle();
    let aa = drawn(&mut user).aa;
    assert_eq!((aa.mode, aa.still_frames), (AaMode::Smaa, 1));

    let commands = |user: &mut User| {
        user.press(PLAIN, Key::F9);
        user.bench().display.renderer().report().stats.commands
    };
    let cached = commands(&mut user);
    user.command("bypass caches");
    assert!(commands(&mut user) > cached, "the lamp's shadow is drawn again");

    user.command("save all targets");
    user.enter_path(&project, "all.exr");
    let saved = |name: &str| Texture::open(&project.path(&format!("all-{name}.exr"))).unwrap();
    user.bench()
        .display
        .renderer()
        .targets()
        .iter()
        .filter(|it| it.layers == 1)
        .for_each(|it| assert_eq!(saved(&it.name).size.truncate(), it.size));
    let ids = saved("ids").pixels(0, 0, 0, 0).unwrap();
    let hit = user.bench().display.pick(ids.size / 2).unwrap();
    let middle = ids.texels[(ids.size.y / 2 * ids.size.x + ids.size.x / 2) as usize];
    assert_eq!(middle.as_uvec4().to_array(), [hit.instance, hit.cluster, hit.triangle, 1]);
}

#[test]
fn the_copied_command_draws_the_viewport() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    for is_edited in [false, true] {
        let words = user.bench().command_line().unwrap();
        assert_eq!(words[1].ends_with("room.glb"), !is_edited, "{words:?}");
        assert!(project.program().args(&words).status().unwrap().success(), "{words:?}");
        let drawn = Texture::open(&project.path("view.png")).unwrap().pixels(0, 0, 0, 0).unwrap().texels;
        let differing = drawn.iter().zip(user.picture()).filter(|(a, b)| !a.abs_diff_eq(*b, 0.01)).count();
        assert!(differing < drawn.len() / 500, "{differing} pixels differ for {words:?}");
        user.command("section plane");
        assert!(user.bench().viewpoint.camera.section.is_some() != is_edited);
        user.press(PLAIN, Key::Num5);
    }
}

#[test]
fn probe_adds_up_to_the_exr_and_a_tweak_reaches_a_shader() {
    let project = Project::new(true);
    let options = "room.glb --size 64x40 --eye 1,2,3 --target 1,0,0 --set shadows.resolution=256";
    project.ok(&format!("render {options} -o light.exr"));
    let pixel =
        Texture::open(&project.path("light.exr")).unwrap().pixels(0, 0, 0, 0).unwrap().texels[64 * 26 + 40];
    let probed: serde_json::Value =
        serde_json::from_str(&project.ok(&format!("probe {options} --pixel 40,26"))).unwrap();
    let shares = probed["contributions"].as_array().unwrap();
    let red: f64 = shares.iter().map(|share| share["radiance"][0].as_f64().unwrap()).sum();
    assert!(
        (red / f64::from(pixel.x) - 1.0).abs() < 1e-3 && probed["node"].is_string(),
        "{probed} for {pixel}"
    );
    assert_eq!(project.run(&format!("probe {options} --pixel 64,0")).status.code(), Some(2));

    project.ok("shaders live");
    let clay = format!("render {options} --shaders live --view lambert -o clay.png --tweak views.comp:CLAY");
    project.ok(&format!("{clay}_ALBEDO=0"));
    assert!(png(&project.path("clay.png")).pixels().all(|pixel| pixel[0] == 0));
    let wrong = project.run(&format!("{clay}=0"));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("the nearest is 'views.comp:CLAY_ALBEDO'"));
}
