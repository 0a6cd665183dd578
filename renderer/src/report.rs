//! What a frame counted and how long it took.

use serde::Serialize;

use crate::frame::{Finished, Invalid};
use crate::passes::blend::Fragments;
use crate::passes::cull::Phase::{Early, Late};
use crate::passes::cull::{self, Tally};
use crate::passes::raster::Route;
use crate::passes::{post, visibility};

/// What became of the things tested, each once for each view. The outcomes add up to `tested`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Funnel {
    pub tested: u64,
    pub hidden: u64,
    /// Of another level of detail.
    pub lod_culled: u64,
    /// Outside the view, or between its pixel centres.
    pub frustum_culled: u64,
    pub cone_culled: u64,
    pub occlusion_culled: u64,
    pub visible: u64,
    /// Of the visible ones, those that only the late phase found.
    pub visible_late: u64,
}

impl Funnel {
    /// A batch that is culled takes its instances with it, so `rejecting` may have more than one stage.
    fn new(tally: &Tally, rejecting: &[u32], last: u32) -> Self {
        let in_phase =
            |phase, outcome| rejecting.iter().map(|stage| tally.get(phase, *stage, outcome)).sum::<u64>();
        let rejected = |outcome| in_phase(Early, outcome) + in_phase(Late, outcome);
        let visible_late = tally.get(Late, last, cull::OUTCOME_VISIBLE);
        let funnel = Self {
            tested: 0,
            hidden: rejected(cull::OUTCOME_HIDDEN),
            lod_culled: rejected(cull::OUTCOME_LOD),
            frustum_culled: rejected(cull::OUTCOME_FRUSTUM),
            cone_culled: rejected(cull::OUTCOME_CONE),
            // The early phase only defers what it finds occluded.
            occlusion_culled: in_phase(Late, cull::OUTCOME_OCCLUDED),
            visible: tally.get(Early, last, cull::OUTCOME_VISIBLE) + visible_late,
            visible_late,
        };
        let culled = funnel.lod_culled + funnel.frustum_culled + funnel.cone_culled + funnel.occlusion_culled;
        Self { tested: funnel.hidden + culled + funnel.visible, ..funnel }
    }
}

/// The work of one set of views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Work {
    pub triangles_drawn: u64,
    pub clusters_mesh: u64,
    pub clusters_compute: u64,
    pub clusters_indirect: u64,
    pub instances: Funnel,
    pub clusters: Funnel,
}

impl Work {
    fn new(frame: &Finished, name: &str, route: Route) -> Self {
        let tally = Tally(frame.report(&Tally::report_name(name)));
        let both =
            |counter| [Early, Late].map(|phase| tally.get(phase, cull::STAGE_CLUSTERS, counter)).iter().sum();
        let clusters = Funnel::new(&tally, &[cull::STAGE_CLUSTERS], cull::STAGE_CLUSTERS);
        let hardware: u64 = both(cull::TALLY_HARDWARE);
        Self {
            triangles_drawn: both(cull::TALLY_TRIANGLES),
            clusters_mesh: if route.mesh_shaders { hardware } else { 0 },
            clusters_compute: clusters.visible - hardware,
            clusters_indirect: if route.mesh_shaders { 0 } else { hardware },
            instances: Funnel::new(
                &tally,
                &[cull::STAGE_BATCHES, cull::STAGE_INSTANCES],
                cull::STAGE_INSTANCES,
            ),
            clusters,
        }
    }
}

/// Every figure is counted, none estimated. It dereferences to the camera's work.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Stats {
    /// Vulkan commands recorded.
    pub commands: u32,
    #[serde(flatten)]
    pub camera: Work,
    /// Of the camera's visible clusters, those that own a pixel; and triangles drawn over pixels. Only
    /// [`crate::Renderer::count_work`] fills these in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters_seen: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub triangles_per_pixel: Option<f32>,
    pub cascades: Work,
    pub local_shadows: Work,
    /// How many faces of local lights' shadows were drawn rather than kept.
    pub shadow_faces_drawn: u32,
    pub blended: Work,
    pub fragments: Fragments,
}

impl std::ops::Deref for Stats {
    type Target = Work;

    fn deref(&self) -> &Work {
        &self.camera
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Counts the frames drawn, from 1.
    pub frame: u64,
    pub stats: Stats,
    pub gpu_ms: f32,
    /// Updating, recording and submitting, without waits.
    pub cpu_ms: f32,
    /// Empty unless the request timed passes.
    pub passes: Vec<(String, f32)>,
    /// The stops by which the meter scales the picture.
    pub metered_ev: f32,
    /// Long work that is under way, and how much of it is done, from 0 to 1.
    pub progress: Option<(&'static str, f32)>,
    /// While path tracing: the real-time picture's summed absolute error, over the reference's summed light.
    pub reference_error: Option<f32>,
    /// The time that recording each of `passes` took, with whatever led up to it.
    pub passes_cpu_ms: Vec<f32>,
    /// Changes when a shader is reloaded or tuned.
    pub shader_generation: u64,
    /// What `debug.nan_guard` found.
    pub invalid: Option<Invalid>,
    /// What shaders printed.
    pub printed: Vec<String>,
}

impl Report {
    /// Logs what shaders and the guard say, unless they said so in the frame before.
    pub(crate) fn log_news(&self, before: &Self) {
        if self.printed != before.printed {
            self.printed.iter().for_each(|line| log::info!("{line}"));
        }
        let pass = |report: &Self| report.invalid.as_ref().map(|invalid| invalid.pass.clone());
        self.invalid
            .iter()
            .filter(|_| pass(self) != pass(before))
            .for_each(|invalid| log::warn!("{invalid}"));
    }

    pub(crate) fn new(frame: &Finished, route: Route) -> Self {
        let work = |name| Work::new(frame, name, route);
        Self {
            frame: frame.index,
            stats: Stats {
                commands: frame.commands,
                camera: work(visibility::CAMERA),
                clusters_seen: None,
                triangles_per_pixel: None,
                cascades: work(visibility::CASCADES),
                local_shadows: work(visibility::LOCAL_SHADOWS),
                shadow_faces_drawn: frame.report(visibility::LOCAL_SHADOWS).first().copied().unwrap_or(0),
                blended: work(visibility::BLENDED),
                fragments: Fragments::of(frame),
            },
            progress: frame.progress,
            reference_error: Some(
                frame.report::<glam::Vec2>(crate::passes::reference::ERROR_REPORT).iter().sum::<glam::Vec2>(),
            )
            .filter(|sums| sums.y > 0.0)
            .map(|sums| sums.x / sums.y),
            gpu_ms: frame.gpu_ms,
            cpu_ms: frame.cpu_ms,
            passes: frame.passes.clone(),
            passes_cpu_ms: frame.passes_cpu_ms.clone(),
            shader_generation: frame.shader_generation,
            invalid: frame.first_invalid(),
            printed: Vec::new(),
            metered_ev: frame.report(post::meter::REPORT).first().copied().unwrap_or(0.0),
        }
    }
}
