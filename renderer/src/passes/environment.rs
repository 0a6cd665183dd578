//! Light from far away: the daytime sky or a map, as a cosine-filtered cube for diffuse surfaces and a
//! GGX-prefiltered cube for specular ones. Both are made again only when their source changes.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use crate::Result;
use crate::frame::{Buffer, Desc, Frame, Hint, Image, Read, Sampled, SampledCube, Storage, Write};
use crate::gpu::{Format, Shape};
use crate::scene::{Contents, Environment, Scene, Sky};
use crate::shader::{Compute, params};

params! {
    /// One of the two.
    #[derive(Default)]
    struct EnvironmentMap { lat_long: Sampled, cube: SampledCube }
}

params! {
    /// With no intensity it has no images either. See `lib/environment.glsl`.
    #[derive(Default)]
    pub struct EnvironmentLight {
        map: EnvironmentMap,
        specular: SampledCube,
        diffuse: SampledCube,
        /// Its radiance over all directions.
        mean: Read<Vec3>,
        /// The cosine and sine of its rotation.
        turn: Vec2,
        intensity: f32,
    }
    const SPECULAR_MIPS: u32 = 6;
}

params! {
    struct Daylight { to_sun: Vec3, sky: Storage }
}
params! {
    struct Resample { map: EnvironmentMap, cube: Storage }
}
params! {
    struct Prefilter { source: SampledCube, mean: Read<Vec3>, mip_fraction: f32, samples: u32, target: Storage }
}
params! {
    struct Convolve { source: Sampled, mean: Write<Vec3>, target: Storage }
}

const DAYLIGHT: Compute<Daylight> = Compute::new("sky");
const RESAMPLE: Compute<Resample> = Compute::new("environment_cube");
const PREFILTER: Compute<Prefilter> = Compute::new("environment_specular");
const CONVOLVE: Compute<Convolve> = Compute::new("environment_diffuse");

const SKY_SIZE: UVec2 = UVec2::new(256, 128);
const DIFFUSE_SIDE: u32 = 16;

#[derive(Clone)]
enum Source {
    /// The direction to the sun, or zero if there is none.
    Daylight(Vec3),
    Map(Image),
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Daylight(a), Self::Daylight(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => Arc::ptr_eq(&a.raw, &b.raw),
            _ => false,
        }
    }
}

/// Equal for environments that give the same light under the same lights.
#[derive(Clone, Copy, PartialEq)]
pub struct Identity(usize, f32, f32);

impl Identity {
    pub fn of(environment: &Environment) -> Self {
        let sky = match &environment.sky {
            Sky::Dark => 0,
            Sky::Daylight => 1,
            Sky::Map(map) => Arc::as_ptr(map).addr(),
        };
        Self(sky, environment.intensity, environment.rotation_rad)
    }
}

/// What was made of a source, by one generation of shaders.
pub struct Prepared {
    source: Source,
    generation: u64,
    map: Image,
    specular: Image,
    diffuse: Image,
    mean: Buffer<Vec3>,
}

/// The source, and the factor on its values.
fn source_of(scene: &Scene, contents: &Contents) -> Option<(Source, f32)> {
    let sun = contents.lights.suns.first().map(|index| &scene.lights[*index as usize]);
    match (&contents.environment.sky, sun) {
        (Sky::Dark, _) => None,
        (Sky::Map(_), _) => Some((Source::Map(contents.sky_map.clone()?), 1.0)),
        (Sky::Daylight, Some(sun)) => {
            let lux = sun.light.intensity * sun.light.color.max_element();
            Some((Source::Daylight(-sun.direction().as_vec3()), lux))
        }
        (Sky::Daylight, None) if contents.lights.local_count == 0 => {
            Some((Source::Daylight(Vec3::ZERO), 1.0))
        }
        (Sky::Daylight, None) => {
            // A small share of what the lamps would give if they stood at the middle of the scene.
            let lux = contents.lights.local_candela / (contents.bounds.radius() as f32).max(1e-6).powi(2);
            Some((Source::Daylight(Vec3::ZERO), 0.05 * lux / PI))
        }
    }
}

fn map_of(image: &Image) -> EnvironmentMap {
    match image.desc().shape {
        Shape::Cube => EnvironmentMap { cube: image.sampled_cube(), ..EnvironmentMap::default() },
        _ => EnvironmentMap { lat_long: image.sampled(), ..EnvironmentMap::default() },
    }
}

fn prepare(frame: &mut Frame, source: Source) -> Result<Prepared> {
    let (map, side) = match &source {
        Source::Map(image) => (image.clone(), 256),
        Source::Daylight(to_sun) => {
            let sky = frame.unnamed_image("sky", Desc::new(Format::RGBA32F, SKY_SIZE, None))?;
            frame.dispatch(DAYLIGHT, SKY_SIZE, Daylight { to_sun: *to_sun, sky: sky.storage() })?;
            (sky, 64)
        }
    };
    let desc = |format| Desc::new(format, UVec2::splat(side), None).shape(Shape::Cube);
    let cube = frame.unnamed_image("environment cube", desc(Format::RGBA32F).mips(u32::MAX))?;
    frame.dispatch_layers(
        RESAMPLE,
        cube.size().extend(6),
        Resample { map: map_of(&map), cube: cube.storage() },
    )?;
    frame.downsample(&cube, 1);

    let mean = Buffer::new(frame.gpu, "environment mean", 1)?;
    let small = cube.sampled_mip((side / DIFFUSE_SIDE).ilog2());
    let diffuse = Desc::new(Format::RGBA32F, UVec2::splat(DIFFUSE_SIDE), None).shape(Shape::Cube);
    let diffuse = frame.unnamed_image("diffuse environment", diffuse)?;
    let params = Convolve { source: small, mean: mean.write(), target: diffuse.storage() };
    frame.dispatch_layers(CONVOLVE, diffuse.size().extend(6), params)?;
    let specular = frame.unnamed_image("environment", desc(Format::RGBA16F).mips(SPECULAR_MIPS))?;
    for mip in 0..SPECULAR_MIPS {
        let params = Prefilter {
            source: cube.sampled_cube(),
            mean: mean.read(),
            mip_fraction: mip as f32 / (SPECULAR_MIPS - 1) as f32,
            // Wider lobes need more samples, and their mips have fewer texels.
            samples: if mip == 0 { 1 } else { 16 << mip },
            target: specular.storage_mip(mip),
        };
        frame.dispatch_layers(PREFILTER, specular.mip_size(mip).extend(6), params)?;
    }
    Ok(Prepared { source, generation: frame.shader_generation(), map, specular, diffuse, mean })
}

pub fn light(
    frame: &mut Frame,
    scene: &Scene,
    contents: &Contents,
    kept: &mut Option<Prepared>,
) -> Result<EnvironmentLight> {
    let Some((source, factor)) = source_of(scene, contents) else {
        *kept = None;
        return Ok(EnvironmentLight::default());
    };
    let prepared = match kept.take() {
        Some(kept) if kept.source == source && kept.generation == frame.shader_generation() => kept,
        _ => prepare(frame, source)?,
    };
    let prepared = kept.insert(prepared);
    frame.expose("environment", &prepared.specular, Hint::Color);
    // The daytime sky turns with its sun instead.
    let rotation_rad =
        if let Source::Map(_) = prepared.source { contents.environment.rotation_rad } else { 0.0 };
    Ok(EnvironmentLight {
        map: map_of(&prepared.map),
        specular: prepared.specular.sampled_cube(),
        diffuse: prepared.diffuse.sampled_cube(),
        mean: prepared.mean.read(),
        turn: Vec2::from_angle(rotation_rad),
        intensity: (factor * contents.environment.intensity).max(0.0),
    })
}
