//! Settings. Each is declared once, and that yields its Rust field, GLSL field, key, range and help.

mod declare;
mod geometry;
mod legend;
mod lighting;
mod post;
mod rays;
mod transparency;
mod value;
mod view;

use std::sync::LazyLock;

pub(crate) use declare::{choice, group, groups};
pub use geometry::*;
pub use legend::{Legend, MOST_KEYS};
pub use lighting::*;
pub use post::*;
pub use rays::*;
pub use transparency::*;
pub use value::{Field, Kind, Value, nearest};
pub use view::View;

groups! {
    exposure: Exposure,
    tonemap: Tonemap,
    grade: Grade,
    aa: Aa,
    bloom: Bloom,
    dof: Dof,
    ao: Ao,
    ssr: Ssr,
    gi: Gi,
    reference: Reference,
    background: Background,
    shadows: Shadows,
    texture: Textures,
    transparency: Transparency,
    lod: Lod,
    culling: Culling,
    raster: Raster,
    rays: RayTracing,
    debug: Debugging,
}

/// What one setting is, for widgets and the manual.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub kind: Kind,
    pub default: Value,
    pub help: &'static str,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SettingError {
    #[error("there is no setting '{key}'; the nearest is '{nearest}'")]
    Unknown { key: String, nearest: &'static str },
    #[error("{key} cannot be '{value}': it is {kind}{}", hint(.value, .kind))]
    Invalid { key: String, value: String, kind: Kind },
}

fn hint(value: &str, kind: &Kind) -> String {
    let Kind::Choice(words) = kind else { return String::new() };
    nearest(value, words.iter().copied())
        .map_or_else(String::new, |word| format!("; the nearest is '{word}'"))
}

impl Setting {
    /// Every setting, group by group.
    pub fn all() -> &'static [Setting] {
        static ALL: LazyLock<Vec<Setting>> = LazyLock::new(Settings::describe);
        &ALL
    }

    pub fn find(key: &str) -> Result<&'static Setting, SettingError> {
        Self::all().iter().find(|setting| setting.key == key).ok_or_else(|| {
            let keys = Self::all().iter().map(|setting| setting.key.as_str());
            SettingError::Unknown { key: key.into(), nearest: nearest(key, keys).unwrap_or_default() }
        })
    }

    /// Reads a value as it is typed after `--set KEY=`.
    pub fn parse(&self, text: &str) -> Result<Value, SettingError> {
        self.admit(&self.kind.parse(text).ok_or_else(|| self.invalid(text.into()))?)
    }

    /// Checks a value's kind and range.
    pub fn admit(&self, value: &Value) -> Result<Value, SettingError> {
        self.kind.admit(value).ok_or_else(|| self.invalid(value.to_string()))
    }

    fn invalid(&self, value: String) -> SettingError {
        SettingError::Invalid { key: self.key.clone(), value, kind: self.kind }
    }
}

impl Settings {
    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), SettingError> {
        self.assign(key, Setting::find(key)?.admit(value)?);
        Ok(())
    }

    /// The `plain` preset: geometry, direct light and four 2048 cascades, with no effects or caches.
    pub fn make_plain(&mut self) {
        self.make_lighting_plain();
        self.make_post_plain();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_survives_being_typed() {
        let mut settings = Settings::default();
        for setting in Setting::all() {
            let value = setting.parse(&setting.default.to_string()).unwrap();
            settings.set(&setting.key, &value).unwrap();
            assert_eq!(settings.get(&setting.key).as_ref(), Some(&setting.default), "{}", setting.key);
        }
        assert_eq!(settings, Settings::default());
    }

    #[test]
    fn mistakes_name_the_nearest_word() {
        let message = |key, text| Setting::find(key).and_then(|it| it.parse(text)).unwrap_err().to_string();
        assert!(message("raster.paht", "mesh").ends_with("the nearest is 'raster.path'"));
        assert!(message("raster.path", "comput").ends_with("the nearest is 'compute'"));
        assert!(message("lod.error_px", "NaN").contains("a number from 0 to"));
        assert!(message("lod.error_px", "-1").contains("a number from 0 to"));
    }
}
