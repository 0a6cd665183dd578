//! Looking at the last frame: its picture, its targets, and what lies under a pixel.

use std::sync::Arc;

use ash::vk;
use glam::{DVec3, UVec2, Vec3};
use sconce_assets::texture::{Pixels, srgb_from_linear};

use crate::frame::{Finished, Frame, Hint, Image, Reading};
use crate::gpu::RawImage;
use crate::passes::inspect::{self, Plane};
use crate::passes::{pick, views};
use crate::pipeline::Drawn;
use crate::renderer::Last;
use crate::settings::View;
use crate::{Error, Preview, Renderer, Result, Source};

/// Targets are read back this many texels at a time.
pub(crate) const READ_TEXELS: u32 = 1 << 22;

/// An image for the user interface to sample. Holding it keeps the image alive.
#[derive(Clone)]
pub struct Displayed {
    /// `R8G8B8A8_SRGB`, in the general layout.
    pub view: vk::ImageView,
    pub size: UVec2,
    /// Changes when the view does.
    pub id: u64,
    _image: Arc<RawImage>,
}

impl From<&Image> for Displayed {
    fn from(image: &Image) -> Self {
        Self { view: image.raw.flat_view, size: image.size(), id: image.raw.id(), _image: image.raw.clone() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub size: UVec2,
    pub mips: u32,
    pub layers: u32,
    pub format: &'static str,
    pub hint: Hint,
    /// Of the image, which other targets may share.
    pub bytes: u64,
}

/// What the camera sees at a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub instance: u32,
    pub cluster: u32,
    /// Within the cluster.
    pub triangle: u32,
    pub position: DVec3,
    pub normal: Vec3,
}

pub(crate) fn previews(frame: &mut Frame, drawn: &Drawn, wanted: &[Preview]) -> Result<Vec<Option<Image>>> {
    let draw = |(index, preview): (usize, &Preview)| {
        let Some(reading) = frame.reading(&preview.target) else { return Ok(None) };
        let desc = reading.image.desc();
        let plane = Plane {
            reading: &reading,
            mip: preview.mip.min(desc.mips - 1),
            layer: preview.layer.min(desc.layers() - 1),
            as_shown: true,
        };
        plane.preview(frame, &drawn.context, &format!("preview {index}"), preview.max_size).map(Some)
    };
    wanted.iter().enumerate().map(draw).collect()
}

impl Last {
    /// A pixel of the picture in the targets, which may be larger.
    pub fn drawn_pixel(&self, pixel: UVec2) -> UVec2 {
        (pixel * 2 + 1) * self.drawn.shading.eye.size / (self.request.size * 2)
    }

    fn source(&self, reading: Reading) -> Source {
        let eye = &self.drawn.context.eye;
        Source::of_target(reading, Vec3::new(eye.near_m, eye.far_m, eye.orthographic.into()))
    }
}

impl Renderer {
    pub(crate) fn last(&self) -> Result<&Last> {
        self.last.as_ref().ok_or(Error::NothingDrawn)
    }

    /// Runs passes after the last frame, and waits for their reports.
    pub(crate) fn ask(&mut self, passes: impl FnOnce(&mut Frame) -> Result<()>) -> Result<Finished> {
        let last = self.last.as_ref().ok_or(Error::NothingDrawn)?;
        Ok(self.frames.aside(&last.request.settings, passes)?.1)
    }

    fn reading(&self, name: &str) -> Result<Reading> {
        let readings = self.frames.readings();
        let found = readings.iter().find(|reading| reading.name == name).cloned();
        found.ok_or_else(|| Error::no_target(name, readings.iter().map(|reading| reading.name.as_str())))
    }

    /// As the request's watch kept it, if it did.
    fn watched_reading(&self, name: &str) -> Result<Reading> {
        self.last()?
            .watched
            .copy
            .clone()
            .filter(|copy| copy.name == name)
            .map_or_else(|| self.reading(name), Ok)
    }

    /// A target for the viewer. Later frames draw over it.
    pub fn source(&self, name: &str) -> Result<Source> {
        Ok(self.last()?.source(self.watched_reading(name)?))
    }

    /// A copy of a target for the viewer, which stays as it is.
    pub fn freeze(&mut self, name: &str) -> Result<Source> {
        let (reading, settings) = (self.watched_reading(name)?, self.last()?.request.settings.clone());
        let copy = self.frames.aside(&settings, |frame| frame.copy_of(&reading))?.0;
        Ok(self.last()?.source(copy))
    }

    /// The passes that wrote the watched target, in order.
    pub fn writers(&self) -> &[String] {
        self.last.as_ref().map_or(&[], |last| &last.watched.writers)
    }

    /// Replaces the last frame's previews, without drawing it again.
    pub fn preview_again(&mut self, wanted: &[Preview]) -> Result<()> {
        let Some(last) = self.last.as_mut().filter(|last| last.request.previews != wanted) else {
            return Ok(());
        };
        last.previews =
            self.frames.aside(&last.request.settings, |frame| previews(frame, &last.drawn, wanted))?.0;
        last.request.previews = wanted.into();
        Ok(())
    }

    pub fn picture(&self) -> Option<Displayed> {
        Some((&self.last.as_ref()?.drawn.picture).into())
    }

    /// The request's preview of that index, if the frame had its target.
    pub fn preview(&self, index: usize) -> Option<Displayed> {
        self.last.as_ref()?.previews.get(index)?.as_ref().map(Displayed::from)
    }

    /// In pass order.
    pub fn targets(&self) -> Vec<Target> {
        let describe = |Reading { name, image, hint }: &Reading| Target {
            name: name.clone(),
            size: image.size(),
            mips: image.mips(),
            layers: image.desc().layers(),
            format: image.desc().format.name,
            hint: *hint,
            bytes: image.raw.bytes(),
        };
        self.frames.readings().iter().map(describe).collect()
    }

    /// The values that a target stands for: depth in metres, normals from -1 to 1, linear colour.
    pub fn read_target(&mut self, name: &str, mip: u32, layer: u32) -> Result<Pixels> {
        self.read_plane(name, mip, layer, false)
    }

    /// A target as its preview shows it, sRGB-encoded, at full size.
    pub fn read_target_as_shown(&mut self, name: &str, mip: u32, layer: u32) -> Result<Pixels> {
        self.read_plane(name, mip, layer, true)
    }

    fn read_plane(&mut self, name: &str, mip: u32, layer: u32, as_shown: bool) -> Result<Pixels> {
        let last = self.last()?;
        let (context, settings) = (last.drawn.context.clone(), last.request.settings.clone());
        let reading = self.reading(name)?;
        let (mips, layers) = (reading.image.mips(), reading.image.desc().layers());
        if mip >= mips || layer >= layers {
            return Err(Error::Limit(format!(
                "{name} has mips 0 to {} and layers 0 to {}",
                mips - 1,
                layers - 1
            )));
        }
        let plane = Plane { reading: &reading, mip, layer, as_shown };
        let (size, mut texels) = (plane.size(), Vec::new());
        let rows = READ_TEXELS / size.x;
        for first in (0..size.y).step_by(rows as usize) {
            let read = |frame: &mut Frame| plane.report(frame, &context, first..size.y.min(first + rows));
            texels.append(&mut self.frames.aside(&settings, read)?.1.report(inspect::REPORT));
        }
        Ok(Pixels { size, texels })
    }

    /// What the editor shows, sRGB-encoded, from 0 to 1.
    pub fn read_picture(&mut self) -> Result<Pixels> {
        use rayon::prelude::*;
        let mut pixels = self.read_target("picture", 0, 0)?;
        pixels
            .texels
            .par_iter_mut()
            .for_each(|texel| *texel = (srgb_from_linear(*texel) * 255.0).round() / 255.0);
        Ok(pixels)
    }

    /// Like [`Self::read_picture`], but only every `step`th pixel of every `step`th row.
    pub fn sample_picture(&mut self, step: u32) -> Result<Pixels> {
        let last = self.last()?;
        let (context, settings) = (last.drawn.context.clone(), last.request.settings.clone());
        let reading = self.reading("picture")?;
        let plane = Plane { reading: &reading, mip: 0, layer: 0, as_shown: true };
        let size = (plane.size() / step.max(1)).max(UVec2::ONE);
        let texels = self
            .frames
            .aside(&settings, |frame| plane.report_at(frame, &context, size, 0))?
            .1
            .report(inspect::REPORT);
        Ok(Pixels { size, texels })
    }

    /// The raw values of the last request's view, with coverage in alpha.
    pub fn read_view(&mut self) -> Result<Pixels> {
        let name = if self.last()?.request.view == View::Final { "picture" } else { views::RAW };
        self.read_target(name, 0, 0)
    }

    /// What the last frame shows at a pixel, counted from the top left.
    pub fn pick(&mut self, pixel: UVec2) -> Result<Option<Hit>> {
        let last = self.last()?;
        if pixel.cmpge(last.request.size).any() {
            return Ok(None);
        }
        let (shading, settings) = (last.drawn.shading.clone(), last.request.settings.clone());
        let origin = last.drawn.viewpoint.camera.position;
        let pixel = last.drawn_pixel(pixel);
        let layers = std::iter::once(shading.visibility).chain(last.drawn.blended.clone().map(|it| it.front));
        let find = |frame: &mut Frame| pick::at(frame, shading.scene, shading.eye, layers, pixel);
        let found = self.frames.aside(&settings, find)?.1.report::<pick::Picked>(pick::REPORT);
        Ok(found.first().filter(|it| it.found != 0).map(|it| Hit {
            instance: it.instance,
            cluster: it.cluster,
            triangle: it.triangle,
            position: origin + it.position.as_dvec3(),
            normal: it.normal,
        }))
    }
}
