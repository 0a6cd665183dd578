//! The 3D look-up table of `tonemap.lut`, read again whenever its file changes.

use std::path::Path;
use std::time::SystemTime;

use glam::Vec3;
use sconce_assets::lut::Lut;

use crate::Result;
use crate::frame::{Desc, Frame, Image};
use crate::gpu::{Format, Shape};
use crate::settings::{Curve, Settings};

#[derive(Clone)]
pub struct Table {
    pub image: Image,
    pub domain: [Vec3; 2],
}

#[derive(Default)]
pub struct Loaded {
    /// The path that was last tried, and its file's time and length then.
    tried: Option<(String, Option<(SystemTime, u64)>)>,
    read: Option<Lut>,
    table: Option<Table>,
    /// Counts the tables read.
    pub revision: u64,
    /// Why the table in use, if any, is not the one that the settings name.
    pub problem: Option<String>,
}

impl Loaded {
    /// If the file cannot be read, the table before it stays.
    pub fn refresh(&mut self, settings: &Settings) {
        if settings.tonemap.curve != Curve::Lut {
            (self.tried, self.problem) = (None, None);
            return;
        }
        let path = &settings.tonemap.lut;
        let stamp = std::fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        let wanted = Some((path.clone(), stamp));
        if self.tried == wanted {
            return;
        }
        self.tried = wanted;
        self.problem = match Lut::open(Path::new(path)) {
            Ok(lut) => {
                (self.read, self.revision) = (Some(lut), self.revision + 1);
                None
            }
            Err(_) if path.is_empty() => Some("tonemap.curve is lut, but tonemap.lut names no file".into()),
            Err(error) => Some(error.to_string()),
        };
    }

    pub(super) fn current(&mut self, frame: &mut Frame) -> Result<Option<Table>> {
        if let Some(lut) = self.read.take() {
            let desc = Desc::new(Format::RGBA32F, lut.size.truncate(), None).shape(Shape::Volume(lut.size.z));
            let image = frame.unnamed_image("lut", desc)?;
            frame.write_image(&image, |_| bytemuck::cast_slice(&lut.points))?;
            self.table = Some(Table { image, domain: lut.domain });
        }
        Ok(self.table.clone())
    }
}
