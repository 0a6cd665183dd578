//! Drawing frames, and knowing when the picture is complete.

use std::path::PathBuf;
use std::sync::Arc;

use sconce_assets::progress::Progress;

use crate::frame::{Frames, Image, Watched};
use crate::gpu::Gpu;
use crate::passes::raster::Route;
use crate::passes::{blend, crossover, probes, queues, seen_clusters, visibility};
use crate::pipeline::{self, Drawn, History};
use crate::scene::{Resident, Scene};
use crate::settings::{AaMode, RasterPath};
use crate::shader::{Library, Wake};
use crate::{AtlasOwner, Bake, Error, MAX_SIDE, Report, Request, Result, ShaderError, Tweak};

/// Even a frame that dropped clusters leaves a depth pyramid, with which the next may need far fewer.
const MOST_FAILURES: u32 = 6;

/// Textures are not made smaller than this to save memory.
const LEAST_TEXTURE_SIDE: u32 = 128;

#[derive(Clone, Default)]
pub struct RendererOptions {
    /// Shader sources to use and watch, in place of the embedded ones.
    pub shader_dir: Option<PathBuf>,
    /// Called from another thread after a shader was reloaded.
    pub wake: Option<Wake>,
}

/// The last frame that was drawn.
pub(crate) struct Last {
    pub request: Request,
    pub drawn: Drawn,
    pub previews: Vec<Option<Image>>,
    pub watched: Watched,
    pub route: Route,
}

pub struct Renderer {
    /// First, because dropping it waits for the frames that use the rest.
    pub(crate) frames: Frames,
    pub(crate) last: Option<Last>,
    resident: Option<Resident>,
    history: History,
    /// The first frame that counts towards metering.
    meter_from: u64,
    /// How many frames in a row had a list that could grow no more.
    failures: u32,
    /// A saved bake, until the next frame takes it.
    offered: Option<Bake>,
    /// A scene that did not fit in memory, and the side that its textures are held to.
    texture_side: Option<(u64, u32)>,
    crossover_px: Option<f32>,
    report: Report,
    gpu: Arc<Gpu>,
}

impl Renderer {
    pub fn new(gpu: Arc<Gpu>, options: RendererOptions) -> Result<Self> {
        let library = Library::new(gpu.clone(), options.shader_dir, options.wake)?;
        Ok(Self {
            frames: Frames::new(&gpu, library)?,
            last: None,
            resident: None,
            history: History::default(),
            meter_from: 1,
            failures: 0,
            offered: None,
            texture_side: None,
            crossover_px: None,
            report: Report::default(),
            gpu,
        })
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// Records and submits one frame, without waiting for it. A large scene arrives over several.
    pub fn draw(&mut self, scene: &mut Scene, request: &Request) -> Result<()> {
        let known = self.history.post.lut.problem.clone();
        self.draw_within_memory(scene, request, false)?;
        if let Some(problem) =
            self.history.post.lut.problem.as_ref().filter(|&now| Some(now) != known.as_ref())
        {
            log::warn!("{problem}");
        }
        Ok(())
    }

    /// Draws, and waits, until the whole scene has arrived, no list has overflowed, and any bake or path
    /// tracing has finished.
    pub fn draw_complete(&mut self, scene: &mut Scene, request: &Request) -> Result<()> {
        self.draw_with_progress(scene, request, &Progress::default())
    }

    /// The same, reporting long work as stages of a thousand units, and stopping if it is cancelled.
    pub fn draw_with_progress(
        &mut self,
        scene: &mut Scene,
        request: &Request,
        progress: &Progress,
    ) -> Result<()> {
        loop {
            self.draw_within_memory(scene, request, true)?;
            self.wait()?;
            if let Some(problem) = &self.history.post.lut.problem {
                return Err(Error::Lut(problem.clone()));
            }
            if self.is_complete() {
                return Ok(());
            }
            if let Some((work, done)) = self.frames.latest.progress {
                progress.begin(work, 1000);
                progress.advance((done * 1000.0) as u64)?;
            }
            if let Some(error) = self.frames.latest.failure.take().filter(|_| self.failures > MOST_FAILURES) {
                return Err(error);
            }
        }
    }

    /// The size of triangle, in pixels, above which `raster.path=auto` uses hardware; infinite if it
    /// never does. It is measured on first use and cached.
    pub fn crossover_px(&mut self) -> Result<f32> {
        let found = self.crossover_px.map_or_else(|| crossover::find(&self.gpu, &mut self.frames), Ok)?;
        Ok(*self.crossover_px.insert(found))
    }

    /// Replaces the measured crossover.
    pub fn set_crossover_px(&mut self, edge_px: f32) {
        self.crossover_px = Some(edge_px.max(0.0));
    }

    /// The longest side that the scene's textures have been cut down to, if memory ran out.
    pub fn texture_side(&self) -> Option<u32> {
        self.texture_side.map(|(_, side)| side)
    }

    /// Whenever memory runs out, it halves the largest textures and starts again.
    fn draw_within_memory(&mut self, scene: &mut Scene, request: &Request, may_wait: bool) -> Result<()> {
        self.texture_side.take_if(|(of, _)| *of != scene.id());
        loop {
            let error = match self.record(scene, request, may_wait) {
                Err(error) if error.is_out_of_memory() => error,
                other => return other,
            };
            let side =
                self.texture_side().unwrap_or_else(|| scene.longest_texture_side().next_power_of_two());
            let side = side / 2;
            self.texture_side = (side >= LEAST_TEXTURE_SIDE).then_some((scene.id(), side));
            if self.texture_side.is_none() {
                return Err(error);
            }
        }
    }

    fn record(&mut self, scene: &mut Scene, request: &Request, may_wait: bool) -> Result<()> {
        let mut request = std::borrow::Cow::Borrowed(request);
        if request.settings.reference.enabled {
            // Its paths already cover each pixel.
            request.to_mut().settings.aa.mode = AaMode::None;
        }
        let request = &*request;
        let (size, path) = (request.size, request.settings.raster.path);
        if size.min_element() == 0 || size.max_element() > MAX_SIDE {
            return Err(Error::Limit(format!(
                "a picture of {}x{}: each side must be 1 to {MAX_SIDE}",
                size.x, size.y
            )));
        }
        let crossover_px = if path == RasterPath::Auto { self.crossover_px()? } else { 0.0 };
        let route = Route::new(&self.gpu, path, crossover_px)?;
        if self.resident.as_ref().is_some_and(|resident| resident.scene_id != scene.id()) {
            self.close_scene()?;
        }
        self.frames.collect_before_drawing()?;
        self.take_report();

        self.history.post.lut.refresh(&request.settings);
        self.last = None;
        let texture_side = self.texture_side().unwrap_or(u32::MAX);
        let (resident, history, offered) = (&mut self.resident, &mut self.history, &mut self.offered);
        self.frames.library.tune(&request.inspection.tuning);
        let drawn = self.frames.draw(&request.settings, request.time_passes, |frame| {
            let resident = match resident {
                Some(resident) => resident,
                None => resident.insert(Resident::new(frame, scene)?),
            };
            frame.texture_side = texture_side;
            frame.may_wait = may_wait;
            history.probes.offered = offered.take().or(history.probes.offered.take());
            scene.turn_sprites(&request.camera);
            let contents = resident.update(frame, scene, request.camera.position)?;
            frame.watch(request.inspection.watch.as_ref())?;
            let drawn = pipeline::draw(frame, (scene, &contents), request, route, history)?;
            let watched = frame.stop_watching();
            let previews = crate::targets::previews(frame, &drawn, &request.previews)?;
            Ok(Last { request: request.clone(), drawn, previews, watched, route })
        });
        if drawn.is_err() {
            // An update that stopped halfway has lost changes, so the next frame starts afresh.
            self.close_scene()?;
        }
        self.last = Some(drawn?);
        Ok(())
    }

    /// Frees the scene's GPU memory. Drawing another scene does so too.
    pub fn close_scene(&mut self) -> Result<()> {
        self.frames.forget()?;
        (self.resident, self.last, self.history) = (None, None, History::default());
        self.meter();
        Ok(())
    }

    /// Waits for the last frame, so that [`Self::report`] describes it.
    pub fn wait(&mut self) -> Result<()> {
        self.frames.collect(0)?;
        self.take_report();
        Ok(())
    }

    fn take_report(&mut self) {
        let Some(last) = self.last.as_ref().filter(|_| self.report.frame != self.frames.latest.index) else {
            return;
        };
        let printed = self.frames.library.describe(&self.frames.latest.printed());
        let report = Report { printed, ..Report::new(&self.frames.latest, last.route) };
        report.log_news(&self.report);
        self.report = report;
        if !self.is_complete() {
            self.history.post.stillness.restart();
        }
        let failed = self.frames.latest.failure.is_some() && !self.is_complete();
        self.failures = if failed { self.failures + 1 } else { 0 };
        let metered = self.frames.latest.index >= self.meter_from && self.is_complete();
        if metered && !std::mem::replace(&mut self.history.metered, true) {
            self.gpu.save_pipeline_cache();
            if let Some(side) = self.texture_side() {
                log::warn!("GPU memory ran out, so textures are drawn at no more than {side} texels a side");
            }
        }
    }

    /// Whether a frame has had the whole scene in it.
    pub fn holds_whole_scene(&self) -> bool {
        self.last.is_some() && self.frames.latest.index > 0 && !self.frames.latest.incomplete
    }

    fn is_complete(&self) -> bool {
        let latest = &self.frames.latest;
        !latest.incomplete
            && latest.progress.is_none()
            && !blend::overflowed(latest)
            && !visibility::ALL.iter().any(|name| queues::overflowed(latest, name))
    }

    /// Waits for the last frame, and returns whether drawing the same again would change nothing.
    pub fn is_settled(&mut self) -> Result<bool> {
        self.wait()?;
        let latest = &self.frames.latest;
        let current = latest.shader_generation == self.frames.library.generation() && self.history.metered;
        if let Some(error) = latest.failure.as_ref().filter(|_| self.failures > MOST_FAILURES) {
            log::warn!("Part of the scene is not drawn: {error}");
            return Ok(true);
        }
        Ok(self.last.is_some() && current && self.is_complete() && !latest.refining)
    }

    /// What the meter found, once it has had a complete frame.
    pub fn metered_ev(&self) -> Option<f32> {
        self.history.metered.then_some(self.report.metered_ev)
    }

    /// Meters exposure again, on the next complete frame.
    pub fn meter(&mut self) {
        self.history.metered = false;
        self.history.post.stillness.restart();
        self.meter_from = self.frames.drawn() + 1;
    }

    /// Of the latest frame that the GPU has finished.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Waits for the last frame, and adds to its report the counts that take a pass of their own.
    pub fn count_work(&mut self) -> Result<()> {
        self.wait()?;
        let last = self.last.as_ref().ok_or(Error::NothingDrawn)?;
        let visibility = last.drawn.shading.visibility.clone();
        let stats = &mut self.report.stats;
        stats.triangles_per_pixel = Some(stats.triangles_drawn as f32 / visibility.pixels.count() as f32);
        let counted =
            self.frames.aside(&last.request.settings, |frame| seen_clusters::count(frame, visibility))?.1;
        stats.clusters_seen = counted.report(seen_clusters::REPORT).first().copied();
        Ok(())
    }

    /// Offers a saved bake, which is used in place of the next one if it is of the same scene and settings.
    pub fn offer_bake(&mut self, bake: Bake) {
        self.offered = Some(bake);
    }

    /// The bounce light of the last frame, which drew `scene`, if its bake had finished.
    pub fn bake(&mut self, scene: &Scene) -> Result<Option<Bake>> {
        let settings = &self.last.as_ref().ok_or(Error::NothingDrawn)?.request.settings;
        let (fingerprint, finished) =
            self.frames.aside(settings, |frame| self.history.probes.report(frame, scene))?;
        Ok(fingerprint.map(|fingerprint| Bake { fingerprint, data: finished.report(probes::REPORT).into() }))
    }

    /// Whose shadow each tile of the target `shadow-atlas` holds.
    pub fn shadow_atlas(&self) -> Vec<AtlasOwner> {
        self.history.local_shadows.owners()
    }

    /// Those that the watched shaders in use declare.
    pub fn tweaks(&self) -> Vec<Tweak> {
        self.frames.library.tweaks()
    }

    /// The errors in watched shaders. Their last good versions keep drawing.
    pub fn shader_errors(&self) -> Vec<ShaderError> {
        self.frames.library.errors()
    }
}
