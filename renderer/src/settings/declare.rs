//! The macros that declare a setting once, for Rust, GLSL, the editor and the manual.

/// An enum whose variants users type as words. GLSL sees `const uint TYPE_NAME_WORD` for each.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[doc = $help:literal])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[doc = $help])* $variant,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.word() == word)
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => concat!($($help),*).trim_ascii(),)+ }
            }
        }

        impl $crate::settings::Field for $name {
            fn kind(_: f64, _: f64) -> $crate::settings::Kind {
                $crate::settings::Kind::Choice(Self::WORDS)
            }

            fn value(&self) -> $crate::settings::Value {
                $crate::settings::Value::Text(self.word().into())
            }

            fn assign(&mut self, value: $crate::settings::Value) {
                *self = Self::from_word(&value.to_string()).unwrap_or(*self);
            }
        }

        impl $crate::shader::Glsl for $name {
            fn declare(header: &mut $crate::shader::Header) -> String {
                header.choice(stringify!($name), Self::WORDS)
            }

            fn write(&self, block: &mut $crate::shader::Block) {
                block.put(&(*self as u32));
            }
        }
    };
}

/// The settings under one prefix: `name: Type = default` and, for numbers, `=> min..=max`.
/// The doc comment is the help text.
macro_rules! group {
    ($name:ident { $(
        $(#[doc = $help:literal])+ $field:ident: $type:ty = $default:expr $(=> $range:expr)?,
    )+ }) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[doc = $help])+ pub $field: $type,)+ }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $name {
            pub(super) fn describe(prefix: &str, all: &mut Vec<$crate::settings::Setting>) {
                $(
                    let range = [$($range,)? 0.0..=0.0][0].clone();
                    let default: $type = $default;
                    all.push($crate::settings::Setting {
                        key: format!("{prefix}.{}", stringify!($field)),
                        kind: <$type as $crate::settings::Field>::kind(*range.start(), *range.end()),
                        default: $crate::settings::Field::value(&default),
                        help: concat!($($help),+).trim_ascii(),
                    });
                )+
            }

            pub(super) fn value(&self, name: &str) -> Option<$crate::settings::Value> {
                match name {
                    $(stringify!($field) => Some($crate::settings::Field::value(&self.$field)),)+
                    _ => None,
                }
            }

            pub(super) fn assign(&mut self, name: &str, value: $crate::settings::Value) {
                match name {
                    $(stringify!($field) => $crate::settings::Field::assign(&mut self.$field, value),)+
                    _ => {}
                }
            }
        }

        $crate::shader::glsl_struct!($name as concat!(stringify!($name), "Tweaks") => { $($field: $type,)+ });
    };
}

/// The struct of all groups. A field's name is its group's prefix.
macro_rules! groups {
    ($($prefix:ident: $group:ty,)+) => {
        /// Every setting. Shaders read `a.b` as `tweaks.a.b`.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Settings { $(pub $prefix: $group,)+ }

        impl Settings {
            fn describe() -> Vec<Setting> {
                let mut all = Vec::new();
                $(<$group>::describe(stringify!($prefix), &mut all);)+
                all
            }

            pub fn get(&self, key: &str) -> Option<Value> {
                match key.split_once('.')? {
                    $((stringify!($prefix), name) => self.$prefix.value(name),)+
                    _ => None,
                }
            }

            fn assign(&mut self, key: &str, value: Value) {
                match key.split_once('.') {
                    $(Some((stringify!($prefix), name)) => self.$prefix.assign(name, value),)+
                    _ => {}
                }
            }
        }

        $crate::shader::glsl_struct!(Settings { $($prefix: $group,)+ });
    };
}

pub(crate) use {choice, group, groups};
