//! Textures as their files hold them, and decoded for cards that cannot sample that.

mod container;
mod dds;
mod decode;
mod description;
mod difference;
mod error;
mod export;
mod flip;
mod format;
mod ktx;
mod open_exr;
mod picture;
mod pixels;
mod radiance;
mod row;
mod shape;
mod table;
mod whole;

use std::path::Path;

use glam::{UVec2, UVec3, Vec4};

pub use container::claimed_bytes;
pub use decode::{linear_from_srgb, srgb_from_linear};
pub use description::Description;
pub use difference::Difference;
pub use error::Error;
pub use format::{Block, Format};
pub use pixels::Pixels;
use shape::Shape;

/// Where a sampled channel comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    R,
    G,
    B,
    A,
    Zero,
    One,
}

impl Channel {
    /// The swizzle that changes nothing.
    pub const RGBA: [Self; 4] = [Self::R, Self::G, Self::B, Self::A];

    const ALL: [Self; 6] = [Self::R, Self::G, Self::B, Self::A, Self::Zero, Self::One];

    fn letter(self) -> char {
        ['r', 'g', 'b', 'a', '0', '1'][self as usize]
    }

    fn pick(self, texel: Vec4) -> f32 {
        match self {
            Self::Zero => 0.0,
            Self::One => 1.0,
            stored => texel[stored as usize],
        }
    }
}

/// Texels in one format, with mips, layers and faces. The top row comes first.
#[derive(Clone, Debug)]
pub struct Texture {
    pub format: Format,
    pub size: UVec3,
    pub mips: u32,
    pub layers: u32,
    /// 1, or 6 for a cube: +X, -X, +Y, -Y, +Z, -Z.
    pub faces: u32,
    /// `None` where the file does not say or cannot be trusted; the material slot then decides.
    pub srgb: Option<bool>,
    /// For the image view to apply.
    pub swizzle: [Channel; 4],
    data: Data,
    /// Where each surface starts in `data`, in the order of `Shape::surfaces`.
    offsets: Vec<usize>,
}

/// Keeps whichever allocation the texels arrived in, since changing its alignment would copy it.
#[derive(Clone)]
enum Data {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Floats(Vec<f32>),
    Vectors(Vec<Vec4>),
}

impl Data {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Shorts(shorts) => bytemuck::cast_slice(shorts),
            Self::Floats(floats) => bytemuck::cast_slice(floats),
            Self::Vectors(vectors) => bytemuck::cast_slice(vectors),
        }
    }
}

impl std::fmt::Debug for Data {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.bytes().len())
    }
}

impl Texture {
    /// Reads any supported container, keeping the file's bytes where a card can use them as they are.
    pub fn decode(bytes: Vec<u8>) -> Result<Self, Error> {
        container::read(bytes, &mut Description::default())
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        container::with_file(path, Self::decode)
    }

    /// `texels` is cut, or padded with zeros, to fit `size`.
    pub fn from_rgba8(size: UVec2, mut texels: Vec<u8>) -> Self {
        let shape = Shape::flat(size.max(UVec2::ONE));
        texels.resize(shape.bytes(Format::RGBA8), 0);
        Self::packed(Format::RGBA8, shape, Data::Bytes(texels))
    }

    /// `texels` is cut, or padded with zeros, to fit `size`.
    pub fn from_rgba32f(size: UVec2, texels: Vec<Vec4>) -> Self {
        Self::from_volume(size.extend(1), texels)
    }

    /// Like [`Self::from_rgba32f`], slice after slice.
    pub fn from_volume(size: UVec3, mut texels: Vec<Vec4>) -> Self {
        let shape = Shape { size: size.max(UVec3::ONE), mips: 1, layers: 1, faces: 1 };
        texels.resize(shape.bytes(Format::RGBA32F) / size_of::<Vec4>(), Vec4::ZERO);
        Self::packed(Format::RGBA32F, shape, Data::Vectors(texels))
    }

    /// A magenta checkerboard, to stand in for a texture that could not be read.
    pub fn placeholder() -> Self {
        const SIDE: u32 = 64;
        let texel = |i: u32| match (i % SIDE / 8 + i / SIDE / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [48, 0, 48, 255],
        };
        Self::from_rgba8(UVec2::splat(SIDE), (0..SIDE * SIDE).flat_map(texel).collect())
    }

    /// Tightly packed blocks, all slices. Empty if there is no such surface.
    pub fn surface(&self, mip: u32, layer: u32, face: u32) -> &[u8] {
        let length = self.format.surface_bytes(self.mip_size(mip));
        let start = self.shape().index(mip, layer, face).and_then(|index| self.offsets.get(index));
        start.and_then(|&start| self.data.bytes().get(start..start + length)).unwrap_or_default()
    }

    pub fn mip_size(&self, mip: u32) -> UVec3 {
        self.shape().mip_size(mip)
    }

    /// The size of all surfaces together.
    pub fn byte_size(&self) -> usize {
        self.shape().bytes(self.format)
    }

    fn shape(&self) -> Shape {
        Shape { size: self.size, mips: self.mips, layers: self.layers, faces: self.faces }
    }

    /// A texture whose surfaces follow one another in `data`, in the order of `Shape::surfaces`.
    fn packed(format: Format, shape: Shape, data: Data) -> Self {
        let mut next = 0;
        let offsets = shape.surfaces().map(|(mip, ..)| {
            let start = next;
            next += format.surface_bytes(shape.mip_size(mip));
            start
        });
        Self::scattered(format, shape, data, offsets.collect())
    }

    fn scattered(format: Format, shape: Shape, data: Data, offsets: Vec<usize>) -> Self {
        let Shape { size, mips, layers, faces } = shape;
        let srgb = format.is_linear_only().then_some(false);
        Self { format, size, mips, layers, faces, srgb, swizzle: Channel::RGBA, data, offsets }
    }
}
