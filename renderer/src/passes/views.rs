//! The views other than the finished picture.

use glam::{UVec2, Vec3};

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Buffer, Desc, Frame, Hint, Image, Read, SCRATCH, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::settings::{MOST_KEYS, View};
use crate::shader::{Compute, Variant, params};

/// The target that holds a view's raw values.
pub const RAW: &str = "view";
const OVERDRAW: &str = "overdraw";

params! {
    struct Show {
        /// Whether the view runs the shading code.
        shades: Variant,
        view: View,
        /// The colours of its legend.
        keys: [Vec3; MOST_KEYS],
        key_count: u32,
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        /// The target that the view shows, or else the radiance.
        source: Sampled,
        fragments: Read<u32>,
        hiz_top: Sampled,
        metered_ev: Read<f32>,
        raw: Storage,
        picture: Storage,
    }
}

const SHOW: Compute<Show> = Compute::new("views");

/// Where the rasterisers count each pixel's fragments, if the view shows that.
pub fn overdraw(frame: &mut Frame, view: View, size: UVec2) -> Result<Option<Buffer<u32>>> {
    let counts =
        (view == View::Overdraw).then(|| frame.buffer(OVERDRAW, size.element_product())).transpose()?;
    counts.iter().for_each(|counts| frame.clear(counts));
    Ok(counts)
}

pub fn show(
    frame: &mut Frame,
    view: View,
    shading: &Shading,
    (radiance, hiz): (&Image, &Image),
    metered_ev: Read<f32>,
) -> Result<Image> {
    use View::*;
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading.clone();
    let mut target = |name| {
        // Any pass may have written to the scratch image, without saying so.
        frame.publish();
        frame.reading(name).map(|it| it.image.sampled()).unwrap_or_default()
    };
    let source = match view {
        Hiz => hiz.sampled_mip(frame.settings.debug.hiz_mip.min(hiz.mips() - 1)),
        ShadowMap => target("shadow-map"),
        Scratch => target(SCRATCH),
        _ => radiance.sampled(),
    };
    let legend = view.legend();
    let color =
        |at: usize| legend.keys.get(at).map_or(Vec3::ZERO, |key| Vec3::from(key.0.map(f32::from)) / 255.0);
    let raw = frame.image(RAW, Desc::new(Format::RGBA32F, eye.size, Hint::Data))?.storage();
    let shown = frame.image("picture", Desc::new(Format::SRGBA8, eye.size, Hint::Color))?;
    let params = Show {
        shades: matches!(view, Cascades | LightCount | LightingOnly | ShadowFactor | Diffuse | Specular)
            .into(),
        view,
        keys: std::array::from_fn(color),
        key_count: legend.keys.len() as u32,
        fragments: frame
            .kept_buffer(OVERDRAW, eye.size.element_product())
            .map(|it| it.read())
            .unwrap_or_default(),
        scene,
        eye,
        visibility,
        gbuffer,
        lighting,
        source,
        hiz_top: super::hiz::top(hiz),
        metered_ev,
        raw,
        picture: shown.storage(),
    };
    frame.dispatch(SHOW, shown.size(), params)?;
    Ok(shown)
}
