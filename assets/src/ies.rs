//! IES LM-63 photometric profiles: how bright a lamp is in each direction.
//!
//! Directions are in the light's own space. The lamp points along -Z, and a type C file's horizontal
//! angle turns from +X towards +Y.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use glam::{FloatExt, UVec2, Vec2, Vec3, Vec4};

use crate::limits;
use crate::text::{self, Error};
use crate::texture::Texture;

/// How the two angles name a direction.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Photometry {
    A,
    B,
    C,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    photometry: Photometry,
    vertical_deg: Vec<f32>,
    horizontal_deg: Vec<f32>,
    /// The vertical angle changes fastest.
    candela: Vec<f32>,
}

impl Profile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        text::with_file(path, Self::parse)
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut lines = text::lines(text);
        let mut last = 1;
        let tilt = lines.find_map(|(line, content)| {
            last = line;
            content.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("TILT"))
        });
        let (_, tilt) =
            tilt.ok_or_else(|| Error::at(last, "there is no TILT= line, so this is no IES profile"))?;
        // DOS tools end a file with Ctrl-Z.
        let separator = |c: char| c.is_whitespace() || c == ',' || c == '\x1a';
        let words = lines.flat_map(|(line, content)| content.split(separator).map(move |word| (line, word)));
        let mut numbers = Numbers { words: words.filter(|(_, word)| !word.is_empty()), line: last };

        // A lamp's output can depend on how it is tilted; it is used as it was measured.
        if tilt.trim().eq_ignore_ascii_case("INCLUDE") {
            numbers.next("the lamp's geometry")?;
            let pairs = numbers.count("the number of tilt angles")?;
            numbers.list(2 * pairs, "the tilt table")?;
        }
        let multiplier = numbers.list(3, "the lamps, lumens and multiplier")?[2];
        let verticals = numbers.count("the number of vertical angles")?;
        let horizontals = numbers.count("the number of horizontal angles")?;
        let photometry = match numbers.next("the photometric type")? {
            1.0 => Photometry::C,
            2.0 => Photometry::B,
            3.0 => Photometry::A,
            other => {
                return Err(Error::at(
                    numbers.line,
                    format!("the photometric type must be 1, 2 or 3, not {other}"),
                ));
            }
        };
        let ballast = numbers.list(7, "the dimensions, ballast factor and watts")?[4];
        let scale = multiplier * if ballast > 0.0 { ballast } else { 1.0 };
        let vertical_deg = numbers.angles(verticals, "the vertical angles")?;
        let horizontal_deg = numbers.angles(horizontals, "the horizontal angles")?;
        let candela = numbers.list(verticals * horizontals, "the candela values")?;
        if let Some((line, _)) = numbers.words.next().filter(|(_, word)| word.parse::<f32>().is_ok()) {
            return Err(Error::at(
                line,
                "there are more values than the angles call for; are decimals written with commas?",
            ));
        }
        let candela = candela.into_iter().map(|value| (value * scale).max(0.0)).collect();
        let profile = Self { photometry, vertical_deg, horizontal_deg, candela };
        if !profile.peak_candela().is_normal() {
            return Err(Error::at(
                numbers.line,
                "the brightest direction must be above 0 candela, and finite",
            ));
        }
        Ok(profile)
    }

    pub fn peak_candela(&self) -> f32 {
        self.candela.iter().copied().fold(0.0, f32::max)
    }

    /// Towards a unit vector.
    pub fn candela(&self, direction: Vec3) -> f32 {
        let Vec3 { x, y, z } = direction.clamp(Vec3::NEG_ONE, Vec3::ONE);
        let (vertical, horizontal) = match self.photometry {
            Photometry::A => (y.asin(), x.atan2(-z)),
            Photometry::B => (y.atan2(-z), x.asin()),
            Photometry::C => ((-z).acos(), y.atan2(x)),
        };
        let Some((v0, v1, v)) = bracket(&self.vertical_deg, vertical.to_degrees()) else { return 0.0 };
        let Some((h0, h1, h)) = self.planes(horizontal.to_degrees()) else { return 0.0 };
        let plane = |index: usize| {
            let plane = &self.candela[index * self.vertical_deg.len()..];
            plane[v0].lerp(plane[v1], v)
        };
        plane(h0).lerp(plane(h1), h)
    }

    /// The measured planes on either side of an angle, by the symmetry that the file's range implies.
    fn planes(&self, angle: f32) -> Option<(usize, usize, f32)> {
        let angles = &self.horizontal_deg;
        let (&first, &last) = (angles.first()?, angles.last()?);
        if self.photometry != Photometry::C {
            return bracket(angles, if first >= 0.0 { angle.abs() } else { angle });
        }
        let angle = match (first, last) {
            (0.0, 90.0) => 90.0 - (90.0 - angle.abs()).abs(),
            (0.0, 180.0) => angle.abs(),
            (90.0, 270.0) if angle.abs() < 90.0 => 180.0 - angle,
            _ => first + (angle - first).rem_euclid(360.0),
        };
        // Past the last plane, the circle closes on the first.
        bracket(angles, angle).or(Some((angles.len() - 1, 0, (angle - last) / (first + 360.0 - last))))
    }

    /// The total flux.
    pub fn lumens(&self) -> f32 {
        let size = UVec2::new(720, 144);
        let rings =
            grid(size).map(|direction| f64::from(self.candela(direction) * direction.truncate().length()));
        (rings.sum::<f64>() / f64::from(size.element_product())) as f32 * PI * TAU
    }

    /// Brightness over the peak. U is the angle from -Z over 180 degrees; V is the angle around it, from
    /// +X towards +Y, over 360.
    pub fn texture(&self, size: UVec2) -> Texture {
        let peak = self.peak_candela();
        Texture::from_rgba32f(
            size,
            grid(size).map(|direction| Vec4::splat(self.candela(direction) / peak)).collect(),
        )
    }
}

/// The direction through each texel's centre.
fn grid(size: UVec2) -> impl Iterator<Item = Vec3> {
    (0..size.y).flat_map(move |y| {
        let around = Vec2::from_angle(TAU * (y as f32 + 0.5) / size.y as f32);
        (0..size.x).map(move |x| {
            let (sin, cos) = (PI * (x as f32 + 0.5) / size.x as f32).sin_cos();
            (around * sin).extend(-cos)
        })
    })
}

/// The entries on either side of `angle`, and how far it lies between them. `None` outside the table.
fn bracket(angles: &[f32], angle: f32) -> Option<(usize, usize, f32)> {
    const ROUNDING_DEG: f32 = 1e-3;
    if angle < angles.first()? - ROUNDING_DEG || angle > angles.last()? + ROUNDING_DEG {
        return None;
    }
    let above = angles.partition_point(|&entry| entry < angle).min(angles.len() - 1);
    let below = above.saturating_sub(1);
    Some((
        below,
        above,
        ((angle - angles[below]) / (angles[above] - angles[below]).max(1e-6)).clamp(0.0, 1.0),
    ))
}

/// The numbers after the TILT line, which may be broken into lines anywhere.
struct Numbers<W> {
    words: W,
    line: usize,
}

impl<'a, W: Iterator<Item = (usize, &'a str)>> Numbers<W> {
    fn next(&mut self, what: &str) -> Result<f32, Error> {
        let ended = || Error::at(self.line, format!("the file ends before the last of {what}"));
        let (line, word) = self.words.next().ok_or_else(ended)?;
        self.line = line;
        text::number(line, word)
    }

    fn list(&mut self, count: usize, what: &str) -> Result<Vec<f32>, Error> {
        (0..count).map(|_| self.next(what)).collect()
    }

    fn count(&mut self, what: &'static str) -> Result<usize, Error> {
        let count = self.next(what)?;
        if count.fract() != 0.0 || count < 1.0 {
            return Err(Error::at(self.line, format!("{what} must be a whole number above 0, not {count}")));
        }
        text::at_most(self.line, what, count, limits::ANGLES)?;
        Ok(count as usize)
    }

    fn angles(&mut self, count: usize, what: &str) -> Result<Vec<f32>, Error> {
        let mut previous = -180.0;
        let angle = |_| match self.next(what)? {
            angle if (previous..=360.0).contains(&angle) => {
                previous = angle;
                Ok(angle)
            }
            other => Err(Error::at(
                self.line,
                format!("{what} must rise, up to 360, but {other} follows {previous}"),
            )),
        };
        (0..count).map(angle).collect()
    }
}
