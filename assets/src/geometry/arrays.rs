//! Checks and measures of a geometry's arrays.

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::{BUNDLE_GROUPS, Branch, CLUSTER_TRIANGLES, CLUSTER_VERTICES, Cluster, Geometry, Level, NO_GROUP};

/// The most clusters in a group.
const GROUP_CLUSTERS: u32 = 32;

impl Geometry {
    /// The memory that its arrays take, on the CPU or the GPU.
    pub fn byte_size(&self) -> usize {
        let attributes = self.attribute_words().into_iter().map(|(words, _)| cast_slice(words));
        let others: [&[u8]; 7] = [
            cast_slice(&self.positions),
            cast_slice(&self.cluster_vertices),
            &self.cluster_corners,
            cast_slice(&self.clusters),
            cast_slice(&self.groups),
            cast_slice(&self.bundles),
            cast_slice(&self.levels),
        ];
        attributes.chain(others).map(<[u8]>::len).sum()
    }

    /// Whether every index in it is in range, so that a GPU can follow them unchecked.
    pub fn is_sound(&self) -> bool {
        let count = self.positions.len();
        let vertices_match = self.influences.len().is_multiple_of(count)
            && self.attribute_words().iter().all(|(words, width)| words.len() == count * width);
        let leads_to = |branch: &Branch, most: u32, children: usize| {
            branch.child_count <= most
                && branch.first_child as usize + branch.child_count as usize <= children
        };
        let ends =
            |level: &Level| [level.bundle_end, level.group_end, level.cluster_end].map(|end| end as usize);
        vertices_match
            && self.levels.last().map_or([0; 3], ends)
                == [self.bundles.len(), self.groups.len(), self.clusters.len()]
            && (0..3).all(|array| self.levels.is_sorted_by_key(|level| ends(level)[array]))
            && self.bundles.iter().all(|bundle| leads_to(bundle, BUNDLE_GROUPS, self.groups.len()))
            && self.groups.iter().all(|group| leads_to(group, GROUP_CLUSTERS, self.clusters.len()))
            && self.clusters.par_iter().with_min_len(256).all(|cluster| self.holds(cluster).unwrap_or(false))
    }

    fn holds(&self, cluster: &Cluster) -> Option<bool> {
        let vertices = self
            .cluster_vertices
            .get(cluster.first_vertex as usize..)?
            .get(..cluster.vertex_count() as usize)?;
        let corners = self
            .cluster_corners
            .get(cluster.first_corner as usize..)?
            .get(..cluster.primitive_count() as usize * 3)?;
        let is_group = |group: u32| (group as usize) < self.groups.len();
        Some(
            cluster.vertex_count() <= CLUSTER_VERTICES
                && cluster.primitive_count() <= CLUSTER_TRIANGLES
                && is_group(cluster.group)
                && (cluster.refined == NO_GROUP || is_group(cluster.refined))
                && (vertices.iter().copied().max()? as usize) < self.positions.len()
                && usize::from(corners.iter().copied().max()?) < vertices.len(),
        )
    }
}
