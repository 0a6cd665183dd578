//! Placing lights by what they should do.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
use sconce_renderer::Hit;

use super::Workbench;
use crate::command::{self, Command};
use crate::document::keys::*;
use crate::document::{Entry, Kind, Record, Value};
use crate::stage::{Class, Item};

/// Where the sky turns about, seen from 40 degrees north. North is -Z and east is +X.
const POLE: DVec3 = DVec3::new(0.0, 0.6427876096865393, -0.766044443118978);

/// The time of day at which the sun shines along this direction.
pub fn sun_hour(direction: DVec3) -> f64 {
    let noon = POLE.cross(DVec3::NEG_X);
    12.0 + direction.x.atan2(-direction.dot(noon)) * 24.0 / TAU
}

/// The direction of the same day's sun at another hour.
pub fn sun_at_hour(direction: DVec3, hour: f64) -> DVec3 {
    DQuat::from_axis_angle(POLE, (sun_hour(direction) - hour) * TAU / 24.0) * direction
}

/// To two digits, as someone would have typed it.
fn round(number: f64) -> Value {
    let step = 10f64.powf(number.log10().floor() - 1.0);
    Value::from((number / step).round() * step).tidied()
}

impl Workbench {
    pub fn is_sun(&self, item: Item) -> bool {
        self.session.tree().is_light(self.session.document(), item)
            && self.session.values(item).text(KIND) == "sun"
    }

    /// The illuminance that draws a white surface white at the present exposure.
    pub fn white_lux(&self) -> f64 {
        PI * f64::from(-self.display.exposure_ev()).exp2()
    }

    /// Adds a light that shines on what is in the middle of the view, and shows at this exposure.
    pub fn add_light(&mut self, kind: &'static str) {
        let camera = self.viewpoint.camera;
        let hit = self.display.pick(self.display.size() / 2);
        let target = hit.as_ref().map_or(self.viewpoint.focus(), |hit| hit.position);
        let half_view_m = self.viewpoint.half_height_at(self.viewpoint.depth_of(target));
        // Between the camera and the surface there is room, even indoors.
        let reach_m = (half_view_m * 1.2)
            .min(self.viewpoint.scene_radius_m() * 1.5)
            .min(self.viewpoint.depth_of(target) * 0.6);
        let position = target + camera.rotation * DVec3::new(-0.3, 0.25, 0.92) * reach_m;
        let mut light =
            Entry::new(Kind::Light).with(NAME, kind[..1].to_uppercase() + &kind[1..]).with(KIND, kind);
        let place = Record::of_aim(
            position,
            command::aimed(position, target - position).to_scale_rotation_translation().1,
            DIRECTION,
        );
        let lux = self.white_lux();
        light = match kind {
            "sun" => light
                .with(DIRECTION, crate::stage::lights::default_sun().values.value(DIRECTION))
                .with(INTENSITY, round(lux)),
            _ => light.with(POSITION, place.value(POSITION)).with(INTENSITY, round(lux * reach_m * reach_m)),
        };
        let across = Value::from(camera.rotation * DVec3::X).tidied();
        let sizes =
            [(RADIUS, reach_m * if kind == "sphere" { 0.06 } else { 0.015 }), (LENGTH, reach_m * 0.5)];
        for (key, size_m) in
            sizes.into_iter().filter(|(key, _)| crate::stage::lights::shape_keys(kind).contains(key))
        {
            light = light.with(key, round(size_m));
        }
        light = match (kind, round(reach_m * 0.4)) {
            ("spot", _) => {
                light.with(DIRECTION, place.value(DIRECTION)).with(INNER_ANGLE, 20.0).with(OUTER_ANGLE, 32.0)
            }
            ("rect", Value::Number(side_m)) => {
                light.with(DIRECTION, place.value(DIRECTION)).with(SIZE, DVec2::splat(side_m))
            }
            ("tube" | "line", _) => light.with(DIRECTION, across),
            _ => light,
        };
        self.emit(command::add(light));
    }

    /// Moves each selected light round a point, keeping its distance, to where its highlight falls there.
    pub fn place_highlight(&mut self, hit: &Hit, view_direction: DVec3) {
        let away = view_direction.reflect(hit.normal.as_dvec3().normalize_or(-view_direction));
        let (document, tree) = (self.session.document(), self.session.tree());
        let place = |light: Item| {
            let old = tree.world_from_local(document, light);
            let position = hit.position + away * old.translation.distance(hit.position);
            let turned = command::aimed(if self.is_sun(light) { old.translation } else { position }, -away);
            let is_long = matches!(self.session.values(light).text(KIND), "tube" | "line");
            (light, if is_long { DAffine3 { translation: position, ..old } } else { turned })
        };
        self.emit(command::place("Place highlight", self.selected_lights().into_iter().map(place).collect()));
    }

    /// Turns each selected light to a point. A sun comes to shine squarely on the surface there.
    pub fn aim_at(&mut self, hit: &Hit) {
        let (document, tree) = (self.session.document(), self.session.tree());
        let place = |light: Item| {
            let position = tree.world_from_local(document, light).translation;
            let direction = if self.is_sun(light) { -hit.normal.as_dvec3() } else { hit.position - position };
            (light, command::aimed(position, direction))
        };
        self.emit(command::place("Aim light", self.selected_lights().into_iter().map(place).collect()));
    }

    /// Turns a sun to shine along a direction.
    pub fn point_sun(&mut self, sun: Item, direction: DVec3) {
        let position = self.session.tree().world_from_local(self.session.document(), sun).translation;
        self.emit(command::place("Move sun", vec![(sun, command::aimed(position, direction))]));
    }

    /// Gives the selected light, or a new one, the place and shape of the selected geometry: a rect
    /// for something flat, a tube for something long, else a sphere. The geometry stops casting
    /// shadows, since the light is now inside it.
    pub fn fit_light(&mut self) {
        let objects = self.selected(&[Class::Mesh, Class::Part, Class::Piece, Class::Group]);
        let Some(shape) = self.session.stage().oriented_bounds(&objects) else { return };
        let (center, axes, size) = (shape.center, shape.axes, shape.size);
        let facing = axes.z_axis * (self.viewpoint.camera.position - center).dot(axes.z_axis).signum();
        let turned = |x: DVec3, forward: DVec3| DMat3::from_cols(x, x.cross(forward), -forward);
        let (basis, position, values): (_, _, Vec<(_, Value)>) =
            if size.y < size.x * 0.2 && size.z > size.y * 0.3 {
                let values = vec![
                    (KIND, "tube".into()),
                    (LENGTH, (size.x - size.y).into()),
                    (RADIUS, (size.y * 0.5).into()),
                ];
                (turned(axes.y_axis, axes.x_axis), center, values)
            } else if size.z < size.y * 0.35 {
                let values = vec![(KIND, "rect".into()), (SIZE, size.truncate().into())];
                (turned(axes.x_axis, facing), center + facing * (size.z * 0.5 + size.y * 0.005), values)
            } else {
                (axes, center, vec![(KIND, "sphere".into()), (RADIUS, (size.element_sum() / 6.0).into())])
            };
        let values: Record = values.into_iter().map(|(key, value)| (key, value.tidied())).collect();
        let reach_m = (size.x * 2.0).max(self.viewpoint.scene_radius_m() * 0.15);
        let new = Entry::new(Kind::Light).with(NAME, format!("{} light", self.session.item_name(objects[0])));
        let new = new.with(INTENSITY, round(self.white_lux() * reach_m * reach_m));
        let (selected, world) =
            (self.selected_lights().first().copied(), DAffine3::from_mat3_translation(basis, position));
        self.emit(Command::new("Fit light", move |draft| {
            let light = selected.unwrap_or_else(|| Item::Entry(draft.add_named(new)));
            draft.place(light, draft.tree().parent(light), world);
            draft.set_all(light, &values);
            objects.iter().for_each(|object| draft.set(*object, CASTS_SHADOW, Some(false.into())));
            draft.select(vec![light]);
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_keeps_its_season() {
        let noon = DVec3::new(0.0, -0.9, -0.3).normalize();
        assert!((sun_hour(noon) - 12.0).abs() < 1e-9);
        let morning = sun_at_hour(noon, 7.5);
        assert!((sun_hour(morning) - 7.5).abs() < 1e-9);
        assert!(morning.x < -0.5 && morning.y > noon.y, "{morning}");
        assert!(sun_at_hour(morning, 12.0).distance(noon) < 1e-9);
    }
}
