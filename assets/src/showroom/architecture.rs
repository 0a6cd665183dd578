//! The courtyard: an open arcade on the sunny side, blind ones opposite and at the end, a pergola and a pool.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3, vec3};

use super::forms::{block, joined, lathe, moved, turned};
use super::materials::Finish;
use super::stage::{Stage, at};
use crate::geometry::Source;
use crate::geometry::shapes::sheet;
use crate::model::Transform;

pub const BAY_M: f32 = 3.2;
/// From the middle of the court to the middle of an arcade, across and along.
pub const HALF_WIDTH_M: f32 = 1.5 * BAY_M;
pub const HALF_LENGTH_M: f32 = 3.5 * BAY_M;
pub const WALL_M: f32 = 0.56;
pub const TOP_M: f32 = 4.9;
/// The height at which the arches start.
const SPRING_M: f32 = 2.9;
const ARCH_RADIUS_M: f32 = 1.25;
const TILE_M: f32 = 0.8;
/// Half the pool's width and length, in tiles.
const POOL: [i32; 2] = [2, 5];

/// Places along one side of the court, facing into it: `offset` 0.5 gives bays, and 0 what divides them.
fn along(start: Vec3, yaw: f32, bays: u32, offset: f32) -> impl Iterator<Item = Transform> + Clone {
    let step = Quat::from_rotation_y(yaw) * Vec3::X * BAY_M;
    (0..bays + u32::from(offset == 0.0)).map(move |bay| at(start + step * (bay as f32 + offset), yaw))
}

fn west(offset: f32) -> impl Iterator<Item = Transform> + Clone {
    along(vec3(-HALF_WIDTH_M, 0.0, HALF_LENGTH_M), FRAC_PI_2, 7, offset)
}

pub fn north(offset: f32) -> impl Iterator<Item = Transform> + Clone {
    along(vec3(-HALF_WIDTH_M, 0.0, -HALF_LENGTH_M), 0.0, 3, offset)
}

pub fn east(offset: f32) -> impl Iterator<Item = Transform> + Clone {
    along(vec3(HALF_WIDTH_M, 0.0, -HALF_LENGTH_M), -FRAC_PI_2, 7, offset)
}

pub fn add(stage: &mut Stage) {
    stage.group("Arcades", |stage| {
        let bays = west(0.5).chain(north(0.5)).chain(east(0.5));
        stage.repeat("Arches", [(spandrel(), Finish::Plaster), (dressings(), Finish::Limestone)], bays);
        stage.repeat("Columns", [(column(), Finish::Limestone)], west(0.0).take(7));
        stage.repeat("Piers", [(pier(), Finish::Limestone)], north(0.0).chain(east(0.0).skip(1)));
        let wall = || block(vec3(0.0, 0.0, -0.5), vec3(BAY_M, TOP_M - 0.2, 0.5), 0.002);
        stage.repeat("Red niches", [(wall(), Finish::RedPlaster)], east(0.5));
        stage.repeat("Blue niches", [(wall(), Finish::BluePlaster)], north(0.5));
    });
    stage.group("Pergola", pergola);
    stage.group("Ground", ground);
}

/// The wall above one arch.
fn spandrel() -> Source {
    const STEPS: u32 = 32;
    let (half, top) = (BAY_M / 2.0, TOP_M - 0.2);
    let curve = (0..=STEPS)
        .map(|step| Vec2::from_angle(PI - PI * step as f32 / STEPS as f32) * (ARCH_RADIUS_M + 0.1));
    let lower: Vec<Vec2> = [Vec2::NEG_X * half].into_iter().chain(curve).chain([Vec2::X * half]).collect();
    joined([1.0, -1.0].map(|side: f32| {
        let face = sheet(STEPS + 2, 1, |column, row| {
            let Vec2 { x, y } = lower[column as usize];
            let y = if row == 0 { top } else { SPRING_M + y };
            (vec3(x * side, y, side * (WALL_M / 2.0 - 0.04)), Vec2::new(x, -y))
        });
        face.with_smooth_normals()
    }))
}

/// The stones of one arch, and the cornice above it.
fn dressings() -> Source {
    const STONES: u32 = 15;
    let wedge = |stone: u32| {
        let key = if stone == STONES / 2 { 0.1 } else { 0.0 };
        let length = PI * ARCH_RADIUS_M / STONES as f32;
        let base = vec3((stone as f32 + 0.5) * length, ARCH_RADIUS_M, 0.0);
        let mut wedge = block(base, vec3(length, 0.32 + key, WALL_M + key), 0.012);
        for (point, normal) in wedge.positions.iter_mut().zip(&mut wedge.normals) {
            let bend = Quat::from_rotation_z(FRAC_PI_2 - point.x / ARCH_RADIUS_M);
            (*point, *normal) = (bend * point.with_x(0.0) + Vec3::Y * SPRING_M, bend * *normal);
        }
        wedge
    };
    let courses = [(0.3, 0.08, 0.04), (0.22, 0.1, 0.16), (0.12, 0.12, 0.34)];
    let cornice = courses.map(|(drop, height, overhang)| {
        block(Vec3::Y * (TOP_M - drop), vec3(BAY_M, height, WALL_M + overhang), 0.012)
    });
    joined((0..STONES).map(wedge).chain(cornice))
}

fn column() -> Source {
    let (foot, neck) = (0.36, SPRING_M - 0.36);
    let swell = |step: u32| {
        let t = step as f32 / 12.0;
        Vec2::new(0.245 - 0.04 * (1.0 - t).powi(2), neck + (foot - neck) * t)
    };
    let shaft = lathe(&(0..=12).map(swell).collect::<Vec<_>>(), 160, |angle, _| {
        1.0 - 0.07 * (angle * 10.0).sin().abs()
    });
    let base = [
        [0.2, 0.4],
        [0.27, 0.38],
        [0.3, 0.32],
        [0.25, 0.3],
        [0.26, 0.26],
        [0.34, 0.25],
        [0.34, 0.16],
        [0.25, 0.15],
    ];
    let capital = [
        [0.25, 0.25],
        [0.34, 0.24],
        [0.32, 0.16],
        [0.22, 0.1],
        [0.21, 0.04],
        [0.25, 0.03],
        [0.25, -0.02],
        [0.17, -0.03],
    ];
    joined([
        shaft,
        turned(&base, 48),
        moved(turned(&capital, 48), Vec3::Y * neck),
        block(Vec3::ZERO, vec3(0.72, 0.16, 0.72), 0.015),
        block(Vec3::Y * (SPRING_M - 0.13), vec3(0.76, 0.13, 0.72), 0.012),
    ])
}

fn pier() -> Source {
    const COURSES: u32 = 5;
    let (foot, cap) = (0.3, 0.13);
    let height = (SPRING_M - foot - cap) / COURSES as f32;
    let course =
        |course: u32| block(Vec3::Y * (foot + height * course as f32), vec3(0.7, height, WALL_M), 0.012);
    let ends = [(0.0, foot), (SPRING_M - cap, cap)]
        .map(|(y, height)| block(Vec3::Y * y, vec3(0.8, height, WALL_M + 0.1), 0.015));
    joined((0..COURSES).map(course).chain(ends))
}

fn pergola(stage: &mut Stage) {
    let beam = block(Vec3::Y * TOP_M, vec3(2.0 * HALF_WIDTH_M + 1.6, 0.26, 0.16), 0.012);
    let beams = (1..8).map(|beam| at(Vec3::Z * (beam as f32 * BAY_M - HALF_LENGTH_M), 0.0));
    stage.repeat("Beams", [(beam, Finish::Cedar)], beams);
    let rail = block(Vec3::Y * (TOP_M + 0.26), vec3(2.0 * HALF_LENGTH_M + 0.6, 0.12, 0.1), 0.01);
    stage.repeat("Rails", [(rail, Finish::Cedar)], [1.2, HALF_WIDTH_M].map(|x| at(Vec3::X * x, FRAC_PI_2)));
    let slat = block(vec3(3.0, TOP_M + 0.38, 0.0), vec3(4.8, 0.09, 0.11), 0.008);
    let slats = (-28..=28).map(|slat| at(Vec3::Z * slat as f32 * BAY_M / 8.0, 0.0));
    stage.repeat("Slats", [(slat, Finish::Cedar)], slats);
}

fn ground(stage: &mut Stage) {
    let cells = (-10..8).flat_map(|x| (-16..16).map(move |z| (x, z)));
    let paved = cells.filter(|(x, z)| !(-POOL[0]..POOL[0]).contains(x) || !(-POOL[1]..POOL[1]).contains(z));
    let mut random = fastrand::Rng::with_seed(1);
    for (name, finish, parity) in [("Cream tiles", Finish::PaleTile, 0), ("Rose tiles", Finish::RoseTile, 1)]
    {
        let places = paved.clone().filter(|(x, z)| (x + z) & 1 == parity).map(|(x, z)| {
            at(vec3(x as f32 + 0.5, 0.0, z as f32 + 0.5) * TILE_M, FRAC_PI_2 * f32::from(random.u8(..4)))
        });
        stage.repeat(name, [(block(Vec3::NEG_Y * 0.4, vec3(TILE_M, 0.4, TILE_M), 0.006), finish)], places);
    }

    let parapet = joined([
        block(Vec3::NEG_Y * 0.4, vec3(BAY_M, 1.1, 0.3), 0.01),
        block(Vec3::Y * 0.7, vec3(BAY_M, 0.1, 0.42), 0.015),
    ]);
    let edge = along(vec3(-10.0 * TILE_M, 0.0, 4.0 * BAY_M), FRAC_PI_2, 8, 0.5);
    stage.repeat("Parapet", [(parapet, Finish::Limestone)], edge);

    let [half_x, half_z] = POOL.map(|tiles| tiles as f32 * TILE_M);
    let sides = (-POOL[1]..POOL[1]).flat_map(|z| {
        [-1.0, 1.0].map(|side| at(vec3(side * (half_x - 0.15), 0.0, (z as f32 + 0.5) * TILE_M), FRAC_PI_2))
    });
    let ends = (-POOL[0]..POOL[0]).flat_map(|x| {
        [-1.0, 1.0].map(|side| at(vec3((x as f32 + 0.5) * TILE_M, 0.0, side * (half_z + 0.16)), 0.0))
    });
    let coping = block(Vec3::NEG_Y * 0.1, vec3(TILE_M, 0.24, 0.32), 0.02);
    stage.repeat("Pool edge", [(coping, Finish::Limestone)], sides.chain(ends));
    let water = block(Vec3::NEG_Y * 0.2, vec3(half_x * 2.0 - 0.2, 0.27, half_z * 2.0 + 0.2), 0.001);
    stage.single("Water", [(water, Finish::Water)], Transform::IDENTITY);
}
