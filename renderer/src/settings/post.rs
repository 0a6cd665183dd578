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
        None = "none",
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
    Tonemap {
        /// The display transform.
        curve: Curve = Curve::Agx,
    }
}

impl Settings {
    pub(super) fn make_post_plain(&mut self) {}
}
