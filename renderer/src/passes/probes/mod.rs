//! Baked bounce light: a grid of probes that hold spherical harmonics, and the distances to the surfaces
//! around them. Majercik et al., "Dynamic Diffuse Global Illumination with Ray-Traced Irradiance Fields".
//!
//! The lights' bounce and what becomes of the sky's light are kept apart, so a new sky needs no new bake.

mod grid;
mod saved;

use glam::{DVec3, UVec2, UVec3, UVec4, Vec3, Vec4};

use self::grid::{Grid, Survey};
pub use self::saved::Bake;
use super::environment::Identity;
use super::eye::Eye;
use super::lighting::{Lighting, Shading};
use super::pacing::Pace;
use crate::Result;
use crate::frame::{Buffer, Desc, Frame, Hint, Image, Read, Sampled, Storage, Write};
use crate::gpu::Format;
use crate::rays::Rays;
use crate::scene::{Contents, Scene, SceneData, WorldBox};
use crate::shader::{Compute, Variant, params, shared};

pub const REPORT: &str = "probes";

params! {
    /// All that is baked for one probe: means over its rounds of paths.
    #[repr(C)]
    #[derive(Copy, bytemuck::Pod, bytemuck::Zeroable)]
    struct Baked {
        /// From its place in the grid, in metres, and 1 unless it is inside a wall.
        offset: Vec4,
        /// Nine harmonics of the lights' bounce. Then four of the sky's bounce, for each of four of the sky.
        harmonics: [Vec4; BAKED_HARMONICS as usize],
        /// By octahedral direction, as unorm16: the mean distance, its mean square, and how much sky shows.
        texels: [UVec2; (PROBE_SIDE * PROBE_SIDE) as usize],
    }
    const BAKED_HARMONICS: u32 = 25;
}

shared! {
    struct ProbeGrid {
        /// The index of its first probe among all volumes'.
        base: u32,
        /// The first probe's place, relative to the camera.
        first: Vec3,
        cell_m: Vec3,
        counts: UVec3,
    }
    const PROBE_SIDE: u32 = 16;
    /// Probes along a row of the image of distances.
    const PROBES_A_ROW: u32 = 256;
}

params! {
    /// The default has none. See `lib/probes.glsl`.
    #[derive(Default)]
    pub struct Probes {
        has_probes: Variant,
        /// Finest first.
        grids: Read<ProbeGrid>,
        /// For each probe: its offset, and the unit of its light, or 0 if it is not to be used.
        places: Read<Vec4>,
        /// As halves: nine harmonics of all its light, and four of how much sky it sees.
        light: Read<[UVec4; 4]>,
        /// The mean distance by direction, and its deviation.
        distances: Sampled,
    }
}

params! {
    struct Trace {
        scene: SceneData,
        lighting: Lighting,
        rays: Rays,
        grid: ProbeGrid,
        first_probe: u32,
        /// The first `PLACING_ROUNDS` only move probes.
        round: u32,
        baked: Write<Baked>,
    }
    const PLACING_ROUNDS: u32 = 2;
}

params! {
    struct Relight {
        lighting: Lighting,
        baked: Read<Baked>,
        first_probe: u32,
        places: Write<Vec4>,
        light: Write<[UVec4; 4]>,
        distances: Storage,
    }
}

params! {
    struct Show { eye: Eye, lighting: Lighting, depth: Sampled, radiance: Storage }
}

const TEXELS: u32 = PROBE_SIDE * PROBE_SIDE;
const TRACE: Compute<Trace> = Compute::with_group("probes_bake", TEXELS, 1);
const RELIGHT: Compute<Relight> = Compute::with_group("probes_relight", 64, 1);
const SHOW: Compute<Show> = Compute::new("probes_show");

/// The probes of all volumes, end to end.
struct Volumes {
    grids: Vec<Grid>,
    baked: Buffer<Baked>,
    /// Every probe has had this many rounds, and those before `probe` one more.
    round: u32,
    probe: u32,
    rounds: u32,
    /// The sky that the probes were last lit with.
    lit_by: Option<Identity>,
}

#[derive(Default)]
pub struct History {
    volume: Option<Volumes>,
    /// What the volume is being baked from, besides the instances.
    inputs: Option<([u64; 4], Vec<WorldBox>, saved::Inputs)>,
    survey: Survey,
    pace: Pace,
    /// A saved bake to use in place of the next, if it is of the same scene.
    pub offered: Option<Bake>,
}

impl Volumes {
    fn shader_grids(&self, origin: DVec3) -> Vec<ProbeGrid> {
        let grid = |next: &mut u32, grid: &Grid| {
            let (base, first) = (
                std::mem::replace(next, *next + grid.count()),
                grid.bounds.min + grid.cell_m() * 0.5 - origin,
            );
            Some(ProbeGrid {
                base,
                first: first.as_vec3(),
                cell_m: grid.cell_m().as_vec3(),
                counts: grid.counts,
            })
        };
        self.grids.iter().scan(0, grid).collect()
    }

    /// Traces this frame's share of paths, and returns the probes that got new light.
    fn bake(
        &mut self,
        frame: &mut Frame,
        contents: &Contents,
        (lighting, rays): (&Lighting, &Rays),
        pace: &mut Pace,
    ) -> Result<std::ops::Range<u32>> {
        let (count, mut lit) = (self.baked.count(), self.baked.count()..0);
        let grids = self.shader_grids(contents.origin);
        let mut left = pace.paths(frame, "probe paths") / TEXELS;
        while left > 0 && self.round < self.rounds {
            let grid = grids[grids.partition_point(|grid| grid.base <= self.probe) - 1];
            let probes = left
                .min(grid.base + grid.counts.element_product() - self.probe)
                .min(crate::frame::LAUNCH_ROW);
            let params = Trace {
                scene: contents.data.clone(),
                lighting: lighting.clone(),
                rays: rays.clone(),
                grid,
                first_probe: self.probe,
                round: self.round,
                baked: self.baked.write(),
            };
            frame.dispatch_linear(TRACE, probes * TEXELS, params)?;
            if self.round >= PLACING_ROUNDS {
                lit = lit.start.min(self.probe)..lit.end.max(self.probe + probes);
            }
            // Small volumes would otherwise make a frame of hundreds of dispatches.
            left = left.saturating_sub(probes.max(left / 16));
            self.probe = (self.probe + probes) % count;
            self.round += u32::from(self.probe == 0);
        }
        Ok(lit)
    }
}

impl History {
    /// Starts the bake afresh if anything that it depends on has changed. Returns whether it needs rays.
    pub fn prepare(&mut self, frame: &mut Frame, scene: &Scene, contents: &Contents) -> Result<bool> {
        self.survey.notice_edits(scene, &contents.edited_instances);
        if !frame.settings.gi.enabled {
            (self.volume, self.inputs) = (None, None);
            return Ok(false);
        }
        let revisions =
            [scene.materials.revision, scene.lights.revision, contents.uploads, frame.shader_generation()];
        let inputs = Some((revisions, scene.probe_volumes.clone(), saved::inputs(frame.settings)));
        if !contents.is_complete {
            self.inputs = None;
            return Ok(false);
        }
        if self.inputs != inputs || !contents.caster_changes.is_empty() {
            self.inputs = inputs;
            let grids = Grid::all(scene, &mut self.survey, &frame.settings.gi);
            self.volume = (!grids.is_empty()).then(|| self.restart(frame, scene, grids)).transpose()?;
        }
        Ok(self.volume.as_ref().is_some_and(|volume| volume.round < volume.rounds))
    }

    fn restart(&mut self, frame: &mut Frame, scene: &Scene, grids: Vec<Grid>) -> Result<Volumes> {
        let rounds = PLACING_ROUNDS + frame.settings.gi.rays.div_ceil(TEXELS);
        // The same grids keep their old light on show until the new arrives.
        let mut volume = match self.volume.take().filter(|volume| volume.grids == grids) {
            Some(volume) => Volumes { round: 0, probe: 0, rounds, ..volume },
            None => {
                let baked = Buffer::new(frame.gpu, "baked probes", grids.iter().map(Grid::count).sum())?;
                frame.clear(&baked);
                Volumes { grids, baked, round: 0, probe: 0, rounds, lit_by: None }
            }
        };
        let fits =
            |bake: &Bake| bake.data.len() as u64 == volume.baked.bytes() && bake.is_of(scene, frame.settings);
        if let Some(bake) = self.offered.take().filter(fits) {
            frame.write(&volume.baked.view(0, bake.data.len() as u32), &bake.data)?;
            (volume.round, volume.lit_by) = (rounds, None);
        }
        Ok(volume)
    }

    /// Refines the bake, and returns the probes as the current sky lights them.
    pub fn update(
        &mut self,
        frame: &mut Frame,
        contents: &Contents,
        lighting: &Lighting,
        rays: Option<&Rays>,
    ) -> Result<Probes> {
        let Some(volume) = &mut self.volume else { return Ok(Probes::default()) };
        let count = volume.baked.count();
        let mut lit = 0..0;
        if let Some(rays) = rays.filter(|_| volume.round < volume.rounds) {
            lit = volume.bake(frame, contents, (lighting, rays), &mut self.pace)?;
        }
        if volume.round < volume.rounds {
            frame.mark_progress(
                "Baking bounce light",
                (volume.round as f32 + volume.probe as f32 / count as f32) / volume.rounds as f32,
            );
        }

        let size = UVec2::new(count.min(PROBES_A_ROW), count.div_ceil(PROBES_A_ROW)) * PROBE_SIDE;
        let distances = frame.image("probe-distances", Desc::new(Format::RG16F, size, Hint::Data))?;
        let (places, light) = (frame.buffer("probe places", count)?, frame.buffer("probe light", count)?);
        let sky = Some(Identity::of(&contents.environment));
        if std::mem::replace(&mut volume.lit_by, sky) != sky {
            lit = 0..count;
        }
        let grids = frame.upload(&volume.shader_grids(contents.origin))?;
        if !lit.is_empty() {
            let params = Relight {
                lighting: lighting.clone(),
                baked: volume.baked.slice(0..lit.end).read(),
                first_probe: lit.start,
                places: places.write(),
                light: light.write(),
                distances: distances.storage(),
            };
            frame.dispatch_linear(RELIGHT, lit.end - lit.start, params)?;
        }
        Ok(Probes {
            has_probes: true.into(),
            grids,
            places: places.read(),
            light: light.read(),
            distances: distances.sampled(),
        })
    }

    /// Reports the bake's bytes, and returns its fingerprint, if it has finished.
    pub fn report(&self, frame: &mut Frame, scene: &Scene) -> Result<Option<u64>> {
        let Some(volume) = self.volume.as_ref().filter(|volume| volume.round == volume.rounds) else {
            return Ok(None);
        };
        frame.report(REPORT, &volume.baked)?;
        Ok(Some(saved::fingerprint(scene, frame.settings)))
    }
}

/// Draws the probes into the picture.
pub fn show(frame: &mut Frame, shading: &Shading, radiance: &Image) -> Result<()> {
    if !frame.settings.gi.show || shading.lighting.probes.places.count() == 0 {
        return Ok(());
    }
    let (eye, lighting, depth) =
        (shading.eye.clone(), shading.lighting.clone(), shading.gbuffer.depth.clone());
    frame.dispatch(SHOW, radiance.size(), Show { eye, lighting, depth, radiance: radiance.storage() })
}
