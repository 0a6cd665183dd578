//! Where the probes stand.

use glam::{DVec3, UVec3};

use crate::scene::{Scene, WorldBox};
use crate::settings::Gi;

/// A probe in the middle of each cell of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub bounds: WorldBox,
    pub counts: UVec3,
}

/// The scene's box, less a vast and simple ground or backdrop, which would leave few probes for the rest.
fn fit(scene: &Scene) -> WorldBox {
    let shown = scene.instances.iter().filter(|instance| !instance.is_hidden());
    let triangles = |geometry: u32| {
        scene.geometries.get(geometry as usize).map_or(0.0, |it| f64::from(it.primitive_count))
    };
    let parts: Vec<_> = shown.map(|it| (scene.instance_bounds(it), triangles(it.geometry))).collect();
    let gather = |keep: &dyn Fn(&WorldBox) -> bool| {
        parts
            .iter()
            .filter(|(bounds, _)| keep(bounds))
            .fold((WorldBox::EMPTY, 0.0), |all, one| (all.0.union(one.0), all.1 + one.1))
    };
    let (whole, all) = gather(&|_| true);
    let (core, most) = gather(&|bounds| bounds.radius() < 0.4 * whole.radius());
    // A room's walls are few triangles too, but they are not far from its furniture.
    if most >= 0.8 * all && core.radius() < 0.25 * whole.radius() {
        let margin = DVec3::splat(core.radius() * 0.1);
        return WorldBox { min: (core.min - margin).max(whole.min), max: (core.max + margin).min(whole.max) };
    }
    whole
}

impl Grid {
    /// The scene's own volumes and the fitted one, finest first.
    pub fn all(scene: &Scene, settings: &Gi) -> Vec<Self> {
        let boxes = scene.probe_volumes.iter().copied().chain(settings.fit.then(|| fit(scene)));
        let mut grids: Vec<_> =
            boxes.filter(|it| it.radius().is_normal()).map(|it| Self::new(it, settings)).collect();
        grids.sort_by(|a, b| a.cell_m().element_product().total_cmp(&b.cell_m().element_product()));
        grids
    }

    fn new(bounds: WorldBox, settings: &Gi) -> Self {
        // The finest cubic cells that stay within the number allowed. A flat scene still gets two layers.
        let counts_for = |cell_m: f64| (bounds.size() / cell_m).ceil().max(DVec3::splat(2.0));
        let mut cell_m = bounds.size().max_element() / 2.0;
        while counts_for(cell_m * 0.98).element_product() <= f64::from(settings.probes) {
            cell_m *= 0.98;
        }
        let half_size = bounds.size().max(DVec3::splat(2.0 * cell_m)) * 0.5;
        let bounds = WorldBox { min: bounds.center() - half_size, max: bounds.center() + half_size };
        Self { bounds, counts: counts_for(cell_m).as_uvec3() }
    }

    pub fn count(&self) -> u32 {
        self.counts.element_product()
    }

    pub fn cell_m(&self) -> DVec3 {
        self.bounds.size() / self.counts.as_dvec3()
    }
}
