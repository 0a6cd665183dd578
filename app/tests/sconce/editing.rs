//! Commands, and edits that outlast a new export of their model.

use glam::{DAffine3, DVec3};
use sconce::command::{self, Session, looks, materials};
use sconce::document::keys::*;
use sconce::document::material_keys::ROUGHNESS;
use sconce::document::{Entry, Kind};
use sconce::stage::{Item, Library, Need};

use crate::fixture::*;

fn shift(session: &mut Session, item: Item, by: DVec3) {
    let moved = DAffine3::from_translation(by) * session.tree().world_from_local(session.document(), item);
    session.apply(command::place("Move", vec![(item, moved)]));
}

fn reload(session: &mut Session, project: &Project) {
    let mut library = Library::default();
    _ = library.load(&Need::Model(project.path("room.glb")), &Default::default(), None);
    session.absorb(library, None);
}

fn intensities(session: &Session) -> Vec<f32> {
    let stage = session.stage();
    stage
        .lights(session.document())
        .map(|(_, index)| stage.scene.lights[index as usize].light.intensity)
        .collect()
}

#[test]
fn only_a_scene_with_no_light_gets_a_sun_and_a_deleted_one_stays_deleted() {
    assert_eq!(intensities(&Project::new(true).open("room.glb")), [20.0]);
    let project = Project::new(false);
    let mut session = project.open("room.glb");
    assert!(!session.is_modified());
    session.apply(command::delete(&[first(&session, "Sun")]));
    session.save(&project.path("dark.sconce")).unwrap();
    assert_eq!(intensities(&project.open("dark.sconce")), [0.0; 0]);
}

#[test]
fn a_drag_is_one_step_and_moving_back_leaves_no_edit() {
    let mut session = Project::new(true).open("room.glb");
    let (table, before) = (first(&session, "Table"), session.document().clone());
    for step in 1..=5 {
        session.continue_gesture(command::set(&[table], POSITION, DVec3::X * f64::from(step)));
    }
    assert_eq!((session.history().done(), center(&session, table).x), (1, 5.0));
    session.apply(command::set(&[table], POSITION, DVec3::ZERO));
    assert_eq!((session.history().done(), session.document()), (2, &before));
}

#[test]
fn a_piece_moves_hides_and_changes_material_by_itself() {
    let mut session = Project::new(true).open("room.glb");
    let (left, right) = (leg(&session, -1.0), leg(&session, 1.0));
    session.select(vec![left, right]);
    let (was_left, was_right) = (center(&session, left), center(&session, right));
    session.apply(command::set(&[left], ROTATION, DVec3::Y * 90.0));
    assert!(center(&session, left).abs_diff_eq(was_left, 1e-6), "it turns about its own middle");
    shift(&mut session, left, DVec3::Z);
    assert!(center(&session, left).abs_diff_eq(was_left + DVec3::Z, 1e-6));
    assert_eq!(center(&session, right), was_right);

    session.apply(materials::make_own(&[left], material(&session, "Oak")));
    session.apply(command::set(&[material(&session, "Oak copy")], ROUGHNESS, 0.125));
    let roughness =
        |item| session.stage().material(session.stage().material_of(item).unwrap()).unwrap().roughness;
    assert_eq!((roughness(left), roughness(right)), (0.125, 0.5));
    session.apply(command::set(&[right], HIDDEN, true));
    assert!(session.stage().bounds_of(&[right]).is_empty() && !session.stage().bounds_of(&[left]).is_empty());
}

#[test]
fn a_new_parent_moves_nothing_until_it_moves() {
    let mut session = Project::new(true).open("room.glb");
    let (chair, table, group) =
        (first(&session, "Chair"), first(&session, "Table"), first(&session, "Furniture"));
    session.apply(command::set(&[table], ROTATION, DVec3::new(10.0, 40.0, 0.0)));
    let before = Drawn::of(&session, false);
    session.apply(command::reparent(&[chair], table));
    session.apply(command::reparent(&[group], chair));
    assert_eq!((session.history().done(), Drawn::of(&session, false)), (2, before), "a cycle is refused");
    let was = center(&session, chair);
    shift(&mut session, table, DVec3::Y);
    assert!(center(&session, chair).abs_diff_eq(was + DVec3::Y, 1e-5));
}

#[test]
fn a_duplicate_starts_like_its_original_and_goes_its_own_way() {
    let mut session = Project::new(true).open("room.glb");
    let (left, table) = (leg(&session, -1.0), first(&session, "Table"));
    shift(&mut session, left, DVec3::X * -2.0);
    let bounds = session.stage().bounds_of(&[table]);
    session.apply(command::duplicate(&[table]));
    let copy = first(&session, "Table 2");
    assert_eq!((session.selection(), session.stage().bounds_of(&[copy])), (&[copy][..], bounds));
    shift(&mut session, copy, DVec3::Y);
    assert_eq!(session.stage().bounds_of(&[table]), bounds);
    assert!(center(&session, copy).abs_diff_eq(bounds.center() + DVec3::Y, 1e-6));
}

#[test]
fn stops_solo_and_mute_set_what_shines() {
    let mut session = Project::new(true).open("room.glb");
    session
        .apply(command::add(Entry::new(Kind::Light).with(NAME, "Key").with(INTENSITY, 5.0).with(STOPS, 2.0)));
    let (key, lamp) = (first(&session, "Key"), first(&session, "Lamp"));
    assert_eq!(intensities(&session), [20.0, 20.0]);
    session.apply(command::set(&[key], SOLO, true));
    assert_eq!(intensities(&session), [20.0, 0.0]);
    session.apply(command::delete(&[key]));
    assert_eq!(intensities(&session), [20.0]);
    session.apply(command::set(&[lamp], MUTED, true));
    assert_eq!(intensities(&session), [0.0]);
}

#[test]
fn switching_looks_loses_no_lighting() {
    let mut session = Project::new(true).open("room.glb");
    let lamp = first(&session, "Lamp");
    session.apply(looks::save(None, 1.5));
    let day = looks::current(session.document()).unwrap();
    session.apply(command::set(&[lamp], INTENSITY, 2.0));
    assert_eq!(looks::current(session.document()), None);
    session.apply(looks::switch(day));
    assert_eq!((intensities(&session), session.document().settings().exposure.ev), (vec![20.0], 1.5));
    let (kept, _) = session.document().of_kind(Kind::Look).last().unwrap();
    session.apply(looks::switch(kept));
    assert_eq!((intensities(&session), session.document().of_kind(Kind::Look).count()), (vec![2.0], 2));
}

#[test]
fn edits_follow_their_objects_through_a_new_export() {
    let project = Project::new(true);
    let mut session = project.open("room.glb");
    let ([left, right, table], leg) = (FURNITURE, leg(&session, 1.0));
    session.apply(command::set(&[named(&session, "Chair")[1]], NAME, "Right chair"));
    session.apply(command::set(&[leg], NAME, "Right leg"));
    session.apply(command::set(&[first(&session, "Table")], NAME, "Dining table"));
    session.select(vec![first(&session, "Right chair")]);
    let document = session.document().clone();

    project.export_room(
        &[("Table", TABLE, [0.0, 0.0, 2.0]), table, right, ("Chair", CHAIR, [0.0, 0.3, 1.0]), left],
        true,
    );
    reload(&mut session, &project);
    assert_eq!(session.tree().problems(), []);
    assert_eq!(session.selection(), named(&session, "Right chair"));
    let at = |name| center(&session, first(&session, name)).with_y(0.0);
    assert_eq!(
        [at("Right chair"), at("Right leg"), at("Dining table")],
        [(1.5, -0.5), (0.5, -0.5), (0.0, -0.5)].map(|(x, z)| DVec3::new(x, 0.0, z))
    );

    project.export_room(&[left, table], true);
    reload(&mut session, &project);
    assert_eq!(named(&session, "Right chair"), [], "the other chair must not inherit it");
    assert!(session.tree().problems()[0].message.starts_with("node 'Chair' is no longer in 'room'"));
    assert_eq!(session.document(), &document);

    project.write("room.glb", b"glTF half written");
    reload(&mut session, &project);
    assert_eq!(named(&session, "Dining table").len(), 1, "a broken export leaves the last good one");
    project.export_room(&FURNITURE, true);
    reload(&mut session, &project);
    assert_eq!((session.tree().problems(), named(&session, "Right chair").len()), (&[][..], 1));
}

#[test]
fn a_bookmark_keeps_its_exposure_and_follows_a_darker_look() {
    let mut session = Project::new(true).open("room.glb");
    let expose = |session: &mut Session, ev| {
        session.apply(command::change_settings("Set", move |it| command::fix_exposure(it, ev)))
    };
    let kept = |session: &Session| sconce::output::camera_exposure(session, first(session, "View 1"));
    session.apply(command::add_bookmark(sconce::output::overview(&session, 1.0, None), 2.0));
    expose(&mut session, -1.0);
    session.apply(looks::save(None, 0.0));
    let day = looks::current(session.document()).unwrap();
    assert_eq!(kept(&session), Some(2.0));
    expose(&mut session, 5.0);
    session.apply(looks::save(None, 0.0));
    assert_eq!(kept(&session), Some(8.0));
    session.apply(looks::switch(day));
    assert_eq!(kept(&session), Some(2.0));
}
