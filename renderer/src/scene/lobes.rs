//! What glTF's material extensions add to a material on the GPU.

use glam::{Vec2, Vec3};
use sconce_assets::material::{Material, Slot};

use crate::shader::shared;

shared! {
    /// Factors, before their textures. See `Lobes` in `lib/surface.glsl`.
    pub struct LobeData {
        ior: f32,
        specular_f0: Vec3,
        specular: f32,
        coat: f32,
        coat_roughness: f32,
        coat_normal_scale: f32,
        sheen_color: Vec3,
        sheen_roughness: f32,
        /// Its strength, in the direction of its rotation.
        anisotropy: Vec2,
        iridescence: f32,
        film_ior: f32,
        film_nm: Vec2,
        pub transmission: f32,
        pub thickness: f32,
        absorption: Vec3,
        dispersion: f32,
        diffuse_transmission: f32,
        diffuse_transmission_color: Vec3,
    }
    const SLOT_SPECULAR_GLOSSINESS: u32 = Slot::SpecularGlossiness as u32;
    const SLOT_SPECULAR: u32 = Slot::Specular as u32;
    const SLOT_SPECULAR_COLOR: u32 = Slot::SpecularColor as u32;
    const SLOT_CLEARCOAT: u32 = Slot::Clearcoat as u32;
    const SLOT_CLEARCOAT_ROUGHNESS: u32 = Slot::ClearcoatRoughness as u32;
    const SLOT_CLEARCOAT_NORMAL: u32 = Slot::ClearcoatNormal as u32;
    const SLOT_SHEEN_COLOR: u32 = Slot::SheenColor as u32;
    const SLOT_SHEEN_ROUGHNESS: u32 = Slot::SheenRoughness as u32;
    const SLOT_ANISOTROPY: u32 = Slot::Anisotropy as u32;
    const SLOT_IRIDESCENCE: u32 = Slot::Iridescence as u32;
    const SLOT_IRIDESCENCE_THICKNESS: u32 = Slot::IridescenceThickness as u32;
    const SLOT_TRANSMISSION: u32 = Slot::Transmission as u32;
    const SLOT_THICKNESS: u32 = Slot::Thickness as u32;
    const SLOT_DIFFUSE_TRANSMISSION: u32 = Slot::DiffuseTransmission as u32;
    const SLOT_DIFFUSE_TRANSMISSION_COLOR: u32 = Slot::DiffuseTransmissionColor as u32;
}

/// Whether it needs anything beyond metallic-roughness.
pub fn has_lobes(material: &Material) -> bool {
    let strengths = [
        material.clearcoat,
        material.sheen_color.max_element(),
        material.anisotropy,
        material.iridescence,
        material.transmission,
        material.diffuse_transmission,
    ];
    let plain_specular = material.specular_glossiness.is_none()
        && (material.ior, material.specular, material.specular_color) == (1.5, 1.0, Vec3::ONE)
        && [Slot::Specular, Slot::SpecularColor].iter().all(|slot| material.texture(*slot).is_none());
    !material.unlit && (!plain_specular || strengths.iter().any(|strength| *strength > 0.0))
}

/// Whether the scene shows through it.
pub fn is_glass(material: &Material) -> bool {
    !material.unlit && material.transmission > 0.0
}

impl LobeData {
    /// Animation can carry a factor past its range, so each is held to it.
    pub fn new(material: &Material) -> Self {
        let share = |value: f32| value.clamp(0.0, 1.0);
        // glTF's index of 0 stands for an infinite one.
        let ior = if material.ior == 0.0 { 1e6 } else { material.ior.clamp(1.0, 1e6) };
        let f0 = ((ior - 1.0) / (ior + 1.0)).powi(2) * material.specular_color.max(Vec3::ZERO);
        let remaining = material.attenuation_color.clamp(Vec3::splat(1e-9), Vec3::ONE);
        Self {
            ior,
            specular_f0: material.specular_glossiness.map_or(f0, |it| it.specular),
            specular: share(material.specular),
            coat: share(material.clearcoat),
            coat_roughness: share(material.clearcoat_roughness),
            coat_normal_scale: material.clearcoat_normal_scale,
            sheen_color: material.sheen_color.map(share),
            sheen_roughness: share(material.sheen_roughness),
            anisotropy: Vec2::from_angle(material.anisotropy_rotation_rad) * share(material.anisotropy),
            iridescence: share(material.iridescence),
            film_ior: material.iridescence_ior.max(1.0),
            film_nm: Vec2::from(material.iridescence_thickness_nm).max(Vec2::ZERO),
            transmission: if is_glass(material) { share(material.transmission) } else { 0.0 },
            thickness: material.thickness.max(0.0),
            absorption: -remaining.map(f32::log2) / material.attenuation_distance_m.max(1e-12),
            dispersion: material.dispersion.max(0.0),
            diffuse_transmission: share(material.diffuse_transmission),
            diffuse_transmission_color: material.diffuse_transmission_color.map(share),
        }
    }
}
