//! The scene on the GPU. A frame uploads only what changed, and leaves geometry and textures to the uploader.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::batches::CullBox;
use super::casters::CasterChanges;
use super::deform::Deformer;
use super::geometries::{Geometries, GeometryData};
use super::instances::{INSTANCE_BLENDS, INSTANCE_TINTS, InstanceData, Instances};
use super::lights::Lights;
use super::materials::{BindingData, MaterialData, Materials, needs_own_anisotropy};
use super::sky::ShownSky;
use super::{Environment, LightData, LightSummary, Scene, WorldBox};
use crate::Result;
use crate::frame::{Frame, Image, Read, Uploader};
use crate::shader::{Variant, params};

params! {
    /// What shaders know as `p.scene`. Geometry and textures, which they reach through these, are
    /// never written after [`Frame::publish`].
    pub struct SceneData {
        /// Shaders work relative to this point, the camera's position.
        origin_high: Vec3,
        origin_low: Vec3,
        pub instances: Read<InstanceData>,
        previous_instances: Read<InstanceData>,
        instance_boxes: Read<CullBox>,
        pub batch_boxes: Read<CullBox>,
        geometries: Read<GeometryData>,
        materials: Read<MaterialData>,
        bindings: Read<BindingData>,
        pub lights: Read<LightData>,
        light_planes: Read<Vec4>,
        any_moved: bool,
        own_anisotropy: Variant,
    }
}

/// The scene as passes see it.
#[derive(Clone)]
pub struct Contents {
    pub data: SceneData,
    pub bounds: WorldBox,
    /// The camera's position.
    pub origin: DVec3,
    /// Whether all geometry and textures have arrived, and a count of the frames in which any did.
    pub is_complete: bool,
    pub uploads: u64,
    /// The runs of instances that this frame uploaded.
    pub edited_instances: Vec<std::ops::Range<usize>>,
    pub lights: Arc<LightSummary>,
    /// The scene's, with the sky before it until a new map has arrived.
    pub environment: Environment,
    pub sky_map: Option<Image>,
    pub caster_changes: CasterChanges,
    /// Whether anything that the camera or a light sees has moved, come or gone.
    pub surfaces_changed: bool,
    pub most_groups: usize,
    pub has_lines: bool,
    pub has_cutouts: bool,
    pub has_lobes: bool,
    pub has_glass: bool,
    /// Whether anything see-through shows to the camera, and to lights.
    pub has_blended: bool,
    pub has_tinting: bool,
}

/// Two floats whose sum is the position to 48 bits.
pub fn split(position: DVec3) -> (Vec3, Vec3) {
    let high = position.as_vec3();
    (high, (position - high.as_dvec3()).as_vec3())
}

pub struct Resident {
    pub scene_id: u64,
    geometries: Geometries,
    deformer: Deformer,
    materials: Materials,
    instances: Instances,
    lights: Lights,
    sky: ShownSky,
    uploads: u64,
    /// Last, so that dropping the others has cancelled the uploads that it would wait for.
    uploader: Uploader,
}

impl Resident {
    pub fn new(frame: &Frame, scene: &mut Scene) -> Result<Self> {
        scene.geometries.forget_uploads();
        scene.images.forget_uploads();
        scene.materials.forget_uploads();
        scene.instances.forget_uploads();
        scene.lights.forget_uploads();
        scene.postures.table.forget_uploads();
        Ok(Self {
            scene_id: scene.id(),
            geometries: Geometries::new(frame)?,
            deformer: Deformer::default(),
            materials: Materials::new(frame)?,
            instances: Instances::new(frame)?,
            lights: Lights::new(frame)?,
            sky: ShownSky::new(),
            uploads: 0,
            uploader: Uploader::new(frame.gpu),
        })
    }

    pub fn update(&mut self, frame: &mut Frame, scene: &mut Scene, origin: DVec3) -> Result<Contents> {
        let geometries = self.geometries.update(frame, &mut scene.geometries, &mut self.uploader)?;
        self.deformer.update(
            frame,
            scene,
            &mut self.geometries,
            geometries.reshaped || geometries.uploaded,
        )?;
        let restyled = self.materials.update(frame, scene, &mut self.uploader)?;
        if self.materials.take_regrouped() || geometries.reshaped {
            scene.instances.forget_uploads();
        }
        let mut caster_changes = CasterChanges::default();
        self.instances.update(frame, scene, &mut caster_changes)?;
        if restyled {
            self.instances.casters.update_materials(scene, self.materials.is_complete(), &mut caster_changes);
        }
        if geometries.uploaded {
            caster_changes.add_everywhere();
        }
        let new_slides = self.lights.update(frame, &mut scene.lights, &mut self.uploader)?;
        let new_sky = self.sky.update(frame, &scene.environment.sky, &mut self.uploader)?;
        if geometries.uploaded || restyled || new_slides || new_sky {
            frame.publish();
        }
        self.uploads += u64::from(geometries.uploaded || restyled);
        let is_complete = self.geometries.is_complete()
            && self.materials.is_complete()
            && self.lights.is_complete
            && self.sky.is_complete();
        if !is_complete {
            frame.mark_incomplete();
        }

        let (origin_high, origin_low) = split(origin);
        let data = SceneData {
            origin_high,
            origin_low,
            instances: self.instances.records.buffer().read(),
            previous_instances: self.instances.previous.buffer().read(),
            instance_boxes: self.instances.batches.instance_boxes.buffer().read(),
            batch_boxes: self.instances.batches.boxes.buffer().read(),
            geometries: self.geometries.records.buffer().read(),
            materials: self.materials.records.buffer().read(),
            bindings: self.materials.bindings.buffer().read(),
            lights: self.lights.records.buffer().read(),
            light_planes: self.lights.planes.buffer().read(),
            own_anisotropy: needs_own_anisotropy(frame).into(),
            any_moved: self.instances.any_moved(),
        };
        Ok(Contents {
            data,
            origin,
            is_complete,
            uploads: self.uploads,
            edited_instances: self.instances.moved.clone(),
            bounds: self.instances.batches.bounds,
            lights: self.lights.summary.clone(),
            environment: Environment { sky: self.sky.sky.clone(), ..scene.environment },
            sky_map: self.sky.map.clone(),
            surfaces_changed: self.instances.any_moved() || !caster_changes.is_empty(),
            caster_changes,
            most_groups: self.geometries.most_groups,
            has_lines: self.geometries.has_lines,
            has_cutouts: self.materials.has_cutouts(),
            has_lobes: self.materials.has_lobes(),
            has_glass: self.materials.has_glass(),
            has_blended: self.instances.batches.shown_to & INSTANCE_BLENDS != 0,
            has_tinting: self.instances.batches.shown_to & INSTANCE_TINTS != 0,
        })
    }
}
