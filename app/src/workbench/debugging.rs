//! What a developer has asked of the viewport's frames. None of it belongs to the scene.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::{DVec3, UVec2, Vec4};
use log::Level;
use sconce_renderer::settings::AaMode;
use sconce_renderer::{Camera, Preview, Request, Tweak};

use super::{Purpose, Workbench};
use crate::files;
use crate::output::Format;

/// When frames are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    #[default]
    OnChange,
    Continuous,
    Paused,
    /// One frame, and then a pause.
    Step,
}

pub struct Frozen {
    pub camera: Camera,
    /// As they stood at that moment.
    pub cascades: Vec<[DVec3; 8]>,
}

#[derive(Default)]
pub struct Debugging {
    pub pace: Pace,
    pub bypass_caches: bool,
    pub probed: Option<UVec2>,
    pub frozen: Option<Frozen>,
    /// By key: the default that was tuned from, and the value.
    pub tuned: BTreeMap<String, (Vec4, Vec4)>,
    /// The targets in the viewport's corners.
    pub pins: Vec<Preview>,
}

impl Debugging {
    /// A tuned value gives way when the source is saved with another default.
    pub(super) fn follow(&mut self, tweaks: impl FnOnce() -> Vec<Tweak>) {
        if !self.tuned.is_empty() {
            for tweak in tweaks() {
                self.tuned.retain(|key, (default, _)| *key != tweak.key() || *default == tweak.default);
            }
        }
    }

    pub(super) fn amend(&self, request: &mut Request) {
        let Request { inspection, settings, .. } = request;
        inspection.frozen = self.frozen.as_ref().map(|frozen| frozen.camera);
        inspection.tuning = self.tuned.iter().map(|(key, (_, value))| (key.clone(), *value)).collect();
        settings.shadows.cache &= !self.bypass_caches;
        // Values that are being read must hold still, so there is no jitter.
        if inspection.pixel.is_some() || inspection.watch.is_some() || inspection.frozen.is_some() {
            settings.aa.still_frames = 1;
            if settings.aa.mode == AaMode::Taa {
                settings.aa.mode = AaMode::Smaa;
            }
        }
    }
}

impl Workbench {
    pub fn toggle_frozen_culling(&mut self) {
        let cascades = self.display.renderer_mut().cascade_volumes().unwrap_or_default();
        let frozen = &mut self.display.debug.frozen;
        *frozen = frozen.take().xor(Some(Frozen { camera: self.viewpoint.camera, cascades }));
    }

    /// Makes a value the tweak's default in its source file.
    pub fn write_tweak(&mut self, tweak: &Tweak, value: Vec4) {
        let Some(path) = self.setup.shader_dir.as_ref().map(|folder| folder.join(&tweak.file)) else {
            return;
        };
        let write = || {
            let source =
                std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let gone = || format!("{} no longer declares {}", path.display(), tweak.name);
            files::replace(&path, tweak.written_into(&source, value).with_context(gone)?)
        };
        match write() {
            Ok(()) => self.notify(Level::Info, format!("Wrote {} to {}", tweak.name, path.display())),
            Err(error) => self.report("The value was not written", &error),
        }
    }

    /// Writes the first mip of every layer of every target, each to an EXR of its own.
    pub fn save_all_targets(&mut self) {
        let suggested = self.suggest_path("exr");
        self.choose_output("Save All Targets", Purpose::Exr, suggested, |bench, path| {
            let stem = path.file_stem().unwrap_or_default().display();
            let mut planes = Vec::new();
            for target in bench.display.renderer().targets() {
                for layer in 0..target.layers {
                    let suffix = if target.layers > 1 { format!("-{layer}") } else { String::new() };
                    let file = path.with_file_name(format!("{stem}-{}{suffix}.exr", target.name));
                    planes.push((target.name.clone(), layer, file));
                }
            }
            match planes.iter().filter(|plane| plane.2.exists()).count() {
                0 => bench.save_planes(&planes),
                count => bench.ask(
                    "Replace the files?",
                    format!("{count} of these files already exist."),
                    vec![("Replace", Box::new(move |bench| bench.save_planes(&planes)))],
                ),
            }
        });
    }

    fn save_planes(&mut self, planes: &[(String, u32, PathBuf)]) {
        let saved: Result<()> = planes.iter().try_for_each(|(name, layer, file)| {
            Format::Exr.save(&self.display.renderer_mut().read_target(name, 0, *layer)?, file)
        });
        match saved {
            Ok(()) => self.notify(Level::Info, format!("Saved {} targets", planes.len())),
            Err(error) => self.report("Not every target was saved", &error),
        }
    }
}
