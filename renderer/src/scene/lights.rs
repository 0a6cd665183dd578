//! Lights on the GPU.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use sconce_assets::light::LightKind;

use super::mirror::Mirror;
use super::textures::TextureUpload;
use super::{LightTexture, PlacedLight, Shaping, Table, split};
use crate::Result;
use crate::frame::{Frame, Uploader};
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
        /// One more than the slots of its profile and of its slide, or 0, as two u16.
        textures: u32,
        /// Its first plane, and in the top byte their number. They are in world axes, from the light.
        hull: u32,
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
        LightKind::Rect { size_m } => {
            (LIGHT_RECT, (size_m.abs() * 0.5).max(Vec2::splat(size_m.length() * 1e-3)))
        }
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
        textures: 0,
        hull: 0,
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
    pub any_sized: bool,
    pub any_shaped: bool,
    /// The other lights that cast shadows, and those that leave it to the settings.
    pub casters: Vec<u32>,
    pub undecided_casters: Vec<u32>,
}

impl LightSummary {
    fn new(lights: &[PlacedLight]) -> Self {
        let mut summary = Self::default();
        for (index, placed) in (0..).zip(lights).filter(|(_, placed)| strength(placed) > 0.0) {
            summary.any_excludes |= placed.excludes != 0;
            if is_sun(placed) {
                summary.suns.push(index);
                continue;
            }
            summary.local_count += 1;
            summary.local_candela += strength(placed);
            summary.any_sized |= !matches!(placed.light.kind, LightKind::Point | LightKind::Spot { .. });
            summary.any_shaped |= placed.shaping != Shaping::default();
            match placed.light.shadows {
                Some(true) => summary.casters.push(index),
                Some(false) => {}
                None => summary.undecided_casters.push(index),
            }
        }
        summary
            .suns
            .sort_by(|a, b| strength(&lights[*b as usize]).total_cmp(&strength(&lights[*a as usize])));
        summary
    }
}

pub struct Lights {
    pub records: Mirror<LightData>,
    pub planes: Mirror<Vec4>,
    pub summary: Arc<LightSummary>,
    textures: Vec<(LightTexture, TextureUpload)>,
    /// Whether every light has its textures. Until then it shines without them.
    pub is_complete: bool,
}

impl Lights {
    pub fn new(frame: &Frame) -> Result<Self> {
        let (records, planes) = (Mirror::new(frame, "lights")?, Mirror::new(frame, "light hulls")?);
        Ok(Self { records, planes, summary: Arc::default(), textures: Vec::new(), is_complete: true })
    }

    /// Returns whether textures may have been uploaded.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        table: &mut Table<PlacedLight>,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        let runs = table.take_changes();
        if runs.is_empty() && self.records.buffer().count() as usize == table.len() && self.is_complete {
            return Ok(false);
        }
        let was_shaped = std::mem::replace(&mut self.summary, Arc::new(LightSummary::new(table))).any_shaped;
        if was_shaped || self.summary.any_shaped {
            return self.upload_shaped(frame, table, uploader).map(|()| true);
        }
        self.records.update(frame, table.len(), &runs, |index| record(&table[index])).map(|()| false)
    }

    /// Hulls lie end to end, so an edit to one light moves those of others, and all are uploaded.
    fn upload_shaped(
        &mut self,
        frame: &mut Frame,
        lights: &[PlacedLight],
        uploader: &mut Uploader,
    ) -> Result<()> {
        let mut before = std::mem::take(&mut self.textures);
        for texture in lights.iter().flat_map(|it| [&it.shaping.profile, &it.shaping.projection]).flatten() {
            self.textures.extend(before.extract_if(.., |it| it.0 == *texture));
            if !self.textures.iter().any(|it| it.0 == *texture) {
                let upload = TextureUpload::of_light(frame, uploader, "light texture", &texture.0, false);
                self.textures.push((texture.clone(), upload));
            }
        }
        uploader.catch_up(frame)?;
        let images: Vec<_> =
            self.textures.iter_mut().map(|(of, upload)| (&*of, upload.image(frame))).collect();
        self.is_complete = images.iter().all(|(_, image)| image.is_some());
        let slot_from_1 = |texture: &Option<LightTexture>| {
            let image = images.iter().find(|it| Some(it.0) == texture.as_ref()).and_then(|it| it.1.as_ref());
            image.map_or(0, |image| image.raw.sampled_slot + 1)
        };

        let (mut records, mut planes) = (Vec::new(), Vec::new());
        for placed in lights {
            let Shaping { profile, projection, hull } = &placed.shaping;
            let textures = slot_from_1(profile) | slot_from_1(projection) << 16;
            let hull = &hull[..hull.len().min(255)];
            records.push(LightData {
                textures,
                hull: planes.len() as u32 | (hull.len() as u32) << 24,
                ..record(placed)
            });
            planes.extend(
                hull.iter().map(|plane| (placed.rotation.as_quat() * plane.truncate()).extend(plane.w)),
            );
        }
        frame.keep(Arc::new(before));
        self.records.resize(frame, records.len())?;
        self.planes.resize(frame, planes.len())?;
        frame.write(&self.records.buffer(), &records)?;
        frame.write(&self.planes.buffer(), &planes)
    }
}
