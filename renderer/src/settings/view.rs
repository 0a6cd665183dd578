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
    }
}
