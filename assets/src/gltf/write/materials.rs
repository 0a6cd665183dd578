//! Writes materials and their images.

use glam::{Affine2, Vec2};
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::{Writer, fields, place};
use crate::animation::UvTransform;
use crate::gltf::error::{Result, Within, invalid};
use crate::gltf::material_fields::{FACTORS, SPECULAR_GLOSSINESS, TEXTURES, TRANSFORM, UNLIT, applies};
use crate::gltf::materials::{ALPHA_MODES, FILTERS, UV_TRANSFORM, WRAPS};
use crate::material::{Binding, Material, Sampler};
use crate::model::Model;
use crate::texture::Texture;

pub fn write(writer: &mut Writer, model: &Model) -> Result<()> {
    let files: Vec<_> = model.images.par_iter().map(|image| png(&image.texture)).collect();
    for (index, (image, file)) in model.images.iter().zip(files).enumerate() {
        let view = writer.view(&file.within("image", index, &image.name)?);
        writer.push("/images", json!({ "name": image.name, "bufferView": view, "mimeType": "image/png" }));
    }
    for material in &model.materials {
        let json = self::material(writer, material);
        writer.push("/materials", json);
    }
    Ok(())
}

pub fn png(texture: &Texture) -> Result<Vec<u8>> {
    let pixels = texture.stored(texture.pixels(0, 0, 0, 0).map_err(invalid)?);
    let bytes: Vec<u8> = pixels
        .texels
        .iter()
        .flat_map(|texel| (*texel * 255.0 + 0.5).to_array().map(|value| value as u8))
        .collect();
    let mut file = Vec::new();
    PngEncoder::new(&mut file)
        .write_image(&bytes, pixels.size.x, pixels.size.y, image::ExtendedColorType::Rgba8)
        .map_err(invalid)?;
    Ok(file)
}

/// The key of a value in a table of codes.
pub fn code<K: Copy, T: PartialEq>(table: &[(K, T)], value: T) -> Option<K> {
    table.iter().find(|(_, known)| *known == value).map(|(code, _)| *code)
}

fn material(writer: &mut Writer, material: &Material) -> Value {
    let alpha_mode = code(&ALPHA_MODES, material.alpha_mode).unwrap_or("BLEND");
    let mut json =
        json!({ "name": material.name, "alphaMode": alpha_mode, "doubleSided": material.double_sided });
    for (pointer, present) in
        [(UNLIT, material.unlit), (SPECULAR_GLOSSINESS, material.specular_glossiness.is_some())]
    {
        if present {
            *place(&mut json, pointer) = json!({});
        }
    }
    for (pointer, slot) in TEXTURES.into_iter().filter(|(pointer, _)| applies(pointer, material)) {
        if let Some(binding) = material.texture(slot) {
            *place(&mut json, pointer) = self::binding(writer, binding);
        }
    }
    // A factor inside a texture's object goes only where there is one.
    let textures = json.clone();
    let has_home = |pointer: &str| {
        pointer
            .rfind("Texture/")
            .is_none_or(|at| textures.pointer(&pointer[..at + "Texture".len()]).is_some())
    };
    fields(&mut json, &FACTORS, material, |pointer, field, numbers| {
        applies(pointer, material) && has_home(pointer) && field(&mut Material::default()) != numbers
    });
    json
}

pub fn binding(writer: &mut Writer, binding: &Binding) -> Value {
    let Sampler { wrap, magnify, minify, mips } = binding.sampler;
    let sampler = json!({
        "wrapS": code(&WRAPS, wrap[0]),
        "wrapT": code(&WRAPS, wrap[1]),
        "magFilter": code(&FILTERS, (magnify, None)),
        "minFilter": code(&FILTERS, (minify, mips)),
    });
    let texture = json!({ "source": binding.image, "sampler": writer.push("/samplers", sampler) });
    let mut json = json!({ "index": writer.push("/textures", texture), "texCoord": binding.uv_set });
    if binding.texture_from_uv != Affine2::IDENTITY {
        let Affine2 { matrix2, translation: offset } = binding.texture_from_uv;
        let across = matrix2.x_axis.normalize_or(-matrix2.y_axis.normalize_or(Vec2::Y).perp());
        let scale = Vec2::new(matrix2.x_axis.length(), across.perp_dot(matrix2.y_axis));
        let transform = UvTransform { offset, rotation_rad: -across.to_angle(), scale };
        fields(place(&mut json, TRANSFORM), &UV_TRANSFORM, &transform, |_, _, _| true);
    }
    json
}
