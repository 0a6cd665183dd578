//! The command line.

use std::path::PathBuf;

use bevy::math::UVec2;

use crate::Result;

pub const USAGE: &str = "\
usage: bevy-peer SCENE.glb --path meshlet|standard [options]
  --size WxH          output size (1920x1080)
  --frames N          frames in each of the two timed sweeps (200)
  --max-seconds S     cut a sweep short after this long (30)
  --shadows on|off    four 2048 cascades out to 150 m (on)
  --occlusion on|off  depth prepass and occlusion culling, standard path only (on)
  --deferred          deferred instead of forward shading, standard path only
  --cache DIR         keep converted meshlet meshes in DIR and reuse them
  --png OUT           save the view from the file's camera
  --json OUT          save the report as well as printing it";

pub struct Options {
    pub scene: PathBuf,
    pub meshlet: bool,
    pub size: UVec2,
    pub frames: usize,
    pub max_seconds: f64,
    pub shadows: bool,
    pub occlusion: bool,
    pub deferred: bool,
    pub cache: Option<PathBuf>,
    pub png: Option<PathBuf>,
    pub json: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self> {
        let (mut scene, mut meshlet) = (None, None);
        let mut options = Self {
            scene: PathBuf::new(),
            meshlet: false,
            size: UVec2::new(1920, 1080),
            frames: 200,
            max_seconds: 30.0,
            shadows: true,
            occlusion: true,
            deferred: false,
            cache: None,
            png: None,
            json: None,
        };
        while let Some(flag) = args.next() {
            if flag == "--deferred" {
                options.deferred = true;
                continue;
            } else if !flag.starts_with('-') && scene.is_none() {
                scene = Some(flag.into());
                continue;
            }
            let value = args.next().ok_or(format!("{flag} needs a value"))?;
            let bad = || format!("bad option: {flag} {value}");
            let count = |text: &str| text.parse::<u32>().ok().filter(|&n| n > 0).ok_or_else(bad);
            match (flag.as_str(), value.as_str()) {
                ("--path", "meshlet" | "standard") => meshlet = Some(value == "meshlet"),
                ("--shadows", "on" | "off") => options.shadows = value == "on",
                ("--occlusion", "on" | "off") => options.occlusion = value == "on",
                ("--size", size) => {
                    let (width, height) = size.split_once('x').ok_or_else(bad)?;
                    options.size = UVec2::new(count(width)?, count(height)?);
                }
                ("--frames", frames) => options.frames = count(frames)? as usize,
                ("--max-seconds", seconds) => options.max_seconds = count(seconds)?.into(),
                ("--cache", path) => options.cache = Some(std::path::absolute(path)?),
                ("--png", path) => options.png = Some(path.into()),
                ("--json", path) => options.json = Some(path.into()),
                _ => return Err(bad().into()),
            }
        }
        options.scene = scene.ok_or("no scene given")?;
        options.meshlet = meshlet.ok_or("no --path given")?;
        if options.meshlet && options.deferred {
            return Err("Bevy 0.20.1 fails wgpu's validation with deferred meshlets".into());
        }
        Ok(options)
    }
}
