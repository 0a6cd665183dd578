//! Settings for culling, rasterising and texturing.

use super::{choice, group};

choice! {
    RasterPath {
        Auto = "auto",
        Mesh = "mesh",
        Compute = "compute",
        Indirect = "indirect",
    }
}

choice! {
    RasterMethod {
        Auto = "auto",
        Barycentric = "barycentric",
        Scanline = "scanline",
    }
}

choice! {
    TextureFilter {
        File = "file",
        Nearest = "nearest",
        Bilinear = "bilinear",
    }
}

group! {
    Raster {
        /// Which rasteriser draws. `auto` sends each cluster to hardware or compute by its size on screen.
        path: RasterPath = RasterPath::Auto,
        /// How the compute rasteriser walks a small triangle.
        method: RasterMethod = RasterMethod::Auto,
    }
}

group! {
    Culling {
        /// Skip what lies outside the view.
        frustum: bool = true,
        /// Skip what lies behind nearer surfaces.
        occlusion: bool = true,
        /// Skip clusters whose triangles all face away.
        cone: bool = true,
        /// Skip the backs of single-sided triangles. Off, every material is double-sided.
        backface: bool = true,
        /// Shade each screen tile with only the lights that reach it.
        lights: bool = true,
    }
}

group! {
    Lod {
        /// How far a simplified surface may stray on screen, in pixels. 0 draws full detail.
        error_px: f32 = 1.0 => 0.0..=64.0,
    }
}

group! {
    Textures {
        /// How material textures are sampled. `file` uses the model's samplers, with anisotropic filtering.
        filter: TextureFilter = TextureFilter::File,
    }
}

group! {
    Debugging {
        /// Wait for all earlier work before every pass. If this changes the picture, a pass has an undeclared access.
        full_barriers: bool = false,
        /// Check every target after every pass, and report the first pass that writes NaN or infinity.
        nan_guard: bool = false,
        /// The mip of the depth pyramid that the `hiz` view shows.
        hiz_mip: u32 = 2 => 0.0..=13.0,
    }
}
