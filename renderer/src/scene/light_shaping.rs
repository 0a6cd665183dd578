//! What shapes a light beyond its kind: a measured profile, a projected picture, and a clipping hull.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use sconce_assets::texture::Texture;

/// A texture that equals only itself.
#[derive(Clone, Debug)]
pub struct LightTexture(pub Arc<Texture>);

impl PartialEq for LightTexture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// All of it is in the light's own axes, in which it shines along -Z. Suns take none of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shaping {
    /// Intensity by direction, over the peak, as `ies::Profile::texture` makes it.
    pub profile: Option<LightTexture>,
    /// A slide that fills a spot's outer cone, or a right angle for other lights.
    pub projection: Option<LightTexture>,
    /// The light reaches only points with `dot(xyz, point) + w >= 0` for each of these planes.
    pub hull: Vec<Vec4>,
}

impl Shaping {
    /// The hull of a box, in metres from the light.
    pub fn box_hull(min: Vec3, max: Vec3) -> Vec<Vec4> {
        Vec3::AXES
            .iter()
            .flat_map(|axis| [axis.extend(-min.dot(*axis)), (-*axis).extend(max.dot(*axis))])
            .collect()
    }
}
