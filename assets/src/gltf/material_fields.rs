//! Where each factor and texture of a material lies in its JSON: one table for reading, animating and writing.

use std::slice::from_mut;

use crate::animation::Field;
use crate::material::{Material, Slot};

macro_rules! khr {
    ($extension:literal, $field:literal) => {
        concat!("/extensions/KHR_materials_", $extension, "/", $field)
    };
}

pub const SPECULAR_GLOSSINESS: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";
pub const UNLIT: &str = "/extensions/KHR_materials_unlit";
pub const TRANSFORM: &str = "/extensions/KHR_texture_transform";

pub const FACTORS: [(&str, Field<Material>); 32] = [
    ("/pbrMetallicRoughness/baseColorFactor", |m| m.base_color.as_mut()),
    ("/pbrMetallicRoughness/metallicFactor", |m| from_mut(&mut m.metallic)),
    ("/pbrMetallicRoughness/roughnessFactor", |m| from_mut(&mut m.roughness)),
    ("/normalTexture/scale", |m| from_mut(&mut m.normal_scale)),
    ("/occlusionTexture/strength", |m| from_mut(&mut m.occlusion_strength)),
    ("/emissiveFactor", |m| m.emissive.as_mut()),
    ("/alphaCutoff", |m| from_mut(&mut m.alpha_cutoff)),
    (khr!("emissive_strength", "emissiveStrength"), |m| from_mut(&mut m.emissive_strength)),
    (khr!("ior", "ior"), |m| from_mut(&mut m.ior)),
    (khr!("specular", "specularFactor"), |m| from_mut(&mut m.specular)),
    (khr!("specular", "specularColorFactor"), |m| m.specular_color.as_mut()),
    (khr!("clearcoat", "clearcoatFactor"), |m| from_mut(&mut m.clearcoat)),
    (khr!("clearcoat", "clearcoatRoughnessFactor"), |m| from_mut(&mut m.clearcoat_roughness)),
    (khr!("clearcoat", "clearcoatNormalTexture/scale"), |m| from_mut(&mut m.clearcoat_normal_scale)),
    (khr!("sheen", "sheenColorFactor"), |m| m.sheen_color.as_mut()),
    (khr!("sheen", "sheenRoughnessFactor"), |m| from_mut(&mut m.sheen_roughness)),
    (khr!("anisotropy", "anisotropyStrength"), |m| from_mut(&mut m.anisotropy)),
    (khr!("anisotropy", "anisotropyRotation"), |m| from_mut(&mut m.anisotropy_rotation_rad)),
    (khr!("iridescence", "iridescenceFactor"), |m| from_mut(&mut m.iridescence)),
    (khr!("iridescence", "iridescenceIor"), |m| from_mut(&mut m.iridescence_ior)),
    (khr!("iridescence", "iridescenceThicknessMinimum"), |m| &mut m.iridescence_thickness_nm[..1]),
    (khr!("iridescence", "iridescenceThicknessMaximum"), |m| &mut m.iridescence_thickness_nm[1..]),
    (khr!("transmission", "transmissionFactor"), |m| from_mut(&mut m.transmission)),
    (khr!("volume", "thicknessFactor"), |m| from_mut(&mut m.thickness)),
    (khr!("volume", "attenuationDistance"), |m| from_mut(&mut m.attenuation_distance_m)),
    (khr!("volume", "attenuationColor"), |m| m.attenuation_color.as_mut()),
    (khr!("dispersion", "dispersion"), |m| from_mut(&mut m.dispersion)),
    (khr!("diffuse_transmission", "diffuseTransmissionFactor"), |m| from_mut(&mut m.diffuse_transmission)),
    (khr!("diffuse_transmission", "diffuseTransmissionColorFactor"), |m| {
        m.diffuse_transmission_color.as_mut()
    }),
    (khr!("pbrSpecularGlossiness", "diffuseFactor"), |m| m.base_color.as_mut()),
    (khr!("pbrSpecularGlossiness", "specularFactor"), |m| {
        m.specular_glossiness.as_mut().map_or(&mut [], |part| part.specular.as_mut())
    }),
    (khr!("pbrSpecularGlossiness", "glossinessFactor"), |m| {
        m.specular_glossiness.as_mut().map_or(&mut [], |part| from_mut(&mut part.glossiness))
    }),
];

pub const TEXTURES: [(&str, Slot); 21] = [
    ("/pbrMetallicRoughness/baseColorTexture", Slot::BaseColor),
    ("/pbrMetallicRoughness/metallicRoughnessTexture", Slot::MetallicRoughness),
    ("/normalTexture", Slot::Normal),
    ("/occlusionTexture", Slot::Occlusion),
    ("/emissiveTexture", Slot::Emissive),
    (khr!("specular", "specularTexture"), Slot::Specular),
    (khr!("specular", "specularColorTexture"), Slot::SpecularColor),
    (khr!("clearcoat", "clearcoatTexture"), Slot::Clearcoat),
    (khr!("clearcoat", "clearcoatRoughnessTexture"), Slot::ClearcoatRoughness),
    (khr!("clearcoat", "clearcoatNormalTexture"), Slot::ClearcoatNormal),
    (khr!("sheen", "sheenColorTexture"), Slot::SheenColor),
    (khr!("sheen", "sheenRoughnessTexture"), Slot::SheenRoughness),
    (khr!("anisotropy", "anisotropyTexture"), Slot::Anisotropy),
    (khr!("iridescence", "iridescenceTexture"), Slot::Iridescence),
    (khr!("iridescence", "iridescenceThicknessTexture"), Slot::IridescenceThickness),
    (khr!("transmission", "transmissionTexture"), Slot::Transmission),
    (khr!("volume", "thicknessTexture"), Slot::Thickness),
    (khr!("diffuse_transmission", "diffuseTransmissionTexture"), Slot::DiffuseTransmission),
    (khr!("diffuse_transmission", "diffuseTransmissionColorTexture"), Slot::DiffuseTransmissionColor),
    (khr!("pbrSpecularGlossiness", "diffuseTexture"), Slot::BaseColor),
    (khr!("pbrSpecularGlossiness", "specularGlossinessTexture"), Slot::SpecularGlossiness),
];

/// Whether a field counts in a material. Specular-glossiness replaces metallic-roughness, which is
/// then only a fallback for other programs.
pub fn applies(pointer: &str, material: &Material) -> bool {
    let other =
        if material.specular_glossiness.is_some() { "/pbrMetallicRoughness" } else { SPECULAR_GLOSSINESS };
    !pointer.starts_with(other)
}

/// The extensions that the table draws on, with repeats.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    FACTORS.iter().filter_map(|(pointer, _)| pointer.strip_prefix("/extensions/")?.split('/').next())
}
