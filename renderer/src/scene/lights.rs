//! Lights on the GPU.

use glam::{DVec3, Vec2, Vec3};
use sconce_assets::light::LightKind;

use super::mirror::Mirror;
use super::{PlacedLight, Table, split};
use crate::Result;
use crate::frame::Frame;
use crate::shader::shared;

shared! {
    pub struct LightData {
        position_high: Vec3,
        /// Where it fades to nothing; 0 if it never does.
        range_m: f32,
        position_low: Vec3,
        kind: u32,
        /// Colour times lux or candela.
        intensity: Vec3,
        excludes: u32,
        /// Where it shines, or its axis.
        direction: Vec3,
        /// A spot's falloff is `cosine * cone.x + cone.y`, clamped and squared.
        cone: Vec2,
        /// Its local X.
        right: Vec3,
        /// Half a rectangle's sides, or a radius and half a length. A sun's radius is an angle.
        half_size: Vec2,
        /// Keeps the size a multiple of 16 bytes, for wide loads.
        spare: Vec2,
    }
    /// Gives no light.
    const LIGHT_OFF: u32 = 0;
    const LIGHT_SUN: u32 = 1;
    /// A point, spot or sphere.
    const LIGHT_ROUND: u32 = 2;
    const LIGHT_TUBE: u32 = 3;
    const LIGHT_RECT: u32 = 4;
}

fn strength(placed: &PlacedLight) -> f32 {
    let valid =
        placed.position.is_finite() && placed.rotation.is_finite() && placed.light.range_m != Some(0.0);
    let strength = placed.light.intensity * placed.light.color.max_element();
    if valid && strength.is_finite() { strength.max(0.0) } else { 0.0 }
}

fn is_sun(placed: &PlacedLight) -> bool {
    matches!(placed.light.kind, LightKind::Sun { .. })
}

fn record(placed: &PlacedLight) -> LightData {
    let light = &placed.light;
    let (kind, half_size) = match light.kind {
        _ if strength(placed) == 0.0 => return LightData { kind: LIGHT_OFF, ..LightData::default() },
        LightKind::Sun { angular_diameter_rad } => (LIGHT_SUN, Vec2::X * angular_diameter_rad * 0.5),
        LightKind::Point | LightKind::Spot { .. } => (LIGHT_ROUND, Vec2::ZERO),
        LightKind::Sphere { radius_m } | LightKind::Tube { radius_m, length_m: 0.0 } => {
            (LIGHT_ROUND, Vec2::X * radius_m)
        }
        LightKind::Line { length_m: 0.0 } => (LIGHT_ROUND, Vec2::ZERO),
        LightKind::Tube { radius_m, length_m } => (LIGHT_TUBE, Vec2::new(radius_m, length_m * 0.5)),
        LightKind::Line { length_m } => (LIGHT_TUBE, Vec2::Y * length_m * 0.5),
        LightKind::Rect { size_m } => (LIGHT_RECT, size_m * 0.5),
    };
    let cone = match light.kind {
        LightKind::Spot { inner_rad, outer_rad } => {
            let scale = (inner_rad.cos() - outer_rad.cos()).max(0.001).recip();
            Vec2::new(scale, -outer_rad.cos() * scale)
        }
        _ => Vec2::Y,
    };
    let (position_high, position_low) = split(placed.position);
    LightData {
        position_high,
        range_m: light.range_m.filter(|range| range.is_finite()).unwrap_or(0.0),
        position_low,
        kind,
        intensity: light.color.max(Vec3::ZERO) * light.intensity,
        excludes: placed.excludes,
        direction: placed.direction().as_vec3(),
        cone,
        right: (placed.rotation * DVec3::X).as_vec3(),
        half_size: half_size.abs(),
        spare: Vec2::ZERO,
    }
}

/// What passes need to know about the lights without visiting them.
#[derive(Clone, Default)]
pub struct LightSummary {
    /// The indices of the suns that shine, brightest first.
    pub suns: Vec<u32>,
    /// How many other lights shine, and their candela added up.
    pub local_count: u32,
    pub local_candela: f32,
    pub any_excludes: bool,
}

pub struct Lights {
    pub records: Mirror<LightData>,
    pub summary: LightSummary,
}

impl Lights {
    pub fn new(frame: &Frame) -> Result<Self> {
        Ok(Self { records: Mirror::new(frame, "lights")?, summary: LightSummary::default() })
    }

    pub fn update(&mut self, frame: &mut Frame, table: &mut Table<PlacedLight>) -> Result<()> {
        let runs = table.take_changes();
        if runs.is_empty() && self.records.buffer().count() as usize == table.len() {
            return Ok(());
        }
        let mut summary = LightSummary::default();
        for (index, placed) in (0..).zip(table.iter()).filter(|(_, placed)| strength(placed) > 0.0) {
            summary.any_excludes |= placed.excludes != 0;
            if is_sun(placed) {
                summary.suns.push(index);
            } else {
                summary.local_count += 1;
                summary.local_candela += strength(placed);
            }
        }
        summary.suns.sort_by(|a, b| strength(&table[*b as usize]).total_cmp(&strength(&table[*a as usize])));
        self.summary = summary;
        self.records.update(frame, table.len(), &runs, |index| record(&table[index]))
    }
}
