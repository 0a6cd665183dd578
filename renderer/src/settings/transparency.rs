//! Settings for blended and transmissive surfaces.

use super::group;

group! {
    Transparency {
        /// The most memory that the pixels' lists of blended fragments take. Past it, the farthest layers merge.
        memory_mb: u32 = 512 => 1.0..=2000.0,
        /// Draw the fully opaque parts of blended surfaces as opaque ones, so that what they hide is not shaded.
        opaque_cores: bool = true,
    }
}
