//! The sky that frames show. It follows the scene's, but a map only once that has arrived.

use std::sync::Arc;

use sconce_assets::texture::Texture;

use super::Sky;
use super::textures::TextureUpload;
use crate::Result;
use crate::frame::{Frame, Image, Uploader};

pub struct ShownSky {
    pub sky: Sky,
    /// Present if the sky is a map.
    pub map: Option<Image>,
    arriving: Option<(Arc<Texture>, TextureUpload)>,
}

impl ShownSky {
    pub fn new() -> Self {
        Self { sky: Sky::Dark, map: None, arriving: None }
    }

    pub fn is_complete(&self) -> bool {
        self.arriving.is_none()
    }

    /// Returns whether a map arrived.
    pub fn update(&mut self, frame: &mut Frame, sky: &Sky, uploader: &mut Uploader) -> Result<bool> {
        let arriving = self.arriving.take();
        let texture = match (sky, &self.sky) {
            (Sky::Map(wanted), Sky::Map(shown)) if Arc::ptr_eq(wanted, shown) => return Ok(false),
            (Sky::Map(wanted), _) => wanted,
            _ => {
                (self.sky, self.map) = (sky.clone(), None);
                return Ok(false);
            }
        };
        let mut upload = match arriving {
            Some((held, upload)) if Arc::ptr_eq(&held, texture) => upload,
            _ => TextureUpload::of_light(frame, uploader, "environment map", texture, true),
        };
        uploader.catch_up(frame)?;
        match upload.image(frame) {
            Some(image) => (self.sky, self.map) = (sky.clone(), Some(image)),
            None => self.arriving = Some((texture.clone(), upload)),
        }
        Ok(self.is_complete())
    }
}
