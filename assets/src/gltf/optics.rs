//! Reads cameras and `KHR_lights_punctual` lights.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::slice::from_mut;

use serde_json::Value;

use super::error::{Result, ensure, invalid};
use super::materials::read_numbers;
use super::schema::{field, name};
use crate::animation::Field;
use crate::light::{Light, LightKind};
use crate::model::{Camera, Lens};

/// A field that its light or camera lacks has no numbers.
pub const LIGHT_FIELDS: [(&str, Field<Light>); 5] = [
    ("/color", |light| light.color.as_mut()),
    ("/intensity", |light| from_mut(&mut light.intensity)),
    ("/range", |light| light.range_m.as_mut_slice()),
    ("/spot/innerConeAngle", |light| match &mut light.kind {
        LightKind::Spot { inner_rad, .. } => from_mut(inner_rad),
        _ => &mut [],
    }),
    ("/spot/outerConeAngle", |light| match &mut light.kind {
        LightKind::Spot { outer_rad, .. } => from_mut(outer_rad),
        _ => &mut [],
    }),
];

pub const CAMERA_FIELDS: [(&str, Field<Camera>); 6] = [
    ("/perspective/yfov", opening),
    ("/perspective/znear", |camera| from_mut(&mut camera.near_m)),
    ("/perspective/zfar", |camera| camera.far_m.as_mut_slice()),
    ("/orthographic/ymag", opening),
    ("/orthographic/znear", |camera| from_mut(&mut camera.near_m)),
    ("/orthographic/zfar", |camera| camera.far_m.as_mut_slice()),
];

fn opening(camera: &mut Camera) -> &mut [f32] {
    let (Lens::Perspective { vertical_fov_rad: opening } | Lens::Orthographic { half_height_m: opening }) =
        &mut camera.lens;
    from_mut(opening)
}

pub fn light(json: &Value) -> Result<Light> {
    let kind = match field(json, "/type")?.unwrap_or_default() {
        "directional" => LightKind::SUN,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot { inner_rad: 0.0, outer_rad: FRAC_PI_4 },
        other => return Err(invalid(format!("{other:?} is not a type of light"))),
    };
    let mut light = Light { range_m: Some(0.0), ..Light::new(name(json), kind, 1.0) };
    for (pointer, numbers) in LIGHT_FIELDS {
        read_numbers(json, pointer, numbers(&mut light))?;
    }
    light.range_m = light.range_m.filter(|range| *range > 0.0 && kind != LightKind::SUN);
    (light.color, light.intensity) = (light.color.max(glam::Vec3::ZERO), light.intensity.max(0.0));
    if let LightKind::Spot { inner_rad, outer_rad } = &mut light.kind {
        *outer_rad = outer_rad.clamp(1e-4, FRAC_PI_2);
        *inner_rad = inner_rad.clamp(0.0, *outer_rad);
    }
    Ok(light)
}

pub fn camera(json: &Value) -> Result<Camera> {
    let kind: &str = field(json, "/type")?.unwrap_or_default();
    let lens = match kind {
        "perspective" => Lens::Perspective { vertical_fov_rad: 0.0 },
        "orthographic" => Lens::Orthographic { half_height_m: 0.0 },
        other => return Err(invalid(format!("{other:?} is not a type of camera"))),
    };
    let mut camera = Camera { name: name(json).to_owned(), lens, near_m: 0.0, far_m: Some(0.0) };
    for (pointer, numbers) in CAMERA_FIELDS.iter().filter(|(pointer, _)| pointer[1..].starts_with(kind)) {
        read_numbers(json, pointer, numbers(&mut camera))?;
    }
    match &mut camera.lens {
        Lens::Perspective { vertical_fov_rad } => {
            ensure!(*vertical_fov_rad > 0.0, "its yfov is not above 0");
            *vertical_fov_rad = vertical_fov_rad.min(PI - 0.01);
            camera.near_m = if camera.near_m > 0.0 { camera.near_m } else { 0.01 };
        }
        Lens::Orthographic { half_height_m } => {
            ensure!(*half_height_m != 0.0, "its ymag is 0");
            *half_height_m = half_height_m.abs();
        }
    }
    camera.far_m = camera.far_m.filter(|far| *far > camera.near_m.max(0.0));
    Ok(camera)
}
