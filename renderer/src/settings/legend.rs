//! What a view's colours mean. The shader takes its colours from here.

use super::View;

pub const MOST_KEYS: usize = 8;

/// An sRGB colour, and what it stands for.
pub type Key = ([u8; 3], &'static str);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Legend {
    pub keys: Vec<Key>,
    /// Whether the colours blend into one another along a scale.
    pub is_scale: bool,
}

const HEAT: [[u8; 3]; MOST_KEYS] = [
    [24, 20, 70],
    [48, 84, 220],
    [30, 190, 220],
    [60, 205, 80],
    [245, 225, 50],
    [250, 135, 30],
    [220, 35, 35],
    [255, 235, 245],
];
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [242, 77, 64];
const GREEN: [u8; 3] = [77, 217, 89];
const BLUE: [u8; 3] = [64, 140, 255];

impl View {
    /// Empty for a view that [`Self::help`] says all about.
    pub fn legend(self) -> Legend {
        let scale = |keys: &[Key]| Legend { keys: keys.into(), is_scale: true };
        let kinds = |keys: &[Key]| Legend { keys: keys.into(), is_scale: false };
        let heat = |first: usize, labels: &[&'static str]| Legend {
            keys: HEAT[first..].iter().copied().zip(labels.iter().copied()).collect(),
            is_scale: true,
        };
        match self {
            Self::Roughness => scale(&[(BLACK, "mirror"), (WHITE, "rough")]),
            Self::Metallic => scale(&[(BLACK, "dielectric"), (WHITE, "metal")]),
            Self::Ao => scale(&[(BLACK, "enclosed"), (WHITE, "open")]),
            Self::ShadowFactor => scale(&[(BLACK, "shadowed"), (WHITE, "lit")]),
            Self::Depth | Self::Hiz | Self::ShadowMap => scale(&[(WHITE, "nearest"), ([31; 3], "farthest")]),
            Self::Normal | Self::GeometricNormal | Self::Tangent => {
                kinds(&[([255, 128, 128], "+X"), ([128, 255, 128], "+Y"), ([128, 128, 255], "+Z")])
            }
            Self::Motion => kinds(&[
                ([128; 3], "at rest"),
                ([191, 128, 128], "was 4 px right"),
                ([128, 191, 128], "was 4 px down"),
            ]),
            Self::Uv => kinds(&[([255, 0, 0], "U"), ([0, 255, 0], "V")]),
            Self::RasterPath => kinds(&[([255, 153, 51], "compute"), (BLUE, "hardware")]),
            Self::FaceOrientation => kinds(&[(BLUE, "front"), (RED, "back")]),
            Self::Cascades => {
                kinds(&[(RED, "0"), (GREEN, "1"), (BLUE, "2"), ([255, 217, 64], "3"), ([153; 3], "none")])
            }
            Self::Lod | Self::MipLevel => heat(1, &["0", "2", "4", "6", "8", "10"]),
            Self::Overdraw => heat(1, &["1", "2", "4", "8", "16", "32"]),
            Self::LightCount => heat(0, &["0", "1", "2", "4", "8", "16", "32", "64"]),
            Self::FalseColor => heat(0, &["0.01", "0.1", "1", "10", "100", "1k", "10k", "100k"]),
            _ => Legend::default(),
        }
    }
}
