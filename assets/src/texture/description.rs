//! What a texture file holds, in words and numbers, even when its format is refused.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{Channel, Error, Shape, Texture, container};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Description {
    pub container: String,
    /// As the file stores it.
    pub format: String,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub mips: u32,
    pub layers: u32,
    pub faces: u32,
    pub supercompression: Option<String>,
    /// `srgb` or `linear`; `None` where the material slot decides.
    pub color_space: Option<&'static str>,
    pub swizzle: Option<String>,
    /// The format once read, which differs for Basis files, for instance.
    pub loaded_format: Option<&'static str>,
    pub file_bytes: u64,
    pub memory_bytes: Option<u64>,
    /// Text that the file carries, such as its writer's name.
    pub metadata: BTreeMap<String, String>,
    /// What was corrected or converted on reading.
    pub notes: Vec<String>,
    /// Why there is no picture.
    pub refused: Option<String>,
}

impl Description {
    /// Reads the whole file, so that damage shows. The texture is `None` if its format is refused.
    pub fn open(path: &Path) -> Result<(Self, Option<Texture>), Error> {
        container::with_file(path, Self::decode)
    }

    pub fn decode(bytes: Vec<u8>) -> Result<(Self, Option<Texture>), Error> {
        let mut about = Self { file_bytes: bytes.len() as u64, ..Self::default() };
        let texture = match container::read(bytes, &mut about) {
            Ok(texture) => texture,
            Err(refusal @ Error::UnsupportedFormat(_)) => {
                return Ok((Self { refused: Some(refusal.to_string()), ..about }, None));
            }
            Err(error) => return Err(error),
        };
        about.set_shape(texture.shape());
        about.color_space = texture.srgb.map(|srgb| if srgb { "srgb" } else { "linear" });
        about.swizzle =
            (texture.swizzle != Channel::RGBA).then(|| texture.swizzle.map(Channel::letter).iter().collect());
        about.loaded_format = Some(texture.format.name());
        about.memory_bytes = Some(texture.byte_size() as u64);
        Ok((about, Some(texture)))
    }

    pub(super) fn set_shape(&mut self, shape: Shape) {
        [self.width, self.height, self.depth] = shape.size.into();
        (self.mips, self.layers, self.faces) = (shape.mips, shape.layers, shape.faces);
    }

    /// Names a format of the table, or its sRGB twin.
    pub(super) fn set_format(&mut self, name: &str, srgb: bool) {
        self.format = if srgb { name.replace("UNORM", "SRGB") } else { name.to_owned() };
    }

    pub(super) fn refuse<T>(&mut self, format: impl Into<String>) -> Result<T, Error> {
        self.format = format.into();
        Err(Error::UnsupportedFormat(self.format.clone()))
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let depth = if self.depth > 1 { format!("x{}", self.depth) } else { String::new() };
        let rows = [
            ("container", Some(self.container.clone())),
            ("format", Some(self.format.clone())),
            ("supercompression", self.supercompression.clone()),
            ("size", Some(format!("{}x{}{depth}", self.width, self.height))),
            ("mips", Some(self.mips.to_string())),
            ("layers", Some(self.layers.to_string())),
            ("faces", Some(self.faces.to_string())),
            ("color space", self.loaded_format.map(|_| self.color_space.unwrap_or("not stated").to_owned())),
            ("swizzle", self.swizzle.clone()),
            ("loaded as", self.loaded_format.map(str::to_owned)),
            ("file size", Some(format!("{} bytes", self.file_bytes))),
            ("memory", self.memory_bytes.map(|bytes| format!("{bytes} bytes"))),
            ("refused", self.refused.clone()),
        ];
        let rows = rows.iter().filter_map(|(name, value)| Some((*name, value.as_ref()?)));
        let metadata = self.metadata.iter().map(|(key, value)| (key.as_str(), value));
        let lines = rows.chain(metadata).chain(self.notes.iter().map(|note| ("note", note)));
        f.write_str(&lines.map(|(name, value)| format!("{name:<17} {value}")).collect::<Vec<_>>().join("\n"))
    }
}
