//! The box that fits some geometry best, however it is turned.

use glam::{DMat3, DVec3};

use super::{Item, Stage};

/// Enough to find a shape's axes.
const MOST_POINTS: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub struct OrientedBox {
    pub center: DVec3,
    /// Right-handed, from its longest side to its shortest.
    pub axes: DMat3,
    pub size: DVec3,
}

impl OrientedBox {
    fn along(axes: DMat3, points: &[DVec3]) -> Self {
        let local = points.iter().map(|point| axes.transpose() * *point);
        let (min, max) =
            local.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), it| (min.min(it), max.max(it)));
        let mut sides = [0, 1, 2].map(|axis| ((max - min)[axis], axes.col(axis)));
        sides.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(long, x), (middle, y), (short, _)] = sides;
        Self {
            center: axes * (min + max) * 0.5,
            axes: DMat3::from_cols(x, y, x.cross(y)),
            size: DVec3::new(long, middle, short),
        }
    }

    /// The smallest of the boxes along the world's axes and along the edges of some of the triangles.
    fn around(corners: &[DVec3]) -> Self {
        let mut triangles = corners.as_chunks::<3>().0.to_vec();
        let area = |it: &[DVec3; 3]| (it[1] - it[0]).cross(it[2] - it[0]);
        triangles.sort_by(|a, b| area(b).length_squared().total_cmp(&area(a).length_squared()));
        let edges = triangles
            .iter()
            .take(16)
            .flat_map(|it| (0..3).map(move |at| (it[(at + 1) % 3] - it[at], area(it))));
        let frames = edges.filter_map(|(edge, normal)| {
            let (x, z) = (edge.try_normalize()?, normal.try_normalize()?);
            Some(DMat3::from_cols(x, z.cross(x), z))
        });
        let surface = |it: &Self| it.size.dot(DVec3::new(it.size.y, it.size.z, it.size.x));
        let upright = Self::along(DMat3::IDENTITY, corners);
        frames
            .map(|axes| Self::along(axes, corners))
            .fold(upright, |best, it| if surface(&it) < surface(&best) * 0.98 { it } else { best })
    }
}

impl Stage {
    /// `None` if the items have no geometry.
    pub fn oriented_bounds(&self, items: &[Item]) -> Option<OrientedBox> {
        let instances =
            self.tree.instances(items).into_iter().flatten().map(|at| &self.scene.instances[at as usize]);
        let drawn: Vec<_> =
            instances.filter_map(|it| Some((it, self.scene.geometries.get(it.geometry as usize)?))).collect();
        let drawn = drawn.iter().step_by(drawn.len() / MOST_POINTS + 1);
        let step = drawn.clone().map(|(_, geometry)| geometry.primitive_count as usize * 3).sum::<usize>()
            / MOST_POINTS
            + 1;
        let corners = drawn.flat_map(|(instance, geometry)| {
            let solid = geometry.primitives().filter(|triangle| triangle[0] != triangle[1]).step_by(step);
            solid.flatten().map(|at| {
                instance.world_from_local.transform_point3(geometry.positions[at as usize].as_dvec3())
            })
        });
        let corners: Vec<DVec3> = corners.collect();
        (!corners.is_empty()).then(|| OrientedBox::around(&corners))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_panel_is_measured_along_its_own_sides() {
        let turn = glam::DQuat::from_euler(glam::EulerRot::YXZ, 0.7, 0.4, 0.2);
        let corners = [(0.0, 0.0), (2.0, 0.0), (2.0, 0.5), (0.0, 0.0), (2.0, 0.5), (0.0, 0.5)];
        let fitted = OrientedBox::around(&corners.map(|(x, y)| turn * DVec3::new(x, y, 0.0)));
        assert!(fitted.size.abs_diff_eq(DVec3::new(2.0, 0.5, 0.0), 1e-9), "{fitted:?}");
        assert!(fitted.center.abs_diff_eq(turn * DVec3::new(1.0, 0.25, 0.0), 1e-9));
    }
}
