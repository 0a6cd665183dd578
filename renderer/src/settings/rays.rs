//! Settings for the path tracer and for baked bounce light.

use super::{choice, group};

choice! {
    Comparison {
        Off = "off",
        Wipe = "wipe",
        Error = "error",
    }
}

group! {
    Reference {
        /// Path-trace the picture in place of rasterising it.
        enabled: bool = false,
        /// Paths for each pixel.
        samples: u32 = 1024 => 1.0..=1_048_576.0,
        /// Indirect bounces; 0 is direct light only. Passing through glass is no bounce.
        bounces: u32 = 8 => 0.0..=256.0,
        /// Limits a path's indirect light to this many times the picture's white, against fireflies. 0 is unbiased.
        clamp: f32 = 0.0 => 0.0..=1000.0,
        /// Smooth the remaining noise, guided by the G-buffer.
        denoise: bool = false,
        /// Set it against the real-time picture: by a wipe, with that on the left, or as a heat map of the error.
        compare: Comparison = Comparison::Off,
        /// How far across the wipe lies.
        wipe: f32 = 0.5 => 0.0..=1.0,
    }
}

group! {
    Gi {
        /// Bake bounce light and sky visibility into volumes of probes.
        enabled: bool = false,
        /// The most probes in each volume.
        probes: u32 = 8192 => 8.0..=65536.0,
        /// Paths for each probe.
        rays: u32 = 4096 => 256.0..=65536.0,
        /// How many surfaces light may meet on its way to a probe.
        bounces: u32 = 6 => 1.0..=32.0,
        /// Fit a volume to the whole scene, beside those that the scene has of its own.
        fit: bool = true,
        /// Draw each probe as a small white ball, or a red one where it is inside a wall and ignored.
        show: bool = false,
    }
}

group! {
    RayTracing {
        /// Use the card's ray queries where it has them. Off, rays walk a BVH in compute.
        hardware: bool = true,
    }
}
