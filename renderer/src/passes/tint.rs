//! What blended and transmissive surfaces take from the sun's light. See `lib/tint.glsl`.

use super::blend::Sink;
use super::cull::CullView;
use super::hiz::Depths;
use super::queues::Capacities;
use super::raster::{Route, Target};
use super::visibility::{self, Views};
use crate::Result;
use crate::frame::{Buffer, Frame, Image, Read};
use crate::scene::Contents;
use crate::shader::{Variant, params};

params! {
    /// The default lets all light through.
    #[derive(Default)]
    pub struct Tint { tinted: Variant, words: Read<u64> }
    /// How many of a cascade's texels lie along one of the tint's.
    pub const TINT_TEXEL_PX: u32 = 2;
}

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
    let texels = map.size().map(|side| side.div_ceil(TINT_TEXEL_PX)).element_product() * map.desc().layers();
    let words = frame.buffer("tint", 2 * texels)?;
    frame.clear(&words);
    let target = Target {
        depth_only: true.into(),
        visibility: words.accumulate(),
        size: map.size(),
        blend: Sink { into_tint: true.into(), opaque_shadow: map.sampled(), ..Sink::default() },
        ..Target::default()
    };
    let set = Views { name: visibility::TINT, views, target, depths: &Depths::Image(map.clone()), hiz: None };
    frame.scoped("tint", |frame| visibility::draw(frame, scene, set, route, capacities))?;
    Ok(Tint { tinted: true.into(), words: words.read() })
}
