//! Materials on the GPU: their factors, and a binding for every texture slot.

use std::ops::Range;

use glam::{Vec2, Vec3};
use sconce_assets::material::{AlphaMode, Binding, Filter, Material, Sampler, Slot};

use super::Scene;
use super::lobes::{LobeData, has_lobes, is_glass};
use super::mirror::Mirror;
use super::textures::{TextureKey, Textures};
use crate::Result;
use crate::frame::{Frame, Read, Uploader, Write};
use crate::gpu::SamplerDesc;
use crate::settings::TextureFilter;
use crate::shader::{Compute, params, shared};

shared! {
    pub struct MaterialData {
        base_color: Vec3,
        alpha: f32,
        emissive: Vec3,
        alpha_cutoff: f32,
        metallic: f32,
        roughness: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        flags: u32,
        /// A bit for each slot that has a texture.
        textured: u32,
        /// The share of light that it stops where it is not cut away, to dither its shadow by.
        solidity: f32,
        lobes: LobeData,
        /// What stands for `alpha_cutoff` in each mip after the first.
        mip_cutoffs: [f32; MIP_CUTOFFS as usize],
    }
    const MIP_CUTOFFS: u32 = 11;
    const MATERIAL_DOUBLE_SIDED: u32 = 1;
    const MATERIAL_MASKED: u32 = 2;
    const MATERIAL_HASHED: u32 = 4;
    const MATERIAL_UNLIT: u32 = 8;
    const MATERIAL_LOBES: u32 = 16;
    const MATERIAL_BLENDED: u32 = 32;
    const MATERIAL_GLASS: u32 = 64;
    const MATERIAL_SEE_THROUGH: u32 = MATERIAL_BLENDED | MATERIAL_GLASS;
    /// Blended, and maybe opaque in places.
    const MATERIAL_CORED: u32 = 128;
    /// Blended, and maybe absent in places.
    const MATERIAL_PATCHY: u32 = 256;
}

shared! {
    pub struct BindingData {
        /// The image's slot in bits 0 to 15, the sampler's in bits 16 to 23, then flags.
        slots: u32,
        /// The columns of the transform from a mesh's coordinates to the texture's.
        u_axis: Vec2,
        v_axis: Vec2,
        origin: Vec2,
    }
    const BINDING_SECOND_UV: u32 = 1 << 24;
    /// A normal map with no third channel.
    const BINDING_TWO_CHANNELS: u32 = 1 << 25;
    const BINDING_SIGNED: u32 = 1 << 26;
    const BINDING_ANISOTROPIC: u32 = 1 << 27;
    const SLOT_COUNT: u32 = Slot::ALL.len() as u32;
    const SLOT_BASE_COLOR: u32 = Slot::BaseColor as u32;
    const SLOT_METALLIC_ROUGHNESS: u32 = Slot::MetallicRoughness as u32;
    const SLOT_NORMAL: u32 = Slot::Normal as u32;
    const SLOT_OCCLUSION: u32 = Slot::Occlusion as u32;
    const SLOT_EMISSIVE: u32 = Slot::Emissive as u32;
}

/// The bits whose conditions hold.
pub fn flags<const N: usize>(bits: [(bool, u32); N]) -> u32 {
    bits.iter().filter(|(on, _)| *on).fold(0, |all, (_, bit)| all | bit)
}

params! {
    struct Cutoffs { masked: Read<u32>, bindings: Read<BindingData>, materials: Write<MaterialData> }
}

const CUTOFF_THREADS: u32 = 64;
const CUTOFFS: Compute<Cutoffs> = Compute::with_group("mip_cutoffs", CUTOFF_THREADS, 1);

/// Which passes draw a material. A blended one that may be opaque in places is drawn by both.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Parts {
    pub solid: bool,
    pub see_through: bool,
}

impl Parts {
    pub fn of(material: &Material) -> Self {
        let (blended, glass) = (material.alpha_mode == AlphaMode::Blend, is_glass(material));
        Self { solid: !glass && (!blended || material.base_color.w >= 1.0), see_through: glass || blended }
    }
}

fn material_flags(material: &Material) -> u32 {
    let (blended, glass) = (material.alpha_mode == AlphaMode::Blend, is_glass(material));
    flags([
        // The far side of a volume is part of the same passage through it.
        (material.double_sided && !(glass && material.thickness > 0.0), MATERIAL_DOUBLE_SIDED),
        (material.alpha_mode == AlphaMode::Mask, MATERIAL_MASKED),
        (material.alpha_mode == AlphaMode::Hashed, MATERIAL_HASHED),
        (material.unlit, MATERIAL_UNLIT),
        (has_lobes(material), MATERIAL_LOBES),
        (blended, MATERIAL_BLENDED),
        (glass, MATERIAL_GLASS),
        (blended && Parts::of(material).solid, MATERIAL_CORED),
        (blended && material.texture(Slot::BaseColor).is_some(), MATERIAL_PATCHY),
    ])
}

fn record(material: &Material, textured: u32) -> MaterialData {
    let (lobes, gloss) = (LobeData::new(material), material.specular_glossiness);
    let metallic = if gloss.is_some() { 0.0 } else { material.metallic.clamp(0.0, 1.0) };
    // A texture may take the metal away, and glass that casts no shadow is the lesser fault.
    let least_metal = if material.texture(Slot::MetallicRoughness).is_some() { 0.0 } else { metallic };
    let passing =
        lobes.transmission * (1.0 - least_metal) * material.base_color.truncate().element_sum() / 3.0;
    MaterialData {
        base_color: material.base_color.truncate(),
        alpha: material.base_color.w,
        emissive: material.emissive * material.emissive_strength,
        alpha_cutoff: material.alpha_cutoff,
        metallic,
        roughness: gloss.map_or(material.roughness, |it| 1.0 - it.glossiness).clamp(0.0, 1.0),
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        flags: material_flags(material),
        textured,
        solidity: 1.0 - passing,
        lobes,
        mip_cutoffs: [material.alpha_cutoff; _],
    }
}

/// A specular-glossiness material ignores the textures of the other model, and the other way round.
fn uses_slot(material: &Material, slot: Slot) -> bool {
    slot != if material.specular_glossiness.is_some() {
        Slot::MetallicRoughness
    } else {
        Slot::SpecularGlossiness
    }
}

fn texture_key(scene: &Scene, slot: Slot, binding: &Binding) -> Option<TextureKey> {
    let texture = scene.images.get(binding.image as usize)?;
    Some((binding.image, texture.srgb.unwrap_or(slot.is_color())))
}

fn sampler(file: Sampler, filter: TextureFilter) -> SamplerDesc {
    let forced = |filter| Sampler { magnify: filter, minify: filter, mips: Some(Filter::Nearest), ..file };
    let sampler = match filter {
        TextureFilter::File => file,
        TextureFilter::Nearest => forced(Filter::Nearest),
        TextureFilter::Bilinear => forced(Filter::Linear),
    };
    // Some cards ignore nearest filtering when anisotropy is on.
    let smooth =
        sampler.magnify == Filter::Linear && sampler.minify == Filter::Linear && sampler.mips.is_some();
    SamplerDesc { sampler, anisotropic: filter == TextureFilter::File && smooth }
}

/// Lavapipe's anisotropic filter takes its direction from neighbouring threads, whatever gradients it is
/// given, and so smears every texture seam.
pub(super) fn needs_own_anisotropy(frame: &Frame) -> bool {
    frame.gpu.info().software
}

pub struct Materials {
    pub records: Mirror<MaterialData>,
    /// [`SLOT_COUNT`] for each material.
    pub bindings: Mirror<BindingData>,
    textures: Textures,
    filter: TextureFilter,
    /// A replaced image may be in another colour space, and so have another key.
    images_revision: Option<u64>,
    /// Every flag that some material has.
    flags: u32,
    parts: Vec<Parts>,
    regrouped: bool,
}

impl Materials {
    pub fn new(frame: &Frame) -> Result<Self> {
        Ok(Self {
            records: Mirror::new(frame, "materials")?,
            bindings: Mirror::new(frame, "texture bindings")?,
            textures: Textures::default(),
            filter: frame.settings.texture.filter,
            images_revision: None,
            flags: 0,
            parts: Vec::new(),
            regrouped: false,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.textures.is_complete()
    }

    /// Whether any material has holes.
    pub fn has_cutouts(&self) -> bool {
        self.flags & (MATERIAL_MASKED | MATERIAL_HASHED | MATERIAL_SEE_THROUGH) != 0
    }

    pub fn has_lobes(&self) -> bool {
        self.flags & MATERIAL_LOBES != 0
    }

    pub fn has_glass(&self) -> bool {
        self.flags & MATERIAL_GLASS != 0
    }

    /// Whether, since the last call, a material has come, gone or moved to other passes.
    pub fn take_regrouped(&mut self) -> bool {
        std::mem::take(&mut self.regrouped)
    }

    /// Returns whether anything changed. A material draws without the textures that have yet to arrive.
    pub fn update(&mut self, frame: &mut Frame, scene: &mut Scene, uploader: &mut Uploader) -> Result<bool> {
        if self.images_revision.replace(scene.images.revision) != Some(scene.images.revision) {
            scene.materials.forget_uploads();
        }
        let mut runs = scene.materials.take_changes();
        for material in runs.iter().flat_map(|run| &scene.materials[run.clone()]) {
            let keys =
                material.textures.iter().filter_map(|(slot, binding)| texture_key(scene, *slot, binding));
            keys.for_each(|key| self.textures.want(key));
        }
        let filter = frame.settings.texture.filter;
        let arrived = self.textures.update(frame, &mut scene.images, uploader)?;
        if arrived | (std::mem::replace(&mut self.filter, filter) != filter) {
            runs = vec![Range { start: 0, end: scene.materials.len() }];
        }
        let changed = !runs.is_empty() || self.records.buffer().count() as usize != scene.materials.len();
        if changed {
            self.upload(frame, scene, &runs)?;
            self.flags = scene.materials.iter().map(material_flags).fold(0, |all, flags| all | flags);
            let parts: Vec<_> = scene.materials.iter().map(Parts::of).collect();
            self.regrouped |= std::mem::replace(&mut self.parts, parts) != self.parts;
        }
        Ok(changed)
    }

    fn upload(&mut self, frame: &mut Frame, scene: &Scene, runs: &[Range<usize>]) -> Result<()> {
        let (mut records, mut bindings) = (Vec::new(), Vec::new());
        for material in runs.iter().flat_map(|run| &scene.materials[run.clone()]) {
            let (mut own, mut textured) = ([BindingData::default(); SLOT_COUNT as usize], 0);
            for (slot, binding) in material.textures.iter().filter(|(slot, _)| uses_slot(material, *slot)) {
                if let Some(data) = self.binding(frame, scene, *slot, binding)? {
                    own[*slot as usize] = data;
                    textured |= 1 << *slot as u32;
                }
            }
            bindings.extend(own);
            records.push(record(material, textured));
        }
        let slots = SLOT_COUNT as usize;
        let binding_runs: Vec<_> = runs.iter().map(|run| run.start * slots..run.end * slots).collect();
        self.records.resize(frame, scene.materials.len())?;
        self.bindings.resize(frame, scene.materials.len() * slots)?;
        frame.write_runs(&self.records.buffer(), runs, &records)?;
        frame.write_runs(&self.bindings.buffer(), &binding_runs, &bindings)?;

        let has_mask =
            |it: &MaterialData| it.flags & MATERIAL_MASKED != 0 && it.textured & 1 << SLOT_BASE_COLOR != 0;
        let indices = runs.iter().cloned().flatten().zip(&records);
        let masked: Vec<u32> =
            indices.filter(|(_, it)| has_mask(it)).map(|(index, _)| index as u32).collect();
        if !masked.is_empty() {
            frame.publish();
            let (bindings, materials) = (self.bindings.buffer().read(), self.records.buffer().write());
            let params = Cutoffs { masked: frame.upload(&masked)?, bindings, materials };
            frame.dispatch_linear(CUTOFFS, masked.len() as u32 * CUTOFF_THREADS, params)?;
        }
        Ok(())
    }

    fn binding(
        &self,
        frame: &Frame,
        scene: &Scene,
        slot: Slot,
        binding: &Binding,
    ) -> Result<Option<BindingData>> {
        let Some(image) = texture_key(scene, slot, binding).and_then(|key| self.textures.get(key)) else {
            return Ok(None);
        };
        let format = scene.images[binding.image as usize].format;
        let mut sampler = sampler(binding.sampler, self.filter);
        let flags = flags([
            (sampler.anisotropic, BINDING_ANISOTROPIC),
            (binding.uv_set == 1, BINDING_SECOND_UV),
            (format.channels() == 2, BINDING_TWO_CHANNELS),
            (format.is_signed(), BINDING_SIGNED),
        ]);
        sampler.anisotropic &= !needs_own_anisotropy(frame);
        let sampler = frame.gpu.sampler(sampler)?;
        let [u_axis, v_axis, origin] = binding.texture_from_uv.to_cols_array_2d().map(Vec2::from);
        Ok(Some(BindingData {
            slots: image.raw.sampled_slot | sampler << 16 | flags,
            u_axis,
            v_axis,
            origin,
        }))
    }
}
