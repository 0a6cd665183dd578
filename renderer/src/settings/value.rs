//! The kinds of setting, and their values as text and as data.

use std::fmt;

use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Switch(bool),
    Integer(i64),
    Number(f64),
    /// Linear.
    Color(Vec3),
    /// One of a choice's words, or a file's path.
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) => (*value as f32).fmt(f),
            Self::Color(value) => write!(f, "{},{},{}", value.x, value.y, value.z),
            Self::Text(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Switch,
    Integer {
        min: i64,
        max: i64,
    },
    Number {
        min: f64,
        max: f64,
    },
    /// Each channel lies in the range.
    Color {
        min: f64,
        max: f64,
    },
    Choice(&'static [&'static str]),
    /// A path; empty for none.
    File,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Switch => f.write_str("true or false"),
            Self::Integer { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Number { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Color { min, max } => write!(f, "R,G,B, each from {min} to {max}"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::File => f.write_str("a file's path"),
        }
    }
}

impl Kind {
    /// Reads what [`Value`]'s `Display` writes. The range is not checked.
    pub(super) fn parse(&self, text: &str) -> Option<Value> {
        let word = text.trim();
        Some(match self {
            Self::Switch => Value::Switch(word.to_lowercase().parse().ok()?),
            Self::Integer { .. } => Value::Integer(word.parse().ok()?),
            Self::Number { .. } => Value::Number(word.parse().ok()?),
            Self::Color { .. } => {
                let channels: Option<Vec<f32>> = word.split(',').map(|it| it.trim().parse().ok()).collect();
                Value::Color(Vec3::from_array(channels?.try_into().ok()?))
            }
            Self::Choice(_) => Value::Text(word.to_lowercase()),
            Self::File => Value::Text(text.to_owned()),
        })
    }

    /// The value in this kind's own form, if it is in range. A whole number serves as a number.
    pub(super) fn admit(&self, value: &Value) -> Option<Value> {
        // Values are kept as f32, whose nearest to a limit may lie just outside it.
        let within = |value: f32, min: f64, max: f64| (min as f32..=max as f32).contains(&value);
        let fits = match (*self, value) {
            (Self::Number { .. }, Value::Integer(whole)) => return self.admit(&Value::Number(*whole as f64)),
            (Self::Switch, Value::Switch(_)) | (Self::File, Value::Text(_)) => true,
            (Self::Integer { min, max }, Value::Integer(value)) => (min..=max).contains(value),
            (Self::Number { min, max }, Value::Number(value)) => within(*value as f32, min, max),
            (Self::Color { min, max }, Value::Color(value)) => {
                value.to_array().iter().all(|channel| within(*channel, min, max))
            }
            (Self::Choice(words), Value::Text(word)) => words.contains(&word.as_str()),
            _ => false,
        };
        fits.then(|| value.clone())
    }
}

/// A Rust type that a setting can have.
pub trait Field {
    fn kind(min: f64, max: f64) -> Kind;
    fn value(&self) -> Value;
    /// Takes a value that its kind has admitted.
    fn assign(&mut self, value: Value);
}

macro_rules! field {
    ($type:ty, $variant:ident, |$min:pat_param, $max:pat_param| $kind:expr, $get:expr, $set:expr) => {
        impl Field for $type {
            fn kind($min: f64, $max: f64) -> Kind {
                $kind
            }

            fn value(&self) -> Value {
                Value::$variant($get(self))
            }

            fn assign(&mut self, value: Value) {
                if let Value::$variant(value) = value {
                    *self = $set(value);
                }
            }
        }
    };
}

/// The f64 with the same shortest decimal, so that 0.1 is saved as 0.1.
fn widen(value: &f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::from(*value))
}

use std::convert::identity;
field!(bool, Switch, |_, _| Kind::Switch, Clone::clone, identity);
field!(
    u32,
    Integer,
    |min, max| Kind::Integer { min: min as i64, max: max as i64 },
    |it: &u32| i64::from(*it),
    |it| it as u32
);
field!(f32, Number, |min, max| Kind::Number { min, max }, widen, |it| it as f32);
field!(Vec3, Color, |min, max| Kind::Color { min, max }, Clone::clone, identity);
field!(String, Text, |_, _| Kind::File, Clone::clone, identity);

/// The candidate that is most like a mistyped word.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &str| {
        strsim::normalized_damerau_levenshtein(word, candidate) + strsim::jaro_winkler(word, candidate)
    };
    candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
