//! Times each frame from inside the render world.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use bevy::{
    core_pipeline::schedule::{Core3d, Core3dSystems},
    pbr::{LATE_SHADOW_PASS, main_build_indirect_parameters, per_view_shadow_pass},
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::{CachedPipelineState, PipelineCache},
        renderer::{
            PendingCommandBuffers, RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue,
        },
    },
};

pub const PATIENCE: Duration = Duration::from_secs(300);

/// Bevy's diagnostics leave out standard shadow passes, meshlet shading and deferred lighting,
/// so the whole frame is also cut into these stages with timestamps of our own.
pub const STAGES: [&str; 3] = ["before_main_pass", "main_pass", "after_main_pass"];
const STAMPS: u32 = STAGES.len() as u32 + 1;

pub struct Frame {
    pub finished: Instant,
    /// Time since the previous frame finished.
    pub wall_ms: f64,
    /// The part of `wall_ms` spent blocked on the GPU.
    pub wait_ms: f64,
    pub gpu_ms: [f64; STAGES.len()],
    pub pipelines: usize,
    pub all_compiled: bool,
}

#[derive(Default)]
pub struct Recording {
    /// Wait for the previous frame's GPU work instead of this frame's, as a swapchain would.
    pub overlap: bool,
    pub frames: Vec<Frame>,
}

/// Carries a [`Frame`] per rendered frame from the render thread to the main thread.
#[derive(Resource, Clone, Default)]
pub struct Probe(Arc<Mutex<Recording>>);

impl Probe {
    pub fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().expect("a panic aborts the process")
    }
}

impl Plugin for Probe {
    fn build(&self, app: &mut App) {
        let before_main_pass = stamp::<1>
            .after(Core3dSystems::Prepass)
            .after(per_view_shadow_pass::<LATE_SHADOW_PASS>)
            .after(main_build_indirect_parameters)
            .before(Core3dSystems::MainPass);
        let after_main_pass =
            stamp::<2>.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess);
        let end = close_stamps.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit);
        app.sub_app_mut(RenderApp)
            .insert_resource(self.clone())
            .add_systems(RenderStartup, create_stamps)
            .add_systems(RenderGraph, (open_stamps.in_set(RenderGraphSystems::Begin), end))
            .add_systems(Core3d, (before_main_pass, after_main_pass))
            .add_systems(Render, finish_frame.after(RenderSystems::PostCleanup));
    }
}

#[derive(Resource)]
struct Stamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

fn create_stamps(mut commands: Commands, device: Res<RenderDevice>) {
    use wgpu::BufferUsages as Usage;
    let device = device.wgpu_device();
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(STAMPS * wgpu::QUERY_SIZE),
            usage,
            mapped_at_creation: false,
        })
    };
    commands.insert_resource(Stamps {
        queries: device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: STAMPS,
        }),
        resolved: buffer(Usage::QUERY_RESOLVE | Usage::COPY_SRC),
        readback: buffer(Usage::COPY_DST | Usage::MAP_READ),
    });
}

/// Writes every stamp but the last, so that a frame without a camera leaves none unwritten.
fn open_stamps(stamps: Res<Stamps>, device: Res<RenderDevice>, mut pending: ResMut<PendingCommandBuffers>) {
    let mut encoder = device.create_command_encoder(&default());
    for index in (0..STAMPS - 1).rev() {
        encoder.write_timestamp(&stamps.queries, index);
    }
    pending.push([encoder.finish()]);
}

fn stamp<const INDEX: u32>(stamps: Res<Stamps>, mut context: RenderContext) {
    (context.command_encoder()).write_timestamp(&stamps.queries, INDEX);
}

fn close_stamps(stamps: Res<Stamps>, device: Res<RenderDevice>, mut pending: ResMut<PendingCommandBuffers>) {
    let mut encoder = device.create_command_encoder(&default());
    encoder.write_timestamp(&stamps.queries, STAMPS - 1);
    encoder.resolve_query_set(&stamps.queries, 0..STAMPS, &stamps.resolved, 0);
    encoder.copy_buffer_to_buffer(&stamps.resolved, 0, &stamps.readback, 0, None);
    pending.push([encoder.finish()]);
}

fn finish_frame(
    probe: Res<Probe>,
    stamps: Res<Stamps>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    pipelines: Res<PipelineCache>,
    mut last_submission: Local<Option<wgpu::SubmissionIndex>>,
    mut last_finished: Local<Option<Instant>>,
) {
    let wait = |submission_index| {
        let timeout = Some(PATIENCE);
        let poll = wgpu::PollType::Wait { submission_index, timeout };
        device.poll(poll).expect("the GPU did not finish a frame");
    };
    let submitted = Instant::now();
    let mut gpu_ms = [0.0; STAGES.len()];
    if probe.lock().overlap {
        wait(last_submission.replace(queue.submit([])));
    } else {
        stamps.readback.map_async(wgpu::MapMode::Read, .., |_| {});
        wait(None);
        let bytes = stamps.readback.get_mapped_range(..).expect("the stamps were waited for").to_vec();
        stamps.readback.unmap();
        let tick = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
        let ms_per_tick = f64::from(queue.get_timestamp_period()) / 1e6;
        gpu_ms = std::array::from_fn(|i| tick(i + 1).saturating_sub(tick(i)) as f64 * ms_per_tick);
    }

    let finished = Instant::now();
    let ms_since = |earlier: Instant| (finished - earlier).as_secs_f64() * 1e3;
    probe.lock().frames.push(Frame {
        finished,
        wall_ms: last_finished.replace(finished).map_or(0.0, ms_since),
        wait_ms: ms_since(submitted),
        gpu_ms,
        pipelines: pipelines.pipelines().count(),
        all_compiled: (pipelines.pipelines()).all(|p| matches!(p.state, CachedPipelineState::Ok(_))),
    });
}
