//! The scene's cameras.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use sconce_assets::model;
use sconce_renderer::{Camera, Lens};

use super::motion::posed;
use super::{Item, Spot, Tree};
use crate::document::keys::{FOV, ORTHO_HEIGHT};
use crate::document::{Document, Kind, Record};

/// The position and rotation of a light or camera, whatever scale, shear or mirror lies above it.
pub fn pose(world_from_local: &DAffine3) -> (DVec3, DQuat) {
    let back = world_from_local.z_axis.normalize_or(DVec3::Z);
    let right =
        world_from_local.y_axis.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
    (world_from_local.translation, DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)))
}

impl Record {
    pub fn of_lens(lens: Lens) -> Self {
        Self::from_iter([match lens {
            Lens::Perspective { vertical_fov_rad } => (FOV, vertical_fov_rad.to_degrees().into()),
            Lens::Orthographic { half_height_m } => (ORTHO_HEIGHT, (half_height_m * 2.0).into()),
        }])
    }

    fn lens(&self) -> Lens {
        match self.number(ORTHO_HEIGHT) {
            0.0 => Lens::Perspective { vertical_fov_rad: self.number(FOV).to_radians() as f32 },
            height => Lens::Orthographic { half_height_m: height as f32 * 0.5 },
        }
    }
}

impl Tree {
    pub fn camera_at_rest(&self, item: Item) -> Option<&model::Camera> {
        let (placement, spot) = self.spot(item).filter(|(_, spot)| spot.part.is_none())?;
        let index = placement.source.node(spot.node).camera?;
        posed(&placement.motion.pose.cameras, index).or(placement.source.model.cameras.get(index as usize))
    }

    /// The document's bookmarks, then each model's cameras in the order of its file.
    pub fn cameras(&self, document: &Document) -> Vec<Item> {
        let mut cameras: Vec<Item> = document.of_kind(Kind::Camera).map(|(id, _)| Item::Entry(id)).collect();
        for placement in self.placements() {
            let mut nodes = placement.source.camera_nodes().to_vec();
            nodes.retain(|node| placement.holds(Spot::node(*node)));
            cameras.extend(nodes.into_iter().map(|node| placement.item(Spot::node(node))));
        }
        let mut exists = self.existing(document);
        cameras.retain(|item| exists(*item));
        cameras
    }

    /// The view from an item, down its -Z.
    pub fn camera(&self, document: &Document, item: Item) -> Camera {
        let world_from_local = self.world_from_local(document, item);
        let (position, rotation) = pose(&world_from_local);
        let (at_rest, edits) = (self.camera_at_rest(item), self.edits(document, item));
        // A model's unit scales its cameras' distances; the nodes' own scale does not, as glTF says.
        let unit = self.spot(item).map_or(1.0, |(it, _)| {
            self.world_from_local(document, Item::Entry(it.origin)).y_axis.length() as f32
        });
        let lens = match at_rest {
            Some(camera) if !edits.has(FOV) && !edits.has(ORTHO_HEIGHT) => match camera.lens {
                Lens::Orthographic { half_height_m } => {
                    Lens::Orthographic { half_height_m: half_height_m * unit }
                }
                lens => lens,
            },
            _ => edits.lens(),
        };
        Camera { position, rotation, lens, near_m: at_rest.map(|camera| camera.near_m * unit), section: None }
    }
}
