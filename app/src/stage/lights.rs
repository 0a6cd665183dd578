//! Lights as records of properties, and back.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use sconce_assets::light::{Light, LightKind};
use sconce_renderer::color_of_temperature;
use sconce_renderer::scene::{LightTexture, Shaping};

use super::motion::posed;
use super::{Item, Tree};
use crate::document::keys::*;
use crate::document::{Document, Entry, Key, Kind, Record};

/// The sun of a scene that brings no light. It is weak enough that emission of a few nits shows.
pub fn default_sun() -> Entry {
    let sun = Entry::new(Kind::Light).with(NAME, "Sun").with(KIND, "sun");
    sun.with(DIRECTION, DVec3::new(0.35, -0.75, -0.56))
        .with(COLOR, DVec3::new(1.0, 0.96, 0.9))
        .with(INTENSITY, 3.0)
}

/// The properties that give a kind of light its shape.
pub fn shape_keys(kind: &str) -> &'static [Key] {
    match kind {
        "sun" => &[DIAMETER],
        "spot" => &[OUTER_ANGLE, INNER_ANGLE, RANGE],
        "sphere" => &[RADIUS, RANGE],
        "tube" => &[LENGTH, RADIUS, RANGE],
        "line" => &[LENGTH, RANGE],
        "rect" => &[SIZE, RANGE],
        _ => &[RANGE],
    }
}

pub(super) fn describe(light: &Light) -> Record {
    let degrees = |angle_rad: f32| angle_rad.to_degrees().into();
    let (kind, shape) = match light.kind {
        LightKind::Sun { angular_diameter_rad } => ("sun", vec![(DIAMETER, degrees(angular_diameter_rad))]),
        LightKind::Point => ("point", vec![]),
        LightKind::Spot { inner_rad, outer_rad } => {
            ("spot", vec![(INNER_ANGLE, degrees(inner_rad)), (OUTER_ANGLE, degrees(outer_rad))])
        }
        LightKind::Sphere { radius_m } => ("sphere", vec![(RADIUS, radius_m.into())]),
        LightKind::Tube { radius_m, length_m } => {
            ("tube", vec![(RADIUS, radius_m.into()), (LENGTH, length_m.into())])
        }
        LightKind::Line { length_m } => ("line", vec![(LENGTH, length_m.into())]),
        LightKind::Rect { size_m } => {
            ("rect", vec![(SIZE, crate::document::Value::from(size_m.as_dvec2()).tidied())])
        }
    };
    let common = [(KIND, kind.into()), (COLOR, light.color.into()), (INTENSITY, light.intensity.into())];
    let range = light.range_m.map(|range| (RANGE, range.into()));
    common.into_iter().chain(shape).chain(range).chain(light.shadows.map(|on| (SHADOWS, on.into()))).collect()
}

fn build(name: &str, values: &Record) -> Light {
    let number = |key| values.number(key) as f32;
    let kind = match values.text(KIND) {
        "sun" => LightKind::Sun { angular_diameter_rad: number(DIAMETER).to_radians() },
        "spot" => {
            let outer_rad = number(OUTER_ANGLE).to_radians();
            LightKind::Spot { inner_rad: number(INNER_ANGLE).to_radians().min(outer_rad), outer_rad }
        }
        "sphere" => LightKind::Sphere { radius_m: number(RADIUS) },
        "tube" => LightKind::Tube { radius_m: number(RADIUS), length_m: number(LENGTH) },
        "line" => LightKind::Line { length_m: number(LENGTH) },
        "rect" => LightKind::Rect { size_m: values.pair(SIZE).as_vec2() },
        _ => LightKind::Point,
    };
    Light {
        color: values.vector(COLOR).as_vec3()
            * if values.has(TEMPERATURE) { color_of_temperature(number(TEMPERATURE)) } else { Vec3::ONE },
        range_m: Some(number(RANGE)).filter(|range| *range > 0.0),
        shadows: values.has(SHADOWS).then(|| values.switch(SHADOWS)),
        ..Light::new(name, kind, number(INTENSITY) * number(STOPS).exp2())
    }
}

/// The flux of a light whose brightest direction has one candela.
pub fn lumens_per_candela(kind: LightKind) -> f64 {
    match kind {
        // Between the cones, glTF's fall-off is the square of a ramp in the cosine.
        LightKind::Spot { inner_rad, outer_rad } => {
            TAU * f64::from(1.0 - (2.0 * inner_rad.cos() + outer_rad.cos()) / 3.0)
        }
        LightKind::Rect { .. } => PI,
        LightKind::Line { .. } => PI * PI,
        // A convex emitter's flux is pi times its area, and its peak is its largest silhouette.
        LightKind::Tube { radius_m, length_m } if radius_m + length_m > 0.0 => {
            let (radius, length) = (f64::from(radius_m), f64::from(length_m));
            PI * TAU * (length + 2.0 * radius) / (2.0 * length + PI * radius)
        }
        _ => 2.0 * TAU,
    }
}

pub(super) fn shaping(tree: &Tree, edits: &Record) -> Shaping {
    let [a, b] = [CLIP_MIN, CLIP_MAX].map(|corner| edits.vector(corner).as_vec3());
    Shaping {
        profile: edits
            .path(IES)
            .and_then(|path| tree.library.profile(path))
            .map(|it| LightTexture(it.texture.clone())),
        projection: edits
            .path(PROJECTION)
            .and_then(|path| tree.library.texture(path))
            .cloned()
            .map(LightTexture),
        hull: if edits.switch(CLIP) { Shaping::box_hull(a.min(b), a.max(b)) } else { Vec::new() },
    }
}

impl Tree {
    /// The intensity that a light's IES profile gives it.
    pub(super) fn profile_values(&self, edits: &Record) -> Record {
        let profile = edits.path(IES).and_then(|path| self.library.profile(path));
        profile.map(|profile| (INTENSITY, profile.peak_candela.into())).into_iter().collect()
    }

    /// The light of a model's node, as its file has it.
    pub fn light_at_rest(&self, item: Item) -> Option<&Light> {
        let (placement, spot) = self.spot(item).filter(|(_, spot)| spot.part.is_none())?;
        let index = placement.source.node(spot.node).light?;
        posed(&placement.motion.pose.lights, index).or(placement.source.model.lights.get(index as usize))
    }

    pub fn is_light(&self, document: &Document, item: Item) -> bool {
        Self::kind(document, item) == Some(Kind::Light) || self.light_at_rest(item).is_some()
    }
}

impl super::Stage {
    /// An item's light as the mixer leaves it, even if the item is hidden.
    pub fn light(&self, document: &Document, item: Item) -> Option<Light> {
        light(&self.tree, document, item, self.any_solo)
    }
}

pub(super) fn light(tree: &Tree, document: &Document, item: Item, any_solo: bool) -> Option<Light> {
    let at_rest = tree.light_at_rest(item);
    if at_rest.is_none() && Tree::kind(document, item) != Some(Kind::Light) {
        return None;
    }
    let (name, edits) = (tree.name(document, item), tree.edits(document, item));
    let light = match at_rest {
        Some(light) if tree.entry(item).is_none() => Light { name, ..light.clone() },
        Some(light) => build(&name, &describe(light).under(&tree.profile_values(edits)).under(edits)),
        None => Light {
            shadows: Some(edits.switch(SHADOWS)),
            ..build(&name, &tree.profile_values(edits).under(edits))
        },
    };
    let is_off = edits.switch(MUTED) || (any_solo && !edits.switch(SOLO));
    Some(if is_off { Light { intensity: 0.0, ..light } } else { light })
}
