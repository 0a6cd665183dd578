//! Parses the JSON on every core, and checks its version and extensions.

use std::fmt;

use rayon::prelude::*;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::{Cause, Result, Within, invalid};
use super::material_fields;
use super::schema::{self, Whole, field};
use crate::limits::OBJECTS;

/// The extensions that are read, besides those that only add material fields.
const EXTENSIONS: [&str; 17] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    // Metadata, which changes no picture.
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

pub struct Document {
    pub generator: String,
    pub extensions_used: Vec<String>,
    pub scene: Option<Whole>,
    pub scenes: Vec<schema::Scene>,
    pub nodes: Vec<schema::Node>,
    pub meshes: Vec<schema::Mesh>,
    pub accessors: Vec<schema::Accessor>,
    pub views: Vec<schema::View>,
    pub buffers: Vec<schema::Resource>,
    pub images: Vec<schema::Resource>,
    pub skins: Vec<schema::Skin>,
    pub animations: Vec<schema::Animation>,
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub cameras: Vec<Value>,
    pub lights: Vec<Value>,
    pub variants: Vec<Value>,
}

/// An array whose elements are found but not yet parsed, so that too many cost little.
#[derive(Default)]
struct List<'a>(Vec<&'a RawValue>);

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a glTF 2.0 array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<Self, A::Error> {
        while let Some(element) = elements.next_element()? {
            if self.0.len() == OBJECTS {
                return Err(de::Error::custom(format!("a list of objects is past the limit of {OBJECTS}")));
            }
            self.0.push(element);
        }
        Ok(self)
    }
}

impl List<'_> {
    fn parse<T: DeserializeOwned + Send>(self, kind: &str) -> Result<Vec<T>> {
        let parse = |(index, raw): (usize, &&RawValue)| {
            // A line and column within the object would mislead.
            let unplaced = |error: serde_json::Error| {
                let message = error.to_string();
                invalid(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
            };
            serde_json::from_str(raw.get()).map_err(unplaced).within(kind, index, "")
        };
        let parsed: Vec<Result<T>> = self.0.par_iter().enumerate().with_min_len(256).map(parse).collect();
        parsed.into_iter().collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"), expecting = "a glTF document")]
struct Root<'a> {
    asset: Value,
    extensions: Option<Extensions<'a>>,
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    scene: Option<Whole>,
    scenes: List<'a>,
    nodes: List<'a>,
    meshes: List<'a>,
    accessors: List<'a>,
    buffer_views: List<'a>,
    buffers: List<'a>,
    images: List<'a>,
    skins: List<'a>,
    animations: List<'a>,
    materials: List<'a>,
    textures: List<'a>,
    samplers: List<'a>,
    cameras: List<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), expecting = "an object of extensions")]
struct Extensions<'a> {
    #[serde(rename = "KHR_lights_punctual")]
    lights: Option<Lists<'a>>,
    #[serde(rename = "KHR_materials_variants")]
    variants: Option<Lists<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"), expecting = "an extension's object")]
struct Lists<'a> {
    lights: Option<List<'a>>,
    variants: Option<List<'a>>,
}

pub fn parse(json: &[u8], warnings: &mut Vec<String>) -> Result<Document> {
    let text = String::from_utf8_lossy(json);
    // Some exporters pad the chunk with zeros in place of spaces.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
    let root: Root =
        serde_json::from_str(text).map_err(|error| invalid(format!("not readable as glTF: {error}")))?;

    let version: &str =
        field(&root.asset, "/version")?.ok_or_else(|| invalid("not glTF: it has no asset.version"))?;
    if version.split('.').next() != Some("2") {
        return Err(Cause::Unsupported(format!("glTF {version}")));
    }
    if let Some(least) = field::<&str>(&root.asset, "/minVersion")?.filter(|least| *least != "2.0") {
        return Err(Cause::Unsupported(format!("glTF {least} (asset.minVersion)")));
    }
    let unknown = |name: &&String| {
        !EXTENSIONS.contains(&name.as_str()) && !material_fields::extensions().any(|known| known == *name)
    };
    if let Some(name) = root.extensions_required.iter().find(unknown) {
        return Err(Cause::Unsupported(format!("the extension {name}")));
    }
    let ignored = root.extensions_used.iter().filter(unknown);
    warnings.extend(ignored.map(|name| format!("the extension {name} is not supported and was ignored")));

    let Extensions { lights, variants } = root.extensions.unwrap_or_default();
    Ok(Document {
        generator: root.asset["generator"].as_str().unwrap_or_default().to_owned(),
        extensions_used: root.extensions_used,
        scene: root.scene,
        scenes: root.scenes.parse("scene")?,
        nodes: root.nodes.parse("node")?,
        meshes: root.meshes.parse("mesh")?,
        accessors: root.accessors.parse("accessor")?,
        views: root.buffer_views.parse("buffer view")?,
        buffers: root.buffers.parse("buffer")?,
        images: root.images.parse("image")?,
        skins: root.skins.parse("skin")?,
        animations: root.animations.parse("animation")?,
        materials: root.materials.parse("material")?,
        textures: root.textures.parse("texture")?,
        samplers: root.samplers.parse("sampler")?,
        cameras: root.cameras.parse("camera")?,
        lights: lights.and_then(|it| it.lights).unwrap_or_default().parse("light")?,
        variants: variants.and_then(|it| it.variants).unwrap_or_default().parse("variant")?,
    })
}
