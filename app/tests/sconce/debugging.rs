//! The texture viewer and the debugging tools, worked as a developer does.

use egui::{Key, vec2};
use glam::{DVec3, UVec2, Vec4};
use sconce::workbench::Side;
use sconce_assets::texture::{Pixels, Texture};

use crate::fixture::*;
use crate::user::{CTRL, PLAIN, User};

fn path(project: &Project, name: &str) -> String {
    project.path(name).display().to_string()
}

/// A cube of 2x2 texels and two mips. Red counts its faces by tens, and green its mips.
fn cube_dds(blue: u8) -> Vec<u8> {
    let mut header = [0; 37];
    (header[0], header[21]) = (u32::from_le_bytes(*b"DDS "), u32::from_le_bytes(*b"DX10"));
    (header[3], header[4], header[7], header[32], header[34]) = (2, 2, 2, 28, 4);
    let texels = (1..=6).flat_map(|face| [0, 0, 0, 0, 1].map(|mip| [face * 10, mip, blue, 255]));
    [bytemuck::cast_slice(&header), &texels.flatten().collect::<Vec<u8>>()[..]].concat()
}

/// The viewer can be open with no viewport, whose frames `User::settle` waits for.
fn look(user: &mut User, offset: egui::Vec2) {
    user.until("the file is read", |user| user.bench().jobs.running().is_empty());
    user.harness.run_steps(3);
    user.harness.hover_at(user.find("Viewed image").center() + offset);
    user.harness.run_steps(3);
    assert_eq!(user.bench().viewing.failure, None);
}

fn shown_in_the_middle(user: &mut User, dx: i32) -> [u32; 3] {
    let picture = user.bench().with_viewer(|viewer| viewer.read_picture()).unwrap();
    let at = (picture.size.y / 2 + 9) * picture.size.x + (picture.size.x / 2).saturating_add_signed(dx);
    (picture.texels[at as usize] * 255.0).round().as_uvec4().truncate().to_array()
}

#[test]
fn a_texture_is_opened_read_compared_reloaded_and_saved() {
    let project = Project::new(false);
    project.write("cube.dds", cube_dds(7));
    project.write("other.dds", cube_dds(107));
    let mut user = User::open(&project, "room.glb");
    user.press(CTRL, Key::O);
    user.enter(&path(&project, "cube.dds"));
    look(&mut user, vec2(-9.0, 9.0));
    assert!(
        user.sees("2×2  •  R8G8B8A8_UNORM") && user.sees("3,3: ") && user.sees("(50 0 7 255)"),
        "+Z is in the cross's middle"
    );
    assert_eq!(shown_in_the_middle(&mut user, 9), [10, 0, 7]);

    user.click("−Y");
    user.fill("Mip", "1");
    look(&mut user, vec2(0.0, 0.0));
    assert!(user.sees("0,0: ") && user.sees("(40 1 7 255)"));
    user.click("R");
    assert_eq!(shown_in_the_middle(&mut user, 0), [40; 3]);
    user.click("R");
    user.click("Auto");
    assert_eq!(shown_in_the_middle(&mut user, 0), [255, 0, 39]);
    user.click("Reset the levels");

    user.click("Compare");
    user.click("With a File…");
    user.enter(&path(&project, "other.dds"));
    assert_eq!([-30, 30].map(|dx| shown_in_the_middle(&mut user, dx)[2]), [7, 107]);
    user.click("Difference");
    assert_eq!(shown_in_the_middle(&mut user, 0), [0, 0, 100]);
    project.write("cube.dds", cube_dds(97));
    user.until("the file is reloaded", |user| shown_in_the_middle(user, 0) == [0, 0, 10]);
    project.write("cube.dds", "DDS cut short");
    user.until("the damage is noticed", |user| user.sees("Not reloaded"));

    user.click("Save the image");
    user.click("PNG, as Shown…");
    user.enter(&path(&project, "face.png"));
    assert_eq!(png(&project.path("face.png")).into_raw(), [40, 1, 97, 255]);
}

#[test]
fn a_dropped_image_shows_where_it_is_not_a_number() {
    let project = Project::new(false);
    let mut texels = vec![Vec4::splat(0.5); 300 * 200];
    texels[300 * 20 + 250].x = f32::NAN;
    Pixels { size: UVec2::new(300, 200), texels }.save_exr(&project.path("bad.exr")).unwrap();
    let mut user = User::open(&project, "room.glb");
    user.harness.hover_at(user.find("Outliner tab").center());
    user.harness
        .input_mut()
        .dropped_files
        .push(std::sync::Arc::new(crate::editor::Dropped(project.path("bad.exr"))));
    user.until("it is open", |user| user.sees("1 NaN, 0 infinite"));
    user.settle();
    user.click("1 NaN, 0 infinite");
    look(&mut user, vec2(0.0, 0.0));
    assert!(user.sees("250,20: NaN 0.5 0.5 0.5"));
    assert_eq!(shown_in_the_middle(&mut user, 0), [255, 0, 255]);
    let middle = user.find("Viewed image").center();
    user.drag(middle, middle + vec2(192.0, 0.0));
    look(&mut user, vec2(0.0, 0.0));
    assert!(user.sees("248,20: 0.5 0.5 0.5 0.5"));
}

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
