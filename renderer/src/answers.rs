//! Questions about the last frame: why a pixel has its colour, and why an instance is missing.

use glam::{BVec3, DVec3, UVec2, Vec3};
use serde::Serialize;

use crate::frame::Frame;
use crate::passes::cascades::Cascade;
use crate::passes::{cull, explain, probe};
use crate::{Error, Hit, Renderer, Result};

/// Where a part of a pixel's light came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// By its index in the scene.
    Light(u32),
    Environment,
    Bounce,
    Emission,
    Background,
    /// What screen-space reflections changed, which may be negative.
    Reflections,
    /// What see-through surfaces in front changed, which may be negative.
    Blended,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contribution {
    pub cause: Cause,
    /// With its shadow applied.
    pub radiance: Vec3,
    /// 1 is fully lit.
    pub shadow: f32,
}

/// The opaque surface at a pixel, as the G-buffer holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Opaque {
    pub instance: u32,
    pub lod: u32,
    pub rasteriser: &'static str,
    pub cascade: Option<u32>,
    pub depth: f32,
    pub albedo: Vec3,
    pub normal: Vec3,
    pub emissive: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    pub occlusion: f32,
    pub ao: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The nearest surface, which may be see-through.
    pub hit: Option<Hit>,
    pub opaque: Option<Opaque>,
    pub radiance: Vec3,
    /// They add up to the radiance. A light that does not reach the point is left out.
    pub contributions: Vec<Contribution>,
}

/// The test that removed something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Visible,
    Hidden,
    Lod,
    Frustum,
    Cone,
    Occluded,
}

/// From the last test to the first.
const OUTCOMES: [(Outcome, u32); 6] = [
    (Outcome::Visible, cull::OUTCOME_VISIBLE),
    (Outcome::Occluded, cull::OUTCOME_OCCLUDED),
    (Outcome::Frustum, cull::OUTCOME_FRUSTUM),
    (Outcome::Cone, cull::OUTCOME_CONE),
    (Outcome::Lod, cull::OUTCOME_LOD),
    (Outcome::Hidden, cull::OUTCOME_HIDDEN),
];

/// An occlusion test that failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occlusion {
    pub mip: u32,
    /// The nearest point of the box, and the farthest of what covers it.
    pub nearest_m: f32,
    pub occluder_m: f32,
}

/// What the camera's culling makes of an instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Its own, or if that is visible, that of the cluster that got farthest.
    pub outcome: Outcome,
    /// How many of its clusters had each outcome; empty if it was removed whole.
    pub clusters: Vec<(Outcome, u32)>,
    pub occlusion: Option<Occlusion>,
}

/// The corners of a box from `least` to `most`. Bit 0 of the index chooses x, bit 1 y and bit 2 z.
pub fn corners(least: DVec3, most: DVec3) -> [DVec3; 8] {
    std::array::from_fn(|at| DVec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), most, least))
}

impl Renderer {
    /// Why a pixel of the last frame, counted from the top left, has its radiance.
    pub fn probe(&mut self, pixel: UVec2) -> Result<Probe> {
        let hit = self.pick(pixel)?;
        let last = self.last()?;
        let size = last.request.size;
        if pixel.cmpge(size).any() {
            let text = format!("pixel {},{} is outside a picture of {}x{}", pixel.x, pixel.y, size.x, size.y);
            return Err(Error::Limit(text));
        }
        if last.request.settings.reference.enabled {
            return Err(Error::Limit(
                "the probe explains the real-time picture, and not the reference".into(),
            ));
        }
        let (shading, pixel) = (last.drawn.shading.clone(), last.drawn_pixel(pixel));
        let blended = last.drawn.blended.as_ref().map(|it| it.front.pixels.clone()).unwrap_or_default();
        let hardware = if last.route.mesh_shaders { "mesh" } else { "indirect" };
        let found = self.ask(|frame: &mut Frame| probe::at(frame, shading, blended, pixel))?;
        let point: probe::Point = found.report(probe::POINT).first().copied().unwrap_or_default();
        let contribution = |probe::Share { kind, light, radiance, shadow }| {
            let cause = match kind {
                probe::SHARE_LIGHT => Cause::Light(light),
                probe::SHARE_ENVIRONMENT => Cause::Environment,
                probe::SHARE_BOUNCE => Cause::Bounce,
                probe::SHARE_EMISSION => Cause::Emission,
                probe::SHARE_BACKGROUND => Cause::Background,
                probe::SHARE_REFLECTIONS => Cause::Reflections,
                _ => Cause::Blended,
            };
            Contribution { cause, radiance, shadow }
        };
        let opaque = Opaque {
            instance: point.instance,
            lod: point.level,
            rasteriser: if point.by_hardware != 0 { hardware } else { "compute" },
            cascade: point.cascade.checked_sub(1),
            depth: point.depth_m,
            albedo: point.albedo,
            normal: point.normal,
            emissive: point.emissive,
            roughness: point.roughness,
            metallic: point.metallic,
            occlusion: point.occlusion,
            ao: point.ambient_occlusion,
        };
        let shares = found.report(probe::SHARES).into_iter().take(point.shares as usize);
        Ok(Probe {
            hit,
            opaque: (point.depth_m != 0.0).then_some(opaque),
            radiance: point.radiance,
            contributions: shares.map(contribution).collect(),
        })
    }

    /// Tests an instance against the last frame's camera, or the frozen one, and its finished pyramid.
    pub fn explain(&mut self, instance: u32) -> Result<Verdict> {
        let drawn = &self.last()?.drawn;
        let (scene, culled) = (drawn.shading.scene.clone(), drawn.culled.clone());
        if instance >= scene.instances.count() {
            return Err(Error::Limit(format!("the frame has no instance {instance}")));
        }
        let found = self.ask(|frame: &mut Frame| explain::instance(frame, &scene, &culled, instance))?;
        let mut passes = found.report::<explain::Tested>(explain::REPORT).into_iter();
        let hidden = explain::Tested { outcome: cull::OUTCOME_HIDDEN, ..Default::default() };
        let tested = passes.find(|it| it.outcome != hidden.outcome).unwrap_or(hidden);
        let own = OUTCOMES.iter().find(|it| it.1 == tested.outcome).map_or(Outcome::Hidden, |it| it.0);
        let counts = OUTCOMES.iter().map(|(outcome, code)| (*outcome, tested.clusters[*code as usize]));
        let clusters: Vec<_> = counts.filter(|(_, count)| *count > 0 && own == Outcome::Visible).collect();
        let outcome = clusters.first().map_or(own, |it| it.0);
        let mip = tested.mip.checked_sub(1).filter(|_| outcome == Outcome::Occluded);
        let occlusion =
            mip.map(|mip| Occlusion { mip, nearest_m: tested.nearest_m, occluder_m: tested.occluder_m });
        Ok(Verdict { outcome, clusters, occlusion })
    }

    /// The world-space [`corners`] of what each of the sun's cascades covers.
    pub fn cascade_volumes(&mut self) -> Result<Vec<[DVec3; 8]>> {
        const FITS: &str = "cascades fits";
        let origin = self.last()?.drawn.viewpoint.camera.position;
        let found = self.ask(|frame: &mut Frame| {
            let fits = frame.kept_buffer::<Cascade>(FITS, crate::passes::cascades::CASCADES);
            fits.map_or(Ok(()), |fits| frame.report(FITS, &fits))
        })?;
        let volume = |cascade: Cascade| {
            let world_from_clip = cascade.clip_from_world.as_dmat4().inverse();
            corners(DVec3::new(-1.0, -1.0, 0.0), DVec3::ONE)
                .map(|it| origin + world_from_clip.project_point3(it))
        };
        let volumes = found.report(FITS).into_iter().map(volume);
        Ok(volumes.filter(|volume| volume.iter().all(|corner| corner.is_finite())).collect())
    }
}
