//! Where the probes stand.

use std::ops::Range;

use glam::{DVec3, UVec3};

use crate::scene::{Scene, WorldBox};
use crate::settings::Gi;

/// A probe in the middle of each cell of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub bounds: WorldBox,
    pub counts: UVec3,
}

/// Instances are summed up in runs of this many, so that an edit visits only its own.
const RUN: usize = 1024;

/// The box around some instances, their triangles, and the radius of the largest.
#[derive(Clone, Copy)]
struct Extent {
    bounds: WorldBox,
    triangles: u64,
    largest_m: f64,
}

impl Extent {
    const EMPTY: Self = Self { bounds: WorldBox::EMPTY, triangles: 0, largest_m: 0.0 };

    fn and(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.union(other.bounds),
            triangles: self.triangles + other.triangles,
            largest_m: self.largest_m.max(other.largest_m),
        }
    }

    /// Of the instances in a run that are smaller than that.
    fn of_run(scene: &Scene, run: usize, below_m: f64) -> Self {
        let shown = scene.instances[run * RUN..].iter().take(RUN).filter(|instance| !instance.is_hidden());
        let extents = shown.map(|instance| {
            let (bounds, geometry) =
                (scene.instance_bounds(instance), scene.geometries.get(instance.geometry as usize));
            Self {
                bounds,
                triangles: geometry.map_or(0, |it| it.primitive_count.into()),
                largest_m: bounds.radius(),
            }
        });
        extents.filter(|it| it.largest_m < below_m).fold(Self::EMPTY, Self::and)
    }
}

/// The extent of each run of instances, where it is known.
#[derive(Default)]
pub struct Survey {
    runs: Vec<Option<Extent>>,
    /// The geometries' revision, and how many instances there were.
    of: (u64, usize),
}

impl Survey {
    /// Call in every frame.
    pub fn notice_edits(&mut self, scene: &Scene, edited: &[Range<usize>]) {
        let (revision, count) =
            std::mem::replace(&mut self.of, (scene.geometries.revision, scene.instances.len()));
        if revision != self.of.0 || count > self.of.1 {
            self.runs.clear();
        }
        self.runs.resize(self.of.1.div_ceil(RUN), None);
        edited.iter().for_each(|run| self.runs[run.start / RUN..run.end.div_ceil(RUN)].fill(None));
    }

    fn below(&mut self, scene: &Scene, radius_m: f64) -> Extent {
        let extent = |(run, known): (usize, &mut Option<Extent>)| {
            let all = *known.get_or_insert_with(|| Extent::of_run(scene, run, f64::INFINITY));
            if all.largest_m < radius_m { all } else { Extent::of_run(scene, run, radius_m) }
        };
        self.runs.iter_mut().enumerate().map(extent).fold(Extent::EMPTY, Extent::and)
    }
}

/// The scene's box, less a vast and simple ground or backdrop, which would leave few probes for the rest.
fn fit(scene: &Scene, survey: &mut Survey) -> WorldBox {
    let Extent { bounds: whole, triangles: all, .. } = survey.below(scene, f64::INFINITY);
    let Extent { bounds: core, triangles: most, .. } = survey.below(scene, 0.4 * whole.radius());
    // A room's walls are few triangles too, but they are not far from its furniture.
    if 5 * most >= 4 * all && core.radius() < 0.25 * whole.radius() {
        let margin = DVec3::splat(core.radius() * 0.1);
        return WorldBox { min: (core.min - margin).max(whole.min), max: (core.max + margin).min(whole.max) };
    }
    whole
}

impl Grid {
    /// The scene's own volumes and the fitted one, finest first.
    pub fn all(scene: &Scene, survey: &mut Survey, settings: &Gi) -> Vec<Self> {
        let boxes = scene.probe_volumes.iter().copied().chain(settings.fit.then(|| fit(scene, survey)));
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{DAffine3, Vec3};
    use sconce_assets::geometry::{Geometry, shapes};

    use super::*;
    use crate::scene::Instance;

    #[test]
    fn a_fit_that_follows_edits_equals_a_fresh_one_and_leaves_out_the_ground() {
        let (mut scene, mut survey) = (Scene::default(), Survey::default());
        scene.geometries.push(Arc::new(Geometry::from_source(shapes::cuboid(Vec3::ONE))));
        let at = |x: f64| Instance::new(0, 0, DAffine3::from_translation(DVec3::X * x));
        scene.instances.extend((0..3000).map(|index| at(f64::from(index % 10))));
        scene.instances.edit(1500).world_from_local = DAffine3::from_scale(DVec3::new(900.0, 1.0, 900.0));
        let mut fitted = |scene: &Scene, edited: Range<usize>| {
            let mut fresh = Survey::default();
            [&mut survey, &mut fresh].map(|survey| {
                survey.notice_edits(scene, std::slice::from_ref(&edited));
                fit(scene, survey).max.x.round()
            })
        };
        assert_eq!(fitted(&scene, 0..0), [10.0; 2]);
        *scene.instances.edit(2999) = at(20.0);
        assert_eq!(fitted(&scene, 2999..3000), [22.0; 2]);
        scene.instances.truncate(2999);
        assert_eq!(fitted(&scene, 0..0), [10.0; 2]);
    }
}
