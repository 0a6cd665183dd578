//! Looking closely at a texture or a render target, apart from any scene.

use std::sync::Arc;

use glam::{UVec2, UVec3, Vec2, Vec3, Vec4};
use sconce_assets::texture::{Pixels, Texture};

use crate::frame::{Desc, Frame, Frames, Hint, Image, Reading};
use crate::gpu::{Format, Gpu, Shape};
use crate::passes::viewer::{self, Levels, Sheet, Sight, Spread};
use crate::settings::Settings;
use crate::shader::Library;
use crate::targets::READ_TEXELS;
use crate::{Displayed, Error, Result};

/// One plane of a [`Source`]. An index past the end means the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    pub mip: u32,
    pub layer: u32,
    pub face: u32,
    pub slice: u32,
    /// Lays a cube's faces out as a cross, four wide and three high.
    pub unfolded: bool,
}

#[derive(Clone)]
enum Origin {
    /// `texture` is in a format that the card samples, and `integers` as the file has it, if it has those.
    File {
        texture: Arc<Texture>,
        integers: Option<Arc<Texture>>,
        format: Format,
        grey: bool,
        whole_scale: Vec4,
    },
    /// With the near and far planes of its camera, and 1 if that is orthographic.
    Target { reading: Reading, lens: Vec3 },
}

/// Something to view. Holding it keeps its texels alive.
#[derive(Clone)]
pub struct Source {
    origin: Origin,
    pub mips: u32,
    pub layers: u32,
    pub faces: u32,
    /// How it is first shown; `None` if only its values can tell.
    pub range: Option<Vec2>,
    /// Whether its values are linear light, rather than ready for display.
    pub linear: bool,
}

impl Source {
    /// Decodes the texture only if the card does not sample its format. Its values are the stored ones.
    pub fn of_texture(gpu: &Gpu, texture: Texture) -> Result<Self> {
        let meaning =
            |texel| texture.linear(Pixels { size: UVec2::ONE, texels: vec![texel] }, false).texels[0];
        let whole_scale = texture.format.integer_scale().map_or(Vec4::ZERO, |_| meaning(Vec4::ONE));
        let (grey, linear) = (meaning(Vec4::X).y != 0.0, texture.format.is_float());
        let black = if texture.format.is_signed() && !linear { -1.0 } else { 0.0 };
        let range = (whole_scale == Vec4::ZERO).then_some(Vec2::new(black, 1.0));
        let native = |it: &Texture| Format::texture(gpu, it.format.name(), it.format.vulkan(false)?);
        let texture = Arc::new(texture);
        let integers = texture.format.integer_scale().map(|_| texture.clone());
        let texture = if native(&texture).is_some() { texture } else { Arc::new(texture.expanded(false)) };
        let format = native(&texture)
            .ok_or_else(|| gpu.unsupported(format!("sampling of {}", texture.format.name())))?;
        let Texture { mips, layers, faces, .. } = *texture;
        let origin = Origin::File { texture, integers, format, grey, whole_scale };
        Ok(Self { origin, mips, layers, faces, range, linear })
    }

    pub(crate) fn of_target(reading: Reading, lens: Vec3) -> Self {
        let desc = *reading.image.desc();
        let faces = if desc.shape == Shape::Cube { 6 } else { 1 };
        let range = match reading.hint {
            Hint::Normal | Hint::SecondNormal => Some(Vec2::new(-1.0, 1.0)),
            Hint::Motion | Hint::Depth | Hint::ShadowDepth | Hint::LocalShadowDepth => None,
            _ => Some(Vec2::Y),
        };
        let linear = matches!(reading.hint, Hint::Color | Hint::Radiance | Hint::ScaledRadiance);
        let origin = Origin::Target { reading, lens };
        Self { origin, mips: desc.mips, layers: desc.layers() / faces, faces, range, linear }
    }

    /// The texture of a file that holds integers. The card gets them as floats, which round the large ones.
    pub fn integers(&self) -> Option<&Texture> {
        if let Origin::File { integers, .. } = &self.origin { integers.as_deref() } else { None }
    }

    /// Its width, height and slices at a mip.
    pub fn mip_size(&self, mip: u32) -> UVec3 {
        match &self.origin {
            Origin::File { texture, .. } => texture.mip_size(mip.min(self.mips - 1)),
            Origin::Target { reading, .. } => reading.image.mip_size(mip.min(self.mips - 1)).extend(1),
        }
    }

    pub fn size(&self, surface: Surface) -> UVec2 {
        let faces = if self.clamp(surface).unfolded { UVec2::new(4, 3) } else { UVec2::ONE };
        self.mip_size(surface.mip).truncate() * faces
    }

    /// The nearest surface that it has.
    pub fn clamp(&self, surface: Surface) -> Surface {
        Surface {
            mip: surface.mip.min(self.mips - 1),
            layer: surface.layer.min(self.layers - 1),
            face: surface.face.min(self.faces - 1),
            slice: surface.slice.min(self.mip_size(surface.mip).z - 1),
            unfolded: surface.unfolded && self.faces == 6,
        }
    }
}

/// The surfaces of files that are on the card, the latest last. Only what is looked at is uploaded.
#[derive(Default)]
struct Uploads(Vec<(Arc<Texture>, [u32; 3], Image)>);

impl Uploads {
    fn image(
        &mut self,
        frame: &mut Frame,
        texture: &Arc<Texture>,
        format: Format,
        at: Surface,
    ) -> Result<Image> {
        let (key, size) = ([at.mip, at.layer, at.slice], texture.mip_size(at.mip));
        let image = match self.0.iter().position(|held| Arc::ptr_eq(&held.0, texture) && held.1 == key) {
            Some(place) => self.0.remove(place).2,
            None => {
                let mut desc = Desc::new(format, size.truncate(), None).shape(Shape::Layers(texture.faces));
                desc.image.swizzle = texture.swizzle;
                let image = frame.unnamed_image("the viewed texture", desc)?;
                let bytes = texture.format.surface_bytes(size.with_z(1));
                frame.write_image(&image, |face| {
                    &texture.surface(at.mip, at.layer, face)[at.slice as usize * bytes..][..bytes]
                })?;
                image
            }
        };
        // One for each side of a comparison.
        self.0.drain(..self.0.len().saturating_sub(1));
        self.0.push((texture.clone(), key, image.clone()));
        Ok(image)
    }

    fn sheet(&mut self, frame: &mut Frame, source: &Source, surface: Surface) -> Result<Sheet> {
        let at = source.clamp(surface);
        let (size, unfolded, face) = (source.size(at), at.unfolded, if at.unfolded { 0 } else { at.face });
        Ok(match source.origin {
            Origin::Target { ref reading, .. } if !reading.image.raw.is_on(frame.gpu) => {
                return Err(Error::Lost(format!(", and {} with it", reading.name)));
            }
            Origin::File { ref texture, format, grey, whole_scale, .. } => {
                let image = self.image(frame, texture, format, at)?.sampled();
                Sheet {
                    image,
                    layer: face,
                    unfolded,
                    size,
                    hint: Hint::Data,
                    lens: Vec3::ZERO,
                    grey,
                    whole_scale,
                }
            }
            Origin::Target { ref reading, lens } => Sheet {
                image: reading.image.sampled_mip(at.mip),
                layer: at.layer * source.faces + face,
                unfolded,
                size,
                hint: reading.hint,
                lens,
                grey: false,
                whole_scale: Vec4::ZERO,
            },
        })
    }
}

pub struct Viewer {
    frames: Frames,
    uploads: Uploads,
    picture: Option<Image>,
    settings: Settings,
}

impl Viewer {
    pub fn new(gpu: &Arc<Gpu>) -> Result<Self> {
        let frames = Frames::new(gpu, Library::new(gpu.clone(), None, None)?)?;
        Ok(Self { frames, uploads: Uploads::default(), picture: None, settings: Settings::default() })
    }

    /// Draws a surface, perhaps against that of another source, without waiting.
    pub fn draw(
        &mut self,
        source: &Source,
        other: Option<&Source>,
        surface: Surface,
        sight: Sight,
    ) -> Result<Displayed> {
        let sheets = |frame: &mut Frame| {
            let other = other.map(|other| self.uploads.sheet(frame, other, surface)).transpose()?;
            let sheet = self.uploads.sheet(frame, source, surface)?;
            viewer::draw(frame, sheet, other, sight)
        };
        Ok((&*self.picture.insert(self.frames.draw(&self.settings, false, sheets)?)).into())
    }

    /// What was last drawn, sRGB-encoded.
    pub fn read_picture(&mut self) -> Result<Pixels> {
        let image = self.picture.clone().ok_or(Error::NothingDrawn)?;
        let (grid, levels) = ((UVec2::ZERO, image.size(), 1), Levels { linear: true, ..Levels::default() });
        let source = Source::of_target(Reading { name: String::new(), image, hint: Hint::Color }, Vec3::ZERO);
        self.read(&source, Surface::default(), grid, Some(levels))
    }

    /// The values of a grid of texels, `step` apart; with `levels`, as those show them.
    pub fn read(
        &mut self,
        source: &Source,
        surface: Surface,
        (first, size, step): (UVec2, UVec2, u32),
        levels: Option<Levels>,
    ) -> Result<Pixels> {
        let (rows, mut texels) = ((READ_TEXELS / size.x.max(1)).max(1), Vec::new());
        for row in (0..size.y).step_by(rows as usize) {
            let grid = (first + UVec2::Y * row * step, size.with_y(rows.min(size.y - row)), step);
            let read = |frame: &mut Frame| {
                let sheet = self.uploads.sheet(frame, source, surface)?;
                viewer::report_values(frame, sheet, grid, levels)
            };
            texels.append(&mut self.frames.aside(&self.settings, read)?.1.report(viewer::REPORT));
        }
        Ok(Pixels { size, texels })
    }

    /// Visits every texel of a surface.
    pub fn measure(&mut self, source: &Source, surface: Surface) -> Result<Spread> {
        let measure = |frame: &mut Frame| {
            let sheet = self.uploads.sheet(frame, source, surface)?;
            viewer::report_spread(frame, sheet)
        };
        Ok(Spread::of(&self.frames.aside(&self.settings, measure)?.1))
    }
}
