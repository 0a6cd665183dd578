//! Seeded runs of commands. Whatever they do, the stage must keep up, undo must restore, and a saved
//! file must give the same document and the same picture.

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, UVec2};
use sconce::command::{self, Command, Session, looks, materials};
use sconce::document::keys::*;
use sconce::document::material_keys::{BASE_COLOR, ROUGHNESS};
use sconce::document::{Entry, Kind};
use sconce::output;
use sconce::stage::{Item, Spot};
use sconce_renderer::Renderer;

use crate::fixture::*;

const NAMES: [&str; 6] = ["Chair", "room", "Key", "灯 \"quoted\" \\ é", "a\nb = [1]", ""];

fn vector(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64())
}

/// Any item, or a piece of a part.
pub fn pick(rng: &mut Rng, session: &Session) -> Item {
    let item = rng.choice(items(session)).unwrap_or(Item::ENVIRONMENT);
    match session.tree().spot(item) {
        Some((placement, spot @ Spot { node, part: Some(part), piece: None })) if rng.bool() => placement
            .item(Spot {
                piece: Some(rng.u32(..placement.source.pieces(node, part).each.len() as u32)),
                ..spot
            }),
        _ => item,
    }
}

pub fn random_command(rng: &mut Rng, session: &Session, room: &std::path::Path) -> Command {
    let (document, tree) = (session.document(), session.tree());
    let [item, other] = [pick(rng, session), pick(rng, session)];
    let light = rng.choice(session.stage().lights(document).map(|it| it.0).collect::<Vec<_>>());
    let material = rng.choice(session.stage().materials(document));
    let look = rng.choice(document.of_kind(Kind::Look).map(|it| it.0).collect::<Vec<_>>());
    let (lights, materials) = (light.as_slice(), material.as_slice());
    match (rng.u32(..20), material, look) {
        (0..=2, ..) => {
            let change = DAffine3::from_rotation_translation(
                DQuat::from_scaled_axis(vector(rng) - 0.5),
                vector(rng) - 0.5,
            );
            command::place("Move", vec![(item, change * tree.world_from_local(document, item))])
        }
        (3, ..) => command::set(&[item], SCALE, DVec3::splat(rng.f64() + 0.5)),
        (4, ..) => command::set(&[item, other], [HIDDEN, LOCKED, CASTS_SHADOW][rng.usize(..3)], rng.bool()),
        (5, ..) => command::set(&[item], NAME, NAMES[rng.usize(..NAMES.len())]),
        (6, ..) => command::reparent(&[item], if rng.u32(..4) == 0 { Item::Root } else { other }),
        (7, ..) => command::duplicate(&[item]),
        (8, ..) => command::delete(&[item]),
        (9, ..) => {
            let light = Entry::new(Kind::Light)
                .with(NAME, "Key")
                .with(KIND, LIGHT_KINDS[rng.usize(..LIGHT_KINDS.len())]);
            command::add(light.with(POSITION, vector(rng) * 3.0).with(INTENSITY, rng.f64() * 9.0))
        }
        (10, ..) => command::set(lights, [SOLO, MUTED][rng.usize(..2)], rng.bool()),
        (11, ..) => command::exclude(lights, &[item], rng.u32(..4) > 0),
        (12, ..) => command::set(materials, BASE_COLOR, vector(rng)),
        (13, Some(material), _) => materials::make_own(&[item], material),
        (14, Some(material), _) => materials::assign(&[item], material),
        (15, _, Some(look)) => looks::switch(look),
        (15 | 16, ..) => looks::save(None, rng.f32()),
        (17, ..) => command::add(Entry::model(room).with(POSITION, vector(rng))),
        (18, Some(material), _) if rng.bool() => command::delete(&[material]),
        (18, ..) => command::reset(&[item], [POSITION, MATERIAL, ROUGHNESS][rng.usize(..3)]),
        _ => command::change_settings("Set", {
            let ev = rng.f32();
            move |settings| settings.exposure.ev = ev
        }),
    }
}

#[test]
fn any_run_of_commands_can_be_undone_saved_and_opened_again() {
    for seed in 0..60 {
        let (mut rng, project) = (Rng::with_seed(seed), Project::new(seed % 2 == 0));
        let mut session = project.open("room.glb");
        let (first_document, first_drawn) = (session.document().clone(), Drawn::of(&session, false));
        for step in 0..40 {
            let command = random_command(&mut rng, &session, &project.path("room.glb"));
            let context = format!("seed {seed}, step {step}: {}", command.label);
            session.apply(command);
            match rng.u32(..10) {
                0 => session
                    .travel(rng.usize(session.history().done().saturating_sub(3)..=session.history().done())),
                1 => session.select(vec![pick(&mut rng, &session)]),
                2 => session.save(&project.path(["a.sconce", "config/../b.sconce"][rng.usize(..2)])).unwrap(),
                _ => {}
            }
            let fresh = Session::quietly(session.document().clone(), None, session.library().clone());
            assert_eq!(fresh.document(), session.document(), "{context}");
            assert_eq!(Drawn::of(&session, false), Drawn::of(&fresh, false), "{context}");
        }
        session.save(&project.path("a.sconce")).unwrap();
        let reopened = project.open("a.sconce");
        assert_eq!(reopened.document(), session.document(), "seed {seed}\n{}", project.read("a.sconce"));
        assert_eq!(Drawn::of(&reopened, false), Drawn::of(&session, false), "seed {seed}");

        let done = session.history().done();
        session.travel(0);
        assert_eq!(
            (session.document(), Drawn::of(&session, false)),
            (&first_document, first_drawn),
            "seed {seed}"
        );
        session.travel(done);
        assert_eq!(
            (session.document(), Drawn::of(&session, false)),
            (reopened.document(), Drawn::of(&reopened, false)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_scene_edited_frame_by_frame_draws_like_its_saved_file() {
    let gpu = gpu();
    let mut renderer = Renderer::new(gpu.clone(), Default::default()).unwrap();
    for seed in 100..103 {
        let (mut rng, project) = (Rng::with_seed(seed), Project::new(true));
        let mut session = project.open("room.glb");
        let mut request = output::request(&session, None, UVec2::new(96, 64));
        request.settings.make_plain();
        request.settings.shadows.resolution = 256;
        command::fix_exposure(&mut request.settings, 0.0);
        let mut draw = |session: &mut Session| {
            renderer.draw_complete(session.scene_mut(), &request).unwrap();
            renderer.read_picture().unwrap().texels
        };
        for _ in 0..5 {
            draw(&mut session);
            (0..5).for_each(|_| session.apply(random_command(&mut rng, &session, &project.path("room.glb"))));
        }
        session.select(Vec::new());
        session.save(&project.path("a.sconce")).unwrap();
        let (edited, reopened) = (draw(&mut session), draw(&mut project.open("a.sconce")));
        let differing =
            edited.iter().zip(&reopened).filter(|(a, b)| !a.abs_diff_eq(**b, 3.0 / 255.0)).count();
        assert!(differing * 200 < edited.len(), "seed {seed}: {differing} pixels differ");
    }
    gpu.check_validation().unwrap();
}
