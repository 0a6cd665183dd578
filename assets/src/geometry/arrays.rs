//! A geometry as a list of byte arrays.

use bytemuck::cast_slice;

use super::Geometry;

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
}
