//! The views other than the finished picture.

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::resolve::GBuffer;
use super::visibility::Visibility;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::Format;
use crate::scene::SceneData;
use crate::settings::View;
use crate::shader::{Compute, params};

/// The target that holds a view's raw values.
pub const RAW: &str = "view";

params! {
    struct Show {
        view: View,
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        gbuffer: GBuffer,
        lighting: Lighting,
        radiance: Sampled,
        hiz_top: Sampled,
        metered_ev: Read<f32>,
        raw: Storage,
        picture: Storage,
    }
}

const SHOW: Compute<Show> = Compute::new("views");

pub fn show(
    frame: &mut Frame,
    view: View,
    shading: &Shading,
    (radiance, hiz): (&Image, &Image),
    metered_ev: Read<f32>,
) -> Result<Image> {
    let Shading { scene, eye, visibility, gbuffer, lighting } = shading.clone();
    let raw = frame.image(RAW, Desc::new(Format::RGBA32F, eye.size, Hint::Data))?.storage();
    let shown = frame.image("picture", Desc::new(Format::SRGBA8, eye.size, Hint::Color))?;
    let (radiance, hiz_top, picture) = (radiance.sampled(), super::hiz::top(hiz), shown.storage());
    let params =
        Show { view, scene, eye, visibility, gbuffer, lighting, radiance, hiz_top, metered_ev, raw, picture };
    frame.dispatch(SHOW, shown.size(), params)?;
    Ok(shown)
}
