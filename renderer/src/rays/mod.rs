//! The scene as rays see it. Its structures are built when first needed, on other threads, and are
//! refitted when instances move. See `lib/trace.glsl`.

mod bvh;
mod shapes;
mod world;

use std::ops::Range;
use std::sync::{Arc, mpsc};

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sconce_assets::light::LightKind;

use self::bvh::Node;
use self::shapes::{Prepared, Recipe, ShapeKey};
use self::world::{Draft, Emitter, Finish, RayInstance, Shapes, World};
use crate::Result;
use crate::frame::{Arrival, Frame, Read, Uploader};
use crate::scene::{Contents, Scene};
use crate::shader::{Variant, params};

params! {
    /// What shaders know as `p.rays`.
    pub struct Rays {
        ray_queries: Variant,
        /// Whether any hit needs a look at its material.
        ray_cutouts: Variant,
        /// The address of the acceleration structure, or else the BVH's nodes.
        structure: UVec2,
        nodes: Read<Node>,
        instances: Read<RayInstance>,
        emitters: Read<Emitter>,
        /// The camera's position in rays' space.
        origin: Vec3,
        scene_radius_m: f32,
        /// A bit for each light that casts no shadow.
        shadowless: Read<u32>,
    }
}

enum Built {
    Shapes(Vec<(ShapeKey, Prepared)>),
    World(Draft),
}

#[derive(Default)]
pub struct Structures {
    shapes: Shapes,
    world: Option<World>,
    job: Option<mpsc::Receiver<Built>>,
    /// The shapes that the last job prepared, on their way to the GPU.
    arriving: Option<(Arrival<Shapes>, Uploader)>,
    uses_queries: bool,
    /// The runs of instances that have changed since the world, or its draft, last looked.
    stale: Vec<Range<usize>>,
    /// The geometries' revision, and what rays need to know of each material.
    made_from: (u64, Vec<Finish>),
    materials_revision: u64,
}

/// Past this many stale runs, all instances count as stale.
const MOST_RUNS: usize = 1 << 14;

impl Structures {
    /// Call in every frame, with or without rays, so that an edit costs only what it changed.
    pub fn notice_edits(&mut self, scene: &Scene, contents: &Contents) {
        if self.world.is_none() && self.is_idle() {
            return;
        }
        self.stale.extend_from_slice(&contents.edited_instances);
        let restyled = std::mem::replace(&mut self.materials_revision, scene.materials.revision)
            != scene.materials.revision;
        let reshaped = self.made_from.0 != scene.geometries.revision;
        if (restyled || reshaped) && self.take_note_of(scene) || self.stale.len() > MOST_RUNS {
            self.stale = Vec::from_iter(Some(0..scene.instances.len()));
        }
    }

    fn is_idle(&self) -> bool {
        self.job.is_none() && self.arriving.is_none()
    }

    /// Returns whether any instance's record may be out of date.
    fn take_note_of(&mut self, scene: &Scene) -> bool {
        let now = (scene.geometries.revision, scene.materials.iter().map(Finish::of).collect());
        std::mem::replace(&mut self.made_from, now) != self.made_from
    }

    /// `None` while the structures are being built.
    pub fn update(&mut self, frame: &mut Frame, scene: &Scene, contents: &Contents) -> Result<Option<Rays>> {
        let uses_queries = frame.settings.rays.hardware && frame.gpu.info().ray_queries;
        if uses_queries != self.uses_queries {
            let old = std::mem::replace(self, Self { uses_queries, ..Self::default() });
            frame.keep(Arc::new((old.shapes, old.world)));
        }
        while !(self.take_job(frame, scene)? && self.take_shapes(frame)? && self.follow(frame, scene)?) {
            if self.is_idle() {
                self.start_job(frame, scene, contents);
            }
            if !frame.may_wait {
                frame.mark_progress("Preparing rays", 0.0);
                return Ok(None);
            }
        }
        let Some(world) = &self.world else { return Ok(None) };
        let mut shadowless = vec![0; scene.lights.len().div_ceil(32)];
        for (index, placed) in scene.lights.iter().enumerate() {
            let default =
                frame.settings.shadows.imported_lights || matches!(placed.light.kind, LightKind::Sun { .. });
            shadowless[index / 32] |=
                u32::from(!(frame.settings.shadows.enabled && placed.light.shadows.unwrap_or(default)))
                    << (index % 32);
        }
        let address = world.structure.as_ref().map_or(0, |(structure, _)| structure.address);
        Ok(Some(Rays {
            ray_queries: uses_queries.into(),
            ray_cutouts: (contents.has_cutouts || contents.has_blended || contents.has_tinting).into(),
            structure: UVec2::new(address as u32, (address >> 32) as u32),
            nodes: world.nodes.read(),
            instances: world.records.read(),
            emitters: world.emitters.read(),
            origin: (contents.origin - world.anchor()).as_vec3(),
            scene_radius_m: contents.bounds.radius() as f32,
            shadowless: frame.upload(&shadowless)?,
        }))
    }

    /// Takes in what another thread has built. Returns false while it is still at work.
    fn take_job(&mut self, frame: &mut Frame, scene: &Scene) -> Result<bool> {
        let Some(job) = &self.job else { return Ok(true) };
        let Some(built) = (if frame.may_wait { job.recv().ok() } else { job.try_recv().ok() }) else {
            return Ok(false);
        };
        self.job = None;
        match built {
            Built::Shapes(prepared) => {
                let mut uploader = Uploader::new(frame.gpu);
                let bytes = prepared.iter().map(|(_, shape)| shape.bytes()).sum();
                let arrival = uploader.start(bytes, |courier| {
                    prepared.into_iter().map(|(key, it)| Ok((key, Arc::new(it.upload(courier)?)))).collect()
                });
                self.arriving = Some((arrival, uploader));
            }
            // The scene may have lost instances meanwhile; what else has changed, `follow` finds.
            Built::World(draft) if draft.is_of(scene) => self.world = Some(World::new(frame, scene, draft)?),
            Built::World(_) => {}
        }
        Ok(true)
    }

    /// Takes in the shapes that have arrived. Returns false while they are still on their way.
    fn take_shapes(&mut self, frame: &mut Frame) -> Result<bool> {
        let Some((arrival, uploader)) = &mut self.arriving else { return Ok(true) };
        uploader.catch_up(frame)?;
        let Some(shapes) = arrival.get() else { return Ok(false) };
        shapes.values().try_for_each(|shape| shape.build(frame))?;
        self.shapes.extend(shapes.clone());
        self.arriving = None;
        Ok(true)
    }

    /// Brings the world up to date, if refitting can.
    fn follow(&mut self, frame: &mut Frame, scene: &Scene) -> Result<bool> {
        let Some(world) = &mut self.world else { return Ok(false) };
        let stale = self.stale.drain(..).flatten().filter(|index| *index < scene.instances.len());
        let stale: Vec<usize> = stale.collect();
        if !world.fits(scene, &stale) {
            return Ok(false);
        }
        world.refit(frame, scene, &stale).map(|()| true)
    }

    /// Builds the shapes that are missing, or if none is, the world.
    fn start_job(&mut self, frame: &mut Frame, scene: &Scene, contents: &Contents) {
        self.stale.clear();
        self.take_note_of(scene);
        let mut wanted = FxHashMap::default();
        for instance in scene.instances.iter() {
            Recipe::key(scene, instance).into_iter().for_each(|key| _ = wanted.insert(key, instance));
        }
        let unused: Vec<_> = self.shapes.extract_if(|key, _| !wanted.contains_key(key)).collect();
        frame.keep(Arc::new((unused, self.world.take())));
        let missing = wanted.into_iter().filter(|(key, _)| !self.shapes.contains_key(key));
        let recipes: Vec<_> = missing.map(|(key, instance)| (key, Recipe::new(scene, instance))).collect();
        let draft = recipes.is_empty().then(|| Draft::new(scene, &self.shapes, contents.bounds.center()));
        let ((sender, job), with_bvh) = (mpsc::channel(), !self.uses_queries);
        self.job = Some(job);
        rayon::spawn(move || {
            let built = match draft {
                Some(draft) => Built::World(if with_bvh { draft.with_tree() } else { draft }),
                None => Built::Shapes(
                    recipes.into_par_iter().map(|(key, recipe)| (key, recipe.prepare(with_bvh))).collect(),
                ),
            };
            // Nobody listens if the scene was closed meanwhile.
            let _ = sender.send(built);
        });
    }
}
