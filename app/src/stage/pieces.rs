//! The connected pieces of a geometry, and cutting some of them out of it.

use glam::Vec3;
use rustc_hash::FxHashMap;
use sconce_assets::geometry::{Bounds, Geometry, MorphTarget, Uvs};

const NONE: u32 = u32::MAX;

pub struct Pieces {
    of_vertex: Vec<u32>,
    /// The triangle count and the box of each.
    pub each: Vec<(u32, Bounds)>,
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}

impl Pieces {
    /// Vertices in one place are joined, since seams in normals and UVs do not part a piece.
    pub fn find(geometry: &Geometry) -> Self {
        let mut first_at = FxHashMap::default();
        let places = geometry.positions.iter().map(|position| (*position + 0.0).to_array().map(f32::to_bits));
        let mut parents: Vec<u32> =
            places.zip(0..).map(|(place, at)| *first_at.entry(place).or_insert(at)).collect();
        for triangle in geometry.primitives() {
            let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex));
            (parents[b as usize], parents[c as usize]) = (a, a);
        }
        let mut of_root = vec![NONE; parents.len()];
        let mut found: Vec<(u32, Vec3, Vec3)> = Vec::new();
        for triangle in geometry.primitives() {
            let piece = &mut of_root[root(&mut parents, triangle[0]) as usize];
            if *piece == NONE {
                *piece = found.len() as u32;
                found.push((0, Vec3::INFINITY, Vec3::NEG_INFINITY));
            }
            let (count, min, max) = &mut found[*piece as usize];
            *count += 1;
            for position in triangle.map(|vertex| geometry.positions[vertex as usize]) {
                (*min, *max) = (min.min(position), max.max(position));
            }
        }
        Self {
            of_vertex: (0..parents.len() as u32)
                .map(|vertex| of_root[root(&mut parents, vertex) as usize])
                .collect(),
            each: found.into_iter().map(|(count, min, max)| (count, Bounds::between(min, max))).collect(),
        }
    }

    /// `None` for a vertex that only a simplified level has.
    pub fn of_vertex(&self, vertex: u32) -> Option<u32> {
        self.of_vertex.get(vertex as usize).copied().filter(|&piece| piece != NONE)
    }
}

/// The triangles whose vertices all pass `keep`, and which of the whole's vertices it has.
///
/// The hierarchy stays as it is, so this costs one pass where a rebuild would take seconds. A cluster
/// that loses every triangle keeps one of no area.
pub fn subset(whole: &Geometry, keep: impl Fn(u32) -> bool) -> (Geometry, Vec<u32>) {
    let kept: Vec<u32> = (0..whole.positions.len() as u32).filter(|&vertex| keep(vertex)).collect();
    if kept.is_empty() {
        return (Geometry { topology: whole.topology, ..Geometry::default() }, kept);
    }
    let mut renamed = vec![NONE; whole.positions.len()];
    kept.iter().zip(0..).for_each(|(&old, new)| renamed[old as usize] = new);
    let gather_uvs = |uvs: &Uvs| match uvs {
        Uvs::None => Uvs::None,
        Uvs::Packed { values, offset, scale } => {
            Uvs::Packed { values: gather(values, &kept, whole), offset: *offset, scale: *scale }
        }
        Uvs::Float(values) => Uvs::Float(gather(values, &kept, whole)),
    };
    let gather_target = |target: &MorphTarget| MorphTarget {
        positions: gather(&target.positions, &kept, whole),
        normals: gather(&target.normals, &kept, whole),
        tangents: gather(&target.tangents, &kept, whole),
    };
    let positions = gather(&whole.positions, &kept, whole);
    let mut part = Geometry {
        topology: whole.topology,
        bounds: Bounds::around(positions.iter().copied()),
        lod_sphere: whole.lod_sphere,
        primitive_count: whole.primitives().filter(|triangle| keep(triangle[0])).count() as u32,
        positions,
        normals: gather(&whole.normals, &kept, whole),
        tangents: gather(&whole.tangents, &kept, whole),
        uvs: whole.uvs.each_ref().map(gather_uvs),
        colors: gather(&whole.colors, &kept, whole),
        influences: gather(&whole.influences, &kept, whole),
        morph_targets: whole.morph_targets.iter().map(gather_target).collect(),
        clusters: whole.clusters.clone(),
        groups: whole.groups.clone(),
        bundles: whole.bundles.clone(),
        levels: whole.levels.clone(),
        ..Geometry::default()
    };
    for cluster in &mut part.clusters {
        let vertices =
            &whole.cluster_vertices[cluster.first_vertex as usize..][..cluster.vertex_count() as usize];
        let new_name = |corner: &u8| renamed[vertices[usize::from(*corner)] as usize];
        let mut corners: Vec<u8> = whole
            .corners_of(cluster)
            .iter()
            .filter(|triangle| triangle.iter().all(|it| new_name(it) != NONE))
            .flatten()
            .copied()
            .collect();
        let stand_in = corners.first().map_or(0, new_name);
        let vertex_count = if corners.is_empty() { 1 } else { vertices.len() };
        corners.resize(corners.len().max(3), 0);

        cluster.first_vertex = part.cluster_vertices.len() as u32;
        cluster.first_corner = part.cluster_corners.len() as u32;
        cluster.counts = cluster.counts & !0xffff | (corners.len() as u32 / 3) << 8 | vertex_count as u32;
        let names = vertices[..vertex_count].iter().map(|&vertex| renamed[vertex as usize]);
        part.cluster_vertices.extend(names.map(|name| if name == NONE { stand_in } else { name }));
        corners.resize(corners.len().next_multiple_of(4), 0);
        part.cluster_corners.extend(corners);
    }
    (part, kept)
}

/// `values` holds any number of runs of one value for each vertex.
fn gather<T: Copy>(values: &[T], kept: &[u32], whole: &Geometry) -> Vec<T> {
    let runs = values.chunks_exact(whole.positions.len());
    runs.flat_map(|run| kept.iter().map(|&vertex| run[vertex as usize])).collect()
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;
    use sconce_assets::geometry::shapes;

    use super::*;

    #[test]
    fn a_piece_and_the_rest_share_out_the_triangles() {
        let mut source = shapes::sphere(1.0, 48);
        source.append(&shapes::cuboid(Vec3::ONE), Affine3A::from_translation(Vec3::X * 3.0));
        let whole = Geometry::from_source(source);
        let pieces = Pieces::find(&whole);
        assert_eq!(pieces.each.len(), 2);
        let cube = pieces.each.iter().position(|piece| piece.0 == 12).unwrap() as u32;

        let solid = |geometry: &Geometry| geometry.primitives().filter(|it| it[0] != it[1]).count();
        let (piece, _) = subset(&whole, |vertex| pieces.of_vertex(vertex) == Some(cube));
        let (rest, _) = subset(&whole, |vertex| pieces.of_vertex(vertex) != Some(cube));
        assert_eq!((solid(&piece), solid(&rest)), (12, solid(&whole) - 12));
        assert_eq!(piece.bounds.center, Vec3::X * 3.0);
        assert!(rest.bounds.max().x < 1.01);
    }
}
