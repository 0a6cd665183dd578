//! The kinds of entry, and which properties each can hold.

use std::path::PathBuf;
use std::sync::LazyLock;

use sconce_renderer::settings::{self, Setting, Settings};

use super::keys::*;
use super::{Document, Id, Key, Property, Record, Type, Value, material_keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Model,
    /// Changes to a node, part or piece of a model.
    Object,
    /// A material of the scene's own, or changes to one of a model's.
    Material,
    /// A light of the scene's own, or changes to a model's node that has one.
    Light,
    Camera,
    /// A box of probes for bounce light: a cube of one metre, moved and scaled.
    Volume,
    Environment,
    Settings,
    /// A copy of the lights, the environment and the settings that shape the picture.
    Look,
}

const PLACED: &[Key] = &[PARENT, POSITION, ROTATION, SCALE];
const SWITCHES: &[Key] = &[HIDDEN, LOCKED, CASTS_SHADOW, SEEN_BY_CAMERA, MATERIAL];

impl Kind {
    /// In the order of a new file.
    pub const ALL: [Self; 9] = [
        Self::Model,
        Self::Object,
        Self::Material,
        Self::Light,
        Self::Camera,
        Self::Volume,
        Self::Environment,
        Self::Settings,
        Self::Look,
    ];

    pub fn word(self) -> &'static str {
        ["model", "object", "material", "light", "camera", "volume", "environment", "settings", "look"]
            [self as usize]
    }

    /// Whether there is always exactly one.
    pub fn is_single(self) -> bool {
        matches!(self, Self::Environment | Self::Settings)
    }

    /// The kinds of table inside it.
    pub fn children(self) -> &'static [Self] {
        if self == Self::Look { &[Self::Light, Self::Environment, Self::Settings] } else { &[] }
    }

    /// In the order in which they are written.
    pub fn keys(self) -> &'static [Key] {
        static KEYS: LazyLock<[Vec<Key>; 9]> = LazyLock::new(|| Kind::ALL.map(Kind::list_keys));
        &KEYS[self as usize]
    }

    fn list_keys(self) -> Vec<Key> {
        match self {
            Self::Model => [
                &[NAME, ID, PATH, SHOWROOM, COPY_OF, NODE, PART, PIECE, VARIANT, FACES_CAMERA, LAYER],
                PLACED,
                SWITCHES,
            ]
            .concat(),
            Self::Object => {
                [&[NAME, ID, MODEL, NODE, PART, PIECE, DELETED], PLACED, SWITCHES, &[FOV, ORTHO_HEIGHT]]
                    .concat()
            }
            Self::Material => [NAME, ID, MODEL, material_keys::SOURCE, material_keys::COPY]
                .into_iter()
                .chain(material_keys::GROUPS.iter().flat_map(|(_, keys)| keys.iter().copied()))
                .chain(material_keys::textures().map(|(_, key)| key))
                .collect(),
            Self::Light => [
                &[NAME, ID, MODEL, NODE, DELETED, KIND],
                PLACED,
                &[
                    DIRECTION,
                    ROLL,
                    COLOR,
                    TEMPERATURE,
                    INTENSITY,
                    STOPS,
                    RANGE,
                    INNER_ANGLE,
                    OUTER_ANGLE,
                    DIAMETER,
                ],
                &[RADIUS, LENGTH, SIZE, IES, PROJECTION, CLIP, CLIP_MIN, CLIP_MAX],
                &[SHADOWS, MUTED, SOLO, GROUP, EXCLUDES],
                SWITCHES,
            ]
            .concat(),
            Self::Camera => {
                vec![NAME, ID, PARENT, POSITION, GAZE, ROLL, FOV, ORTHO_HEIGHT, EXPOSURE, HIDDEN, LOCKED]
            }
            Self::Volume => [&[NAME, ID], PLACED, &[HIDDEN, LOCKED]].concat(),
            Self::Environment => vec![PATH, SKY, SKY_INTENSITY, SKY_ROTATION, DEFAULT_SUN],
            Self::Settings => {
                Setting::all().iter().map(|it| &*Box::leak(Box::new(setting_property(it)))).collect()
            }
            Self::Look => vec![NAME],
        }
    }
}

fn setting_property(setting: &'static Setting) -> Property {
    let (number, color, word) = match &setting.default {
        settings::Value::Switch(on) => (f64::from(u8::from(*on)), Default::default(), ""),
        settings::Value::Integer(whole) => (*whole as f64, Default::default(), ""),
        settings::Value::Number(number) => (*number, Default::default(), ""),
        settings::Value::Color(color) => (0.0, color.as_dvec3(), ""),
        settings::Value::Text(word) => (0.0, Default::default(), word.as_str()),
    };
    let holds = match setting.kind {
        settings::Kind::Switch => Type::Switch(number != 0.0),
        settings::Kind::Integer { min, max } => {
            Type::Whole { default: number, min: min as f64, max: max as f64 }
        }
        settings::Kind::Number { min, max } => Type::Number { default: number, min, max },
        settings::Kind::Color { max, .. } => Type::Color { default: color, max },
        settings::Kind::Choice(words) => Type::Choice { default: word, words },
        settings::Kind::File => Type::File,
    };
    let word = setting.key.replace('.', "_");
    let word = match setting.key.as_str() {
        "grade.temperature" => "_k",
        key if key.ends_with("distance") || key == "ao.radius" => "_m",
        _ => &word,
    };
    let unit = super::property::SUFFIXES
        .iter()
        .find(|(suffix, _)| word.ends_with(suffix))
        .map_or("", |(_, unit)| unit);
    Property { word: &setting.key, holds, unit, help: setting.help }
}

/// The property of one of the renderer's settings.
pub fn setting_key(word: &str) -> Option<Key> {
    Kind::Settings.keys().iter().copied().find(|key| key.word == word)
}

impl Record {
    /// Changes the renderer's settings by those that this record holds.
    pub fn apply_settings(&self, settings: &mut Settings) {
        for (key, value) in self.iter() {
            let value = match (key.holds, value) {
                (Type::Whole { .. }, Value::Number(whole)) => settings::Value::Integer(*whole as i64),
                (_, Value::Number(number)) => settings::Value::Number(*number),
                (_, Value::Switch(on)) => settings::Value::Switch(*on),
                (_, Value::Vector(color)) => settings::Value::Color(color.as_vec3()),
                (_, Value::Text(word)) => settings::Value::Text(word.clone()),
                (_, Value::Path(path)) => settings::Value::Text(path.to_string_lossy().into()),
                _ => continue,
            };
            if let Err(error) = settings.set(key.word, &value) {
                log::warn!("{error}");
            }
        }
    }
}

impl Document {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        self.values(Id::SETTINGS).apply_settings(&mut settings);
        settings
    }

    /// Makes the document's settings equal to these.
    pub fn set_settings(&mut self, new: &Settings) {
        let old = self.settings();
        for &key in Kind::Settings.keys().iter().filter(|key| old.get(key.word) != new.get(key.word)) {
            let value = new.get(key.word).map(|value| match value {
                settings::Value::Switch(on) => on.into(),
                settings::Value::Integer(whole) => (whole as f64).into(),
                settings::Value::Number(number) => number.into(),
                settings::Value::Color(color) => color.into(),
                settings::Value::Text(path) if key.holds == Type::File => {
                    super::paths::absolute(&PathBuf::from(path)).into()
                }
                settings::Value::Text(word) => word.into(),
            });
            self.set(Id::SETTINGS, key, value);
        }
    }
}
