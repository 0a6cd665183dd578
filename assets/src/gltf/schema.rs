//! The JSON of a glTF file. Objects that come in millions are typed; the others stay as [`Value`]s,
//! whose fields are named by the same pointers that animate them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::error::{Result, invalid};

/// An index, a count or a code. The specification lets these be written as `1.0` or `1e2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(pub usize);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        let exact = f64::from(whole) == number;
        if exact { Ok(Self(whole as usize)) } else { Err(format!("{number} is not a valid index or count")) }
    }
}

impl Whole {
    /// The `kind` of object that this refers to.
    pub fn of<'a, T>(self, objects: &'a [T], kind: &str) -> Result<&'a T> {
        let missing = || invalid(format!("there is no {kind} {}; the file has {}", self.0, objects.len()));
        objects.get(self.0).ok_or_else(missing)
    }

    /// This index, if it refers to an object.
    pub fn among<T>(self, objects: &[T], kind: &str) -> Result<u32> {
        self.of(objects, kind).map(|_| self.0 as u32)
    }
}

/// The field at a JSON pointer, if it is there and not null.
pub fn field<'a, T: Deserialize<'a>>(object: &'a Value, pointer: &str) -> Result<Option<T>> {
    let read = |value| T::deserialize(value).map_err(|error| invalid(format!("{}: {error}", &pointer[1..])));
    object.pointer(pointer).filter(|value| !value.is_null()).map(read).transpose()
}

pub fn name(object: &Value) -> &str {
    object["name"].as_str().unwrap_or_default()
}

pub type Attributes = BTreeMap<String, Whole>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Vec<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Box<[Whole]>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: [f64; 4],
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<Whole>,
    pub camera: Option<Whole>,
    pub skin: Option<Whole>,
    pub weights: Box<[f32]>,
    pub extensions: Option<Box<Value>>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    #[serde(default)]
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Whole>,
    pub targets: Vec<Attributes>,
    pub extensions: Value,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: Whole,
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Whole,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    #[serde(default)]
    pub component_type: Whole,
}

/// Also the body of a meshopt extension, which has the fields after `extensions` too.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    #[serde(default)]
    pub byte_stride: Whole,
    pub extensions: Option<ViewExtensions>,
    #[serde(default)]
    pub count: Whole,
    pub mode: Option<Box<str>>,
    pub filter: Option<Box<str>>,
}

#[derive(Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "KHR_meshopt_compression")]
    khr: Option<Box<View>>,
    #[serde(rename = "EXT_meshopt_compression")]
    ext: Option<Box<View>>,
}

impl View {
    /// Its length once it is decompressed.
    pub fn decoded_bytes(&self) -> usize {
        self.compressed().map_or(self.byte_length.0, |view| view.count.0.saturating_mul(view.byte_stride.0))
    }

    pub fn compressed(&self) -> Option<&Self> {
        self.extensions
            .as_ref()
            .and_then(|extensions| extensions.khr.as_deref().or(extensions.ext.as_deref()))
    }
}

/// A buffer or an image.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    pub name: Option<String>,
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub name: Option<String>,
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: Whole,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub struct ChannelTarget {
    pub node: Option<Whole>,
    pub path: String,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
pub struct AnimationSampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<String>,
}

pub fn text(name: &Option<String>) -> &str {
    name.as_deref().unwrap_or_default()
}
