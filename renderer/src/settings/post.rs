//! Settings for turning light into a picture.

use super::{Settings, choice, group};

choice! {
    ExposureMode {
        Metered = "metered",
        Auto = "auto",
        Manual = "manual",
    }
}

choice! {
    Curve {
        Agx = "agx",
        Neutral = "neutral",
        Aces = "aces",
        Reinhard = "reinhard",
        Hable = "hable",
        Unreal = "unreal",
        Filmic = "filmic",
        Lut = "lut",
        None = "none",
    }
}

choice! {
    LutInput {
        Srgb = "srgb",
        Linear = "linear",
        Reinhard = "reinhard",
        Log2 = "log2",
    }
}

choice! {
    LutOutput {
        Auto = "auto",
        Srgb = "srgb",
        Linear = "linear",
    }
}

choice! {
    AaMode {
        None = "none",
        Fxaa = "fxaa",
        Smaa = "smaa",
        Taa = "taa",
        Ssaa = "ssaa",
    }
}

group! {
    Exposure {
        /// `metered` measures the picture once, on opening; `auto` does so on every frame.
        mode: ExposureMode = ExposureMode::Metered,
        /// The image is scaled by 2 to this power, on top of what the meter finds.
        ev: f32 = 0.0 => -32.0..=32.0,
    }
}

group! {
    Grade {
        /// The colour temperature, in kelvin, of the light that is to look white.
        temperature: f32 = 6500.0 => 2000.0..=15000.0,
        /// Shifts white towards green (below 0) or magenta.
        tint: f32 = 0.0 => -1.0..=1.0,
        /// Spreads the stops of light about middle grey.
        contrast: f32 = 1.0 => 0.25..=3.0,
        /// 0 is grey.
        saturation: f32 = 1.0 => 0.0..=3.0,
        /// The level that black is shown at.
        lift: f32 = 0.0 => -0.5..=0.5,
        /// Above 1 brightens the middle tones.
        gamma: f32 = 1.0 => 0.25..=4.0,
        /// The level that white is shown at.
        gain: f32 = 1.0 => 0.0..=2.0,
        /// Hides the steps of 8 bits in smooth gradients under faint noise.
        dither: bool = true,
    }
}

group! {
    Tonemap {
        /// The display transform.
        curve: Curve = Curve::Agx,
        /// The `.cube`, DDS or KTX2 file that the curve `lut` uses.
        lut: String = String::new(),
        /// How light is encoded to look it up. `reinhard` is x/(x+1), for Tony McMapface; `log2` is AgX's.
        lut_input: LutInput = LutInput::Srgb,
        /// What the LUT holds. `auto` is `linear` with the `reinhard` input, and otherwise `srgb`.
        lut_output: LutOutput = LutOutput::Auto,
    }
}

group! {
    Aa {
        /// Anti-aliasing.
        mode: AaMode = AaMode::Smaa,
        /// Samples along each side of a pixel, for `ssaa`.
        ssaa_factor: u32 = 2 => 1.0..=4.0,
        /// How many jittered frames a still view averages, in any mode but `none`. 1 turns this off.
        still_frames: u32 = 16 => 1.0..=1024.0,
    }
}

group! {
    Bloom {
        /// Lets bright light spill over its surroundings, as in a lens.
        enabled: bool = true,
        /// The share of all light that spills.
        intensity: f32 = 0.03 => 0.0..=1.0,
        /// How far it goes.
        spread: f32 = 0.65 => 0.0..=1.0,
    }
}

group! {
    Dof {
        /// Depth of field, as a full-frame camera with this field of view would give it.
        enabled: bool = false,
        /// The aperture. Smaller numbers blur more.
        f_stop: f32 = 2.8 => 0.1..=32.0,
        /// Metres along the view axis. 0 focuses on the centre of the picture.
        focus_distance: f32 = 0.0 => 0.0..=100_000.0,
        /// The largest radius of blur, as a share of the picture's height.
        max_blur: f32 = 0.02 => 0.001..=0.05,
    }
}

group! {
    Ao {
        /// Ambient occlusion: darkens indirect light in creases and where objects meet.
        enabled: bool = true,
        /// How far occluders count, in metres. 0 follows the view: a quarter of its height.
        radius: f32 = 0.0 => 0.0..=1000.0,
        /// 1 is physical; more is darker.
        strength: f32 = 1.0 => 0.0..=4.0,
    }
}

group! {
    Ssr {
        /// Screen-space reflections: what is in the picture replaces the environment in glossy surfaces.
        enabled: bool = true,
        /// Rougher surfaces reflect only the environment.
        max_roughness: f32 = 0.5 => 0.05..=1.0,
        /// How thick surfaces are taken to be, as a share of the view's height.
        thickness: f32 = 0.02 => 0.001..=0.5,
    }
}

impl Settings {
    pub(super) fn make_post_plain(&mut self) {
        self.aa.mode = AaMode::None;
        self.ao.enabled = false;
        self.ssr.enabled = false;
        self.bloom.enabled = false;
        self.dof.enabled = false;
        self.grade.dither = false;
    }
}
