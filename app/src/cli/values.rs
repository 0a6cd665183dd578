//! Reading the values of options.

use glam::{DVec3, DVec4, UVec2};
use sconce_renderer::Tweak;
use sconce_renderer::settings::{Setting, Value, View, nearest};

use crate::output;

fn numbers<const N: usize>(text: &str) -> Option<[f64; N]> {
    let number = |word: &str| word.trim().parse().ok().filter(|it: &f64| (*it as f32).is_finite());
    text.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    numbers(text).map(DVec3::from_array).ok_or("it must be three numbers, as in -1,2.5,0")
}

pub fn plane(text: &str) -> Result<DVec4, &'static str> {
    let plane = numbers(text).map(DVec4::from_array).map(|it| it / it.truncate().length());
    plane.filter(|it| it.is_finite()).ok_or("it must be a direction and a distance, as in 0,-1,0,2.5")
}

pub fn field_of_view(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse().ok().filter(|degrees| (0.001..180.0).contains(degrees));
    degrees.map(f32::to_radians).ok_or("it must lie between 0 and 180 degrees")
}

pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}

pub fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=output::LARGEST_SIDE).contains(side));
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("it must be WxH, each from 1 to {}", output::LARGEST_SIDE))
}

pub fn view(word: &str) -> Result<View, String> {
    let nearest = || nearest(word, View::WORDS.iter().copied()).unwrap_or_default();
    View::from_word(&word.to_lowercase()).ok_or_else(|| format!("the nearest view is '{}'", nearest()))
}

pub fn assignment(text: &str) -> Result<(&'static str, Value), String> {
    let (key, value) = text.split_once('=').ok_or("it must be KEY=VALUE")?;
    let parsed =
        Setting::find(key.trim()).and_then(|setting| Ok((setting.key.as_str(), setting.parse(value)?)));
    parsed.map_err(|error| error.to_string())
}

pub fn tweak(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("it must be FILE:NAME=VALUE")?;
    tweak_value(value).map(|_| (key.trim().into(), value.into()))
}

pub fn tweak_value(text: &str) -> Result<glam::Vec4, String> {
    Tweak::value_of(text, if text.contains(',') { text.split(',').count().min(4) } else { 4 })
}
