//! Sculptures, vases and the wall lamps.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::architecture::{WALL_M, east, north};
use super::forms::{block, joined, lathe, moved, rounded, tube, turned};
use super::materials::Finish;
use super::stage::{Stage, at};
use crate::geometry::{Source, shapes};
use crate::light::{Light, LightKind};

pub fn add(stage: &mut Stage) {
    stage.group("Sculptures", |stage| {
        let pieces = [
            (
                "Brass knot",
                knot(),
                Finish::Brass,
                vec3(0.0, 0.0, -5.5),
                vec3(1.6, 0.85, 0.9),
                Finish::GreenMarble,
            ),
            (
                "Marble flame",
                flame(),
                Finish::WhiteMarble,
                vec3(2.7, 0.0, -1.9),
                vec3(0.7, 0.7, 0.7),
                Finish::GreenMarble,
            ),
            (
                "Copper urchin",
                urchin(),
                Finish::Copper,
                vec3(-2.55, 0.0, -2.6),
                vec3(0.6, 1.0, 0.6),
                Finish::WhiteMarble,
            ),
        ];
        for (name, shape, finish, position, size, stone) in pieces {
            stage.single(&format!("{name} plinth"), [(plinth(size), stone)], at(position, 0.0));
            stage.children(|stage| stage.single(name, [(shape, finish)], at(Vec3::Y * size.y, -0.2)));
        }
    });
    stage.group("Vases", |stage| {
        let size = vec3(0.52, 0.9, 0.52);
        let stand = stage.mesh("Vase stand", [(moved(plinth(size), Vec3::Z * 0.1), Finish::WhiteMarble)]);
        let vases = [
            stage.mesh("Celadon vase", [(vase(0.3, 0.95, 18.0, 3.0), Finish::Celadon)]),
            stage.mesh("Porcelain vase", [(vase(0.23, 1.15, 12.0, -6.0), Finish::Porcelain)]),
            stage.mesh("Cobalt vase", [(vase(0.33, 0.85, 24.0, 0.0), Finish::Cobalt)]),
        ];
        for (niche, vase) in east(0.5).zip(vases.iter().cycle()) {
            stage.place(stand, niche);
            stage.children(|stage| stage.place(*vase, at(vec3(0.0, size.y, 0.1), 0.0)));
        }
    });
    stage.group("Sconces", sconces);
}

fn plinth(size: Vec3) -> Source {
    let slab = |y: f32, height: f32| block(Vec3::Y * y, size.with_y(height), 0.012);
    joined([
        slab(0.0, 0.1),
        block(Vec3::Y * 0.1, size - vec3(0.1, 0.16, 0.1), 0.008),
        slab(size.y - 0.06, 0.06),
    ])
}

/// An upright trefoil of twisted rope.
fn knot() -> Source {
    let spine = |t: f32| {
        let (round, through) = (Vec2::from_angle(2.0 * TAU * t + PI / 2.0), Vec2::from_angle(3.0 * TAU * t));
        let outward = (round * through.x).extend(through.y);
        (round.extend(0.0) * 0.66 + outward * 0.32 + Vec3::Y * 0.94, outward)
    };
    tube([900, 56], true, spine, |t, angle| {
        0.135 + 0.035 * (2.5 * angle + 10.0 * TAU * t).sin().abs().powf(0.7)
    })
}

fn flame() -> Source {
    let outline = [
        [0.0, 1.75],
        [0.05, 1.5],
        [0.2, 1.1],
        [0.36, 0.6],
        [0.26, 0.22],
        [0.1, 0.06],
        [0.22, 0.0],
        [0.0, 0.0],
    ];
    lathe(&rounded(&outline, 4), 180, |angle, y| {
        1.0 + 0.3 * (5.0 * angle + y * 9.0).sin() * (y * 4.0).min(1.0)
    })
}

/// A ball with knobs on two families of spirals.
fn urchin() -> Source {
    let mut ball = shapes::sphere(1.0, 220);
    for point in &mut ball.positions {
        let (longitude, height) = (point.x.atan2(point.z), point.y.clamp(-0.999, 0.999).atanh());
        let knobs = (6.0 * (longitude + height)).sin() * (6.0 * (longitude - height)).sin();
        *point =
            *point * (0.38 + 0.07 * knobs.abs() * (1.0 - point.y * point.y).max(0.0).sqrt()) + Vec3::Y * 0.37;
    }
    Source { uvs: Default::default(), ..ball }.with_smooth_normals()
}

fn vase(radius: f32, height: f32, ribs: f32, twist: f32) -> Source {
    let outline = [
        [0.0, 0.8],
        [0.25, 0.85],
        [0.45, 1.0],
        [0.58, 1.0],
        [0.25, 0.86],
        [0.35, 0.76],
        [1.1, 0.62],
        [0.9, 0.25],
        [0.4, 0.04],
        [0.55, 0.0],
        [0.0, 0.0],
    ];
    let profile: Vec<Vec2> =
        rounded(&outline, 3).iter().map(|point| *point * Vec2::new(radius, height)).collect();
    let ribbed =
        |angle: f32, y: f32| 1.0 + 0.03 * (ribs * angle + twist * 3.0 * y).sin() * (y / height * PI).sin();
    Source { uvs: Default::default(), ..lathe(&profile, 120, ribbed) }
}

fn sconces(stage: &mut Stage) {
    let (wall, globe) = (vec3(0.0, 2.05, WALL_M / 2.0), vec3(0.0, 2.3, WALL_M / 2.0 + 0.26));
    let rose = turned(&[[0.0, 0.05], [0.03, 0.05], [0.04, 0.02], [0.09, 0.025], [0.095, 0.0]], 32);
    let cup = turned(
        &[[0.06, -0.08], [0.085, -0.09], [0.06, -0.14], [0.015, -0.15], [0.025, -0.19], [0.0, -0.2]],
        32,
    );
    let bend = |t: f32| {
        (wall + vec3(0.0, 0.07 * t - 0.13 * (t * PI).sin() * t, 0.26 * (t * PI / 2.0).sin()), Vec3::X)
    };
    let mut brass = joined([moved(cup, globe), tube([20, 10], false, bend, |_, _| 0.012)]);
    brass.append(&rose, Affine3A::from_rotation_translation(Quat::from_rotation_x(PI / 2.0), wall));
    let mesh = stage
        .mesh("Sconce", [(brass, Finish::Brass), (moved(shapes::sphere(0.125, 40), globe), Finish::Opal)]);

    for (pier, number) in north(0.0).skip(1).take(2).chain(east(0.0).skip(1)).zip(1..) {
        // The light is inside its globe, which would shadow it.
        let lamp = Light::new(format!("Lamp {number}"), LightKind::Sphere { radius_m: 0.12 }, 220.0);
        let lamp = Light { color: vec3(1.0, 0.6, 0.28), range_m: Some(7.0), shadows: Some(false), ..lamp };
        stage.place(mesh, pier);
        stage.children(|stage| stage.light(lamp, at(globe, 0.0)));
    }
}
