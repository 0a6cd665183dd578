//! Flat instances that may turn to the camera, and whose layers decide between those in one plane.

use glam::{DAffine3, DMat3, DVec3};

use super::Scene;
use crate::{Camera, Lens};

/// How much nearer the viewer each layer lies than the one below it.
const LAYER_M: f64 = 0.0005;

/// Takes over the transform of an instance whose geometry lies in its XY plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub instance: u32,
    pub world_from_local: DAffine3,
    /// Of its rotation it then keeps only the turn within the picture.
    pub faces_camera: bool,
    pub layer: i32,
}

impl Sprite {
    fn placed_for(&self, camera: &Camera) -> DAffine3 {
        let DAffine3 { matrix3: mut basis, translation } = self.world_from_local;
        if self.faces_camera {
            let scale = DVec3::new(basis.x_axis.length(), basis.y_axis.length(), basis.z_axis.length());
            let roll = (basis.x_axis.y * scale.y).atan2(basis.y_axis.y * scale.x);
            basis = DMat3::from_quat(camera.rotation)
                * DMat3::from_rotation_z(roll)
                * DMat3::from_diagonal(scale);
        }
        let to_viewer = match camera.lens {
            Lens::Perspective { .. } => camera.position - translation,
            Lens::Orthographic { .. } => -camera.forward(),
        };
        let normal = basis.x_axis.cross(basis.y_axis).normalize_or_zero();
        let lift = normal * LAYER_M.copysign(normal.dot(to_viewer)) * f64::from(self.layer);
        DAffine3::from_mat3_translation(basis, translation + lift)
    }
}

impl Scene {
    /// Writes the transforms of the sprites' instances, where they differ.
    pub(crate) fn turn_sprites(&mut self, camera: &Camera) {
        for sprite in self.sprites.iter() {
            let placed = sprite.placed_for(camera);
            if self.instances.get(sprite.instance as usize).is_some_and(|it| it.world_from_local != placed)
                && placed.is_finite()
            {
                self.instances.edit(sprite.instance).world_from_local = placed;
            }
        }
    }
}
