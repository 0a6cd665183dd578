//! glTF's metallic-roughness material and its extensions. Defaults are the specification's.

use glam::{Affine2, Vec3, Vec4};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` samples the top mip only.
    pub mips: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        let linear = Filter::Linear;
        Self { wrap: [Wrap::Repeat; 2], magnify: linear, minify: linear, mips: Some(linear) }
    }
}

/// An image as a material samples it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    /// Index into the images of the model or scene that holds the material.
    pub image: u32,
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: u32,
    pub texture_from_uv: Affine2,
}

impl Binding {
    pub fn new(image: u32) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, texture_from_uv: Affine2::IDENTITY }
    }
}

/// Where a material can take a texture. Channels are as in glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Slot {
    /// The diffuse texture, in a specular-glossiness material.
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    SpecularGlossiness,
    Specular,
    SpecularColor,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
    Transmission,
    Thickness,
    DiffuseTransmission,
    DiffuseTransmissionColor,
}

impl Slot {
    pub const ALL: [Self; 20] = [
        Self::BaseColor,
        Self::MetallicRoughness,
        Self::Normal,
        Self::Occlusion,
        Self::Emissive,
        Self::SpecularGlossiness,
        Self::Specular,
        Self::SpecularColor,
        Self::Clearcoat,
        Self::ClearcoatRoughness,
        Self::ClearcoatNormal,
        Self::SheenColor,
        Self::SheenRoughness,
        Self::Anisotropy,
        Self::Iridescence,
        Self::IridescenceThickness,
        Self::Transmission,
        Self::Thickness,
        Self::DiffuseTransmission,
        Self::DiffuseTransmissionColor,
    ];

    /// Whether the slot holds colour, which is sRGB unless the file says otherwise.
    pub fn is_color(self) -> bool {
        matches!(
            self,
            Self::BaseColor
                | Self::Emissive
                | Self::SpecularGlossiness
                | Self::SpecularColor
                | Self::SheenColor
                | Self::DiffuseTransmissionColor
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AlphaMode {
    #[default]
    Opaque,
    /// Cut out where alpha is below `alpha_cutoff`.
    Mask,
    Blend,
    /// Cut out against noise that is stable on the surface.
    Hashed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpecularGlossiness {
    pub specular: Vec3,
    pub glossiness: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// At most one binding per slot.
    pub textures: Vec<(Slot, Binding)>,
    pub base_color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub emissive: Vec3,
    /// Nits, where `emissive` is 1.
    pub emissive_strength: f32,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub unlit: bool,
    /// Replaces `metallic` and `roughness`; `base_color` is then the diffuse factor.
    pub specular_glossiness: Option<SpecularGlossiness>,
    pub ior: f32,
    pub specular: f32,
    pub specular_color: Vec3,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub clearcoat_normal_scale: f32,
    pub sheen_color: Vec3,
    pub sheen_roughness: f32,
    pub anisotropy: f32,
    pub anisotropy_rotation_rad: f32,
    pub iridescence: f32,
    pub iridescence_ior: f32,
    pub iridescence_thickness_nm: [f32; 2],
    pub transmission: f32,
    /// In the mesh's own units; 0 is a thin wall.
    pub thickness: f32,
    pub attenuation_distance_m: f32,
    pub attenuation_color: Vec3,
    pub dispersion: f32,
    pub diffuse_transmission: f32,
    pub diffuse_transmission_color: Vec3,
}

impl Material {
    pub fn texture(&self, slot: Slot) -> Option<&Binding> {
        self.textures.iter().find(|(held, _)| *held == slot).map(|(_, binding)| binding)
    }

    pub fn set_texture(&mut self, slot: Slot, binding: Option<Binding>) {
        self.textures.retain(|(held, _)| *held != slot);
        self.textures.extend(binding.map(|binding| (slot, binding)));
        self.textures.sort_by_key(|(slot, _)| *slot);
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            textures: Vec::new(),
            base_color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            specular_glossiness: None,
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            anisotropy: 0.0,
            anisotropy_rotation_rad: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness_nm: [100.0, 400.0],
            transmission: 0.0,
            thickness: 0.0,
            attenuation_distance_m: f32::INFINITY,
            attenuation_color: Vec3::ONE,
            dispersion: 0.0,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: Vec3::ONE,
        }
    }
}
