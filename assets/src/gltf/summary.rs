//! What a model holds, found without building its hierarchies.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::images::Encoded;
use super::reading::{self, Reading};
use super::{Error, LoadOptions};
use crate::geometry::Topology;
use crate::progress::Progress;

/// Longer lists are cut short in text, though not in JSON.
const MOST_NAMES: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub generator: String,
    pub scenes: Vec<String>,
    pub nodes: usize,
    pub meshes: usize,
    /// Drawn primitives, counting every node and copy.
    pub instances: usize,
    /// Over all instances, as are lines and points.
    pub triangles: usize,
    pub lines: usize,
    pub points: usize,
    /// Counting each distinct geometry once, as does `unique_vertices`.
    pub unique_triangles: usize,
    pub unique_vertices: usize,
    pub materials: Vec<String>,
    pub variants: Vec<String>,
    pub cameras: Vec<String>,
    pub lights: Vec<String>,
    pub skins: Vec<String>,
    pub animations: Vec<AnimationSummary>,
    pub textures: Vec<TextureSummary>,
    pub extensions: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct AnimationSummary {
    pub name: String,
    pub duration_s: f32,
    pub channels: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct TextureSummary {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub format: &'static str,
    pub mips: u32,
    /// As loaded, before any mips are generated.
    pub memory_bytes: usize,
}

impl Summary {
    pub fn open(path: &Path, options: &LoadOptions) -> Result<Self, Error> {
        let reading = reading::read(path, options.scene, &Progress::default());
        reading.map(Self::new).map_err(|cause| Error { path: path.to_owned(), cause })
    }

    fn new(Reading { model, sources, images, generator, extensions }: Reading) -> Self {
        let describe = |image: Encoded| {
            let (image, warnings) = image.decode();
            let (name, texture) = (image.name, image.texture);
            let (format, mips, memory_bytes) = (texture.format.name(), texture.mips, texture.byte_size());
            (
                TextureSummary {
                    name,
                    width: texture.size.x,
                    height: texture.size.y,
                    format,
                    mips,
                    memory_bytes,
                },
                warnings,
            )
        };
        let (textures, image_warnings): (_, Vec<_>) = images.into_par_iter().map(describe).unzip();
        let count = |geometry: usize, topology| {
            let source = &sources[geometry].0;
            if source.topology == topology { source.primitive_count() } else { 0 }
        };
        let drawn = |topology| {
            model
                .instances()
                .map(|(primitive, copies)| count(primitive.geometry as usize, topology) * copies)
                .sum()
        };
        let animations = model.animations.iter().map(|animation| AnimationSummary {
            name: animation.name.clone(),
            duration_s: animation.duration_s(),
            channels: animation.channels.len(),
        });
        Self {
            generator,
            nodes: model.nodes.len(),
            meshes: model.meshes.len(),
            instances: model.instances().map(|(_, copies)| copies).sum(),
            triangles: drawn(Topology::Triangles),
            lines: drawn(Topology::Lines),
            points: drawn(Topology::Points),
            unique_triangles: (0..sources.len()).map(|geometry| count(geometry, Topology::Triangles)).sum(),
            unique_vertices: sources.iter().map(|(source, _)| source.positions.len()).sum(),
            animations: animations.collect(),
            materials: model.materials.into_iter().map(|material| material.name).collect(),
            cameras: model.cameras.into_iter().map(|camera| camera.name).collect(),
            lights: model.lights.into_iter().map(|light| light.name).collect(),
            skins: model.skins.into_iter().map(|skin| skin.name).collect(),
            scenes: model.scenes,
            variants: model.variants,
            textures,
            extensions,
            warnings: [model.warnings, image_warnings.concat()].concat(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        let mut line = |key: &str, value: &dyn fmt::Display| lines.push(format!("{key:<17} {value}"));
        if !self.generator.is_empty() {
            line("generator", &self.generator);
        }
        line("nodes", &self.nodes);
        line("meshes", &self.meshes);
        line("instances", &self.instances);
        line("triangles", &format!("{} ({} unique)", self.triangles, self.unique_triangles));
        for (key, count) in
            [("lines", self.lines), ("points", self.points)].iter().filter(|(_, count)| *count > 0)
        {
            line(key, count);
        }
        line("unique vertices", &self.unique_vertices);
        let lists = [
            ("scenes", &self.scenes),
            ("materials", &self.materials),
            ("variants", &self.variants),
            ("cameras", &self.cameras),
            ("lights", &self.lights),
            ("skins", &self.skins),
        ];
        for (key, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
            let shown: Vec<_> = names
                .iter()
                .filter(|name| !name.is_empty())
                .take(MOST_NAMES)
                .map(|name| format!("{name:?}"))
                .collect();
            let more = if (1..names.len()).contains(&shown.len()) { ", ..." } else { "" };
            line(key, &format!("{}  {}{more}", names.len(), shown.join(", ")).trim_end());
        }
        for AnimationSummary { name, duration_s, channels } in &self.animations {
            line("animation", &format!("{name:?}: {duration_s:.2} s, {channels} channels"));
        }
        let mebibytes = |bytes: usize| format!("{:.2} MiB", bytes as f64 / f64::from(1 << 20));
        let memory = mebibytes(self.textures.iter().map(|texture| texture.memory_bytes).sum());
        line("textures", &format!("{} ({memory})", self.textures.len()));
        for TextureSummary { name, width, height, format, memory_bytes, .. } in &self.textures {
            line("", &format!("{name:?}: {width}x{height} {format}, {}", mebibytes(*memory_bytes)));
        }
        if !self.extensions.is_empty() {
            line("extensions", &self.extensions.join(", "));
        }
        self.warnings.iter().for_each(|warning| line("warning", warning));
        f.write_str(&lines.join("\n"))
    }
}
