//! Fetches and decodes images. One that is missing or broken leaves a placeholder and a warning.

use std::path::PathBuf;
use std::sync::Arc;

use glam::UVec2;
use rayon::prelude::*;

use super::buffers::Buffers;
use super::document::Document;
use super::error::{Result, invalid, label};
use super::materials::Wanted;
use super::schema::{View, Whole, text};
use super::uri::{Base, Location};
use crate::file;
use crate::limits::{self, at_most};
use crate::material::Slot;
use crate::model::Image;
use crate::texture::{Texture, claimed_bytes};

/// An image that no longer needs the model's buffers.
pub struct Encoded {
    slot: Slot,
    candidates: Vec<Candidate>,
}

struct Candidate {
    name: String,
    /// How a warning names it.
    label: String,
    content: Result<Content>,
}

enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub fn check_size(document: &Document, wanted: &[Wanted]) -> Result<()> {
    let embedded = wanted.iter().flat_map(|wanted| &wanted.sources).map(|source| {
        let image = &document.images[source.0];
        let view = image.buffer_view.and_then(|view| document.views.get(view.0));
        view.map_or(text(&image.uri).len(), View::decoded_bytes)
    });
    Ok(at_most("the size of embedded images", limits::total(embedded), limits::DECODED_BYTES)?)
}

/// Fetches the images that the file itself holds, and checks the headers of all against the limit.
pub fn read(buffers: &Buffers, wanted: &[Wanted], base: &Base) -> Result<Vec<Encoded>> {
    let images: Vec<Encoded> = wanted.par_iter().map(|wanted| Encoded::new(buffers, wanted, base)).collect();
    let claimed = images.par_iter().map(Encoded::claimed_bytes).sum();
    at_most("the size of decoded images", claimed, limits::DECODED_BYTES)?;
    Ok(images)
}

impl Candidate {
    fn new(buffers: &Buffers, index: Whole, base: &Base) -> Self {
        let image = &buffers.document.images[index.0];
        let content = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => buffers.view(view).map(|bytes| Content::Bytes(bytes.to_vec())),
            (Some(uri), _) => base.locate(uri).and_then(|location| match location {
                Location::File(path) => Ok(Content::File(path)),
                data => data.read().map(Content::Bytes),
            }),
            _ => Err(invalid("it has no data")),
        };
        let file_name = match &content {
            Ok(Content::File(path)) => path.file_name().unwrap_or_default().to_string_lossy(),
            _ => "".into(),
        };
        let fallback = format!("Image {}", index.0);
        let name = [text(&image.name), &file_name]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or(&fallback)
            .to_owned();
        let label =
            label("image", index.0, if file_name.is_empty() { text(&image.name) } else { &file_name });
        Self { name, label, content }
    }
}

impl Encoded {
    fn new(buffers: &Buffers, wanted: &Wanted, base: &Base) -> Self {
        let candidates = wanted.sources.iter().map(|source| Candidate::new(buffers, *source, base)).collect();
        Self { slot: wanted.slot, candidates }
    }

    fn contents(&self) -> impl Iterator<Item = &Content> {
        self.candidates.iter().flat_map(|candidate| &candidate.content)
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.contents().filter_map(|content| match content {
            Content::File(path) => Some(path.clone()),
            Content::Bytes(_) => None,
        })
    }

    pub fn byte_size(&self) -> usize {
        self.contents().next().map_or(0, |content| match content {
            Content::File(path) => path.metadata().map_or(0, |metadata| metadata.len() as usize),
            Content::Bytes(bytes) => bytes.len(),
        })
    }

    /// One that is too large by itself becomes a placeholder, and so takes nothing.
    fn claimed_bytes(&self) -> usize {
        let claimed = self.contents().next().and_then(|content| match content {
            Content::File(path) => claimed_bytes(&file::start(path, limits::FILE_BYTES).ok()?).ok(),
            Content::Bytes(bytes) => claimed_bytes(bytes).ok(),
        });
        claimed.unwrap_or(0)
    }

    fn name(&self) -> String {
        self.candidates.first().map_or("Missing image", |candidate| &candidate.name).to_owned()
    }

    /// One texel that leaves the surface plain.
    pub fn stand_in(&self) -> Image {
        let texel = match self.slot {
            Slot::Normal | Slot::ClearcoatNormal => [128, 128, 255, 255],
            Slot::Anisotropy => [255, 128, 0, 255],
            Slot::MetallicRoughness => [255, 180, 0, 255],
            Slot::Emissive => [0, 0, 0, 255],
            Slot::SpecularGlossiness => [56, 56, 56, 76],
            Slot::BaseColor => [188, 188, 188, 255],
            _ => [255; 4],
        };
        Image { name: self.name(), texture: Arc::new(Texture::from_rgba8(UVec2::ONE, texel.to_vec())) }
    }

    /// The first candidate that decodes, and a warning for each before it.
    pub fn decode(self) -> (Image, Vec<String>) {
        let (first_name, mut warnings) = (self.name(), Vec::new());
        if self.candidates.is_empty() {
            warnings.push(format!("a {:?} texture has no image that can be read", self.slot));
        }
        for Candidate { name, label, content } in self.candidates {
            let decode = |content| match content {
                Content::Bytes(bytes) => Texture::decode(bytes),
                Content::File(path) => Texture::open(&path),
            };
            match content.and_then(|content| decode(content).map_err(invalid)) {
                Ok(texture) => return (Image { name, texture: Arc::new(texture) }, warnings),
                Err(cause) => warnings.push(format!("{label}: {cause}")),
            }
        }
        (Image { name: first_name, texture: Arc::new(Texture::placeholder()) }, warnings)
    }
}
