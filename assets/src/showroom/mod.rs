//! The scene that opens when no file is given: an arcaded courtyard in evening sun, made by code.

mod architecture;
mod exhibits;
mod forms;
mod materials;
mod noise;
mod plants;
mod stage;

use glam::Vec3;

use crate::light::{Light, LightKind};
use crate::model::Model;
use stage::{Stage, aimed};

pub fn build() -> Model {
    let mut stage = Stage::default();
    stage.group("Cameras", |stage| {
        stage.camera("Courtyard", Vec3::new(-0.8, 1.6, 5.2), Vec3::new(0.55, 2.05, -6.0), 44.0);
        stage.camera("Brass knot", Vec3::new(-0.2, 1.6, -0.9), Vec3::new(0.75, 1.85, -5.6), 36.0);
        stage.camera("Arcade", Vec3::new(1.9, 1.5, 2.9), Vec3::new(4.4, 2.1, -2.4), 46.0);
    });
    let sun = Light {
        color: Vec3::new(1.0, 0.8, 0.58),
        shadows: Some(true),
        ..Light::new("Sun", LightKind::SUN, 3600.0)
    };
    stage.light(sun, aimed(Vec3::new(-8.0, 4.6, 5.2), Vec3::ZERO));
    architecture::add(&mut stage);
    exhibits::add(&mut stage);
    plants::add(&mut stage);
    stage.finish()
}
