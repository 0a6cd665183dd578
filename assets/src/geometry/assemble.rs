//! Lays finished levels out as the arrays of a [`Geometry`].

use super::hierarchy::{Group, Levels};
use super::spatial::{self, enclose};
use super::{BUNDLE_GROUPS, Bounds, Branch, Cluster, Geometry, Level, LodError, NO_GROUP};

/// Adds the clusters to a geometry that has only vertices, and keeps those that they use.
pub fn geometry(mut geometry: Geometry, mut levels: Levels) -> Geometry {
    levels.retain(|groups| !groups.is_empty());
    let drafts = || levels.iter().flatten().flat_map(|group| &group.clusters);
    geometry.cluster_vertices.reserve_exact(drafts().map(|draft| draft.vertices.len()).sum());
    geometry.cluster_corners.reserve_exact(drafts().map(|draft| draft.corners.len()).sum());

    let mut first_serial: usize = levels.iter().map(Vec::len).sum();
    let mut index_of_serial = vec![0; first_serial];
    for (depth, groups) in levels.into_iter().enumerate().rev() {
        first_serial -= groups.len();
        let (first_group, first_bundle) = (geometry.groups.len(), geometry.bundles.len());
        let centers = groups.iter().map(|group| group.parent.center).collect();
        for index in spatial::order(centers, BUNDLE_GROUPS as usize, 0.5) {
            index_of_serial[first_serial + index as usize] = geometry.groups.len() as u32;
            push_group(&mut geometry, &groups[index as usize], depth as u32);
        }
        let runs = geometry.groups[first_group..].chunks(BUNDLE_GROUPS as usize);
        let firsts = (first_group as u32..).step_by(BUNDLE_GROUPS as usize);
        geometry.bundles.extend(runs.zip(firsts).map(|(groups, first)| bundle(groups, first)));
        let all = bundle(&geometry.bundles[first_bundle..], 0);
        let coarser = geometry.levels.last().map_or(f32::MAX, |level| level.least_error);
        geometry.levels.push(Level {
            most_error: all.parent.error,
            least_error: all.least_error.min(coarser),
            bundle_end: geometry.bundles.len() as u32,
            group_end: geometry.groups.len() as u32,
            cluster_end: geometry.clusters.len() as u32,
        });
    }
    for level in (1..geometry.levels.len()).rev() {
        let finer = geometry.levels[level].most_error;
        geometry.levels[level - 1].most_error = geometry.levels[level - 1].most_error.max(finer);
    }
    for cluster in &mut geometry.clusters {
        match cluster.refined {
            NO_GROUP => geometry.primitive_count += cluster.primitive_count(),
            serial => cluster.refined = index_of_serial[serial as usize],
        }
    }
    geometry.lod_sphere =
        LodError { error: 0.0, ..enclose(geometry.groups.iter().map(|group| group.parent)) };
    geometry.bounds = Bounds::enclosing(geometry.bundles.iter().map(|bundle| bundle.bounds));
    order_vertices_by_first_use(&mut geometry);
    geometry
}

/// By how many 256ths a sphere about the box's centre can be smaller than the one through its corners.
fn sphere_slack(geometry: &Geometry, bounds: Bounds, vertices: &[u32]) -> u32 {
    let distance_squared =
        |vertex: &u32| geometry.positions[*vertex as usize].distance_squared(bounds.center);
    let share = (vertices.iter().map(distance_squared).fold(0.0, f32::max)
        / bounds.half_size.length_squared())
    .sqrt();
    (((0.999 - share) * 256.0) as u32).min(255)
}

fn push_group(geometry: &mut Geometry, group: &Group, depth: u32) {
    let first_child = geometry.clusters.len() as u32;
    for draft in &group.clusters {
        // Deformed clusters get new boxes, which the sphere would not follow.
        let slack =
            if geometry.is_deformed() { 0 } else { sphere_slack(geometry, draft.bounds, &draft.vertices) };
        geometry.clusters.push(Cluster {
            bounds: draft.bounds,
            cone: draft.cone,
            first_vertex: geometry.cluster_vertices.len() as u32,
            first_corner: geometry.cluster_corners.len() as u32,
            counts: draft.vertices.len() as u32
                | (draft.triangle_count() as u32) << 8
                | depth << 16
                | slack << 24,
            group: geometry.groups.len() as u32,
            refined: draft.refined,
        });
        geometry.cluster_vertices.extend(&draft.vertices);
        geometry.cluster_corners.extend(&draft.corners);
    }
    geometry.groups.push(Branch {
        bounds: Bounds::enclosing(group.clusters.iter().map(|draft| draft.bounds)),
        parent: group.parent,
        least_error: group.clusters.iter().map(|draft| draft.lod.error).fold(f32::MAX, f32::min),
        first_child,
        child_count: group.clusters.len() as u32,
    });
}

fn bundle(children: &[Branch], first_child: u32) -> Branch {
    Branch {
        bounds: Bounds::enclosing(children.iter().map(|child| child.bounds)),
        parent: enclose(children.iter().map(|child| child.parent)),
        least_error: children.iter().map(|child| child.least_error).fold(f32::MAX, f32::min),
        first_child,
        child_count: children.len() as u32,
    }
}

/// Coarse levels come first, so a distant instance reads only the start of each array.
fn order_vertices_by_first_use(geometry: &mut Geometry) {
    let mut renumbered = vec![u32::MAX; geometry.positions.len()];
    let mut chosen = Vec::with_capacity(renumbered.len());
    for vertex in &mut geometry.cluster_vertices {
        let number = &mut renumbered[*vertex as usize];
        if *number == u32::MAX {
            *number = chosen.len() as u32;
            chosen.push(*vertex);
        }
        *vertex = *number;
    }
    geometry.keep_vertices(&chosen);
}
