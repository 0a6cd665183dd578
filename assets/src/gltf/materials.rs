//! Reads materials, and lists the images that they need.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use serde_json::Value;

use super::document::Document;
use super::error::{Result, Within, ensure, invalid, label};
use super::material_fields::{FACTORS, SPECULAR_GLOSSINESS, TEXTURES, TRANSFORM, UNLIT, applies};
use super::meshes::number;
use super::schema::{self, Whole, field};
use crate::animation::UvTransform;
use crate::material::{AlphaMode, Binding, Filter, Material, Sampler, Slot, SpecularGlossiness, Wrap};
use crate::model::Model;

/// A texture's images, best first.
const SOURCES: [&str; 4] = [
    "/extensions/MSFT_texture_dds/source",
    "/extensions/KHR_texture_basisu/source",
    "/extensions/EXT_texture_webp/source",
    "/source",
];

pub const ALPHA_MODES: [(&str, AlphaMode); 3] =
    [("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];
pub const WRAPS: [(usize, Wrap); 3] = [(10497, Wrap::Repeat), (33648, Wrap::Mirror), (33071, Wrap::Clamp)];
/// Each code, with its filters within a mip and between mips.
pub const FILTERS: [(usize, (Filter, Option<Filter>)); 6] = [
    (9728, (Filter::Nearest, None)),
    (9729, (Filter::Linear, None)),
    (9984, (Filter::Nearest, Some(Filter::Nearest))),
    (9985, (Filter::Linear, Some(Filter::Nearest))),
    (9986, (Filter::Nearest, Some(Filter::Linear))),
    (9987, (Filter::Linear, Some(Filter::Linear))),
];

/// One of the model's images.
pub struct Wanted {
    /// The file's images that can supply it, best first.
    pub sources: Vec<Whole>,
    /// The first slot that it was found in.
    pub slot: Slot,
}

struct Reader<'a> {
    document: &'a Document,
    numbers: HashMap<Vec<Whole>, u32>,
    wanted: Vec<Wanted>,
}

/// Fills `model.materials`, and returns the images that their bindings refer to.
pub fn read(document: &Document, model: &mut Model) -> Result<Vec<Wanted>> {
    let mut reader = Reader { document, numbers: HashMap::new(), wanted: Vec::new() };
    for (index, json) in document.materials.iter().enumerate() {
        let mut material = reader.material(json).within("material", index, schema::name(json))?;
        for (slot, binding) in material.textures.iter_mut().filter(|(_, binding)| binding.uv_set > 1) {
            let (material, set) = (label("material", index, &material.name), binding.uv_set);
            model
                .warnings
                .push(format!("{material}: its {slot:?} texture uses UV set {set}; set 0 stands in"));
            binding.uv_set = 0;
        }
        model.materials.push(material);
    }
    Ok(reader.wanted)
}

impl Reader<'_> {
    fn material(&mut self, json: &Value) -> Result<Material> {
        let mode = field(json, "/alphaMode")?.unwrap_or("OPAQUE");
        let alpha_mode = ALPHA_MODES.iter().find(|(name, _)| name.eq_ignore_ascii_case(mode));
        let mut material = Material {
            name: schema::name(json).to_owned(),
            alpha_mode: alpha_mode.ok_or_else(|| invalid(format!("{mode:?} is not an alpha mode")))?.1,
            double_sided: field(json, "/doubleSided")?.unwrap_or(false),
            unlit: json.pointer(UNLIT).is_some(),
            specular_glossiness: json
                .pointer(SPECULAR_GLOSSINESS)
                .map(|_| SpecularGlossiness { specular: Vec3::ONE, glossiness: 1.0 }),
            ..Material::default()
        };
        for (pointer, factor) in FACTORS {
            if applies(pointer, &material) {
                read_numbers(json, pointer, factor(&mut material))?;
            }
        }
        for (pointer, slot) in TEXTURES {
            if let Some(info) =
                json.pointer(pointer).filter(|info| !info.is_null() && applies(pointer, &material))
            {
                material.set_texture(slot, Some(self.binding(info, slot)?));
            }
        }
        Ok(material)
    }

    fn binding(&mut self, info: &Value, slot: Slot) -> Result<Binding> {
        let index: Whole =
            field(info, "/index")?.ok_or_else(|| invalid(format!("its {slot:?} texture has no index")))?;
        let texture = index.of(&self.document.textures, "texture")?;
        let (image, sampler) =
            self.texture(texture, slot).within("texture", index.0, schema::name(texture))?;
        let uv_set: Option<Whole> =
            field(info, &format!("{TRANSFORM}/texCoord"))?.or(field(info, "/texCoord")?);
        let texture_from_uv = uv_transform(info)?.texture_from_uv();
        Ok(Binding { image, sampler, uv_set: uv_set.unwrap_or_default().0 as u32, texture_from_uv })
    }

    fn texture(&mut self, texture: &Value, slot: Slot) -> Result<(u32, Sampler)> {
        let mut sources = Vec::new();
        for pointer in SOURCES {
            if let Some(source) = field::<Whole>(texture, pointer)? {
                source.of(&self.document.images, "image")?;
                sources.push(source);
            }
        }
        let (image, is_new) = number(&mut self.numbers, sources.clone());
        self.wanted.extend(is_new.then_some(Wanted { sources, slot }));
        let json =
            field::<Whole>(texture, "/sampler")?.map(|index| index.of(&self.document.samplers, "sampler"));
        Ok((image, json.transpose()?.map(sampler).unwrap_or_default()))
    }
}

/// An unknown code takes the default, as an absent one does.
fn sampler(json: &Value) -> Sampler {
    fn decode<T: Copy>(table: &[(usize, T)], code: &Value) -> Option<T> {
        table.iter().find(|(known, _)| code.as_f64() == Some(*known as f64)).map(|(_, value)| *value)
    }
    let default = Sampler::default();
    let (minify, mips) = decode(&FILTERS, &json["minFilter"]).unwrap_or((default.minify, default.mips));
    let magnify = decode(&FILTERS, &json["magFilter"]).map_or(default.magnify, |(filter, _)| filter);
    Sampler {
        wrap: ["wrapS", "wrapT"].map(|axis| decode(&WRAPS, &json[axis]).unwrap_or_default()),
        magnify,
        minify,
        mips,
    }
}

pub fn uv_transform(info: &Value) -> Result<UvTransform> {
    let mut transform = UvTransform { offset: Vec2::ZERO, rotation_rad: 0.0, scale: Vec2::ONE };
    if let Some(json) = info.pointer(TRANSFORM) {
        for (pointer, numbers) in UV_TRANSFORM {
            read_numbers(json, pointer, numbers(&mut transform))?;
        }
    }
    Ok(transform)
}

pub const UV_TRANSFORM: [(&str, crate::animation::Field<UvTransform>); 3] = [
    ("/offset", |transform| transform.offset.as_mut()),
    ("/rotation", |transform| std::slice::from_mut(&mut transform.rotation_rad)),
    ("/scale", |transform| transform.scale.as_mut()),
];

/// Overwrites `numbers` with the number or array at `pointer`, if there is one.
pub fn read_numbers(json: &Value, pointer: &str, numbers: &mut [f32]) -> Result<()> {
    let given: Option<Vec<f32>> = match numbers.len() {
        0 => None,
        1 => field(json, pointer)?.map(|number| vec![number]),
        _ => field(json, pointer)?,
    };
    let Some(given) = given else { return Ok(()) };
    // Colours with and without alpha are often mixed up.
    let fits = given.len() == numbers.len() || matches!((given.len(), numbers.len()), (3, 4) | (4, 3));
    ensure!(fits, "{} has {} numbers in place of {}", &pointer[1..], given.len(), numbers.len());
    numbers.iter_mut().zip(given).for_each(|(number, given)| *number = given.clamp(f32::MIN, f32::MAX));
    Ok(())
}
