//! Properties, their types and their values.

use std::cmp::Ordering;
use std::fmt;
use std::path::PathBuf;

use glam::{DVec2, DVec3};

/// What tells one object of a model from the others, in a way that outlasts a new export.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    pub name: String,
    /// Others had the same name, so the name alone proves nothing.
    pub repeated: bool,
    /// The name of what holds it.
    pub under: Option<String>,
    /// A hash of what it is made of.
    pub shape: Option<u32>,
    /// Where it lies in the model.
    pub at: Option<DVec3>,
    /// Which one, among those that agree in everything else.
    pub index: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Switch(bool),
    Number(f64),
    Pair(DVec2),
    Vector(DVec3),
    Text(String),
    Names(Vec<String>),
    /// Absolute, or empty for no file.
    Path(PathBuf),
    Mark(Box<Mark>),
}

macro_rules! value_from {
    ($($type:ty => $variant:ident,)+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

value_from! {
    bool => Switch,
    f64 => Number,
    DVec2 => Pair,
    DVec3 => Vector,
    &str => Text,
    String => Text,
    Vec<String> => Names,
    PathBuf => Path,
    Mark => Mark,
}

/// Drops the digits that are only noise beside `magnitude`, so that saved files stay readable.
pub fn tidy(number: f64, magnitude: f64) -> f64 {
    let decimals = (6.0 - magnitude.abs().log10().floor()).clamp(4.0, 18.0);
    let scale = 10f64.powi(decimals as i32);
    (number * scale).round() / scale + 0.0
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Number(value.into()).tidied()
    }
}

impl From<glam::Vec3> for Value {
    fn from(value: glam::Vec3) -> Self {
        Self::Vector(value.as_dvec3()).tidied()
    }
}

impl Value {
    /// See [`tidy`].
    pub fn tidied(self) -> Self {
        match self {
            Self::Number(it) => Self::Number(tidy(it, it)),
            Self::Pair(it) => Self::Pair(it.map(|part| tidy(part, part))),
            Self::Vector(it) => Self::Vector(it.map(|part| tidy(part, it.abs().max_element()))),
            other => other,
        }
    }
}

/// What a property can hold, with its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Switch(bool),
    Number {
        default: f64,
        min: f64,
        max: f64,
    },
    Whole {
        default: f64,
        min: f64,
        max: f64,
    },
    /// Width and height.
    Size(DVec2),
    Position(DVec3),
    /// Degrees about X, Y and Z, applied as roll (Z), then pitch (X), then yaw (Y).
    Rotation,
    Scale,
    Direction(DVec3),
    Color {
        default: DVec3,
        max: f64,
    },
    Text,
    Choice {
        default: &'static str,
        words: &'static [&'static str],
    },
    /// Another entry's handle.
    Reference,
    References,
    File,
    Mark,
}

/// The largest coordinate, size or intensity. Squares of it still fit an f32.
pub const LARGEST: f64 = 1e12;

impl Type {
    pub fn default_value(self) -> Value {
        match self {
            Self::Switch(default) => default.into(),
            Self::Number { default, .. } | Self::Whole { default, .. } => default.into(),
            Self::Size(default) => default.into(),
            Self::Rotation => DVec3::ZERO.into(),
            Self::Scale => DVec3::ONE.into(),
            Self::Position(default) | Self::Direction(default) | Self::Color { default, .. } => {
                default.into()
            }
            Self::Text | Self::Reference => "".into(),
            Self::Choice { default, .. } => default.into(),
            Self::References => Vec::new().into(),
            Self::File => PathBuf::new().into(),
            Self::Mark => Mark::default().into(),
        }
    }

    pub fn admits(self, value: &Value) -> bool {
        let bounded = |vector: &DVec3| vector.abs().cmple(DVec3::splat(LARGEST)).all();
        match (self, value) {
            (Self::Number { min, max, .. }, Value::Number(it)) => (min..=max).contains(it),
            (Self::Whole { min, max, .. }, Value::Number(it)) => {
                (min..=max).contains(it) && it.fract() == 0.0
            }
            (Self::Size(_), Value::Pair(it)) => it.min_element() > 0.0 && bounded(&it.extend(0.0)),
            (Self::Position(_) | Self::Rotation | Self::Scale, Value::Vector(it)) => bounded(it),
            (Self::Direction(_), Value::Vector(it)) => bounded(it) && it.try_normalize().is_some(),
            (Self::Color { max, .. }, Value::Vector(it)) => {
                it.to_array().iter().all(|it| (0.0..=max).contains(it))
            }
            (Self::Choice { words, .. }, Value::Text(it)) => words.contains(&it.as_str()),
            (Self::Switch(_), Value::Switch(_))
            | (Self::Text | Self::Reference, Value::Text(_))
            | (Self::References, Value::Names(_))
            | (Self::File, Value::Path(_))
            | (Self::Mark, Value::Mark(_)) => true,
            _ => false,
        }
    }
}

/// Completes the sentence "it must be".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Switch(_) => f.write_str("true or false"),
            Self::Number { min, max: LARGEST, .. } => write!(f, "a number from {min} to {LARGEST:e}"),
            Self::Number { min, max, .. } => write!(f, "a number from {min} to {max}"),
            Self::Whole { min, max, .. } => write!(f, "a whole number from {min} to {max}"),
            Self::Size(_) => f.write_str("[width, height], both above 0"),
            Self::Position(_) => f.write_str("[x, y, z]"),
            Self::Rotation => f.write_str("[x, y, z] in degrees, or a quaternion [x, y, z, w]"),
            Self::Scale => f.write_str("a number or [x, y, z]"),
            Self::Direction(_) => f.write_str("[x, y, z], not all 0"),
            Self::Color { max: LARGEST, .. } => f.write_str("linear [r, g, b], none below 0"),
            Self::Color { max, .. } => write!(f, "linear [r, g, b], each from 0 to {max}"),
            Self::Text => f.write_str("text in quotes"),
            Self::Choice { words, .. } => write!(f, "one of {}", words.join(", ")),
            Self::Reference => f.write_str("another entry's id or name, in quotes"),
            Self::References => f.write_str("a list of other entries' ids or names"),
            Self::File => f.write_str("a path in quotes"),
            Self::Mark => f.write_str("a name in quotes, or { name, repeated, under, shape, at, index }"),
        }
    }
}

pub struct Property {
    /// Its key in the file.
    pub word: &'static str,
    pub holds: Type,
    /// As shown after a number.
    pub unit: &'static str,
    pub help: &'static str,
}

pub type Key = &'static Property;

impl Property {
    /// The last part of its word, as a caption.
    pub fn label(&self) -> String {
        match self.word.rsplit('.').next().unwrap_or_default().trim_end_matches("_texture") {
            "emissive_strength" => "Luminance".into(),
            "clearcoat_roughness" => "Coat roughness".into(),
            "sheen_roughness" => "Sheen spread".into(),
            "diffuse_transmission" => "Translucency".into(),
            "metallic_roughness" => "Metal and rough".into(),
            "fov" => "Field of view".into(),
            word => {
                caption(SUFFIXES.iter().find_map(|(suffix, _)| word.strip_suffix(suffix)).unwrap_or(word))
            }
        }
    }
}

/// The ends of settings' keys that name a unit.
pub(super) const SUFFIXES: [(&str, &str); 5] =
    [("_px", "px"), ("_m", "m"), ("_deg", "°"), ("_k", "K"), ("_ev", "EV")];

/// A key's word as the start of a line.
pub fn caption(word: &str) -> String {
    let word = match word {
        "aa" => "anti-aliasing",
        "ao" => "ambient occlusion",
        "dof" => "depth of field",
        "gi" => "bounce light",
        "lod" => "level of detail",
        "nan_guard" => "NaN guard",
        "ssr" => "reflections",
        word => word,
    };
    let is_short_for = ["ev", "ies", "ior", "lod", "lut", "ssaa", "taa"];
    let words: Vec<String> = word
        .split('_')
        .map(|it| if is_short_for.contains(&it) { it.to_uppercase() } else { it.into() })
        .collect();
    let text = words.join(" ");
    let mut letters = text.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.word)
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        self.word == other.word
    }
}

impl Eq for Property {}

impl PartialOrd for Property {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Property {
    fn cmp(&self, other: &Self) -> Ordering {
        self.word.cmp(other.word)
    }
}

/// Declares properties as `NAME = "word" "unit": type;`, with the doc comment as their help.
macro_rules! properties {
    ($($(#[doc = $help:literal])+ $name:ident = $word:literal $($unit:literal)?: $holds:expr;)+) => {$(
        $(#[doc = $help])+
        pub const $name: $crate::document::Key = &$crate::document::Property {
            word: $word,
            holds: $holds,
            unit: concat!($($unit)?),
            help: concat!($($help),+).trim_ascii(),
        };
    )+};
}

pub(super) use properties;

pub(super) const fn number(default: f64, min: f64, max: f64) -> Type {
    Type::Number { default, min, max }
}
