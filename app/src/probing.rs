//! The renderer's probe of a pixel, in the scene's own names.

use glam::{DVec3, Vec3};
use sconce_renderer::{Cause, Opaque, Probe};
use serde::Serialize;

use crate::command::Session;
use crate::stage::{Item, Spot};

#[derive(Clone, Debug, Serialize)]
pub struct Share {
    pub name: String,
    pub radiance: Vec3,
    pub shadow: f32,
    #[serde(skip)]
    pub light: Option<Item>,
}

/// The names and the place are of the nearest surface, and are `None` where there is none.
#[derive(Clone, Debug, Serialize)]
pub struct Probed {
    pub node: Option<String>,
    pub material: Option<String>,
    pub cluster: Option<u32>,
    /// Within the cluster.
    pub triangle: Option<u32>,
    pub position: Option<DVec3>,
    /// The opaque surface, which may lie behind that one.
    pub surface: Option<Opaque>,
    pub radiance: Vec3,
    /// The lights from the brightest, then the rest.
    pub contributions: Vec<Share>,
}

impl Probed {
    pub fn new(session: &Session, probe: Probe) -> Self {
        let (stage, hit) = (session.stage(), probe.hit);
        let lights: rustc_hash::FxHashMap<u32, Item> =
            stage.lights(session.document()).map(|it| (it.1, it.0)).collect();
        let named = |it: &sconce_renderer::Contribution| {
            let (name, light) = match it.cause {
                Cause::Light(index) => ("default sun", lights.get(&index).copied()),
                Cause::Environment => ("environment", None),
                Cause::Bounce => ("bounce", None),
                Cause::Emission => ("emission", None),
                Cause::Background => ("background", None),
                Cause::Reflections => ("reflections", None),
                Cause::Blended => ("blended layers", None),
            };
            let name = light.map_or(name.into(), |light| session.item_name(light));
            Share { name, radiance: it.radiance, shadow: it.shadow, light }
        };
        let mut contributions: Vec<_> = probe.contributions.iter().map(named).collect();
        let rank = |it: &Share| it.light.map_or(-1.0, |_| it.radiance.element_sum());
        contributions.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let part = hit.and_then(|hit| stage.item_of(hit.instance));
        let node = part
            .and_then(|part| session.tree().spot(part))
            .map(|(model, spot)| model.item(Spot::node(spot.node)));
        Self {
            node: node.map(|node| session.item_name(node)),
            material: part
                .and_then(|part| stage.material_of(part))
                .map(|material| session.item_name(material)),
            cluster: hit.map(|hit| hit.cluster),
            triangle: hit.map(|hit| hit.triangle),
            position: hit.map(|hit| hit.position),
            surface: probe.opaque,
            radiance: probe.radiance,
            contributions,
        }
    }
}
