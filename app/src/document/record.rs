//! A sparse set of property values. What it leaves out reads as the property's default.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DQuat, DVec2, DVec3, EulerRot};
use sconce_assets::model::Transform;
use sconce_renderer::Camera;

use super::keys::{POSITION, ROLL, ROTATION, SCALE};
use super::{Key, Mark, Type, Value, tidy};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(BTreeMap<Key, Value>);

impl FromIterator<(Key, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl Record {
    pub fn empty() -> &'static Self {
        static EMPTY: Record = Record(BTreeMap::new());
        &EMPTY
    }

    pub fn get(&self, key: Key) -> Option<&Value> {
        self.0.get(key)
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(key)
    }

    /// A value that the property does not admit changes nothing, so a record can always be saved and read again.
    pub fn set(&mut self, key: Key, value: Option<Value>) {
        match value {
            Some(value) if key.holds.admits(&value) => drop(self.0.insert(key, value)),
            Some(_) => {}
            None => drop(self.0.remove(key)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &Value)> {
        self.0.iter().map(|(key, value)| (*key, value))
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.0.retain(|key, _| keep(key));
    }

    /// This record with another's values in place of its own.
    pub fn under(mut self, over: &Self) -> Self {
        self.0.extend(over.iter().map(|(key, value)| (key, value.clone())));
        self
    }

    /// The keys whose values differ between two records; some may come twice.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Key> + 'a {
        self.0.keys().chain(other.0.keys()).copied().filter(|key| self.get(key) != other.get(key))
    }

    pub fn value(&self, key: Key) -> Value {
        self.get(key).cloned().unwrap_or_else(|| key.holds.default_value())
    }

    pub fn switch(&self, key: Key) -> bool {
        self.value(key) == Value::Switch(true)
    }

    pub fn number(&self, key: Key) -> f64 {
        if let Value::Number(number) = self.value(key) { number } else { 0.0 }
    }

    pub fn pair(&self, key: Key) -> DVec2 {
        if let Value::Pair(pair) = self.value(key) { pair } else { DVec2::ZERO }
    }

    pub fn vector(&self, key: Key) -> DVec3 {
        if let Value::Vector(vector) = self.value(key) { vector } else { DVec3::ZERO }
    }

    pub fn text(&self, key: Key) -> &str {
        match (self.get(key), key.holds) {
            (Some(Value::Text(text)), _) => text,
            (_, Type::Choice { default, .. }) => default,
            _ => "",
        }
    }

    pub fn names(&self, key: Key) -> &[String] {
        if let Some(Value::Names(names)) = self.get(key) { names } else { &[] }
    }

    /// `None` for no file.
    pub fn path(&self, key: Key) -> Option<&Path> {
        match self.get(key) {
            Some(Value::Path(path)) if !path.as_os_str().is_empty() => Some(path),
            _ => None,
        }
    }

    pub fn mark(&self, key: Key) -> Option<&Mark> {
        if let Some(Value::Mark(mark)) = self.get(key) { Some(mark) } else { None }
    }

    /// Every handle of another entry that it holds.
    pub fn references(&self) -> impl Iterator<Item = &String> {
        self.iter().flat_map(|(key, value)| match (key.holds, value) {
            (Type::Reference, Value::Text(handle)) => std::slice::from_ref(handle),
            (Type::References, Value::Names(handles)) => handles,
            _ => &[],
        })
    }

    /// `base`, with whichever of position, rotation and scale this record holds.
    pub fn transform(&self, base: Transform) -> Transform {
        let held = |key| self.has(key).then(|| self.vector(key));
        let turned = |degrees: DVec3| {
            let [x, y, z] = degrees.to_array().map(f64::to_radians);
            DQuat::from_euler(EulerRot::YXZ, y, x, z)
        };
        Transform {
            translation: held(POSITION).unwrap_or(base.translation),
            rotation: held(ROTATION).map_or(base.rotation, turned),
            scale: held(SCALE).unwrap_or(base.scale),
        }
    }

    pub fn of_transform(transform: &Transform) -> Self {
        let (y, x, z) = transform.rotation.normalize().to_euler(EulerRot::YXZ);
        let degrees = DVec3::new(x, y, z).map(|angle| tidy(angle.to_degrees(), 10.0));
        let scale = transform.scale.map(|factor| tidy(factor, factor));
        let position = Value::from(transform.translation).tidied();
        Self::from_iter([(POSITION, position), (ROTATION, degrees.into()), (SCALE, scale.into())])
    }

    /// The placement of something that has a position, a `direction` and a roll.
    pub fn aim(&self, direction: Key) -> Transform {
        let rotation =
            upright(self.vector(direction)) * DQuat::from_rotation_z(self.number(ROLL).to_radians());
        Transform { translation: self.vector(POSITION), rotation, scale: DVec3::ONE }
    }

    pub fn of_aim(position: DVec3, rotation: DQuat, direction: Key) -> Self {
        let forward = (rotation * DVec3::NEG_Z).map(|part| tidy(part, 0.1));
        let right = upright(forward).inverse() * rotation * DVec3::X;
        let roll = tidy(right.y.atan2(right.x).to_degrees(), 100.0);
        let position = Value::from(position).tidied();
        Self::from_iter([(POSITION, position), (direction, forward.into()), (ROLL, roll.into())])
    }
}

fn upright(direction: DVec3) -> DQuat {
    Camera::looking_at(DVec3::ZERO, direction, 1.0).rotation
}
