//! Why an instance is missing: culling's own tests run on it alone.

use super::cull::{Cull, CullView, STAGE_CLUSTERS, STAGE_INSTANCES};
use super::eye::Eye;
use crate::Result;
use crate::frame::{Buffer, Frame, Image, Read, Sampled, Write};
use crate::scene::SceneData;
use crate::shader::{Compute, ConstantsOf, Variant, params, shared};

pub const REPORT: &str = "culling verdicts";

/// What the camera's culling went by.
#[derive(Clone)]
pub struct Culled {
    pub eye: Eye,
    pub view: CullView,
    pub hiz: Image,
    pub has_lines: bool,
}

shared! {
    pub struct Tested {
        pub outcome: u32,
        /// How many clusters had each outcome.
        pub clusters: [u32; 6],
        /// One more than the mip of an occlusion test that failed, or 0.
        pub mip: u32,
        pub nearest_m: f32,
        pub occluder_m: f32,
    }
}

params! {
    struct Explain {
        constants: ConstantsOf<Cull>,
        stage: Variant,
        late: Variant,
        scene: SceneData,
        eye: Eye,
        views: Read<CullView>,
        hiz: Sampled,
        occlusion: bool,
        blended: bool,
        has_lines: bool,
        hardware_above_px: f32,
        one_side_a_draw: bool,
        instance: u32,
        of_clusters: bool,
        tested: Write<Tested>,
    }
    const CLUSTER_THREADS: u32 = 4096;
}

const EXPLAIN: Compute<Explain> = Compute::with_group("explain", 64, 1);

/// Reports two [`Tested`]: for the opaque pass, and for the blended one.
pub fn instance(frame: &mut Frame, scene: &SceneData, culled: &Culled, instance: u32) -> Result<()> {
    let tested = Buffer::new(frame.gpu, REPORT, 2)?;
    frame.clear(&tested);
    for (of_clusters, pass) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
        let params = Explain {
            constants: ConstantsOf::new(),
            stage: Variant(if of_clusters { STAGE_CLUSTERS } else { STAGE_INSTANCES }),
            late: true.into(),
            scene: scene.clone(),
            eye: culled.eye.clone(),
            views: frame.upload(&[culled.view])?,
            hiz: culled.hiz.sampled(),
            occlusion: frame.settings.culling.occlusion,
            blended: pass == 1,
            has_lines: culled.has_lines,
            hardware_above_px: 0.0,
            one_side_a_draw: false,
            instance,
            of_clusters,
            tested: tested.slice(pass..pass + 1).write(),
        };
        let threads = if of_clusters { CLUSTER_THREADS } else { scene.instances.count() };
        frame.dispatch_linear(EXPLAIN, threads, params)?;
    }
    frame.report(REPORT, &tested)
}
