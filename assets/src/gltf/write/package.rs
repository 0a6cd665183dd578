//! Gathers whole glTF files into one GLB that can be changed, keeping all that it is not told to change.

use std::path::Path;

use serde_json::{Value, json};

use super::{FLOAT, Writer, fields, materials, meshes, place, renumber};
use crate::geometry::Geometry;
use crate::gltf::buffers::Buffers;
use crate::gltf::container::Layout;
use crate::gltf::document;
use crate::gltf::error::{Cause, Result};
use crate::gltf::material_fields::{FACTORS, SPECULAR_GLOSSINESS, TEXTURES, UNLIT, applies};
use crate::gltf::materials::ALPHA_MODES;
use crate::gltf::schema::Whole;
use crate::gltf::uri::Base;
use crate::light::Light;
use crate::limits;
use crate::material::{Binding, Material};
use crate::model::Camera;
use crate::texture::Texture;

/// Views are copied as they read, so these no longer apply.
const UNPACKED: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub struct Package {
    writer: Writer,
    /// What could not be carried over.
    pub warnings: Vec<String>,
}

/// Where one file's objects went.
#[derive(Clone, Debug)]
pub struct Included {
    pub nodes: std::ops::Range<usize>,
    pub materials: std::ops::Range<usize>,
}

impl Default for Package {
    fn default() -> Self {
        Self {
            writer: Writer { root: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() },
            warnings: Vec::new(),
        }
    }
}

/// Removes what is at a pointer.
pub(super) fn take(json: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    json.pointer_mut(parent)?.as_object_mut()?.shift_remove(key)
}

fn media_type(file: &[u8]) -> &'static str {
    match file {
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        [b'D', b'D', b'S', ..] => "image/vnd-ms.dds",
        _ => image::guess_format(file).map_or("application/octet-stream", |format| format.to_mime_type()),
    }
}

impl Package {
    /// Adds all of a `.gltf` or `.glb` file whose URIs are relative to `folder`. The scenes, and whatever
    /// else stands at the top of the document, are those of the first file.
    pub fn include(&mut self, file: &[u8], folder: &Path) -> Result<Included, Cause> {
        let Layout { json, binary } = Layout::of(std::io::Cursor::new(file))?;
        let (text, chunk) = (&file[json], || Ok(binary.map(|bytes| file[bytes].into())));
        let parsed = document::parse(text, &mut Vec::new())?;
        let base = Base::new(folder);
        let buffers = Buffers::read(&parsed, chunk, &base, &mut Vec::new())?;
        let mut root: Value =
            serde_json::from_str(String::from_utf8_lossy(text).trim_matches(['\u{feff}', '\0']))?;
        renumber::check_objects(&mut root)?;
        // Views may overlap, and each is copied.
        let views = (0..parsed.views.len()).flat_map(|index| buffers.view(Whole(index))).map(<[u8]>::len);
        let size = limits::total(views.chain([self.writer.binary.len()]));
        limits::at_most("the size of its buffer views", size, limits::FILE_BYTES)?;
        renumber::whole_numbers(&mut root);
        take(&mut root, "/buffers");

        for (index, view) in
            root.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten().enumerate()
        {
            (view["buffer"], view["byteOffset"]) = (json!(0), json!(self.writer.binary.len()));
            let bytes = buffers.view(Whole(index))?;
            self.writer.binary.extend(bytes);
            self.writer.binary.resize(self.writer.binary.len().next_multiple_of(4), 0);
            UNPACKED.iter().for_each(|name| drop(take(view, &format!("/extensions/{name}"))));
        }
        let first_image = self.count("/images");
        let included = Included {
            nodes: self.count("/nodes")..self.count("/nodes") + parsed.nodes.len(),
            materials: self.count("/materials")..self.count("/materials") + parsed.materials.len(),
        };
        renumber::append(&mut self.writer.root, &mut root);
        for (index, uri) in
            parsed.images.iter().enumerate().filter_map(|(index, image)| Some((index, image.uri.as_ref()?)))
        {
            match base.locate(uri).and_then(|location| location.read()) {
                Ok(bytes) => {
                    let view = self.writer.view(&bytes);
                    let image = &mut self.writer.root["images"][first_image + index];
                    take(image, "/uri");
                    (image["bufferView"], image["mimeType"]) = (json!(view), json!(media_type(&bytes)));
                }
                Err(cause) => self.warnings.push(format!("an image is still named by its path: {cause}")),
            }
        }
        for list in ["/extensionsUsed", "/extensionsRequired"] {
            let names =
                take(&mut root, list).and_then(|names| serde_json::from_value::<Vec<String>>(names).ok());
            for name in names.into_iter().flatten().filter(|name| !UNPACKED.contains(&name.as_str())) {
                if !self.writer.root[&list[1..]].as_array().is_some_and(|known| known.contains(&json!(name)))
                {
                    self.push(list, json!(name));
                }
            }
        }
        self.keep_top(root, included.nodes.start == 0 && self.writer.root.get("scenes").is_none());
        Ok(included)
    }

    fn keep_top(&mut self, mut root: Value, is_first: bool) {
        let own = &mut self.writer.root;
        let notices = [&own["asset"]["copyright"], &root["asset"]["copyright"]].map(Value::as_str);
        let copyright = notices.into_iter().flatten().collect::<Vec<_>>().join("\n");
        let extensions =
            take(&mut root, "/extensions").and_then(|it| it.as_object().cloned()).unwrap_or_default();
        for (name, value) in extensions.into_iter().filter(|(_, value)| *value != json!({})) {
            if is_first && own["extensions"].get(&name).is_none() {
                own["extensions"][name] = value;
            } else {
                self.warnings.push(format!("the top-level data of {name} is kept only for the first model"));
            }
        }
        if let (Value::Object(rest), true) = (root, is_first) {
            rest.into_iter().for_each(|(key, value)| own[key] = value);
        }
        if !copyright.is_empty() {
            own["asset"]["copyright"] = json!(copyright);
        }
    }

    fn count(&self, pointer: &str) -> usize {
        self.writer.root.pointer(pointer).and_then(Value::as_array).map_or(0, Vec::len)
    }

    pub fn json(&mut self) -> &mut Value {
        &mut self.writer.root
    }

    /// Appends to the array at a pointer, and returns the new index.
    pub fn push(&mut self, pointer: &str, value: Value) -> usize {
        self.writer.push(pointer, value)
    }

    /// A primitive with no material.
    pub fn add_geometry(&mut self, geometry: &Geometry) -> Value {
        meshes::shape(&mut self.writer, geometry)
    }

    /// Keeps the bytes of a PNG or JPEG `file`, and writes anything else as PNG.
    pub fn add_image(&mut self, name: &str, file: Vec<u8>, texture: &Texture) -> Result<u32, Cause> {
        let file = if ["image/png", "image/jpeg"].contains(&media_type(&file)) {
            file
        } else {
            materials::png(texture)?
        };
        let image =
            json!({ "name": name, "bufferView": self.writer.view(&file), "mimeType": media_type(&file) });
        Ok(self.push("/images", image) as u32)
    }

    /// Area lights become points.
    pub fn add_light(&mut self, light: &Light) -> usize {
        self.push("/extensions/KHR_lights_punctual/lights", super::light(light))
    }

    pub fn add_camera(&mut self, camera: &Camera) -> usize {
        self.push("/cameras", super::camera(camera))
    }

    /// Writes into a material's JSON what differs between two states of it. `image` gives the index
    /// here of each image that the new one brings.
    pub fn change_material(
        &mut self,
        json: &mut Value,
        old: &Material,
        new: &Material,
        image: impl Fn(u32) -> u32,
    ) {
        let converted = old.specular_glossiness.is_some() && new.specular_glossiness.is_none();
        if converted {
            let diffuse =
                take(json, SPECULAR_GLOSSINESS).and_then(|mut old| take(&mut old, "/diffuseTexture"));
            json["pbrMetallicRoughness"] =
                diffuse.map_or(json!({}), |texture| json!({ "baseColorTexture": texture }));
        }
        let changed =
            |(pointer, slot): &(&str, _)| applies(pointer, new) && old.texture(*slot) != new.texture(*slot);
        for (pointer, slot) in TEXTURES.into_iter().filter(changed) {
            let before = take(json, pointer).unwrap_or_default();
            if let Some(binding) = new.texture(slot) {
                let mut after = materials::binding(
                    &mut self.writer,
                    &Binding { image: image(binding.image), ..*binding },
                );
                ["scale", "strength"]
                    .into_iter()
                    .filter_map(|key| Some((key, before.get(key)?)))
                    .for_each(|(key, it)| after[key] = it.clone());
                *place(json, pointer) = after;
            }
        }
        let textures = json.clone();
        fields(json, &FACTORS, new, |pointer, field, numbers| {
            let home = pointer.rfind("Texture/").map(|at| &pointer[..at + "Texture".len()]);
            let differs = field(&mut old.clone()) != numbers || (converted && pointer.starts_with("/pbr"));
            differs && applies(pointer, new) && home.is_none_or(|home| textures.pointer(home).is_some())
        });
        if old.name != new.name {
            json["name"] = json!(new.name);
        }
        if old.alpha_mode != new.alpha_mode {
            json["alphaMode"] = json!(materials::code(&ALPHA_MODES, new.alpha_mode).unwrap_or("BLEND"));
        }
        if old.double_sided != new.double_sided {
            json["doubleSided"] = json!(new.double_sided);
        }
        match (old.unlit, new.unlit) {
            (false, true) => *place(json, UNLIT) = json!({}),
            (true, false) => drop(take(json, UNLIT)),
            _ => {}
        }
    }

    /// Gives zeros to each primitive that lacks a set of texture coordinates that its material reads.
    fn supply_texture_coordinates(&mut self) {
        let sets = |material: &Value| {
            let bindings = TEXTURES.iter().filter_map(|(pointer, _)| material.pointer(pointer));
            bindings.map(|binding| binding["texCoord"].as_u64().unwrap_or(0) + 1).max().unwrap_or(0).min(8)
        };
        let needed: Vec<u64> =
            self.writer.root["materials"].as_array().into_iter().flatten().map(sets).collect();
        let Some(mut meshes) = self.writer.root.get_mut("meshes").map(Value::take) else { return };
        renumber::each(&mut meshes, &["*", "primitives", "*"], &mut |primitive| {
            let sets = primitive["material"].as_u64().and_then(|material| needed.get(material as usize));
            let positions = primitive["attributes"]["POSITION"].as_u64().map(|it| it as usize);
            for (name, positions) in
                (0..*sets.unwrap_or(&0)).filter_map(|set| Some((format!("TEXCOORD_{set}"), positions?)))
            {
                if primitive["attributes"].get(&name).is_none() {
                    let count = &self.writer.root["accessors"][positions]["count"];
                    let zeros = json!({ "componentType": FLOAT, "type": "VEC2", "count": count });
                    primitive["attributes"][name] = json!(self.writer.push("/accessors", zeros));
                }
            }
        });
        self.writer.root["meshes"] = meshes;
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Cause> {
        self.supply_texture_coordinates();
        self.writer.root["asset"]["generator"] = json!("Sconce");
        self.writer.finish()
    }
}
