//! The showroom's materials and their generated textures.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::noise::fractal;
use crate::material::{Binding, Material, Slot};
use crate::model::Image;
use crate::texture::Texture;

const SIDE: usize = 512;

/// A set of three textures, which materials tint.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    Marble,
    Limestone,
    Plaster,
    Wood,
    Ripples,
}

/// A point of a pattern. Colour is sRGB, and height is in texels.
struct Sample {
    color: Vec3,
    height: f32,
    roughness: f32,
}

impl Pattern {
    const ALL: [Self; 5] = [Self::Marble, Self::Limestone, Self::Plaster, Self::Wood, Self::Ripples];

    fn sample(self, uv: Vec2) -> Sample {
        match self {
            Self::Marble => {
                let (swirl, cloud) = (fractal(uv, [4, 4], 6, 1), fractal(uv, [8, 8], 4, 2));
                let vein =
                    |phase: f32, width: f32| (1.0 - (phase * TAU).sin().abs() / width).max(0.0).powi(2);
                let veins = vein(uv.x + uv.y + swirl * 0.55, 0.3) * (0.55 + cloud * 0.6)
                    + vein(2.0 * uv.x - uv.y + swirl * 0.9 + cloud * 0.2, 0.16) * 0.22;
                let color = Vec3::splat(0.96 + cloud * 0.04).lerp(Vec3::new(0.52, 0.5, 0.5), veins);
                Sample { color, height: 0.0, roughness: 0.75 + cloud * 0.25 + veins * 0.2 }
            }
            Self::Limestone => {
                let (beds, grain) = (fractal(uv, [4, 16], 4, 3), fractal(uv, [64, 128], 2, 4));
                let pits = ((grain + beds * 0.35 - 0.5) * 5.0).clamp(0.0, 1.0);
                let color = Vec3::splat(0.94) + Vec3::new(0.04, 0.055, 0.08) * beds - pits * 0.12;
                Sample {
                    color,
                    height: grain * 0.15 + beds * 0.8 - pits * 0.6,
                    roughness: 0.85 + beds * 0.1 + pits * 0.1,
                }
            }
            Self::Plaster => {
                let (wash, trowel) = (fractal(uv, [4, 4], 5, 5), fractal(uv, [32, 32], 3, 6));
                let color = Vec3::splat(0.92 + wash * 0.07 + trowel * 0.015);
                Sample { color, height: trowel * 0.7 + wash * 1.5, roughness: 0.9 + wash * 0.1 }
            }
            Self::Wood => {
                let (rings, fibre) = (fractal(uv, [2, 16], 3, 7), fractal(uv, [4, 128], 2, 8));
                let grain = (rings * 18.0).sin() * 0.5 + fibre * 0.6;
                let color = Vec3::splat(0.86) + Vec3::new(0.1, 0.12, 0.13) * grain;
                Sample { color, height: grain * 0.3, roughness: 0.85 - grain * 0.12 }
            }
            Self::Ripples => {
                Sample { color: Vec3::ONE, height: fractal(uv, [8, 16], 2, 9) * 1.2, roughness: 1.0 }
            }
        }
    }

    /// In the order of [`SLOTS`].
    fn images(self) -> [Image; 3] {
        let uv = |at: usize| Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) / SIDE as f32;
        let samples: Vec<Sample> =
            (0..SIDE * SIDE).into_par_iter().with_min_len(SIDE).map(|at| self.sample(uv(at))).collect();
        let image = |role: &str, texel: &dyn Fn(usize) -> Vec3| {
            let rgba = |at| (texel(at).extend(1.0) * 255.0 + 0.5).to_array().map(|value| value as u8);
            let texels = (0..SIDE * SIDE).map(rgba).collect::<Vec<_>>().into_flattened();
            Image {
                name: format!("{self:?} {role}"),
                texture: Arc::new(Texture::from_rgba8(UVec2::splat(SIDE as u32), texels)),
            }
        };
        let normal = |at: usize| {
            let rise = |step: usize| samples[(at + step) % (SIDE * SIDE)].height - samples[at].height;
            Vec3::new(-rise(1), rise(SIDE), 1.0).normalize() * 0.5 + 0.5
        };
        [
            image("colour", &|at| samples[at].color),
            image("roughness", &|at| Vec3::new(1.0, samples[at].roughness, 1.0)),
            image("normal", &normal),
        ]
    }
}

const SLOTS: [Slot; 3] = [Slot::BaseColor, Slot::MetallicRoughness, Slot::Normal];

pub fn images() -> Vec<Image> {
    Pattern::ALL.into_par_iter().flat_map_iter(Pattern::images).collect()
}

macro_rules! finishes {
    ($($finish:ident => $material:expr,)*) => {
        /// Its number is its material's index in the model.
        #[derive(Clone, Copy)]
        pub enum Finish { $($finish),* }

        impl Finish {
            pub const ALL: [Self; [$(Self::$finish),*].len()] = [$(Self::$finish),*];

            pub fn material(self) -> Material {
                match self { $(Self::$finish => $material),* }
            }
        }
    };
}

finishes! {
    Limestone => patterned(plain("Limestone", [0.74, 0.62, 0.46], 0.75), Pattern::Limestone, 1.6),
    Plaster => patterned(plain("Lime plaster", [0.8, 0.63, 0.42], 0.95), Pattern::Plaster, 3.2),
    RedPlaster => patterned(plain("Red plaster", [0.56, 0.15, 0.07], 0.9), Pattern::Plaster, 3.2),
    BluePlaster => patterned(plain("Blue plaster", [0.025, 0.15, 0.22], 0.8), Pattern::Plaster, 3.2),
    PaleTile => patterned(plain("Cream marble", [0.8, 0.73, 0.62], 0.36), Pattern::Marble, 1.5),
    RoseTile => patterned(plain("Rose marble", [0.44, 0.25, 0.16], 0.36), Pattern::Marble, 1.1),
    WhiteMarble => unbumped(patterned(plain("White marble", [0.9, 0.88, 0.84], 0.36), Pattern::Marble, 1.4)),
    GreenMarble => unbumped(patterned(plain("Green marble", [0.025, 0.07, 0.055], 0.22), Pattern::Marble, 0.8)),
    Cedar => patterned(plain("Cedar", [0.36, 0.17, 0.075], 0.65), Pattern::Wood, 1.2),
    Water => patterned(Material { ior: 1.33, ..plain("Water", [0.006, 0.085, 0.1], 0.04) }, Pattern::Ripples, 3.0),
    Brass => Material { metallic: 1.0, ..plain("Brass", [0.93, 0.68, 0.3], 0.27) },
    Copper => Material { metallic: 1.0, ..plain("Copper", [0.93, 0.52, 0.36], 0.33) },
    Cobalt => glazed("Cobalt glaze", [0.015, 0.05, 0.36]),
    Celadon => glazed("Celadon glaze", [0.3, 0.56, 0.46]),
    Porcelain => glazed("Porcelain", [0.86, 0.85, 0.8]),
    Terracotta => patterned(plain("Terracotta", [0.55, 0.2, 0.09], 0.85), Pattern::Plaster, 1.0),
    Bark => plain("Bark", [0.11, 0.075, 0.05], 0.9),
    Leaves => Material { double_sided: true, ..plain("Leaves", [1.0; 3], 0.55) },
    Orange => plain("Orange peel", [0.9, 0.27, 0.015], 0.45),
    Meadow => unbumped(patterned(plain("Meadow", [0.2, 0.21, 0.07], 1.0), Pattern::Plaster, 24.0)),
    Opal => Material {
        emissive: Vec3::new(1.0, 0.62, 0.28),
        emissive_strength: 2600.0,
        ..plain("Opal glass", [0.8, 0.75, 0.65], 0.25)
    },
}

fn plain(name: &str, color: [f32; 3], roughness: f32) -> Material {
    Material {
        name: name.into(),
        base_color: Vec3::from(color).extend(1.0),
        metallic: 0.0,
        roughness,
        ..Material::default()
    }
}

fn glazed(name: &str, color: [f32; 3]) -> Material {
    plain(name, color, 0.12)
}

/// The showroom's texture coordinates are in metres, and the pattern repeats every `size_m`.
fn patterned(mut material: Material, pattern: Pattern, size_m: f32) -> Material {
    let texture_from_uv = Affine2::from_scale(Vec2::splat(size_m.recip()));
    for (slot, image) in SLOTS.into_iter().zip(pattern as u32 * SLOTS.len() as u32..) {
        material.set_texture(slot, Some(Binding { texture_from_uv, ..Binding::new(image) }));
    }
    material
}

fn unbumped(mut material: Material) -> Material {
    material.set_texture(Slot::Normal, None);
    material
}
