//! The viewport's renderer. It draws when something has changed, and not otherwise.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use egui::TextureId;
use glam::UVec2;
use sconce_renderer::gpu::Gpu;
use sconce_renderer::settings::{self, ExposureMode, Settings, View};
use sconce_renderer::{Displayed, Error, Hit, Overlay, Preview, Renderer, RendererOptions, Request, Watch};

use super::Viewpoint;
use super::canvas::Canvas;
use super::comparison::Comparison;
use super::debugging::{Debugging, Pace};
use super::tones::Tones;
use crate::command::{self, Session};
use crate::document::Id;
use crate::{cli, output};

/// Tones are counted from at most this many pixels along a side.
const TONE_SAMPLES: u32 = 320;

/// An image that a panel shows. It is looked up after the frame has been drawn, so it is never stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Picture,
    /// The look on the other side of the wipe.
    Compared,
    /// The texture viewer's picture.
    Viewed,
    Preview(usize),
}

impl Shown {
    pub fn texture(self) -> TextureId {
        TextureId::User(match self {
            Self::Picture => 0,
            Self::Compared => 1,
            Self::Viewed => 2,
            Self::Preview(index) => index as u64 + 3,
        })
    }
}

/// What the panels ask for in one frame.
#[derive(Default)]
pub struct Wanted {
    /// `None` while the viewport is not showing.
    pub size: Option<UVec2>,
    pub time_passes: bool,
    /// Keep [`Display::tones`] up to date while the picture changes, and not only once it has settled.
    pub tones: bool,
    /// The picture is about to be replaced, so it is not worth refining.
    pub(super) rough: bool,
    /// Whether the probed pixel is being looked at.
    pub probes: bool,
    pub watch: Option<Watch>,
    previews: Vec<Preview>,
}

pub struct Display {
    pub gpu: Arc<Gpu>,
    pub wanted: Wanted,
    pub debug: Debugging,
    pub(super) viewed: Option<Displayed>,
    pub view: View,
    pub grid: bool,
    /// While the viewport shows the path-traced reference: how it is compared, and where its wipe lies.
    pub reference: Option<settings::Comparison>,
    pub reference_wipe: f32,
    /// The look to compare with, and how far across the wipe lies.
    pub wipe: Option<(Id, f32)>,
    /// The exposure that the camera being looked through keeps.
    pub camera_ev: Option<f32>,
    /// Why the last frame could not be drawn.
    pub failure: Option<String>,
    failed_for_memory: bool,
    canvas: Canvas,
    pub(super) comparison: Option<Comparison>,
    pub(super) options: RendererOptions,
    /// A shader has been saved, which may mend a failure.
    reloaded: Arc<AtomicBool>,
    pub(super) context: egui::Context,
    size: UVec2,
    /// What the meter has found in this scene.
    metered_ev: Option<f32>,
    /// What it found before a model was read again, which would otherwise change the exposure.
    held_ev: Option<f32>,
    exposure_ev: f32,
    frames: u64,
    owed_frames: u32,
    /// With the frame that they are of, and the time when they were read.
    tones: (Tones, u64, f64),
}

impl Display {
    pub(super) fn new(context: &egui::Context, gpu: Arc<Gpu>, shader_dir: Option<PathBuf>) -> Result<Self> {
        let (waker, reloaded) = (context.clone(), Arc::new(AtomicBool::new(false)));
        let flag = reloaded.clone();
        let wake = move || {
            flag.store(true, Ordering::Relaxed);
            waker.request_repaint();
        };
        let options = RendererOptions { shader_dir, wake: Some(Arc::new(wake)) };
        Ok(Self {
            canvas: Canvas::new(&gpu, &options)?,
            gpu,
            wanted: Wanted::default(),
            debug: Debugging::default(),
            viewed: None,
            view: View::Final,
            grid: false,
            reference: None,
            reference_wipe: 0.5,
            wipe: None,
            camera_ev: None,
            failure: None,
            failed_for_memory: false,
            comparison: None,
            options,
            reloaded,
            context: context.clone(),
            size: UVec2::new(16, 10),
            metered_ev: None,
            held_ev: None,
            exposure_ev: 0.0,
            frames: 0,
            owed_frames: 0,
            tones: Default::default(),
        })
    }

    /// Returns what is known of how the last device was lost.
    pub(super) fn replace_gpu(&mut self, gpu: Arc<Gpu>) -> Result<Error> {
        // A frame that was still in flight knows how far it got.
        _ = self.canvas.renderer.wait();
        self.hold_exposure();
        (self.canvas, self.comparison, self.viewed) = (Canvas::new(&gpu, &self.options)?, None, None);
        self.failure = None;
        Ok(std::mem::replace(&mut self.gpu, gpu).loss())
    }

    pub(super) fn is_out_of_memory(&self) -> bool {
        self.failure.is_some() && self.failed_for_memory
    }

    pub fn renderer(&self) -> &Renderer {
        &self.canvas.renderer
    }

    /// For reading the last frame back.
    pub fn renderer_mut(&mut self) -> &mut Renderer {
        &mut self.canvas.renderer
    }

    /// What the last frame was drawn from.
    pub fn request(&self) -> Option<&Request> {
        self.canvas.drawn.as_ref().map(|(_, request)| request)
    }

    /// How many frames have been drawn.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn tones(&self) -> &Tones {
        &self.tones.0
    }

    /// Whether the last frame was drawn from the session as it now stands.
    pub fn is_up_to_date(&self, session: &Session) -> bool {
        self.failure.is_none()
            && self.canvas.drawn.as_ref().is_some_and(|drawn| drawn.0 == session.revision())
    }

    pub fn is_settled(&self) -> bool {
        self.canvas.settled
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    /// The power of two that the picture is scaled by.
    pub fn exposure_ev(&self) -> f32 {
        self.exposure_ev
    }

    pub fn meter_again(&mut self) {
        (self.metered_ev, self.held_ev, self.canvas.drawn) = (None, None, None);
        self.canvas.renderer.meter();
        self.context.request_repaint();
    }

    /// Draws the next frames although nothing has changed.
    pub fn draw_again(&mut self) {
        self.owed_frames = 3;
    }

    pub(super) fn forget_scene(&mut self) {
        (self.debug.frozen, self.debug.probed) = (None, None);
        (self.wipe, self.comparison, self.failed_for_memory) = (None, None, false);
        self.meter_again();
    }

    /// For when the same document is about to be staged anew.
    pub(super) fn hold_exposure(&mut self) {
        self.held_ev = self.held_ev.or(self.metered_ev);
        self.comparison = None;
    }

    /// Asks for a render target to be decoded in this frame.
    pub fn preview(&mut self, preview: Preview) -> Shown {
        self.wanted.previews.push(preview);
        Shown::Preview(self.wanted.previews.len() - 1)
    }

    /// The image behind a [`Shown::texture`].
    pub fn image(&self, texture: u64) -> Option<Displayed> {
        match texture {
            0 => self.canvas.renderer.picture(),
            1 => self.comparison.as_ref()?.canvas.renderer.picture(),
            2 => self.viewed.clone(),
            _ => self.canvas.renderer.preview(texture as usize - 3),
        }
    }

    /// What the last frame shows at a pixel.
    pub fn pick(&mut self, pixel: UVec2) -> Option<Hit> {
        self.renderer().picture()?;
        self.canvas.renderer.pick(pixel).inspect_err(|error| log::error!("{error}")).ok()?
    }

    /// The session's settings, with the exposure that the viewport holds.
    pub fn settings(&self, session: &Session) -> Settings {
        let mut settings = session.document().settings();
        let metered = self.held_ev.filter(|_| settings.exposure.mode == ExposureMode::Metered);
        if let Some(ev) = self.camera_ev.or(metered.map(|metered| metered + settings.exposure.ev)) {
            command::fix_exposure(&mut settings, ev);
        }
        settings
    }

    pub(super) fn draw(&mut self, session: &mut Session, viewpoint: &Viewpoint) {
        let Viewpoint { camera, through, .. } = *viewpoint;
        self.camera_ev = through.and_then(|camera| output::camera_exposure(session, camera));
        let Wanted { size, time_passes, tones, rough, probes, watch, previews } =
            std::mem::take(&mut self.wanted);
        if size.is_none() && previews.is_empty() && !time_passes && watch.is_none() {
            self.canvas.settled = true;
            return;
        }
        match self.debug.pace {
            Pace::OnChange => {}
            Pace::Continuous => self.owed_frames = 1,
            Pace::Step => (self.owed_frames, self.debug.pace) = (1, Pace::Paused),
            Pace::Paused => {
                let renderer = &mut self.canvas.renderer;
                let held = renderer.wait().and_then(|()| renderer.preview_again(&previews));
                self.canvas.settled = true;
                return held.unwrap_or_else(|error| self.failure = Some(error.to_string()));
            }
        }
        self.size = size.unwrap_or(self.size);
        // The first picture may have shaders to compile, so the window is shown without it.
        if self.context.cumulative_frame_nr() == 0 {
            return self.context.request_repaint();
        }
        let mut settings = self.settings(session);
        if let Some(compare) = self.reference {
            let reference = &mut settings.reference;
            (reference.enabled, reference.compare, reference.wipe) = (true, compare, self.reference_wipe);
        }
        if rough {
            settings.aa.still_frames = 1;
        }
        let outline_px =
            if session.stage().has_outline() { 2.0 * self.context.pixels_per_point() } else { 0.0 };
        let overlay = Overlay { outline_px, grid: self.grid };
        let mut request = Request {
            settings,
            view: self.view,
            previews,
            overlay,
            time_passes,
            ..Request::new(camera, self.size)
        };
        (request.inspection.pixel, request.inspection.watch) = (self.debug.probed.filter(|_| probes), watch);
        self.debug.follow(|| self.canvas.renderer.tweaks());
        self.debug.amend(&mut request);
        let reloaded = self.reloaded.swap(false, Ordering::Relaxed);
        if self.failure.is_some()
            && !reloaded
            && self.canvas.drawn.as_ref() == Some(&(session.revision(), request.clone()))
        {
            return;
        }
        let drawn = self
            .draw_comparison(session, &request, through)
            .and_then(|()| self.draw_picture(session, request, tones));
        let cause = drawn.as_ref().err().and_then(anyhow::Error::downcast_ref::<Error>);
        self.failed_for_memory = cause.is_some_and(Error::is_out_of_memory);
        let failure = drawn.err().map(|error| cli::describe(&error));
        if failure != self.failure {
            failure.iter().for_each(|failure| log::error!("{failure}"));
            self.failure = failure;
            self.context.request_repaint();
        }
    }

    fn draw_picture(&mut self, session: &mut Session, request: Request, live_tones: bool) -> Result<()> {
        let (settings, was_settled, now) =
            (request.settings.clone(), self.canvas.settled, self.context.time());
        // Reading back waits for the GPU, so a picture that keeps changing is read a few times a second.
        if self.tones.1 != self.frames
            && self.renderer().picture().is_some()
            && (was_settled || (live_tones && now - self.tones.2 > 0.15))
        {
            // The picture matters more than its tones, should there be no memory for both.
            let sample = self.canvas.renderer.sample_picture(self.size.max_element().div_ceil(TONE_SAMPLES));
            self.tones = (sample.map(|sample| Tones::of(&sample)).unwrap_or_default(), self.frames, now);
            self.context.request_repaint();
        }
        if self.owed_frames > 0 {
            (self.owed_frames, self.canvas.drawn) = (self.owed_frames - 1, None);
        }
        let settled = self.canvas.draw(session, request)?;
        self.frames += u64::from(!settled);
        self.metered_ev = self.canvas.renderer.metered_ev().or(self.metered_ev);
        self.exposure_ev = output::exposure_ev(&settings, &self.canvas.renderer);
        // The frame after the last one shows its counters.
        if !(settled && was_settled) {
            self.context.request_repaint();
        }
        Ok(())
    }
}
