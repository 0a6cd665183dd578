//! The scene's cameras, and the view that frames a box.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use sconce_assets::model;
use sconce_renderer::scene::WorldBox;
use sconce_renderer::{Camera, Lens};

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

/// Moves a camera, without turning it, to where a box just fits its view. Also returns how far the
/// middle of the box then is. `aspect` is width over height.
pub fn frame(camera: Camera, bounds: WorldBox, aspect: f64) -> (Camera, f64) {
    const MARGIN: f64 = 1.12;
    let half = if bounds.radius() > 0.0 { bounds.size() * 0.5 } else { DVec3::ONE };
    let corners = (0..8).map(|bits| {
        let signs = DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
        camera.rotation.inverse() * (half * signs)
    });
    let height = |corner: DVec3| corner.y.abs().max(corner.x.abs() / aspect) * MARGIN;
    let (lens, distance) = match camera.lens {
        Lens::Perspective { vertical_fov_rad } => {
            let slope = f64::from(vertical_fov_rad * 0.5).tan();
            (
                camera.lens,
                corners
                    .map(|corner| corner.z + height(corner) / slope)
                    .fold(half.length() * MARGIN, f64::max),
            )
        }
        Lens::Orthographic { .. } => {
            let half_height_m = corners.map(height).fold(half.length() * 1e-3, f64::max) as f32;
            (Lens::Orthographic { half_height_m }, half.length() * 3.0)
        }
    };
    (
        Camera { position: bounds.center() - camera.forward() * distance, lens, near_m: None, ..camera },
        distance,
    )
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
        placement.source.model.cameras.get(placement.source.node(spot.node).camera? as usize)
    }

    /// The document's bookmarks, then each model's cameras in the order of its file.
    pub fn cameras(&self, document: &Document) -> Vec<Item> {
        let mut cameras: Vec<Item> = document.of_kind(Kind::Camera).map(|(id, _)| Item::Entry(id)).collect();
        for placement in self.placements() {
            let mut nodes = placement.source.camera_nodes().to_vec();
            nodes.retain(|node| placement.holds(Spot::node(*node)));
            cameras.extend(nodes.into_iter().map(|node| placement.item(Spot::node(node))));
        }
        cameras.retain(|item| self.exists(document, *item));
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
