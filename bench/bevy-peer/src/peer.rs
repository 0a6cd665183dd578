//! Sets up a headless Bevy app, and steps it frame by frame.

use std::{collections::BTreeMap, fs, time::Instant};

use bevy::{
    app::PluginsState,
    diagnostic::DiagnosticsStore,
    log::{Level, LogPlugin},
    pbr::{DefaultOpaqueRendererMethod, experimental::meshlet::MeshletPlugin},
    prelude::*,
    render::{
        RenderPlugin,
        diagnostic::RenderDiagnosticsPlugin,
        render_resource::TextureFormat,
        settings::{Backends, WgpuFeatures, WgpuSettings},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    tasks::{AsyncComputeTaskPool, TaskPoolBuilder},
    window::ExitCondition,
};

use crate::{
    Options, Result,
    probe::{Frame, PATIENCE, Probe},
};

const YAW_DEGREES_PER_FRAME: f32 = 0.05;
pub const SKY: [u8; 3] = [140, 175, 220];
/// Frames in a row without pipeline work after which the scene counts as complete.
const SETTLED_FRAMES: usize = 5;
/// Untimed frames before a sweep; they cover the lag of the render thread and of the GPU.
const LEAD_IN_FRAMES: usize = 3;

pub struct Peer {
    pub app: App,
    pub target: Handle<Image>,
    pub probe: Probe,
    /// Per-frame GPU milliseconds of each pass that Bevy's own diagnostics cover.
    pub passes: BTreeMap<String, Vec<f64>>,
}

impl Peer {
    pub fn new(options: &Options) -> Result<Self> {
        // Meshlet conversion and pipeline compilation run here; Bevy's default is four threads.
        AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().build());
        let mut assets = AssetPlugin::default();
        if let Some(folder) = &options.cache {
            fs::create_dir_all(folder)?;
            assets.file_path = folder.to_string_lossy().into();
        }
        let wgpu = WgpuSettings {
            // Naming Vulkan also makes Bevy drop wgpu's costly validation of indirect draws.
            backends: Some(Backends::VULKAN),
            features: WgpuFeatures::TIMESTAMP_QUERY | WgpuFeatures::TIMESTAMP_QUERY_INSIDE_ENCODERS,
            disabled_features: Some(WgpuFeatures::PIPELINE_STATISTICS_QUERY),
            ..default()
        };
        let plugins = DefaultPlugins
            .set(assets)
            .set(LogPlugin { level: Level::WARN, ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { render_creation: wgpu.into(), ..default() });

        let probe = Probe::default();
        let mut app = App::new();
        app.add_plugins((plugins, RenderDiagnosticsPlugin, probe.clone()))
            .insert_resource(ClearColor(Srgba::from_u8_array_no_alpha(SKY).into()));
        if options.meshlet {
            app.add_plugins(MeshletPlugin { cluster_buffer_slots: 1 << 22 });
        }
        if options.deferred {
            app.insert_resource(DefaultOpaqueRendererMethod::deferred());
        }
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let UVec2 { x, y } = options.size;
        let image = Image::new_target_texture(x, y, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset(image);
        Ok(Self { app, target, probe, passes: BTreeMap::new() })
    }

    fn update(&mut self) -> Result<()> {
        self.app.update();
        if self.app.should_exit().is_some() {
            return Err("Bevy stopped".into());
        }
        let mut store = self.app.world_mut().resource_mut::<DiagnosticsStore>();
        for diagnostic in store.iter_mut() {
            let name = diagnostic.path().as_str().strip_prefix("render/");
            if let Some(name) = name.and_then(|name| name.strip_suffix("/elapsed_gpu"))
                && diagnostic.history_len() > 0
            {
                let samples = self.passes.entry(name.into()).or_default();
                samples.push(diagnostic.values().sum());
            }
            diagnostic.clear_history();
        }
        Ok(())
    }

    /// Runs until no pipeline is missing, and returns when the first such frame was finished.
    pub fn settle(&mut self) -> Result<Instant> {
        let start = Instant::now();
        self.update()?;
        self.probe.lock().frames.clear();
        while start.elapsed() < PATIENCE {
            self.update()?;
            if let Some(last) = self.probe.lock().frames.last_chunk::<SETTLED_FRAMES>()
                && (last.iter()).all(|f| f.all_compiled && f.pipelines == last[0].pipelines)
            {
                return Ok(last[0].finished);
            }
        }
        Err("the pipelines never finished compiling".into())
    }

    /// Yaws the camera for `frames` frames, or for `seconds`, and returns their measurements.
    pub fn sweep(&mut self, camera: Entity, sign: f32, frames: usize, seconds: f64) -> Result<Vec<Frame>> {
        let start = Instant::now();
        for frame in 0..LEAD_IN_FRAMES + frames {
            if frame == LEAD_IN_FRAMES {
                self.probe.lock().frames.clear();
                self.passes.clear();
            }
            let mut pose = self.app.world_mut().get_mut::<Transform>(camera);
            (pose.as_mut().ok_or("the camera is gone")?).rotate_y(sign * YAW_DEGREES_PER_FRAME.to_radians());
            self.update()?;
            if frame >= LEAD_IN_FRAMES + 4 && start.elapsed().as_secs_f64() > seconds {
                break;
            }
        }
        Ok(std::mem::take(&mut self.probe.lock().frames))
    }

    pub fn capture(&mut self) -> Result<Image> {
        let (sender, receiver) = std::sync::mpsc::channel();
        (self.app.world_mut())
            .spawn(Screenshot::image(self.target.clone()))
            .observe(move |shot: On<ScreenshotCaptured>| _ = sender.send(shot.image.clone()));
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            self.update()?;
            if let Ok(image) = receiver.try_recv() {
                return Ok(image);
            }
        }
        Err("the screenshot never arrived".into())
    }
}
