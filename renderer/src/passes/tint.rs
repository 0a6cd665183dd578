//! What blended and transmissive surfaces take from the sun's light. See `lib/tint.glsl`.

use glam::{UVec2, UVec4};

use super::blend::Sink;
use super::cull::CullView;
use super::hiz::Depths;
use super::queues::Capacities;
use super::raster::{Route, Target};
use super::visibility::{self, Views};
use crate::Result;
use crate::frame::{Buffer, Frame, Image, Read, Write};
use crate::scene::Contents;
use crate::shader::{Compute, Variant, params};

params! {
    /// The default lets all light through.
    #[derive(Default)]
    pub struct Tint { tinted: Variant, texels: Read<UVec4>, size: UVec2 }
}

params! {
    struct Shrink { cascades: Read<CullView>, size: UVec2, views: Write<CullView> }
}

const SHRINK: Compute<Shrink> = Compute::with_group("tint_views", 1, 1);

/// Draws the see-through casters from the views that drew `map`.
pub fn draw(
    frame: &mut Frame,
    scene: &Contents,
    (views, map): (&Buffer<CullView>, &Image),
    route: Route,
    capacities: &mut Capacities,
) -> Result<Tint> {
    if !scene.has_tinting {
        return Ok(Tint::default());
    }
    let size = (map.size() + 1) / 2;
    let (cascades, views) = (views.read(), frame.buffer("tint views", views.count())?);
    frame.dispatch_linear(SHRINK, views.count(), Shrink { cascades, size, views: views.write() })?;
    let texels = size.element_product() * map.desc().layers();
    let words = frame.buffer("tint", 2 * texels)?;
    frame.clear(&words);
    let target = Target {
        depth_only: true.into(),
        visibility: words.accumulate(),
        size,
        blend: Sink { into_tint: true.into(), opaque_shadow: map.sampled(), ..Sink::default() },
        ..Target::default()
    };
    let set = Views {
        name: visibility::TINT,
        views: &views,
        target,
        depths: &Depths::Image(map.clone()),
        hiz: None,
    };
    frame.scoped("tint", |frame| visibility::draw(frame, scene, set, route, capacities))?;
    Ok(Tint { tinted: true.into(), texels: words.view(0, texels).read(), size })
}
