//! Textures on the GPU. An image is uploaded once for each colour space that materials read it in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::UVec2;
use sconce_assets::texture::Texture;

use super::Table;
use crate::Result;
use crate::frame::{Desc, Frame, Image};
use crate::gpu::{Format, Shape};

/// An image's index, and whether its values are sRGB.
pub type TextureKey = (u32, bool);

/// Uploads the first layer as it is if the card samples its format, else decoded, and fills in the
/// mips that the file lacks. A cube keeps its faces if `cube` allows. Mips that are too large for the
/// card, or for the memory that is left, are dropped.
pub fn upload_texture(
    frame: &mut Frame,
    name: &str,
    texture: &Texture,
    srgb: bool,
    cube: bool,
) -> Result<Image> {
    let (card_side, side) = (frame.gpu.info().largest_image, frame.texture_side);
    let last = texture.mip_size(texture.mips - 1).truncate();
    let halvings = last.max_element().div_ceil(side.min(card_side)).next_power_of_two().ilog2();
    let small = (last >> halvings).max(UVec2::ONE);
    // Decoding a compressed texture to halve it would only make it larger.
    let saves = 4 * (small.element_product() as usize) < texture.format.surface_bytes(last.extend(1));
    let reduced = halvings > 0 && (saves || last.max_element() > card_side);
    let reduced = reduced.then(|| texture.reduced(small, srgb));
    let texture = reduced.as_ref().unwrap_or(texture);

    let native =
        |texture: &Texture| Format::texture(frame.gpu, texture.format.name(), texture.format.vulkan(srgb)?);
    let expanded;
    let (texture, format) = match native(texture) {
        Some(format) => (texture, format),
        None => {
            expanded = texture.expanded(srgb);
            let unsupported =
                || frame.gpu.unsupported(format!("filtering of {}, for {name}", expanded.format.name()));
            (&expanded, native(&expanded).ok_or_else(unsupported)?)
        }
    };
    let fits = |mip: &u32| texture.mip_size(*mip).max_element() <= side.min(card_side);
    let top = (0..texture.mips).find(fits).unwrap_or(texture.mips - 1);
    let size = texture.mip_size(top).truncate();
    let shape = if cube && texture.faces == 6 && size.x == size.y { Shape::Cube } else { Shape::Layers(1) };
    let mips = if texture.mips == 1 && format.can_blit(frame.gpu) { u32::MAX } else { texture.mips - top };
    let mut desc = Desc::new(format, size, None).shape(shape).mips(mips);
    desc.image.swizzle = texture.swizzle;
    let image = frame.unnamed_image(name, desc)?;
    frame.write_image(&image, image.mips().min(texture.mips - top), |mip, face| {
        texture.surface(top + mip, 0, face)
    })?;
    Ok(image)
}

#[derive(Default)]
pub struct Textures {
    uploaded: BTreeMap<TextureKey, Image>,
    /// Missing, or replaced since they were uploaded.
    wanted: BTreeSet<TextureKey>,
}

impl Textures {
    pub fn is_complete(&self) -> bool {
        self.wanted.is_empty()
    }

    pub fn get(&self, key: TextureKey) -> Option<&Image> {
        self.uploaded.get(&key)
    }

    pub fn want(&mut self, key: TextureKey) {
        if !self.uploaded.contains_key(&key) {
            self.wanted.insert(key);
        }
    }

    /// Returns whether any arrived or left. One that is being replaced stays until its replacement is in.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        table: &mut Table<Arc<Texture>>,
        budget: &mut u64,
    ) -> Result<bool> {
        for run in table.take_changes() {
            let replaced = self.uploaded.range((run.start as u32, false)..(run.end as u32, false));
            self.wanted.extend(replaced.map(|(key, _)| key));
        }
        let end = (table.len() as u32, false);
        self.wanted.split_off(&end);
        let mut retired: Vec<_> = self.uploaded.split_off(&end).into_values().collect();
        let mut changed = !retired.is_empty();
        let mut result = Ok(());
        while *budget > 0
            && result.is_ok()
            && let Some(key @ (index, srgb)) = self.wanted.pop_first()
        {
            let texture = &table[index as usize];
            let image = upload_texture(frame, &format!("image {index}"), texture, srgb, false);
            result = image.map(|image| retired.extend(self.uploaded.insert(key, image)));
            *budget = budget.saturating_sub((texture.byte_size() as u64).max(1 << 18));
            changed = true;
        }
        if !retired.is_empty() {
            frame.keep(Arc::new(retired));
        }
        result.map(|()| changed)
    }
}
