//! A progressive path tracer over the rasteriser's own scene data, lights and BRDF, to check it against.

use glam::{UVec2, Vec2, Vec4};

use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::pacing::Pace;
use super::resolve::GBuffer;
use super::tracer;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled, Storage, Write};
use crate::gpu::Format;
use crate::rays::Rays;
use crate::scene::{Scene, SceneData};
use crate::shader::{Compute, params};
use crate::{Camera, Request, Result};

/// `Vec2`s: the real-time picture's absolute error, and the reference's light, in parts to be added up.
pub const ERROR_REPORT: &str = "reference error";

params! {
    struct Trace {
        scene: SceneData,
        eye: Eye,
        lighting: Lighting,
        rays: Rays,
        sky_weights: Sampled,
        metered_ev: Read<f32>,
        section: Vec4,
        first_row: u32,
        rows: u32,
        first_sample: u32,
        samples: u32,
        mean: Storage,
        /// The mean of the squared luminance.
        mean_square: Storage,
    }
}

params! {
    struct Denoise {
        eye: Eye,
        gbuffer: GBuffer,
        source: Sampled,
        /// Given in the first step; after it the source's alpha is its variance.
        mean_square: Sampled,
        samples: u32,
        stride: i32,
        target: Storage,
    }
}

params! {
    struct Show {
        mean: Sampled,
        shown: Sampled,
        /// The rows that have a sample.
        rows: u32,
        metered_ev: Read<f32>,
        radiance: Storage,
    }
}

params! {
    struct Compare { mean: Sampled, radiance: Sampled, parts: Write<Vec2> }
}

const TRACE: Compute<Trace> = Compute::with_group("reference", 8, 8);
const DENOISE: Compute<Denoise> = Compute::new("reference_denoise");
const SHOW: Compute<Show> = Compute::new("reference_show");
const COMPARE: Compute<Compare> = Compute::with_group("reference_error", 64, 1);
const ERROR_PARTS: u32 = 1024;
/// Lavapipe ends a thread's loops after some tens of thousands of rounds in all.
const MOST_SAMPLES_A_THREAD: u32 = 4;

/// All that the paths depend on.
#[derive(PartialEq)]
struct Subject {
    camera: Camera,
    size: UVec2,
    strip: Option<crate::Strip>,
    revisions: [u64; 3],
    environment: super::environment::Identity,
    settings: Vec<crate::settings::Value>,
}

#[derive(Default)]
pub struct History {
    subject: Option<Subject>,
    /// Every row has this many samples, and those before `row` one more.
    samples: u32,
    row: u32,
    pace: Pace,
}

impl Subject {
    fn new(frame: &Frame, scene: &Scene, request: &Request, shading: &Shading, uploads: u64) -> Self {
        let keys = [
            "reference.bounces",
            "reference.clamp",
            "shadows.enabled",
            "shadows.imported_lights",
            "background.visible",
            "background.blur",
            "culling.backface",
            "texture.filter",
            "rays.hardware",
        ];
        Self {
            camera: request.camera,
            size: shading.eye.size,
            strip: request.strip,
            revisions: [scene.revision(), frame.shader_generation(), uploads],
            environment: super::environment::Identity::of(&scene.environment),
            settings: keys.iter().filter_map(|key| frame.settings.get(key)).collect(),
        }
    }
}

fn denoise(
    frame: &mut Frame,
    shading: &Shading,
    (mean, mean_square): (&Image, &Image),
    samples: u32,
) -> Result<Image> {
    let desc = |hint| Desc::new(Format::RGBA32F, mean.size(), hint);
    let targets = [
        frame.image("reference, half denoised", desc(None))?,
        frame.image("reference-denoised", desc(Some(Hint::Radiance)))?,
    ];
    let (mut source, mut mean_square) = (mean.sampled(), mean_square.sampled());
    for (step, target) in (0..4).zip(targets.iter().cycle()) {
        let (eye, gbuffer, mean_square) =
            (shading.eye.clone(), shading.gbuffer.clone(), std::mem::take(&mut mean_square));
        frame.dispatch(
            DENOISE,
            mean.size(),
            Denoise {
                eye,
                gbuffer,
                source,
                mean_square,
                samples,
                stride: 1 << step,
                target: target.storage(),
            },
        )?;
        source = target.sampled();
    }
    Ok(targets[1].clone())
}

/// Traces this frame's share of paths, and replaces `radiance` by their mean. `uploads` changes whenever
/// geometry or textures arrive.
pub fn trace(
    frame: &mut Frame,
    (scene, request, uploads): (&Scene, &Request, u64),
    (shading, rays): (&Shading, &Rays),
    radiance: &Image,
    history: &mut History,
) -> Result<()> {
    let size = radiance.size();
    let desc = Desc::new(Format::RGBA32F, size, Hint::Radiance);
    let subject = Some(Subject::new(frame, scene, request, shading, uploads));
    let wanted = frame.settings.reference.samples;
    let restarts = frame.kept_image("reference", desc).is_none()
        || history.subject != subject
        || history.samples > wanted;
    if restarts {
        (history.subject, history.samples, history.row) = (subject, 0, 0);
    }
    let mean = frame.image("reference", desc)?;
    let mean_square = frame.image("reference squares", Desc::new(Format::R32F, size, None))?;
    let sky_weights = tracer::sky_weights(frame, &shading.lighting, restarts)?;
    let metered_ev = super::post::meter::latest(frame, radiance)?;

    let mut rows_left = if history.samples < wanted {
        (history.pace.paths(frame, "reference paths") / size.x).max(1)
    } else {
        0
    };
    for _ in 0..64 {
        let rows = rows_left.min(size.y - history.row);
        if rows == 0 || history.samples == wanted {
            break;
        }
        let samples = if history.row == 0 {
            (rows_left / size.y).clamp(1, MOST_SAMPLES_A_THREAD.min(wanted - history.samples))
        } else {
            1
        };
        let params = Trace {
            scene: shading.scene.clone(),
            eye: shading.eye.clone(),
            lighting: shading.lighting.clone(),
            rays: rays.clone(),
            sky_weights: sky_weights.clone(),
            metered_ev: metered_ev.clone(),
            section: request.camera.relative_section(),
            first_row: history.row,
            rows,
            first_sample: history.samples,
            samples,
            mean: mean.storage(),
            mean_square: mean_square.storage(),
        };
        frame.dispatch(TRACE, size.with_y(rows), params)?;
        rows_left -= rows * samples;
        history.row = (history.row + rows) % size.y;
        history.samples += if history.row == 0 { samples } else { 0 };
    }
    if history.samples < wanted {
        frame.mark_progress(
            "Path tracing",
            (history.samples as f32 + history.row as f32 / size.y as f32) / wanted as f32,
        );
    }

    let mut shown = mean.clone();
    if history.samples > 0 {
        let parts = frame.buffer(ERROR_REPORT, ERROR_PARTS)?;
        frame.dispatch_linear(
            COMPARE,
            ERROR_PARTS,
            Compare { mean: mean.sampled(), radiance: radiance.sampled(), parts: parts.write() },
        )?;
        frame.report(ERROR_REPORT, &parts)?;
        if frame.settings.reference.denoise {
            shown = denoise(frame, shading, (&mean, &mean_square), history.samples)?;
        }
    }
    let rows = if history.samples > 0 { size.y } else { history.row };
    frame.dispatch(
        SHOW,
        size,
        Show { mean: mean.sampled(), shown: shown.sampled(), rows, metered_ev, radiance: radiance.storage() },
    )
}
