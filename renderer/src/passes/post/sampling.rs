//! Where within its pixels a frame samples the scene, and how long the view has been still.

use glam::{DVec2, UVec2, Vec2};

use crate::frame::Frame;
use crate::passes::environment::Identity;
use crate::scene::{Contents, Scene};
use crate::settings::{AaMode, Settings, View};
use crate::{Camera, MAX_SIDE, Request, Strip};

/// Supersampling stops short of this many pixels, which take several gigabytes of targets.
const MOST_SUPERSAMPLED: u64 = 1 << 26;
/// TAA's history is within 2% of its end after this many frames.
const TAA_FRAMES: u32 = 36;

#[derive(Clone, Copy)]
pub struct Sampling {
    /// The scene is drawn this many times as wide and high as the picture.
    pub factor: u32,
    pub jitter_px: Vec2,
    pub(super) strip: Option<Strip>,
    /// Differs between frames that are blended together, so that their noise averages out.
    pub seed: u32,
    /// How many frames in a row before this one showed the same.
    pub(super) still: u32,
    /// Whether the frame before is fit to be blended with.
    pub(super) continues: bool,
}

impl Sampling {
    /// Whether too few frames have been averaged to hide their jagged edges.
    pub(super) fn is_early(&self) -> bool {
        self.still <= 4
    }
}

/// All that the picture depends on.
#[derive(PartialEq)]
struct Subject {
    camera: Camera,
    size: UVec2,
    strip: Option<Strip>,
    view: View,
    settings: Settings,
    revisions: [u64; 3],
    environment: Identity,
    is_complete: bool,
}

#[derive(Default)]
pub struct Stillness {
    subject: Option<Subject>,
    still: u32,
    /// Counts the frames since the last restart.
    frames: u32,
}

impl Stillness {
    /// Forgets earlier frames, which lacked part of the scene or had another exposure.
    pub fn restart(&mut self) {
        *self = Self::default();
    }

    pub fn next(
        &mut self,
        frame: &mut Frame,
        (scene, contents): (&Scene, &Contents),
        request: &Request,
        lut_revision: u64,
    ) -> Sampling {
        let subject = Subject {
            camera: request.camera,
            size: request.size,
            strip: request.strip,
            view: request.view,
            settings: request.settings.clone(),
            revisions: [scene.revision(), frame.shader_generation(), lut_revision],
            environment: Identity::of(&scene.environment),
            is_complete: contents.is_complete,
        };
        let continues = self
            .subject
            .as_ref()
            .is_some_and(|last| (last.view, last.strip) == (request.view, request.strip));
        self.still = if self.subject.as_ref() == Some(&subject) { self.still.saturating_add(1) } else { 0 };
        self.subject = Some(subject);
        self.frames = if continues { self.frames.wrapping_add(1) } else { 0 };

        let aa = &request.settings.aa;
        let mode = if request.view == View::Final { aa.mode } else { AaMode::None };
        // The frame after the last averaged one has no jitter, so that the targets come to rest on centre.
        let last = match mode {
            AaMode::None => 0,
            _ if aa.still_frames > 1 => aa.still_frames + 1,
            AaMode::Taa => TAA_FRAMES,
            _ => 0,
        };
        if self.still < last {
            frame.mark_refining();
        }
        let seed = match mode {
            AaMode::Taa if self.still < last || aa.still_frames == 1 => self.frames % 1024,
            _ if self.still < last => self.still.saturating_sub(1),
            _ => 0,
        };
        let fits = |factor: &u32| {
            let size = request.size * *factor;
            size.max_element() <= MAX_SIDE && u64::from(size.x) * u64::from(size.y) <= MOST_SUPERSAMPLED
        };
        let factor =
            if mode == AaMode::Ssaa { (1..=aa.ssaa_factor.min(4)).rfind(fits).unwrap_or(1) } else { 1 };
        Sampling {
            factor,
            jitter_px: jitter_px(seed),
            strip: request.strip,
            seed,
            still: self.still,
            continues,
        }
    }
}

/// Roberts' R2 sequence from the pixel's centre, each point followed by its opposite so that the mean
/// stays there.
fn jitter_px(index: u32) -> Vec2 {
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let point = ((0.5 + STEP * f64::from(index.div_ceil(2))).fract() - 0.5).as_vec2();
    if index.is_multiple_of(2) { point } else { -point }
}
