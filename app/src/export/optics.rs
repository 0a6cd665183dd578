//! Lights and cameras.

use std::f32::consts::FRAC_PI_2;

use sconce_assets::light::{Light, LightKind};
use sconce_assets::model::Camera;
use serde_json::{Value, json};

use super::Export;
use super::nodes::set_extension;
use crate::document::keys::{FOV, ORTHO_HEIGHT};
use crate::stage::{Class, Item, lights};

impl Export<'_> {
    /// Whether an item is the sun that any file with no lights gets anyway.
    pub(super) fn is_only_default_sun(&self, item: Item) -> bool {
        let document = self.session.document();
        matches!(item, Item::Entry(id) if document.get(id) == Some(&lights::default_sun()))
            && self.session.stage().lights(document).take(2).count() == 1
    }

    /// Gives a node the light that its item now has, if that is not the file's.
    pub(super) fn write_light(&mut self, item: Item, node: &mut Value) {
        let Some(mut light) = self.session.stage().light(self.session.document(), item) else { return };
        let at_rest = self.session.tree().light_at_rest(item);
        let unnamed = |light: &Light| Light { name: String::new(), shadows: None, ..light.clone() };
        let is_punctual =
            matches!(light.kind, LightKind::Sun { .. } | LightKind::Point | LightKind::Spot { .. });
        if is_punctual && at_rest.is_some_and(|it| unnamed(it) == unnamed(&light)) {
            return;
        }
        let peak = light.color.max_element().max(1.0);
        (light.color, light.intensity) = (light.color / peak, light.intensity * peak);
        let kind = match light.kind {
            LightKind::Spot { inner_rad, outer_rad } => {
                LightKind::Spot { inner_rad: inner_rad.min(outer_rad * 0.999), outer_rad }
            }
            LightKind::Rect { .. } => LightKind::Spot { inner_rad: 0.6, outer_rad: FRAC_PI_2 - 1e-6 },
            sun @ LightKind::Sun { .. } => sun,
            _ => LightKind::Point,
        };
        light.range_m.take_if(|_| matches!(kind, LightKind::Sun { .. }));
        let shines = light.intensity > 0.0;
        self.area_lights += usize::from(shines && !is_punctual);
        let index = shines.then(|| self.package.add_light(&Light { kind, ..light }));
        set_extension(node, "KHR_lights_punctual", index.map(|index| json!({ "light": index })));
    }

    /// Gives a node the camera that its item now has, if that is not the file's.
    pub(super) fn write_camera(&mut self, item: Item, node: &mut Value) {
        let (document, tree) = (self.session.document(), self.session.tree());
        let (edits, at_rest) = (tree.edits(document, item), tree.camera_at_rest(item));
        if tree.class(document, item) != Class::Camera
            || (at_rest.is_some() && !edits.has(FOV) && !edits.has(ORTHO_HEIGHT))
        {
            return;
        }
        let view = tree.camera(document, item);
        let near_m = view.near_m.unwrap_or_else(|| {
            let radius_m = self.radius_m.get_or_insert_with(|| self.session.stage().scene.bounds().radius());
            (*radius_m as f32 * 1e-3).clamp(1e-6, 0.05)
        });
        let camera = Camera {
            name: self.session.item_name(item),
            lens: view.lens,
            near_m,
            far_m: at_rest.and_then(|it| it.far_m),
        };
        node["camera"] = json!(self.package.add_camera(&camera));
    }
}
