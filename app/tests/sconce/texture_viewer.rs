//! The texture viewer, worked through its interface.

use egui::{Key, vec2};
use glam::{UVec2, Vec4};
use sconce::workbench::{Side, TEXTURE_PANEL, Wish};
use sconce_assets::texture::{Pixels, Texture};

use crate::fixture::*;
use crate::user::{CTRL, User};

const RGBA8: u32 = 28;
const RGBA8_SRGB: u32 = 29;
const RG32_SINT: u32 = 18;
const R32_UINT: u32 = 42;

/// A DDS file of 2x2 texels, with a DXGI format.
fn dds(format: u32, mips: u32, layers: u32, is_cube: bool, texels: &[u8]) -> Vec<u8> {
    let mut header = [0; 37];
    (header[0], header[21]) = (u32::from_le_bytes(*b"DDS "), u32::from_le_bytes(*b"DX10"));
    (header[3], header[4], header[7]) = (2, 2, mips);
    (header[32], header[34], header[35]) = (format, 4 * u32::from(is_cube), layers);
    [bytemuck::cast_slice(&header), texels].concat()
}

/// A cube with two mips. Red counts its faces by tens, and green its mips.
fn cube_dds(blue: u8) -> Vec<u8> {
    let texels = (1..=6).flat_map(|face| [0, 0, 0, 0, 1].map(|mip| [face * 10, mip, blue, 255]));
    dds(RGBA8, 2, 1, true, &texels.flatten().collect::<Vec<u8>>())
}

fn view(project: &Project, name: &str) -> User {
    let mut user = User::open(project, "room.glb");
    user.press(CTRL, Key::O);
    user.enter_path(project, name);
    user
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
    let mut user = view(&project, "cube.dds");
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
    user.enter_path(&project, "other.dds");
    assert_eq!([-30, 30].map(|dx| shown_in_the_middle(&mut user, dx)[2]), [7, 107]);
    user.click("Difference");
    assert_eq!(shown_in_the_middle(&mut user, 0), [0, 0, 100]);
    project.write("cube.dds", cube_dds(97));
    user.until("the file is reloaded", |user| shown_in_the_middle(user, 0) == [0, 0, 10]);
    project.write("cube.dds", "DDS cut short");
    user.until("the damage is noticed", |user| user.sees("Not reloaded"));

    user.click("Save the image");
    user.click("PNG, as Shown…");
    user.enter_path(&project, "face.png");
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
fn a_clear_layer_shows_the_checkerboard_and_a_layer_is_saved_as_linear_values() {
    let project = Project::new(false);
    let layers = [[255, 0, 0, 0], [188, 0, 255, 51]].map(|texel: [u8; 4]| texel.repeat(4));
    project.write("array.dds", dds(RGBA8_SRGB, 1, 2, false, &layers.concat()));
    let mut user = view(&project, "array.dds");
    look(&mut user, vec2(9.0, 9.0));
    let shown: std::collections::HashSet<_> =
        (1..20).map(|at| shown_in_the_middle(&mut user, at * 3)).collect();
    assert!(shown.len() == 2 && shown.iter().all(|[red, green, _]| red == green), "{shown:?}");

    user.fill("Layer", "1");
    look(&mut user, vec2(9.0, 9.0));
    assert!(user.sees("(188 0 255 51)") && user.sees("2 layers"));
    user.click("Save the image");
    user.click("EXR, Linear Values…");
    user.enter_path(&project, "layer.exr");
    let saved = Texture::open(&project.path("layer.exr")).unwrap().pixels(0, 0, 0, 0).unwrap().texels;
    assert!(saved.len() == 4 && saved[3].abs_diff_eq(Vec4::new(0.5029, 0.0, 1.0, 0.2), 1e-3), "{saved:?}");
}

#[test]
fn integers_that_no_float_holds_are_read_out_exactly() {
    let project = Project::new(false);
    let ids: Vec<u32> = (0..24).map(|at| 4_000_000_001 + at).collect();
    project.write("ids.dds", dds(R32_UINT, 1, 1, true, bytemuck::cast_slice(&ids)));
    let mut user = view(&project, "ids.dds");
    look(&mut user, vec2(-9.0, 9.0));
    assert!(user.sees("3,3: 4000000020 4000000020 4000000020 1"), "the last texel of +Z");

    let signed = [0, 0, 0, 0, i32::MIN, 16_777_217, 0, 0];
    project.write("signed.dds", dds(RG32_SINT, 1, 1, false, bytemuck::cast_slice(&signed)));
    user.press(CTRL, Key::O);
    user.enter_path(&project, "signed.dds");
    look(&mut user, vec2(-9.0, 9.0));
    assert!(user.sees("0,1: -2147483648 16777217 0 1"));
}

#[test]
fn a_lone_texture_has_the_window_until_a_model_is_opened() {
    let project = Project::new(false);
    project.write("maps/cube.dds", cube_dds(7));
    project.write("maps/next.dds", cube_dds(8));
    let mut user = User::start(&project, [1100.0, 640.0]);
    user.bench().wishes.push(Wish::Workspace(TEXTURE_PANEL));
    user.bench().view_file(Side::A, project.path("maps/cube.dds"));
    look(&mut user, vec2(0.0, 0.0));
    assert_eq!(user.editor().title(), "cube.dds — Sconce");
    assert!(user.sees("Double click fits") && !user.sees("Outliner tab"));

    user.press(CTRL, Key::O);
    assert!(user.sees("next.dds"), "the dialog starts beside the texture");
    user.enter_path(&project, "room.glb");
    assert_eq!(user.editor().title(), "room — Sconce");
    assert!(user.sees("Picture") && user.sees("Outliner tab"));
}
