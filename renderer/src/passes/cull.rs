//! Culling, a dispatch for each level: batches of instances, instances, bundles of groups, groups, and
//! clusters. The same passes serve the camera and every shadow view, many views at a time.
//!
//! Occlusion has two phases, as in Haar and Aaltonen, "GPU-Driven Rendering Pipelines".

use glam::{Mat4, UVec2, Vec3};

use super::queues::{Capacities, List, Lists, Queue, Queued};
use super::raster::Route;
use crate::Result;
use crate::frame::{Accumulate, Buffer, Frame, Image, Read, Sampled};
use crate::scene::{Contents, SceneData};
use crate::shader::{Compute, Variant, params, shared};

shared! {
    /// A view to cull for and draw into. One of size zero is skipped.
    pub struct CullView {
        pub clip_from_world: Mat4,
        /// What the depth pyramid was drawn with.
        pub previous_clip_from_world: Mat4,
        /// Its position; for an orthographic view, its direction.
        pub eye: Vec3,
        pub flags: u32,
        /// Its place in the target.
        pub corner: UVec2,
        pub size: UVec2,
        pub layer: u32,
        /// How many times the largest view's size is halved to give its own.
        pub viewport: u32,
        /// The LOD error allowed at one metre; for an orthographic view, anywhere.
        pub error_per_m: f32,
        pub near_m: f32,
        /// Nothing farther from the eye matters; 0 if there is no such limit.
        pub reach_m: f32,
        /// How many pixels in from the first corner, and from the last, anything is needed, as two u16.
        pub insets: UVec2,
        /// Nothing farther than this depth is needed.
        pub least_depth: f32,
    }
    pub const VIEW_ORTHOGRAPHIC: u32 = 1;
    pub const VIEW_HAS_HISTORY: u32 = 2;
    pub const VIEW_SHADOW: u32 = 4;
}

params! {
    pub struct Cull {
        stage: Variant,
        late: Variant,
        scene: SceneData,
        views: Read<CullView>,
        hiz: Sampled,
        source: Queued,
        children: [Queue; 3],
        deferred: Queue,
        tally: Accumulate<u32>,
        occlusion: bool,
        blended: bool,
        has_lines: bool,
        hardware_above_px: f32,
        one_side_a_draw: bool,
    }
    pub const STAGE_BATCHES: u32 = 0;
    pub const STAGE_INSTANCES: u32 = 1;
    const STAGE_BUNDLES: u32 = 2;
    const STAGE_GROUPS: u32 = 3;
    pub const STAGE_CLUSTERS: u32 = 4;
    pub const OUTCOME_VISIBLE: u32 = 0;
    pub const OUTCOME_HIDDEN: u32 = 1;
    pub const OUTCOME_LOD: u32 = 2;
    pub const OUTCOME_FRUSTUM: u32 = 3;
    pub const OUTCOME_CONE: u32 = 4;
    pub const OUTCOME_OCCLUDED: u32 = 5;
    const OUTCOMES: u32 = 6;
    /// A stage counts its outcomes, then these.
    pub const TALLY_TRIANGLES: u32 = 6;
    pub const TALLY_HARDWARE: u32 = 7;
    /// An instance with no more than this many to test skips the stages above them.
    const MOST_DIRECT_CLUSTERS: u32 = 32;
    const MOST_DIRECT_GROUPS: u32 = 192;
    /// Rasterisers clip differently, so clusters that may need it all go to the same one.
    const LARGEST_SHARED_PX: f32 = 4096.0;
}

const THREADS: u32 = 64;
const CULL: Compute<Cull> = Compute::with_group("cull", THREADS, 1);
const STAGES: u32 = 5;
const LABELS: [&str; STAGES as usize] =
    ["cull_batches", "cull_instances", "cull_bundles", "cull_groups", "cull_clusters"];
const COUNTERS: u32 = 8;
const MOST_ITEMS: u32 = 1 << 26;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Early,
    Late,
}

/// What one run of culling counted.
pub struct Tally(pub Vec<u32>);

impl Tally {
    pub fn report_name(name: &str) -> String {
        format!("{name} counters")
    }

    fn place(phase: Phase, stage: u32) -> u32 {
        (phase as u32 * STAGES + stage) * COUNTERS
    }

    pub fn get(&self, phase: Phase, stage: u32, counter: u32) -> u64 {
        self.0.get((Self::place(phase, stage) + counter) as usize).map_or(0, |count| u64::from(*count))
    }
}

pub struct Culling<'a> {
    scene: &'a Contents,
    views: &'a Buffer<CullView>,
    route: Route,
    /// For each stage, its early and its late list.
    lists: Vec<[List; 2]>,
    tally: Buffer<u32>,
    /// Whether it finds the see-through instances, in place of the others.
    pub blended: bool,
}

impl<'a> Culling<'a> {
    pub fn new(
        frame: &mut Frame,
        name: &str,
        (lists, capacities): (&mut Lists, &mut Capacities),
        scene: &'a Contents,
        views: &'a Buffer<CullView>,
        route: Route,
    ) -> Result<Self> {
        let tally = frame.buffer(&Tally::report_name(name), 2 * STAGES * COUNTERS)?;
        frame.clear(&tally);
        frame.report(&Tally::report_name(name), &tally)?;
        let stages =
            ["batches to test", "instances to test", "bundles to test", "groups to test", "clusters to test"];
        let lists =
            stages.iter().map(|what| Ok(lists.take(frame, capacities, what, (THREADS, MOST_ITEMS))?.0));
        Ok(Self { scene, views, route, lists: lists.collect::<Result<_>>()?, tally, blended: false })
    }

    /// Appends the clusters that pass to `visible`: those for compute, then those for hardware.
    /// `hiz` is the last frame's pyramid in the early phase, and this frame's in the late one.
    pub fn run(&self, frame: &mut Frame, phase: Phase, hiz: Option<&Image>, visible: &[List]) -> Result<()> {
        let list = |stage: u32| &self.lists[stage as usize][phase as usize];
        let has_bundles = self.scene.most_groups > MOST_DIRECT_GROUPS as usize;
        for stage in (0..STAGES).filter(|stage| *stage != STAGE_BUNDLES || has_bundles) {
            let children = match stage {
                STAGE_INSTANCES => {
                    [STAGE_BUNDLES, STAGE_GROUPS, STAGE_CLUSTERS].map(|stage| list(stage).append())
                }
                STAGE_CLUSTERS => [visible[0].append(), visible[1].append(), Queue::default()],
                _ => [list(stage + 1).append(), Queue::default(), Queue::default()],
            };
            let pass = CULL.labelled(LABELS[stage as usize]);
            let early = phase == Phase::Early;
            let counters = Tally::place(phase, stage);
            let params = Cull {
                stage: Variant(stage),
                late: (!early).into(),
                scene: self.scene.data.clone(),
                views: self.views.read(),
                hiz: hiz.map(Image::sampled).unwrap_or_default(),
                source: list(stage).read(),
                children,
                deferred: if early { self.lists[stage as usize][1].append() } else { Queue::default() },
                tally: self.tally.slice(counters..counters + COUNTERS).accumulate(),
                occlusion: hiz.is_some(),
                blended: self.blended,
                has_lines: self.scene.has_lines,
                hardware_above_px: self.route.hardware_above_px,
                one_side_a_draw: !self.route.mesh_shaders,
            };
            if early && stage == STAGE_BATCHES {
                frame.dispatch_linear(
                    pass,
                    self.scene.data.batch_boxes.count() * self.views.count(),
                    params,
                )?;
            } else {
                frame.dispatch_indirect(pass, &list(stage).header, params)?;
            }
        }
        Ok(())
    }
}
