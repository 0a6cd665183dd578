//! Shadows of point, spot and area lights, in one atlas. All that need redrawing are culled and drawn
//! together, in a constant number of commands; the others stay as they are.

mod atlas;
mod plan;

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, UVec2, Vec3, Vec4};

use self::atlas::Atlas;
use self::plan::{LARGEST_SIDE, Planner, Shadow};
use super::cull::{CullView, VIEW_HAS_HISTORY, VIEW_SHADOW};
use super::eye::Viewpoint;
use super::hiz::{self, Depths};
use super::queues::{self, Capacities};
use super::raster::{Route, Target};
use super::visibility::{self, Views};
use crate::Result;
use crate::frame::{Desc, Frame, Hint, Image, Read, Sampled};
use crate::gpu::Format;
use crate::scene::{Contents, Scene};
use crate::settings::{Culling, Lod};
use crate::shader::{Variant, params, shared};

shared! {
    pub struct LocalShadow {
        /// 0 if the light has no shadow.
        faces: u32,
        side: f32,
        half_extent: f32,
        near_m: f32,
        /// Each face's first texel, as two u16.
        corners: [u32; 6],
        spare: UVec2,
    }
}

params! {
    /// The default has none. See `lib/local_shadows.glsl`.
    #[derive(Default)]
    pub struct LocalShadows {
        local_shadows: Variant,
        /// One for each light.
        shadows: Read<LocalShadow>,
        atlas: Sampled,
    }
}

/// A shadow in the atlas.
struct Held {
    shadow: Shadow,
    corners: Vec<UVec2>,
    /// The frame that drew it, unless it is out of date.
    drawn: Option<u64>,
    /// What was last drawn into its tiles, and so into the depth pyramid.
    drawn_as: Option<Shadow>,
}

impl Held {
    fn record(&self) -> LocalShadow {
        let Self { shadow, corners, .. } = self;
        LocalShadow {
            faces: shadow.faces,
            side: shadow.side as f32,
            half_extent: shadow.half_extent(),
            near_m: shadow.near_m,
            corners: std::array::from_fn(|face| {
                corners.get(face).map_or(0, |corner| corner.x | corner.y << 16)
            }),
            spare: UVec2::ZERO,
        }
    }
}

#[derive(Default)]
pub struct History {
    capacities: Capacities,
    planner: Planner,
    atlas: Atlas,
    held: BTreeMap<u32, Held>,
    /// What every shadow depends on: the settings that it was drawn with, and the shaders.
    drawn_with: Option<(Lod, Culling, u64)>,
    /// The latest finished frame when the last one was recorded.
    checked_frame: u64,
}

/// The lights whose shadows a frame has, with their tiles in the atlas.
#[derive(Clone, Debug, PartialEq)]
pub struct AtlasOwner {
    pub light: u32,
    pub side: u32,
    pub corners: Vec<UVec2>,
}

impl History {
    pub fn owners(&self) -> Vec<AtlasOwner> {
        let owner = |(light, held): (&u32, &Held)| AtlasOwner {
            light: *light,
            side: held.shadow.side,
            corners: held.corners.clone(),
        };
        self.held.iter().map(owner).collect()
    }

    /// Gives every wanted shadow its tiles. Those whose size is unchanged keep theirs where possible.
    fn allocate(&mut self, wanted: &[(u32, Shadow)], least_side: u32) {
        // An atlas somewhat too large is kept rather than redrawn.
        if !(least_side..=least_side * 2).contains(&self.atlas.side()) {
            (self.atlas, self.held) = (Atlas::new(least_side), BTreeMap::new());
        }
        self.held.retain(|light, held| {
            let now = wanted.binary_search_by_key(light, |(light, _)| *light).map(|place| wanted[place].1);
            let kept = now.is_ok_and(|now| (now.side, now.faces) == (held.shadow.side, held.shadow.faces));
            if !kept {
                held.corners.iter().for_each(|corner| self.atlas.release(*corner, held.shadow.side));
            }
            kept
        });
        for (light, shadow) in wanted {
            if let Some(held) = self.held.get_mut(light) {
                held.drawn = held.drawn.filter(|_| held.shadow == *shadow);
                held.shadow = *shadow;
                continue;
            }
            match (0..shadow.faces).map(|_| self.atlas.take(shadow.side)).collect() {
                Some(corners) => {
                    self.held.insert(*light, Held { shadow: *shadow, corners, drawn: None, drawn_as: None });
                }
                None => {
                    // Too fragmented. Packing from empty cannot fail.
                    self.atlas = Atlas::default();
                    return self.allocate(wanted, least_side);
                }
            }
        }
    }

    fn invalidate(&mut self, frame: &Frame, contents: &Contents, atlas_is_new: bool) {
        let settings = frame.settings;
        let drawn_with = Some((settings.lod.clone(), settings.culling.clone(), frame.shader_generation()));
        let all = std::mem::replace(&mut self.drawn_with, drawn_with.clone()) != drawn_with
            || atlas_is_new
            || !settings.shadows.cache;
        // Casters were dropped from what a frame drew if its lists overflowed. So may they have been
        // in one that finished unseen.
        let latest = frame.latest();
        let unseen = std::mem::replace(&mut self.checked_frame, latest.index) + 1..latest.index;
        let overflowed = queues::overflowed(latest, visibility::LOCAL_SHADOWS);
        let suspect = |drawn: u64| unseen.contains(&drawn) || (overflowed && drawn >= latest.index);
        for held in self.held.values_mut() {
            let disturbed = contents.caster_changes.any(|bounds| held.shadow.reaches(bounds));
            held.drawn = held.drawn.filter(|drawn| !all && !disturbed && !suspect(*drawn));
        }
    }
}

/// Right, down and forward for each face, in the light's axes. `lib/local_shadows.glsl` gets the same
/// from `face_coordinates`.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z],
    [Vec3::Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::NEG_Z, Vec3::Y],
    [Vec3::X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z],
];

fn clip_from_world(shadow: &Shadow, face: usize, viewpoint: &Viewpoint) -> Mat4 {
    let [right, down, forward] = FACES[face];
    let world_from_face = Mat3::from_quat(shadow.rotation.as_quat()) * Mat3::from_cols(right, down, forward);
    let scale = shadow.half_extent().recip();
    let clip_from_face = Mat4::from_cols(Vec4::X * scale, Vec4::Y * scale, Vec4::W, Vec4::Z * shadow.near_m);
    clip_from_face
        * Mat4::from_mat3(world_from_face.transpose())
        * Mat4::from_translation((viewpoint.camera.position - shadow.position).as_vec3())
}

fn face_view(held: &Held, face: usize, viewpoint: &Viewpoint, error_px: f32) -> CullView {
    let shadow = &held.shadow;
    let before = held.drawn_as.map(|before| clip_from_world(&before, face, viewpoint));
    CullView {
        clip_from_world: clip_from_world(shadow, face, viewpoint),
        previous_clip_from_world: before.unwrap_or_default(),
        eye: (shadow.position - viewpoint.camera.position).as_vec3(),
        flags: VIEW_SHADOW | (u32::from(before.is_some()) * VIEW_HAS_HISTORY),
        corner: held.corners[face],
        size: UVec2::splat(shadow.side),
        viewport: (LARGEST_SIDE / shadow.side).ilog2(),
        error_per_m: error_px * 2.0 * shadow.half_extent() / shadow.side as f32,
        near_m: shadow.near_m,
        reach_m: if shadow.reach_m.is_finite() { shadow.reach_m } else { 0.0 },
        ..CullView::default()
    }
}

fn redraw(
    frame: &mut Frame,
    contents: &Contents,
    faces: &[CullView],
    (atlas, depths, hiz): (&Image, &Depths, Option<&Image>),
    route: Route,
    capacities: &mut Capacities,
) -> Result<()> {
    let count = faces.len() as u32;
    let views = frame.buffer("local shadow views", count.next_power_of_two())?.slice(0..count);
    frame.write(&views, faces)?;
    super::erase::tiles(frame, &views, atlas)?;
    let size = UVec2::splat(LARGEST_SIDE);
    let target = Target {
        depth_only: true.into(),
        viewports: true.into(),
        depth: atlas.atomic(),
        size,
        ..Target::default()
    };
    let set = Views { name: visibility::LOCAL_SHADOWS, views: &views, target, depths, hiz };
    visibility::draw(frame, contents, set, route, capacities).map(drop)
}

pub fn draw(
    frame: &mut Frame,
    (scene, contents): (&Scene, &Contents),
    viewpoint: &Viewpoint,
    route: Route,
    history: &mut History,
) -> Result<LocalShadows> {
    if !frame.settings.shadows.enabled {
        (history.planner, history.atlas, history.held) = Default::default();
        return Ok(LocalShadows::default());
    }
    let replanned = history.planner.plan((scene, contents), viewpoint, frame.settings);
    if replanned {
        history.allocate(&history.planner.shadows(), history.planner.least_side);
    }
    if history.held.is_empty() {
        return Ok(LocalShadows::default());
    }
    let desc = Desc::new(Format::R32F_ATOMIC, UVec2::splat(history.atlas.side()), Hint::LocalShadowDepth);
    let is_new = frame.kept_image("shadow-atlas", desc).is_none();
    let atlas = frame.image("shadow-atlas", desc)?;
    if is_new {
        frame.clear_image(&atlas, [0.0; 4]);
    }
    history.invalidate(frame, contents, is_new);

    let mut faces = Vec::new();
    for held in history.held.values_mut().filter(|held| held.drawn.is_none()) {
        let view = |face| face_view(held, face, viewpoint, frame.settings.lod.error_px);
        faces.extend((0..held.corners.len()).map(view));
        (held.drawn, held.drawn_as) = (Some(frame.index), Some(held.shadow));
    }
    let depths = Depths::atlas(frame, &atlas, &faces)?;
    let hiz = hiz::of_shadows(frame, "shadow-atlas-hiz", &depths)?;
    let shadows = frame.buffer("local shadows", scene.lights.len() as u32)?;
    if replanned {
        let mut records = vec![LocalShadow::default(); scene.lights.len()];
        history.held.iter().for_each(|(light, held)| records[*light as usize] = held.record());
        frame.write(&shadows, &records)?;
    }
    frame.note(visibility::LOCAL_SHADOWS, &[faces.len() as u32]);
    if faces.is_empty() {
        // Making the lists again whenever a light moves would stall that frame.
        frame.keep_buffers_named(visibility::LOCAL_SHADOWS);
    } else {
        redraw(frame, contents, &faces, (&atlas, &depths, hiz.as_ref()), route, &mut history.capacities)?;
    }
    Ok(LocalShadows { local_shadows: true.into(), shadows: shadows.read(), atlas: atlas.sampled() })
}
