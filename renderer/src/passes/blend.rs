//! Blended and transmissive surfaces. The same culling and rasterisers sort their fragments into a list for
//! each pixel, which is then shaded from front to back by the same code as the G-buffer.

use glam::UVec2;
use serde::Serialize;

use super::eye::{Eye, Viewpoint};
use super::hiz::{self, Depths};
use super::lighting::{Lighting, Shading};
use super::queues::Capacities;
use super::raster::{Route, Target};
use super::visibility::{self, Views, Visibility};
use crate::Result;
use crate::frame::{Accumulate, Buffer, Desc, Finished, Frame, Hint, Image, Read, Sampled, Storage, Write};
use crate::gpu::Format;
use crate::scene::{Contents, SceneData};
use crate::shader::{Compute, Variant, params};

params! {
    /// What a target needs besides its words to take blended surfaces. See `lib/blend_sinks.glsl`.
    #[derive(Default)]
    pub struct Sink {
        pub into_layers: Variant,
        pub into_tint: Variant,
        pub appended: bool,
        pub opaque: Read<u64>,
        pub merged: Accumulate<u32>,
        pub opaque_shadow: Sampled,
    }
    const APPENDED_LAYERS: u32 = LEAST_LAYERS;
}

impl Sink {
    pub fn is_used(&self) -> bool {
        self.into_layers == true.into() || self.into_tint == true.into()
    }
}

params! {
    struct Clear { layers: Write<u64>, merged: Write<u32> }
}
params! {
    struct Span { appended_layers: Variant, opaque: Read<u64>, layers: Write<u64>, merged: Write<u32>, range: Storage }
}
params! {
    struct Backdrop { eye: Eye, lighting: Lighting, radiance: Sampled, backdrop: Storage }
}

params! {
    struct Composite {
        refraction: Variant,
        scene: SceneData,
        eye: Eye,
        visibility: Visibility,
        lighting: Lighting,
        layers: Read<u64>,
        merged: Read<u32>,
        backdrop: Sampled,
        radiance: Storage,
        counters: Accumulate<u32>,
    }
    const COUNT_OPAQUE: u32 = 0;
    const COUNT_SHADED: u32 = 1;
    const COUNT_MERGED: u32 = 2;
    const COUNT_DEEPEST: u32 = 3;
    /// Workgroups take turns among several sets of counters, a cache line apart, so as not to contend.
    const COUNTERS: u32 = 32;
    const COUNTER_SETS: u32 = 32;
}

const CLEAR: Compute<Clear> = Compute::with_group("blend_clear", 64, 1);
const SPAN: Compute<Span> = Compute::new("blend_range");
const BACKDROP: Compute<Backdrop> = Compute::new("blend_backdrop");
const COMPOSITE: Compute<Composite> = Compute::new("blend");
const ROOM: &str = "room for blended layers";
const REPORT: &str = "blended fragments";
/// Lists no longer than this are appended to and then sorted in registers, which takes fewer atomics.
const LEAST_LAYERS: u32 = 8;
const MOST_LAYERS: u32 = 128;

/// The fragments of a frame that has blended surfaces; all zero in any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Fragments {
    pub opaque_shaded: u64,
    pub blended_shaded: u64,
    /// Those that were too far down their pixel's list to be shaded one by one.
    pub blended_merged: u64,
    /// The most that one pixel had.
    pub deepest: u32,
}

impl Fragments {
    pub(crate) fn of(frame: &Finished) -> Self {
        let counters = frame.report::<u32>(REPORT);
        let all = |counter: u32| counters.iter().copied().skip(counter as usize).step_by(COUNTERS as usize);
        let sum = |counter| all(counter).map(u64::from).sum();
        Self {
            opaque_shaded: sum(COUNT_OPAQUE),
            blended_shaded: sum(COUNT_SHADED),
            blended_merged: sum(COUNT_MERGED),
            deepest: all(COUNT_DEEPEST).max().unwrap_or(0),
        }
    }
}

#[derive(Default)]
pub struct History {
    capacities: Capacities,
    /// What the lists have grown to hold, before the memory budget.
    layers: u32,
}

/// Whether that frame merged fragments that longer lists, within the budget, will hold.
pub fn overflowed(frame: &Finished) -> bool {
    let has_room = frame.report::<u32>(ROOM).first() == Some(&1);
    has_room && Fragments::of(frame).blended_merged > 0
}

/// Each pixel's blended fragments, nearest first.
#[derive(Clone)]
pub struct Layers {
    /// Layer after layer, each like a visibility buffer.
    fragments: Buffer<u64>,
    merged: Buffer<u32>,
    /// The nearest layer.
    pub front: Visibility,
    /// A pyramid of the depths at which anything is shaded, to fit lights and shadows to.
    pub lit_range: Image,
}

/// Returns the lists, their counts, and whether they are to be appended to.
fn empty_lists(
    frame: &mut Frame,
    size: UVec2,
    history: &mut History,
) -> Result<(Buffer<u64>, Buffer<u32>, bool)> {
    let pixels = size.element_product();
    let budget = (u64::from(frame.settings.transparency.memory_mb) << 20) / (8 * u64::from(pixels));
    let most = (budget as u32).clamp(1, MOST_LAYERS);
    let deepest = Fragments::of(frame.latest()).deepest.min(MOST_LAYERS);
    history.layers = history.layers.max(deepest.next_power_of_two()).max(LEAST_LAYERS);
    let room = frame.buffer(ROOM, 1)?;
    frame.write(&room, &[u32::from(history.layers < most)])?;
    frame.report(ROOM, &room)?;

    // Appending keeps any fragments, not the nearest, so it serves only while the lists can still grow.
    let appended = history.layers == LEAST_LAYERS && history.layers < most;
    let name = if appended { "appended layers" } else { "sorted layers" };
    let count = pixels * history.layers.min(most);
    let is_kept = frame.kept_buffer::<u64>(name, count).is_some()
        && frame.kept_buffer::<u32>("merged layers", pixels).is_some();
    let (fragments, merged) = (frame.buffer(name, count)?, frame.buffer("merged layers", pixels)?);
    if appended {
        frame.clear(&merged);
    } else if is_kept {
        frame.dispatch_linear(CLEAR, pixels, Clear { layers: fragments.write(), merged: merged.write() })?;
    } else {
        frame.clear(&fragments);
        frame.clear(&merged);
    }
    Ok((fragments, merged, appended))
}

/// Lists the blended fragments that the opaque surfaces leave in view, if the scene has any.
pub fn list(
    frame: &mut Frame,
    scene: &Contents,
    viewpoint: &Viewpoint,
    (opaque, opaque_hiz): (&Visibility, &Image),
    route: Route,
    history: &mut History,
) -> Result<Option<Layers>> {
    if !scene.has_blended {
        return Ok(None);
    }
    let size = viewpoint.eye.size;
    let (fragments, merged, appended) = empty_lists(frame, size, history)?;
    let views = frame.buffer("blended view", 1)?;
    // This frame's finished pyramid stands in for the last one's, so one phase decides.
    let view = visibility::camera_view(frame, viewpoint, Some(viewpoint.eye.clip_from_world));
    frame.write(&views, &[view])?;
    let blend = Sink {
        into_layers: true.into(),
        appended,
        opaque: opaque.pixels.clone(),
        merged: merged.accumulate(),
        ..Sink::default()
    };
    let set = Views {
        name: visibility::BLENDED,
        views: &views,
        target: Target { blend, ..visibility::camera_target(viewpoint, &fragments) },
        depths: &Depths::Visibility(fragments.clone(), size),
        hiz: frame.settings.culling.occlusion.then_some(opaque_hiz),
    };
    let (clusters, list_capacity) = visibility::draw(frame, scene, set, route, &mut history.capacities)?;

    let range = frame.image("lit depths", Desc::new(Format::RG32F, size, None))?;
    let params = Span {
        appended_layers: Variant(if appended { LEAST_LAYERS } else { 0 }),
        opaque: opaque.pixels.clone(),
        layers: fragments.write(),
        merged: merged.write(),
        range: range.storage(),
    };
    frame.dispatch(SPAN, size, params)?;
    let depths = Depths::Ranges(range);
    let lit_range = frame.image("lit range", Desc { hint: None, ..hiz::describe(&depths) })?;
    hiz::build(frame, &depths, &lit_range)?;
    let front = Visibility { pixels: fragments.read(), clusters: clusters.read(), list_capacity };
    Ok(Some(Layers { fragments, merged, front, lit_range }))
}

/// Shades the layers over the opaque surfaces' radiance.
pub fn composite(
    frame: &mut Frame,
    scene: &Contents,
    shading: &Shading,
    layers: &Layers,
    radiance: &Image,
) -> Result<()> {
    let (eye, lighting) = (shading.eye.clone(), shading.lighting.clone());
    let mut backdrop = Sampled::default();
    if scene.has_glass {
        let image =
            frame.image("backdrop", Desc::new(Format::RGBA32F, eye.size, Hint::Radiance).mips(u32::MAX))?;
        let (eye, lighting, radiance) = (eye.clone(), lighting.clone(), radiance.sampled());
        frame.dispatch(
            BACKDROP,
            eye.size,
            Backdrop { eye, lighting, radiance, backdrop: image.storage() },
        )?;
        frame.downsample(&image, 1);
        backdrop = image.sampled();
    }
    let counters = frame.buffer(REPORT, COUNTERS * COUNTER_SETS)?;
    frame.clear(&counters);
    frame.report(REPORT, &counters)?;
    let params = Composite {
        refraction: scene.has_glass.into(),
        scene: shading.scene.clone(),
        eye,
        visibility: Visibility { pixels: shading.visibility.pixels.clone(), ..layers.front.clone() },
        lighting,
        layers: layers.fragments.read(),
        merged: layers.merged.read(),
        backdrop,
        radiance: radiance.storage(),
        counters: counters.accumulate(),
    };
    frame.dispatch(COMPOSITE, radiance.size(), params)
}
