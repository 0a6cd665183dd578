//! Textures on the GPU. An image is uploaded once for each colour space that materials read it in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::UVec2;
use sconce_assets::texture::Texture;

use super::Table;
use crate::Result;
use crate::frame::{Arrival, Courier, Desc, Frame, Image, Uploader};
use crate::gpu::{Format, Shape};

/// An image's index, and whether its values are sRGB.
pub type TextureKey = (u32, bool);

/// Uploads the first layer as it is if the card samples its format, else decoded. A cube keeps its faces if
/// `cube` allows. Mips that are too large for the card, or longer than `side`, are dropped. Returns the
/// image and how many of its mips are filled.
fn upload(
    courier: &mut Courier,
    name: &str,
    texture: &Texture,
    side: u32,
    (srgb, cube): (bool, bool),
) -> Result<(Image, u32)> {
    let gpu = &courier.gpu;
    let card_side = gpu.info().largest_image;
    let last = texture.mip_size(texture.mips - 1).truncate();
    let halvings = last.max_element().div_ceil(side.min(card_side)).next_power_of_two().ilog2();
    let small = (last >> halvings).max(UVec2::ONE);
    // Decoding a compressed texture to halve it would only make it larger.
    let saves = 4 * (small.element_product() as usize) < texture.format.surface_bytes(last.extend(1));
    let reduced = halvings > 0 && (saves || last.max_element() > card_side);
    let reduced = reduced.then(|| texture.reduced(small, srgb));
    let texture = reduced.as_ref().unwrap_or(texture);

    let native =
        |texture: &Texture| Format::texture(gpu, texture.format.name(), texture.format.vulkan(srgb)?);
    let expanded;
    let (texture, format) = match native(texture) {
        Some(format) => (texture, format),
        None => {
            expanded = texture.expanded(srgb);
            let unsupported =
                || gpu.unsupported(format!("filtering of {}, for {name}", expanded.format.name()));
            (&expanded, native(&expanded).ok_or_else(unsupported)?)
        }
    };
    let fits = |mip: &u32| texture.mip_size(*mip).max_element() <= side.min(card_side);
    let top = (0..texture.mips).find(fits).unwrap_or(texture.mips - 1);
    let size = texture.mip_size(top).truncate();
    let shape = if cube && texture.faces == 6 && size.x == size.y { Shape::Cube } else { Shape::Layers(1) };
    let mips = if texture.mips == 1 && format.can_blit(gpu) { u32::MAX } else { texture.mips - top };
    let mut desc = Desc::new(format, size, None).shape(shape).mips(mips);
    desc.image.swizzle = texture.swizzle;
    let filled = desc.image.mips.min(texture.mips - top);
    let surface = |mip, face| texture.surface(top + mip, 0, face);
    Ok((courier.image(name, desc, (filled, texture.format.block()), surface)?, filled))
}

/// A texture on its way to the GPU, or already there.
pub struct TextureUpload {
    arrival: Arrival<(Image, u32)>,
    has_mips: bool,
}

impl TextureUpload {
    fn start(
        frame: &Frame,
        uploader: &mut Uploader,
        name: String,
        texture: &Arc<Texture>,
        reading: (bool, bool),
    ) -> Self {
        // It may have to be decoded, and even a small image takes a while to make.
        let decoded_bytes = 4 * texture.size.truncate().as_u64vec2().element_product();
        let bytes = decoded_bytes.max(texture.byte_size() as u64).max(1 << 17);
        let (texture, side) = (texture.clone(), frame.texture_side);
        let arrival = uploader.start(bytes, move |courier| upload(courier, &name, &texture, side, reading));
        Self { arrival, has_mips: false }
    }

    /// For a texture that holds light, and so is sRGB unless it is of floats or says otherwise.
    pub fn of_light(
        frame: &Frame,
        uploader: &mut Uploader,
        name: &str,
        texture: &Arc<Texture>,
        cube: bool,
    ) -> Self {
        let srgb = texture.srgb.unwrap_or(!texture.format.is_float());
        Self::start(frame, uploader, name.into(), texture, (srgb, cube))
    }

    /// The image, if it has arrived. The first frame to get it fills in the mips that the file lacks, which
    /// the upload queue cannot do. Follow it with [`Frame::publish`].
    pub fn image(&mut self, frame: &mut Frame) -> Option<Image> {
        let (image, filled) = self.arrival.get()?;
        if !std::mem::replace(&mut self.has_mips, true) {
            frame.downsample(image, *filled);
        }
        Some(image.clone())
    }
}

#[derive(Default)]
pub struct Textures {
    uploaded: BTreeMap<TextureKey, Image>,
    /// Missing, or replaced since they were uploaded.
    wanted: BTreeSet<TextureKey>,
    arriving: BTreeMap<TextureKey, TextureUpload>,
}

impl Textures {
    pub fn is_complete(&self) -> bool {
        self.wanted.is_empty() && self.arriving.is_empty()
    }

    pub fn get(&self, key: TextureKey) -> Option<&Image> {
        self.uploaded.get(&key)
    }

    pub fn want(&mut self, key: TextureKey) {
        if !self.uploaded.contains_key(&key) && !self.arriving.contains_key(&key) {
            self.wanted.insert(key);
        }
    }

    /// Returns whether any arrived or left. One that is being replaced stays until its replacement is in.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        table: &mut Table<Arc<Texture>>,
        uploader: &mut Uploader,
    ) -> Result<bool> {
        for run in table.take_changes() {
            let keys = (run.start as u32, false)..(run.end as u32, false);
            self.wanted.extend(self.uploaded.range(keys.clone()).map(|(key, _)| key));
            self.wanted.extend(self.arriving.range(keys).map(|(key, _)| key));
        }
        let end = (table.len() as u32, false);
        self.wanted.split_off(&end);
        self.arriving.split_off(&end);
        for key @ (index, srgb) in std::mem::take(&mut self.wanted) {
            let (name, texture) = (format!("image {index}"), &table[index as usize]);
            self.arriving.insert(key, TextureUpload::start(frame, uploader, name, texture, (srgb, false)));
        }

        uploader.catch_up(frame)?;
        let mut retired: Vec<_> = self.uploaded.split_off(&end).into_values().collect();
        let (mut changed, uploaded) = (!retired.is_empty(), &mut self.uploaded);
        self.arriving.retain(|key, upload| {
            let Some(image) = upload.image(frame) else { return true };
            retired.extend(uploaded.insert(*key, image));
            changed = true;
            false
        });
        if !retired.is_empty() {
            frame.keep(Arc::new(retired));
        }
        Ok(changed)
    }
}
