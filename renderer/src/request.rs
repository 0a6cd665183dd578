//! What to draw in a frame, besides the scene.

use glam::UVec2;

use crate::settings::{Settings, View};
use crate::{Camera, Overlay, Strip, Tuning, Watch};

/// The longest side of a picture, in pixels.
pub const MAX_SIDE: u32 = 16384;

/// A target to show beside the picture, decoded by its hint. A mip or layer past the end means the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    pub target: String,
    pub mip: u32,
    pub layer: u32,
    pub max_size: UVec2,
}

/// What a developer asks of a frame. The default costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// The pixel at which shaders print.
    pub pixel: Option<UVec2>,
    pub watch: Option<Watch>,
    /// The camera that opaque surfaces are culled for, in place of the request's.
    pub frozen: Option<Camera>,
    pub tuning: Tuning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub camera: Camera,
    pub size: UVec2,
    /// Set by [`crate::Strips`]: the frame is only part of a wider picture.
    pub strip: Option<Strip>,
    pub settings: Settings,
    pub view: View,
    pub previews: Vec<Preview>,
    pub overlay: Overlay,
    /// Time each pass. The timestamps keep passes from overlapping, so the frame takes a little longer.
    pub time_passes: bool,
    pub inspection: Inspection,
}

impl Request {
    /// Targets that no pass needs are made only then.
    pub(crate) fn looks_at_targets(&self) -> bool {
        !self.previews.is_empty() || self.inspection.watch.is_some()
    }

    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self {
            camera,
            size,
            strip: None,
            settings: Settings::default(),
            view: View::Final,
            previews: Vec::new(),
            overlay: Overlay::default(),
            time_passes: false,
            inspection: Inspection::default(),
        }
    }
}
