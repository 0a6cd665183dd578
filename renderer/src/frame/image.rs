//! Images, and the parameters through which a shader reaches them. See `lib/bindless.glsl`.

use std::sync::Arc;

use glam::UVec2;
use sconce_assets::texture::Channel;

use crate::Result;
use crate::gpu::{Format, Gpu, ImageDesc, RawImage, Shape};
use crate::settings::choice;
use crate::shader::{Access, Block, Glsl, Header, Usage};

choice! {
    /// How to read an image's texels, which is all that the target inspector needs.
    Hint {
        /// Linear colour from 0 to 1.
        Color = "color",
        /// Linear light, shown with the picture's exposure.
        Radiance = "radiance",
        /// Light as a colour and an exponent.
        ScaledRadiance = "scaled-radiance",
        /// Numbers from 0 to 1, shown as they are.
        Data = "data",
        /// The first channel alone.
        Red = "red",
        /// The second channel alone.
        Green = "green",
        /// The third channel alone.
        Blue = "blue",
        /// An octahedral unit vector in the first two channels.
        Normal = "normal",
        /// An octahedral unit vector in the last two channels.
        SecondNormal = "second-normal",
        /// An instance, a cluster and a triangle, shown as a colour for each.
        Ids = "ids",
        /// An offset in pixels.
        Motion = "motion",
        /// The camera's reversed depth, read as metres.
        Depth = "depth",
        /// A light's reversed depth.
        ShadowDepth = "shadow-depth",
        /// The reversed perspective depths of many lights.
        LocalShadowDepth = "local-shadow-depth",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Desc {
    pub image: ImageDesc,
    /// `None` keeps the image out of the targets.
    pub hint: Option<Hint>,
    /// The part of the top mip that holds anything, if not all of it. It halves by rounding up.
    pub used: Option<UVec2>,
}

impl Desc {
    pub fn new(format: Format, size: UVec2, hint: impl Into<Option<Hint>>) -> Self {
        let swizzle = [Channel::R, Channel::G, Channel::B, Channel::A];
        let image = ImageDesc { format, size, shape: Shape::Layers(1), mips: 1, swizzle };
        Self { image, hint: hint.into(), used: None }
    }

    pub fn shape(mut self, shape: Shape) -> Self {
        self.image.shape = shape;
        self
    }

    /// That many mips, or all down to one texel if those are fewer.
    pub fn mips(mut self, mips: u32) -> Self {
        self.image.mips = mips.min(self.image.size.max_element().ilog2() + 1);
        self
    }
}

#[derive(Clone)]
pub struct Image {
    pub(crate) raw: Arc<RawImage>,
    used: Option<UVec2>,
}

impl Image {
    pub(super) fn new(gpu: &Arc<Gpu>, name: &str, desc: Desc) -> Result<Self> {
        Ok(Self { raw: Arc::new(RawImage::new(gpu, name, desc.image)?), used: desc.used })
    }

    pub(super) fn fits(&self, desc: Desc) -> bool {
        self.raw.desc == desc.image && self.used == desc.used
    }

    pub(super) fn description(&self) -> Desc {
        Desc { image: self.raw.desc, hint: None, used: self.used }
    }

    pub fn desc(&self) -> &ImageDesc {
        &self.raw.desc
    }

    pub fn size(&self) -> UVec2 {
        self.mip_size(0)
    }

    pub fn mip_size(&self, mip: u32) -> UVec2 {
        self.used.map_or(self.desc().mip_size(mip).truncate(), |used| (used + (1 << mip) - 1) >> mip)
    }

    pub fn mips(&self) -> u32 {
        self.desc().mips
    }

    pub fn sampled(&self) -> Sampled {
        self.sampled_mip(0)
    }

    /// The shader sees that mip as the first.
    pub fn sampled_mip(&self, mip: u32) -> Sampled {
        Sampled(Some((self.clone(), mip)))
    }

    pub fn sampled_cube(&self) -> SampledCube {
        SampledCube(Some((self.clone(), 0)))
    }

    pub fn storage(&self) -> Storage {
        self.storage_mip(0)
    }

    pub fn storage_mip(&self, mip: u32) -> Storage {
        Storage(Some((self.clone(), mip)))
    }

    pub fn atomic(&self) -> AtomicImage {
        AtomicImage(Some((self.clone(), 0)))
    }

    pub(super) fn access(&self, usage: Usage) -> Access {
        Access { span: self.raw.id()..self.raw.id() + 1, usage }
    }
}

macro_rules! image_param {
    ($(#[$meta:meta])* $name:ident, $usage:ident, $slot:expr) => {
        $(#[$meta])*
        /// The default is no image: its size is zero, and a shader must not touch it.
        #[derive(Clone, Default)]
        pub struct $name(Option<(Image, u32)>);

        impl Glsl for $name {
            fn declare(_: &mut Header) -> String {
                stringify!($name).into()
            }

            fn write(&self, block: &mut Block) {
                let Some((image, mip)) = &self.0 else { return block.put(&[0_u32; 4]) };
                let slot: fn(&RawImage, usize) -> u32 = $slot;
                let size = image.mip_size(*mip);
                block.put(&[slot(&image.raw, *mip as usize), *mip, size.x, size.y]);
                if Usage::$usage != Usage::Read {
                    block.written.push((image.raw.id(), *mip));
                }
                block.uses(&image.raw, image.access(Usage::$usage).span, Usage::$usage);
            }
        }
    };
}

image_param! {
    /// An image to `load` from or filter.
    Sampled, Read, |raw, _| raw.sampled_slot
}
image_param! {
    /// A cube to filter by direction.
    SampledCube, Read, |raw, _| raw.cube_slot
}
image_param! {
    /// One mip to `store` to, and to `load` from.
    Storage, Write, |raw, mip| raw.storage_slots[mip]
}
image_param! {
    /// An [`Format::R32F_ATOMIC`] image to `store_max` to.
    AtomicImage, Accumulate, |raw, mip| raw.storage_slots[mip]
}
