//! Render Image: pictures at any size, drawn on another thread while work goes on.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use sconce_assets::progress::Progress;
use sconce_renderer::settings::{AaMode, ExposureMode, View};
use sconce_renderer::{FRAME_PIXELS, Renderer, RendererOptions, Strips};

use super::{Purpose, Workbench};
use crate::command::{self, Session};
use crate::document::Kind;
use crate::output::{self, Format};

const UNITS_PER_SHOT: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct RenderOrder {
    pub size: UVec2,
    pub format: Format,
    pub all_cameras: bool,
    pub all_looks: bool,
    /// Paths for each pixel, if it is path-traced.
    pub reference: Option<u32>,
}

impl Default for RenderOrder {
    fn default() -> Self {
        Self {
            size: UVec2::new(1920, 1080),
            format: Format::Png,
            all_cameras: false,
            all_looks: false,
            reference: None,
        }
    }
}

impl Workbench {
    /// Asks where the pictures go, and starts them.
    pub fn render(&mut self, order: RenderOrder) {
        let (purpose, extension) =
            if order.format == Format::Png { (Purpose::Png, "png") } else { (Purpose::Exr, "exr") };
        let suggested = self.suggest_path(extension);
        self.choose_output("Render Image", purpose, suggested, move |bench, mut pattern| {
            for (batched, field) in [(order.all_cameras, "{camera}"), (order.all_looks, "{look}")] {
                if batched && !pattern.to_string_lossy().contains(field) {
                    let stem = pattern.file_stem().unwrap_or_default().display().to_string();
                    pattern.set_file_name(format!("{stem}-{field}.{extension}"));
                }
            }
            bench.render_to(order, pattern);
        });
    }

    fn render_to(&mut self, order: RenderOrder, pattern: PathBuf) {
        let (document, tree) = (self.session.document(), self.session.tree());
        let cameras = match order.all_cameras {
            true => tree.cameras(document).into_iter().map(Some).collect(),
            false => vec![None],
        };
        let looks = match order.all_looks {
            true => document.of_kind(Kind::Look).map(|(id, _)| Some(id)).collect(),
            false => vec![None],
        };
        let shots = output::batch(&self.session, &pattern, &cameras, &looks);
        let replaced = shots.iter().filter(|shot| shot.path != pattern && shot.path.exists()).count();
        let start = move |bench: &mut Self| bench.start_rendering(order, shots);
        match replaced {
            0 => start(self),
            _ => self.ask(
                "Replace the files?",
                format!("{replaced} of these pictures already exist."),
                vec![("Replace", Box::new(start))],
            ),
        }
    }

    fn start_rendering(&mut self, order: RenderOrder, shots: Vec<output::Shot>) {
        let (document, library) = (self.session.document().clone(), self.session.library().clone());
        let (gpu, shader_dir) = (self.display.gpu.clone(), self.setup.shader_dir.clone());
        let tuning = self.display.request().map(|it| it.inspection.tuning.clone()).unwrap_or_default();
        let (view, camera) = (self.display.view, self.viewpoint.camera);
        let (through, shown_ev) = (self.viewpoint.through, self.display.exposure_ev());
        // A picture that is lit as the viewport is needs no bake of its own.
        let is_drawn = self.display.is_up_to_date(&self.session);
        let bake =
            is_drawn.then(|| self.display.renderer_mut().bake(&self.session.stage().scene).ok()?).flatten();
        let done = match &shots[..] {
            [only] => format!("Rendered {}", only.path.display()),
            _ => format!("Rendered {} pictures", shots.len()),
        };
        let work = move |progress: &Arc<Progress>| -> Result<()> {
            progress.begin("Preparing", 1);
            let mut session = Session::quietly(document, None, library);
            let mut renderer = Renderer::new(gpu, RendererOptions { shader_dir, ..Default::default() })?;
            bake.into_iter().for_each(|bake| renderer.offer_bake(bake));
            progress.begin("Drawing", shots.len() as u64 * UNITS_PER_SHOT);
            for shot in shots {
                shot.look.into_iter().for_each(|look| session.apply(command::looks::show(look)));
                let mut request = output::request(&session, shot.camera, order.size);
                if let Some(samples) = order.reference {
                    (request.settings.reference.enabled, request.settings.reference.samples) =
                        (true, samples);
                }
                request.inspection.tuning = tuning.clone();
                request.view =
                    if (order.format, view) == (Format::Exr, View::Final) { View::Radiance } else { view };
                if shot.camera.is_none() {
                    request.camera = camera;
                    let metered =
                        (request.settings.exposure.mode != ExposureMode::Manual).then_some(shown_ev);
                    through
                        .and_then(|camera| output::camera_exposure(&session, camera))
                        .or(metered)
                        .into_iter()
                        .for_each(|ev| command::fix_exposure(&mut request.settings, ev));
                }
                let strips = Strips::new(&request, FRAME_PIXELS);
                // Like the viewport, a frame is drawn again until it has been averaged clean.
                let averaged = if request.settings.aa.mode == AaMode::None || order.reference.is_some() {
                    1
                } else {
                    request.settings.aa.still_frames + 2
                };
                let step = UNITS_PER_SHOT / strips.frame_count() as u64 / u64::from(averaged);
                let pixels = output::draw(&mut renderer, &strips, order.format, |renderer, request| {
                    loop {
                        renderer.draw_with_progress(session.scene_mut(), request, progress)?;
                        progress.advance(step)?;
                        if renderer.is_settled()? {
                            return Ok(());
                        }
                    }
                })?;
                order.format.save(&pixels, &shot.path)?;
            }
            Ok(())
        };
        self.jobs.start("Rendering", work, |bench, rendered| match rendered {
            Ok(()) => bench.notify(log::Level::Info, done),
            Err(error) => bench.report("The image was not rendered", &error),
        });
    }
}
