//! The options that say which scene to draw, from where, and on what.

use std::path::PathBuf;

use anyhow::Result;
use glam::{DVec3, DVec4, UVec2};
use sconce_renderer::gpu::GpuOptions;
use sconce_renderer::settings::{Settings, Value, View, nearest};
use sconce_renderer::{Camera, Lens, Renderer, Request, Tweak};

use super::WrongCall;
use super::values::{assignment, field_of_view, finite, plane, point, tweak, tweak_value, view};
use crate::command::{self, Command, Session};
use crate::document::keys::VARIANT;
use crate::document::{Id, Kind};
use crate::stage::{Item, Library, Moment, Need};
use crate::{files, output};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// Which GPU: part of its name, or its index in `sconce doctor`
    #[arg(long, value_name = "NAME|INDEX")]
    pub device: Option<String>,
    /// Shader sources to use and watch, as `sconce shaders` writes them
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// Run Vulkan validation; any error fails the command
    #[arg(long)]
    pub validate: bool,
    /// The most GPU memory to use, as on a smaller card
    #[arg(long, value_name = "MB")]
    pub gpu_memory: Option<u32>,
}

impl DeviceOptions {
    pub fn gpu(&self) -> GpuOptions {
        GpuOptions {
            device: self.device.clone(),
            validate: self.validate,
            printf: self.shaders.is_some(),
            cache_dir: files::cache_dir(),
            memory_limit_bytes: self.gpu_memory.map(|megabytes| u64::from(megabytes) << 20),
            ..Default::default()
        }
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Preset {
    /// Geometry, direct light and four 2048 cascades, with no effects or caches
    Plain,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneOptions {
    /// One of the scene's cameras [default: the first, else a view that frames the scene]
    #[arg(long, value_name = "NAME|INDEX", conflicts_with_all = ["eye", "target"])]
    pub camera: Option<String>,
    /// The position of an explicit camera
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<DVec3>,
    /// What it looks at [default: the middle of the scene]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub target: Option<DVec3>,
    /// The vertical field of view
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = field_of_view)]
    pub fov: Option<f32>,
    /// A section plane: the camera does not see where X x + Y y + Z z + D is negative
    #[arg(long, value_name = "X,Y,Z,D", allow_hyphen_values = true, value_parser = plane)]
    pub section: Option<DVec4>,
    /// An environment map, or darkness, in place of all default lighting
    #[arg(long, value_name = "FILE|none")]
    pub env: Option<PathBuf>,
    /// What the picture shows; `sconce settings` lists the views [default: final, or radiance for EXR]
    #[arg(long, value_name = "NAME", value_parser = view)]
    pub view: Option<View>,
    /// Path-traces the picture, with this many paths for each pixel
    #[arg(long, value_name = "SAMPLES", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    pub reference: Option<u32>,
    /// A set of settings
    #[arg(long)]
    pub preset: Option<Preset>,
    /// Changes a setting, after the preset; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = assignment)]
    pub settings: Vec<(&'static str, Value)>,
    /// Changes a constant that a shader in --shaders marks with @tweak; repeatable
    #[arg(long = "tweak", value_name = "FILE:NAME=VALUE", value_parser = tweak, requires = "shaders")]
    pub tweaks: Vec<(String, String)>,
    /// One of the models' animations, or `all` [default: the first if --time is given, else the rest pose]
    #[arg(long, value_name = "NAME|INDEX")]
    pub animation: Option<String>,
    /// The moment of the animation; past its end it holds still [default: 0]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = finite)]
    pub time: Option<f64>,
    /// A material variant of the models
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// A look that the scene file holds
    #[arg(long, value_name = "NAME")]
    pub look: Option<String>,
}

/// The choice with this name, or at this index.
pub fn choose<T>(
    what: &str,
    word: &str,
    choices: impl IntoIterator<Item = (String, T)>,
) -> Result<T, WrongCall> {
    let mut choices: Vec<(String, T)> = choices.into_iter().collect();
    let names = || choices.iter().map(|(name, _)| name.as_str());
    let index: Option<usize> = word.parse().ok();
    match names().position(|name| name == word).or(index.filter(|index| *index < choices.len())) {
        Some(at) => Ok(choices.swap_remove(at).1),
        None => Err(WrongCall(match (nearest(word, names()), index) {
            (None, _) => format!("there is no {what} '{word}': the scene has none"),
            (_, Some(_)) => format!("there is no {what} {word}: the last is {}", choices.len() - 1),
            (Some(nearest), _) => format!("there is no {what} '{word}'; the nearest is '{nearest}'"),
        })),
    }
}

pub fn find_look(session: &Session, word: &str) -> Result<Id, WrongCall> {
    choose(
        "look",
        word,
        session.document().of_kind(Kind::Look).map(|(id, look)| (look.name().to_owned(), id)),
    )
}

impl SceneOptions {
    pub fn find_look(&self, session: &Session) -> Result<Option<Id>> {
        Ok(self.look.as_ref().map(|word| find_look(session, word)).transpose()?)
    }

    /// Gives the session a look, and then the environment, the variant and the pose that were asked for.
    pub fn dress(&self, session: &mut Session, look: Option<Id>) -> Result<()> {
        look.into_iter().for_each(|look| session.apply(command::looks::show(look)));
        if let Some(path) = &self.env {
            let image = (path.as_os_str() != "none").then(|| crate::document::paths::absolute(path));
            if let Some(need) = image.clone().map(Need::Texture).filter(|need| !session.library().has(need)) {
                let mut library = Library::default();
                library.load(&need, &Default::default(), None)?;
                session.absorb(library, None);
            }
            session.apply(command::set_environment(image.as_deref()));
        }
        if let Some(word) = &self.variant {
            let variants = || {
                session
                    .tree()
                    .placements()
                    .flat_map(|it| it.source.model.variants.iter().map(|name| (it.id, name)))
            };
            let chosen = choose("variant", word, variants().map(|(_, name)| (name.clone(), name)))?;
            let models: Vec<Item> =
                variants().filter(|it| it.1 == chosen).map(|(id, _)| Item::Entry(id)).collect();
            let command = command::set(&models, VARIANT, chosen.as_str());
            session.apply(command);
        }
        let named = session.tree().animations().into_iter().map(|(name, _)| (name.clone(), name));
        let animation = match &self.animation {
            Some(word) => Some(choose("animation", word, named)?),
            None => self.time.and_then(|_| session.moment_or_first()).map(|(first, _)| first.animation),
        };
        session
            .seek(animation.map(|animation| Moment { animation, time_s: self.time.unwrap_or(0.0) as f32 }));
        Ok(())
    }

    pub fn find_camera(&self, session: &Session) -> Result<Option<Item>> {
        let cameras = session.tree().cameras(session.document());
        let Some(word) = &self.camera else {
            return Ok(cameras.first().copied().filter(|_| self.eye.is_none() && self.target.is_none()));
        };
        // A glTF camera answers to its node's name and to its own.
        let own =
            |item: &&Item| session.tree().camera_at_rest(**item).is_some_and(|camera| camera.name == *word);
        let by_node = choose("camera", word, cameras.iter().map(|item| (session.item_name(*item), *item)));
        Ok(Some(by_node.or_else(|error| cameras.iter().find(own).copied().ok_or(error))?))
    }

    /// Which tweaks there are is known only once a frame has been drawn.
    pub fn check_tweaks(&self, renderer: &Renderer) -> Result<(), WrongCall> {
        self.tweaks.iter().try_for_each(|(key, text)| {
            let tweak = choose("tweak", key, renderer.tweaks().into_iter().map(|it| (it.key(), it)))?;
            Tweak::value_of(text, tweak.components)
                .map(drop)
                .map_err(|cause| WrongCall(format!("{key}: {cause}")))
        })
    }

    pub fn change_settings(&self, settings: &mut Settings) {
        if let Some(Preset::Plain) = self.preset {
            settings.make_plain();
        }
        if let Some(samples) = self.reference {
            (settings.reference.enabled, settings.reference.samples) = (true, samples);
        }
        // Each was checked as it was parsed.
        self.settings.iter().for_each(|(key, value)| _ = settings.set(key, value));
    }

    pub fn settings_command(&self) -> Command {
        let options = self.clone();
        command::change_settings("Apply command-line settings", move |settings| {
            options.change_settings(settings)
        })
    }

    pub fn request(&self, session: &Session, camera: Option<Item>, size: UVec2) -> Result<Request> {
        let mut request = output::request(session, camera, size);
        if camera.is_none() && self.fov.is_some() {
            request.camera = output::overview(session, f64::from(size.x) / f64::from(size.y), self.fov);
        }
        if self.eye.is_some() || self.target.is_some() {
            let eye = self.eye.unwrap_or(request.camera.position);
            let target = self.target.unwrap_or_else(|| session.stage().scene.bounds().center());
            if eye == target {
                return Err(WrongCall("--eye and --target must be different points".into()).into());
            }
            request.camera = Camera { lens: request.camera.lens, ..Camera::looking_at(eye, target, 1.0) };
        }
        if let Some(vertical_fov_rad) = self.fov {
            request.camera.lens = Lens::Perspective { vertical_fov_rad };
        }
        request.camera.section = self.section;
        let tuned = self.tweaks.iter().filter_map(|(key, text)| Some((key.clone(), tweak_value(text).ok()?)));
        request.inspection.tuning = tuned.collect();
        request.view = self.view.unwrap_or(request.view);
        self.change_settings(&mut request.settings);
        Ok(request)
    }
}
