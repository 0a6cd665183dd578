//! What the picture shows.

use super::choice;

choice! {
    View {
        /// The finished picture.
        Final = "final",
        /// Linear light before exposure and post effects.
        Radiance = "radiance",
        /// Linear base colour.
        Albedo = "albedo",
        /// Emitted light.
        Emissive = "emissive",
        /// Perceptual roughness.
        Roughness = "roughness",
        /// Metalness.
        Metallic = "metallic",
        /// The world-space shading normal.
        Normal = "normal",
        /// The world-space normal of the triangle.
        GeometricNormal = "geometric-normal",
        /// Metres along the view axis; 0 where nothing was drawn.
        Depth = "depth",
        /// Ambient occlusion; white is open to the sky.
        Ao = "ao",
        /// A colour for each cluster.
        Clusters = "clusters",
        /// A colour for each triangle.
        Triangles = "triangles",
        /// Level of detail, from blue for the original triangles through green to red.
        Lod = "lod",
        /// Orange where the compute rasteriser drew, blue where hardware did.
        RasterPath = "raster-path",
        /// The sun's cascades from near to far: red, green, blue, yellow.
        Cascades = "cascades",
        /// The depths in the sun's four cascades, two to a row.
        ShadowMap = "shadow-map",
        /// The share of direct light that shadows let through.
        ShadowFactor = "shadow-factor",
        /// The light on the scene as if all of it were grey clay.
        LightingOnly = "lighting-only",
        /// Luminance in nits, on a scale of powers of ten.
        FalseColor = "false-color",
        /// Diffusely reflected light.
        Diffuse = "diffuse",
        /// Specularly reflected light, without screen-space reflections.
        Specular = "specular",
        /// How many local lights each pixel's tile holds.
        LightCount = "light-count",
        /// Grey clay, lit from the camera.
        Lambert = "lambert",
        /// The edges of visible triangles.
        Wireframe = "wireframe",
        /// The corners of visible triangles.
        Points = "points",
        /// The first texture coordinates.
        Uv = "uv",
        /// The world-space tangent.
        Tangent = "tangent",
        /// Which side of a triangle is seen. Single-sided backs show with `culling.backface=false`.
        FaceOrientation = "face-orientation",
        /// The mip that a material's first texture is read at; grey, or -1, where it has none.
        MipLevel = "mip-level",
        /// How many opaque fragments were rasterised at each pixel.
        Overdraw = "overdraw",
        /// Pixels from each point to where it was a frame ago.
        Motion = "motion",
        /// The farthest metres in each texel of the depth pyramid's mip `debug.hiz_mip`.
        Hiz = "hiz",
        /// What shaders pass to `SCRATCH`.
        Scratch = "scratch",
    }
}
