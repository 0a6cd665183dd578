//! What the mouse does in the picture.

use egui::{Event, Key, Modifiers, PointerButton, Vec2, vec2};
use glam::DVec3;
use sconce::command;
use sconce::document::keys::*;

use crate::editor::TABLE_TOP;
use crate::fixture::*;
use crate::user::{CTRL, PLAIN, User};

const RIGHT_LEG: DVec3 = DVec3::new(0.5, 0.2, -0.1);

#[test]
fn clicks_go_through_to_a_piece_which_the_gizmo_moves_in_one_step() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    user.press(PLAIN, Key::Q);
    let at = user.at(RIGHT_LEG);
    for expected in ["Table", "Oak", "Oak piece"] {
        user.click_at(at, PLAIN);
        assert!(user.selection()[0].starts_with(expected), "{:?}", user.selection());
    }
    let (piece, other) = (leg(user.session(), 1.0), leg(user.session(), -1.0));
    assert_eq!(user.session().selection(), [piece]);
    let (start, steps, before) =
        (center(user.session(), piece), user.session().history().done(), user.session().document().clone());

    user.press(PLAIN, Key::W);
    let (pivot, along) = (user.at(start), (user.at(start + DVec3::X * 0.1) - user.at(start)).normalized());
    let camera = user.bench().viewpoint.camera;
    user.drag(pivot + along * 50.0, pivot + along * 110.0);
    let moved = center(user.session(), piece) - start;
    assert!(moved.x > 0.3 && moved.with_x(0.0).length() < 1e-5, "{moved}");
    assert_eq!((user.session().history().done(), user.bench().viewpoint.camera), (steps + 1, camera));
    user.press(CTRL, Key::Z);
    assert_eq!(user.session().document(), &before);

    let other_at = user.at(RIGHT_LEG.with_x(-0.5));
    user.click_at(other_at, Modifiers::SHIFT);
    assert_eq!(user.session().selection(), [piece, other]);
    let y = user.find_all("Position")[1].center();
    user.click_at(y, PLAIN);
    user.enter("25 cm");
    assert_eq!([piece, other].map(|leg| user.session().values(leg).vector(POSITION)), [DVec3::Y * 0.25; 2]);
    user.click("Reset Position");
    assert_eq!(user.session().document(), &before);
}

#[test]
fn lights_are_placed_by_their_effect_and_shaped_by_handles() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let lamp = first(user.session(), "Lamp");
    let place = |user: &User| user.session().tree().world_from_local(user.session().document(), lamp);
    user.bench().navigate(|view| view.zoom(view.focus(), 1.3));
    user.settle();
    let icon = user.at(place(&user).translation);
    user.click_at(icon, PLAIN);
    assert_eq!(user.selection(), ["Lamp"]);

    let handle = user.find("Range handle").center();
    user.drag(handle, handle + vec2(-20.0, 20.0));
    assert!(user.session().values(lamp).number(RANGE) > 1.0);

    user.press(PLAIN, Key::P);
    let spot = DVec3::new(1.0, 0.0, 1.5);
    let at = user.at(spot);
    user.click_at(at, PLAIN);
    let half = (place(&user).translation - spot).normalize()
        + (user.bench().viewpoint.camera.position - spot).normalize();
    assert!(half.normalize().y > 0.999, "{half}");
    user.press(PLAIN, Key::Escape);

    let view = user.bench().viewpoint.camera;
    user.press(PLAIN, Key::Num0);
    let (before, middle) = (place(&user), user.find("Picture").center());
    user.drag(middle, middle + vec2(40.0, 0.0));
    assert!(
        place(&user).translation.abs_diff_eq(before.translation, 1e-5)
            && place(&user).z_axis.dot(before.z_axis) < 0.999
    );
    user.click("Done");
    assert_eq!(user.bench().viewpoint.camera, view);

    let top = first(user.session(), "Стекло 玻璃");
    user.bench().select(vec![lamp, top]);
    user.command("fit light");
    let values = user.session().values(lamp);
    assert_eq!((values.text(KIND), values.pair(SIZE)), ("rect", glam::DVec2::new(1.6, 1.0)));
    assert!(place(&user).translation.abs_diff_eq(TABLE_TOP, 0.01));
}

#[test]
fn gizmos_snap_rotate_and_scale_in_an_orthographic_view() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let table = first(user.session(), "Table");
    user.bench().select(vec![table]);
    [Key::Num7, Key::F].into_iter().for_each(|key| user.press(PLAIN, key));
    user.click("Snap");
    let middle = user.find("Picture").center();
    let value = |user: &User, key| user.session().values(table).vector(key);

    user.press(PLAIN, Key::R);
    user.drag(middle + vec2(60.0, 0.0), middle + vec2(119.0, 0.0));
    assert_eq!(value(&user, SCALE), DVec3::new(2.0, 1.0, 1.0));
    user.press(PLAIN, Key::E);
    user.drag(middle + vec2(51.0, -51.0), middle + vec2(-48.0, -54.0));
    assert_eq!(value(&user, ROTATION), DVec3::Y * 90.0);
    user.press(PLAIN, Key::W);
    user.press(PLAIN, Key::Comma);
    user.drag(middle + vec2(0.0, -50.0), middle + vec2(9.0, -133.0));
    let position = value(&user, POSITION) * 10.0;
    assert!(
        position.x == 0.0 && position.z < -1.0 && position.abs_diff_eq(position.round(), 1e-4),
        "{position}"
    );
}

#[test]
fn a_gizmo_changes_only_its_own_numbers_under_a_stretched_and_turned_parent() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let [table, parent] = ["Table", "Furniture"].map(|name| first(user.session(), name));
    user.bench().emit(command::set(&[parent], SCALE, DVec3::new(2.0, 1.0, 0.5)));
    user.bench().emit(command::set(&[parent], ROTATION, DVec3::Y * 33.0));
    user.bench().select(vec![table]);
    [Key::Num7, Key::F, Key::E].into_iter().for_each(|key| user.press(PLAIN, key));
    user.click("Snap");
    let middle = user.find("Picture").center();
    let values =
        |user: &User| [POSITION, ROTATION, SCALE].map(|key| user.session().values(table).vector(key));
    let towards = |degrees: f32, length: f32| middle + Vec2::angled(-degrees.to_radians()) * length;

    user.drag(towards(45.0, 72.0), towards(90.0, 72.0));
    assert_eq!(values(&user), [DVec3::ZERO, DVec3::Y * 45.0, DVec3::ONE]);
    // Dragged right to the pivot, a snapped scale stops at its smallest step.
    user.press(PLAIN, Key::R);
    user.drag(towards(78.0, 60.0), towards(78.0, 1.0));
    assert_eq!(values(&user), [DVec3::ZERO, DVec3::Y * 45.0, DVec3::new(0.1, 1.0, 1.0)]);

    let before = center(user.session(), table);
    let z = user.find_all("Position")[2].center();
    user.click_at(z, PLAIN);
    user.enter("1.5");
    assert!((center(user.session(), table).distance(before) - 1.5).abs() < 1e-6);
}

#[test]
fn escape_cancels_a_drag_or_typing_and_keeps_the_selection() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let table = first(user.session(), "Table");
    user.bench().select(vec![table]);
    [Key::Num7, Key::F, Key::W].into_iter().for_each(|key| user.press(PLAIN, key));
    let state = |user: &mut User| {
        let (camera, session) = (user.bench().viewpoint.camera, user.session());
        (session.document().clone(), session.history().labels().len(), user.selection(), camera)
    };
    let (before, field) = (state(&mut user), user.find_all("Scale")[0].center());
    for from in [user.find("Picture").center() + vec2(50.0, 0.0), field] {
        user.harness.hover_at(from);
        user.harness.run_steps(2);
        user.button(from, true, PLAIN);
        [15.0, 30.0].into_iter().for_each(|x| user.harness.hover_at(from + vec2(x, 0.0)));
        user.settle();
        assert_ne!(user.session().document(), &before.0);
        user.press(PLAIN, Key::Escape);
        user.harness.hover_at(from + vec2(45.0, 0.0));
        user.button(from + vec2(45.0, 0.0), false, PLAIN);
        user.settle();
        assert_eq!(state(&mut user), before);
    }
    user.click_at(field, PLAIN);
    user.harness.event(Event::Text("7".into()));
    user.press(PLAIN, Key::Escape);
    assert_eq!(state(&mut user), before);
}

#[test]
fn the_view_orbits_the_point_under_the_cursor_flies_and_cuts() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let (top, rotation) = (user.at(TABLE_TOP), user.bench().viewpoint.camera.rotation);
    user.drag(top, top + vec2(70.0, 20.0));
    assert!(user.at(TABLE_TOP).distance(top) < 2.0 && user.bench().viewpoint.camera.rotation != rotation);

    let before = user.bench().viewpoint.camera;
    let right = |pressed| Event::PointerButton {
        pos: top,
        button: PointerButton::Secondary,
        pressed,
        modifiers: PLAIN,
    };
    user.harness.hover_at(top);
    user.harness.event(right(true));
    user.harness.key_down(Key::E);
    user.harness.run_steps(4);
    user.harness.key_up(Key::E);
    user.harness.event(right(false));
    user.settle();
    let step = user.bench().viewpoint.camera.position - before.position;
    assert!(step.y > 0.1 && step.with_y(0.0).length() < 1e-9, "{step}");
    assert!(
        !user.sees("Duplicate") && user.selection().is_empty(),
        "flying opens no menu and selects nothing"
    );

    let top = user.at(TABLE_TOP);
    user.press(PLAIN, Key::C);
    user.click_at(top, PLAIN);
    assert_ne!(user.selection(), ["Table"], "the top is cut away");
}

#[test]
fn the_view_stays_with_what_it_looks_through_in_a_new_export() {
    let project = Project::new(true);
    let mut user = User::open(&project, "room.glb");
    let lamp = first(user.session(), "Lamp");
    user.bench().look_through(lamp);
    user.settle();
    let camera = user.bench().viewpoint.camera;

    // Each time, furniture takes the lamp's place among the nodes.
    for (copies, lit) in [(2, true), (3, false)] {
        user.bench().notice = None;
        project.export_room(&FURNITURE.repeat(copies), lit);
        user.until("the export is read", |user| user.sees("Reloaded room.glb"));
        user.settle();
        let lamp = named(user.session(), "Lamp").first().copied();
        assert_eq!((user.bench().viewpoint.through, lamp.is_some()), (lamp, lit));
        assert_eq!(user.bench().viewpoint.camera.position, camera.position);
    }
}
