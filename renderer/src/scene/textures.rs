//! Textures on the GPU. An image is uploaded once for each colour space that materials read it in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sconce_assets::texture::Texture;

use super::Table;
use crate::Result;
use crate::frame::{Desc, Frame, Image};
use crate::gpu::{Format, Shape};

/// An image's index, and whether its values are sRGB.
pub type TextureKey = (u32, bool);

/// Uploads the first layer as it is if the card samples its format, else decoded, and fills in the
/// mips that the file lacks. A cube keeps its faces if `cube` allows. A top mip that is too large for
/// the card is dropped.
pub fn upload_texture(
    frame: &mut Frame,
    name: &str,
    texture: &Texture,
    srgb: bool,
    cube: bool,
) -> Result<Image> {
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
    let fits = |mip: &u32| texture.mip_size(*mip).max_element() <= frame.gpu.info().largest_image;
    let top = (0..texture.mips).find(fits).unwrap_or(0);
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
