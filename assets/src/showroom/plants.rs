//! Orange trees, climbing flowers, cypresses and the hills beyond.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3, vec3};

use super::architecture::{BAY_M, HALF_LENGTH_M, HALF_WIDTH_M, TOP_M};
use super::forms::{joined, lathe, moved, tube, turned};
use super::materials::Finish;
use super::noise::fractal;
use super::stage::{Stage, at};
use crate::geometry::{Source, shapes};
use crate::model::Transform;

const GREENS: [Vec3; 2] = [vec3(0.035, 0.1, 0.015), vec3(0.17, 0.29, 0.04)];
const DARK_GREENS: [Vec3; 2] = [vec3(0.018, 0.05, 0.018), vec3(0.07, 0.13, 0.03)];
const MAGENTAS: [Vec3; 2] = [vec3(0.5, 0.015, 0.14), vec3(0.85, 0.1, 0.36)];

pub fn add(stage: &mut Stage) {
    let random = &mut Rng::with_seed(7);
    stage.group("Plants", |stage| {
        let tree = stage.mesh("Orange tree", orange_tree(random));
        for (x, z) in [(-2.2, -9.2), (2.6, -7.6), (3.4, 4.8), (-3.6, 8.6)] {
            stage.place(tree, at(vec3(x, 0.0, z), random.f32() * TAU));
        }
        let vines = [(-1.0, 1.0), (1.0, 2.0), (-1.0, 3.0), (1.0, 4.0), (-1.0, 5.0), (1.0, 6.0)].map(
            |(side, beam): (f32, f32)| {
                at(
                    vec3(side * (HALF_WIDTH_M - 0.45), TOP_M + 0.1, beam * BAY_M - HALF_LENGTH_M),
                    side.max(0.0) * PI,
                )
            },
        );
        stage.repeat("Bougainvillea", [(vine(random), Finish::Leaves)], vines);
        let cypress = cypress(random);
        let rows = [
            (-3.2, -16.0),
            (-0.9, -18.5),
            (2.8, -15.5),
            (-8.5, -17.0),
            (-11.5, -22.0),
            (-15.0, -27.0),
            (-19.0, -20.0),
            (9.0, -14.0),
            (-14.0, -12.0),
            (-26.0, -9.0),
            (-29.0, -13.0),
        ];
        let rows = rows.map(|(x, z)| Transform {
            scale: DVec3::splat(0.85 + 0.3 * random.f64()),
            ..at(vec3(x, -0.3, z), random.f32() * TAU)
        });
        stage.repeat("Cypresses", cypress, rows);
        stage.single("Hills", [(hills(), Finish::Meadow)], Transform::IDENTITY);
    });
}

fn direction(random: &mut Rng) -> Vec3 {
    let (y, round) = (random.f32() * 2.0 - 1.0, Vec2::from_angle(random.f32() * TAU));
    let ring = round * (1.0 - y * y).sqrt();
    vec3(ring.x, y, ring.y)
}

/// Adds one folded leaf that roughly faces `facing`.
fn leaf(foliage: &mut Source, random: &mut Rng, center: Vec3, facing: Vec3, length: f32, colors: [Vec3; 2]) {
    let normal = (facing + direction(random) * 0.9).normalize_or(Vec3::Y);
    let along = normal.cross(direction(random)).normalize_or(Vec3::X) * length / 2.0;
    let (across, fold) = (normal.cross(along) * 0.55, normal * length * 0.1);
    let first = foliage.positions.len() as u32;
    foliage.positions.extend([-along, fold - across, along, fold + across].map(|corner| center + corner));
    foliage.normals.extend([normal; 4]);
    foliage.colors.extend([colors[0].lerp(colors[1], random.f32()).extend(1.0); 4]);
    foliage.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

fn branch(from: Vec3, to: Vec3, radius: f32) -> Source {
    let spine = |t: f32| (from.lerp(to, t) + vec3(0.03, 0.0, 0.02) * (t * TAU).sin(), Vec3::X);
    tube([10, 8], false, spine, |t, _| radius * (1.0 - 0.35 * t))
}

fn orange_tree(random: &mut Rng) -> [(Source, Finish); 4] {
    let pot = [
        [0.0, 0.56],
        [0.36, 0.56],
        [0.37, 0.66],
        [0.45, 0.67],
        [0.45, 0.58],
        [0.39, 0.57],
        [0.4, 0.35],
        [0.27, 0.04],
        [0.3, 0.0],
        [0.0, 0.0],
    ];
    let (fork, crown) = (Vec3::Y * 1.5, Vec3::Y * 2.05);
    let (mut wood, mut leaves, mut fruit) =
        (vec![branch(Vec3::Y * 0.5, fork, 0.05)], Source::default(), Vec::new());
    for _ in 0..36 {
        let outward = direction(random);
        let tuft = crown + outward * vec3(0.55, 0.46, 0.55);
        wood.push(branch(fork, tuft, 0.016));
        fruit.push(moved(
            shapes::sphere(0.045, 12),
            tuft + (outward + direction(random) * 0.5).normalize() * 0.23,
        ));
        for _ in 0..130 {
            let offset = direction(random) * 0.27 * random.f32().sqrt();
            leaf(&mut leaves, random, tuft + offset, outward * 0.6 + Vec3::Y * 0.5, 0.11, GREENS);
        }
    }
    [
        (turned(&pot, 48), Finish::Terracotta),
        (joined(wood), Finish::Bark),
        (leaves, Finish::Leaves),
        (joined(fruit), Finish::Orange),
    ]
}

/// Runs along +X, and hangs in strands that are longest at the start.
fn vine(random: &mut Rng) -> Source {
    let mut foliage = Source::default();
    for _ in 0..70 {
        let reach = random.f32().powi(2);
        let top = vec3(reach * 3.2, 0.2, (random.f32() - 0.5) * (2.2 - 2.0 * reach.sqrt()));
        let drop = 0.25 + 1.5 * random.f32().powi(2) * (1.0 - reach);
        let flowering = random.f32();
        for _ in 0..(drop * 150.0) as u32 {
            let fall = random.f32();
            let center = top - Vec3::Y * drop * fall + direction(random) * (0.2 - 0.16 * fall);
            let colors = if random.f32() < flowering { MAGENTAS } else { GREENS };
            leaf(&mut foliage, random, center, Vec3::Y * 0.3, 0.09, colors);
        }
    }
    foliage
}

fn cypress(random: &mut Rng) -> [(Source, Finish); 2] {
    const HEIGHT_M: f32 = 10.0;
    let radius = |t: f32| 1.05 * (t.powf(0.6) * PI).sin().max(0.0).powf(0.8);
    let mut foliage = Source::default();
    for _ in 0..9000 {
        let (t, outward) = (random.f32(), direction(random).with_y(0.0).normalize_or(Vec3::X));
        let lumps = 0.9 + 0.3 * fractal(Vec2::new(outward.x.atan2(outward.z) / TAU, t), [8, 16], 2, 11);
        leaf(
            &mut foliage,
            random,
            outward * radius(t) * lumps + Vec3::Y * t * HEIGHT_M,
            outward,
            0.24,
            DARK_GREENS,
        );
    }
    let core: Vec<Vec2> = (0..=16)
        .rev()
        .map(|step| step as f32 / 16.0)
        .map(|t| Vec2::new(radius(t) * 0.6, t * HEIGHT_M * 0.97))
        .collect();
    [(foliage, Finish::Leaves), (lathe(&core, 12, |_, _| 1.0), Finish::Bark)]
}

/// Level around the court, and rising gently further out.
fn hills() -> Source {
    const RADIUS_M: f32 = 90.0;
    let land = shapes::sheet(96, 32, |column, row| {
        let distance = row as f32 / 32.0;
        let point = shapes::around(column, 96) * distance * RADIUS_M;
        let flat = Vec2::new(point.x, point.z);
        let swell = ((distance - 0.35).max(0.0) / 0.65 * PI).sin().powi(2);
        (point.with_y(swell * (3.0 + 4.0 * fractal(flat / RADIUS_M / 2.0, [8, 8], 3, 10)) - 0.3), flat)
    });
    land.with_smooth_normals()
}
