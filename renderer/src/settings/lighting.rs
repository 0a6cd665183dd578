//! Settings for shadows and the environment.

use super::{Settings, group};

group! {
    Shadows {
        /// Whether lights cast shadows.
        enabled: bool = true,
        /// How far the sun's cascades reach, in metres. 0 covers the visible scene.
        distance: f32 = 0.0 => 0.0..=100_000.0,
        /// Texels along each side of a cascade.
        resolution: u32 = 2048 => 256.0..=4096.0,
        /// Soften shadows by the light's size and the distance from their casters.
        soft: bool = true,
        /// Whether a model's own point and spot lights cast shadows, which glTF cannot say.
        imported_lights: bool = true,
        /// How fine the shadows of lights other than the sun are, in texels for each pixel that they reach.
        local_detail: f32 = 0.5 => 0.05..=4.0,
        /// Redraw a shadow only when its light, or something that it reaches, has changed.
        cache: bool = true,
        /// Trace the shadows on opaque surfaces, for every light, in place of reading them from maps.
        ray_traced: bool = false,
    }
}

group! {
    Background {
        /// Show the environment behind the scene. Off, the background is transparent.
        visible: bool = true,
        /// Blurs the environment behind the scene, as a surface of this roughness would.
        blur: f32 = 0.0 => 0.0..=1.0,
    }
}

impl Settings {
    pub(super) fn make_lighting_plain(&mut self) {
        self.shadows.resolution = 2048;
        self.shadows.imported_lights = false;
        self.shadows.cache = false;
        self.gi.enabled = false;
    }
}
