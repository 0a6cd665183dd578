//! Depth of field. The far and the near field are each blurred by a disc, at half size, in two
//! one-dimensional passes: see `lib/bokeh.glsl`.

use super::Exposed;
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage};
use crate::gpu::{Format, Shape};
use crate::passes::eye::Eye;
use crate::passes::lighting::Shading;
use crate::shader::{Compute, params};

/// A full-frame camera's.
const SENSOR_HEIGHT_M: f32 = 0.024;
/// For an orthographic view, which has none of its own.
const NORMAL_FOCAL_LENGTH_M: f32 = 0.05;

params! {
    struct Focus {
        depth: Sampled,
        focal_length_m: f32,
        /// The radius of blur at infinity, times the distance from the focal point to the focus.
        spread_px_m: f32,
        largest_px: f32,
    }
}

params! {
    struct Split { eye: Eye, focus: Focus, light: Exposed, fields: Storage, radii: Storage }
}

params! {
    struct Reach { source: Sampled, stride: i32, margin: i32, texel_px: f32, target: Storage }
}

params! {
    struct Convolve { source: Sampled, radii: Sampled, reach: Sampled, target: Storage }
}

params! {
    struct Merge { eye: Eye, focus: Focus, light: Exposed, fields: Sampled, target: Storage }
}

const SPLIT: Compute<Split> = Compute::new("post/dof_split");
const REACH: Compute<Reach> = Compute::new("post/dof_reach");
const ACROSS: Compute<Convolve> = Compute::new("post/dof_across");
const DOWN: Compute<Convolve> = Compute::new("post/dof_down");
const MERGE: Compute<Merge> = Compute::new("post/dof_merge");

pub(super) fn blur(frame: &mut Frame, shading: &Shading, light: Exposed) -> Result<Exposed> {
    let (eye, dof) = (shading.eye.clone(), &frame.settings.dof);
    let (size, half, height_px) = (eye.size, (eye.size + 1) / 2, eye.size.y as f32);
    let focal_length_m =
        if eye.orthographic { NORMAL_FOCAL_LENGTH_M } else { 0.5 * SENSOR_HEIGHT_M / eye.half_extent.y };
    let spread_px_m = 0.5 * focal_length_m.powi(2) / dof.f_stop * height_px / SENSOR_HEIGHT_M;
    let largest_px = dof.max_blur * height_px;
    let focus = Focus { depth: shading.gbuffer.depth.clone(), focal_length_m, spread_px_m, largest_px };

    let layers = |count| Desc::new(Format::RGBA16F, half, Hint::Color).shape(Shape::Layers(count));
    let fields = frame.image("dof-fields", layers(2).mips(4))?;
    let radii = frame.image("dof-radii", Desc::new(Format::RG16F, half, Hint::Motion))?;
    let split = Split {
        eye: eye.clone(),
        focus: focus.clone(),
        light: light.clone(),
        fields: fields.storage(),
        radii: radii.storage(),
    };
    frame.dispatch(SPLIT, half, split)?;
    frame.downsample(&fields, 1);

    // Three tiles are as wide as the largest radius, and filtering between them needs one more.
    let tile = (largest_px / 6.0).ceil().max(1.0) as u32;
    let tiles = widest(frame, "dof-tiles", &radii, tile, 0, 2.0)?;
    let reach = widest(frame, "dof-reach", &tiles, 1, 4, 2.0 * tile as f32)?;

    let parts = frame.image("dof-parts", layers(8))?;
    let blurred = frame.image("dof-blurred", layers(2))?;
    for (pass, from, to) in [(ACROSS, &fields, &parts), (DOWN, &parts, &blurred)] {
        let params = Convolve {
            source: from.sampled(),
            radii: radii.sampled(),
            reach: reach.sampled(),
            target: to.storage(),
        };
        frame.dispatch_layers(pass, half.extend(2), params)?;
    }

    let target = frame.image("dof", Desc::new(Format::RGBA16F, size, Hint::Color))?;
    frame.dispatch(
        MERGE,
        size,
        Merge { eye, focus, light, fields: blurred.sampled(), target: target.storage() },
    )?;
    Ok(Exposed { image: target.sampled(), metered_ev: Read::default() })
}

/// The largest near radius in each square of `stride` texels and a margin around it. A texel of the
/// source is `texel_px` wide in the picture.
fn widest(
    frame: &mut Frame,
    name: &str,
    source: &Image,
    stride: u32,
    margin: i32,
    texel_px: f32,
) -> Result<Image> {
    let target = frame.image(name, Desc::new(Format::RG16F, (source.size() + stride - 1) / stride, None))?;
    frame.dispatch(
        REACH,
        target.size(),
        Reach { source: source.sampled(), stride: stride as i32, margin, texel_px, target: target.storage() },
    )?;
    Ok(target)
}
