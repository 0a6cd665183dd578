//! What the renderer relies on in a cluster hierarchy.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use sconce_assets::geometry::packing::{pack_direction, unpack_direction, unpack_tangent};
use sconce_assets::geometry::*;
use sconce_assets::progress::{Cancelled, Progress};

fn bumpy_sphere(segments: u32) -> Source {
    let mut source = shapes::sphere(1.0, segments);
    for point in &mut source.positions {
        *point *= 1.0 + 0.08 * (point.x * 9.0).sin() * (point.y * 7.0).cos() * (point.z * 11.0).sin();
    }
    source.with_smooth_normals()
}

fn own_error(geometry: &Geometry, cluster: &Cluster) -> f32 {
    geometry.groups.get(cluster.refined as usize).map_or(0.0, |group| group.parent.error)
}

/// The triangles drawn where `fine_enough` says which errors may show.
fn cut(geometry: &Geometry, fine_enough: impl Fn(&LodError) -> bool) -> Vec<[u32; 3]> {
    let passes =
        |group: u32| geometry.groups.get(group as usize).is_none_or(|group| fine_enough(&group.parent));
    let drawn = geometry.clusters.iter().filter(|cluster| passes(cluster.refined) && !passes(cluster.group));
    drawn.flat_map(|cluster| geometry.cluster_primitives(cluster)).collect()
}

fn points(positions: &[Vec3], triangles: impl IntoIterator<Item = [u32; 3]>) -> Vec<[Vec3; 3]> {
    triangles.into_iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize])).collect()
}

fn cut_within(geometry: &Geometry, error: f32) -> Vec<[Vec3; 3]> {
    points(&geometry.positions, cut(geometry, |lod| lod.error <= error))
}

fn key(point: Vec3) -> [u32; 3] {
    (point + 0.0).to_array().map(f32::to_bits)
}

fn open_edges(triangles: &[[Vec3; 3]]) -> usize {
    let mut balance: HashMap<_, i32> = HashMap::new();
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(key)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().filter(|count| **count != 0).count()
}

fn area(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn assert_encloses(outer: &LodError, inner: &LodError) {
    assert!(outer.error >= inner.error && inner.error > 0.0);
    assert!(outer.center.distance(inner.center) + inner.radius <= outer.radius * 1.00001);
}

fn assert_contains(outer: &Bounds, min: Vec3, max: Vec3) {
    let slack = (outer.half_size + outer.center.abs()) * 1e-6;
    assert!((outer.min() - slack).cmple(min).all() && (outer.max() + slack).cmpge(max).all());
}

pub fn assert_contracts(geometry: &Geometry) {
    let children =
        |branch: &Branch| branch.first_child as usize..(branch.first_child + branch.child_count) as usize;
    let mut start = Level::default();
    for (depth, level) in geometry.levels.iter().enumerate() {
        let (mut next_group, mut next_cluster) = (start.group_end, start.cluster_end);
        for bundle in &geometry.bundles[start.bundle_end as usize..level.bundle_end as usize] {
            assert!(bundle.first_child == next_group && bundle.child_count <= BUNDLE_GROUPS);
            assert!(geometry.levels[..=depth].iter().all(|level| level.most_error >= bundle.parent.error));
            assert!(geometry.levels[depth..].iter().all(|level| level.least_error <= bundle.least_error));
            for group in &geometry.groups[children(bundle)] {
                assert!(group.first_child == next_cluster && (1..=32).contains(&group.child_count));
                assert!(bundle.least_error <= group.least_error);
                assert_encloses(&bundle.parent, &group.parent);
                assert_encloses(&LodError { error: f32::MAX, ..geometry.lod_sphere }, &group.parent);
                assert_contains(&bundle.bounds, group.bounds.min(), group.bounds.max());
                for cluster in &geometry.clusters[children(group)] {
                    assert!(cluster.group == next_group && group.least_error <= own_error(geometry, cluster));
                    assert!(cluster.vertex_count() <= CLUSTER_VERTICES);
                    assert!((1..=CLUSTER_TRIANGLES).contains(&cluster.primitive_count()));
                    assert_contains(&group.bounds, cluster.bounds.min(), cluster.bounds.max());
                    let corners = points(&geometry.positions, geometry.cluster_primitives(cluster));
                    corners
                        .as_flattened()
                        .iter()
                        .for_each(|point| assert_contains(&cluster.bounds, *point, *point));
                    if cluster.refined != NO_GROUP {
                        assert_encloses(&group.parent, &geometry.groups[cluster.refined as usize].parent);
                    }
                }
                (next_group, next_cluster) = (next_group + 1, next_cluster + group.child_count);
            }
        }
        assert_eq!((next_group, next_cluster), (level.group_end, level.cluster_end));
        start = *level;
    }
    assert_eq!(start.cluster_end as usize, geometry.clusters.len());
}

#[test]
fn a_closed_mesh_keeps_its_triangles_and_every_cut_is_closed() {
    let source = bumpy_sphere(200);
    let geometry = Geometry::from_source(source.clone());
    assert_contracts(&geometry);

    let canonical = |triangles: Vec<[Vec3; 3]>| {
        let keys =
            triangles.iter().map(|triangle| triangle.map(key)).filter(|[a, b, c]| a != b && b != c && c != a);
        let mut keys: Vec<_> = keys.map(|[a, b, c]| [a, b, c].min([b, c, a]).min([c, a, b])).collect();
        keys.sort_unstable();
        keys
    };
    let original = canonical(points(&source.positions, source.indices.as_chunks().0.iter().copied()));
    assert_eq!(geometry.primitive_count as usize, original.len());
    assert!(canonical(cut_within(&geometry, 0.0)) == original);

    for step in 0..16 {
        let (eye, angle) = (Vec3::new(0.3, 1.2, 0.1), 1e-4 * 2f32.powi(step));
        let seen =
            cut(&geometry, |lod| lod.error / (eye.distance(lod.center) - lod.radius).max(0.01) <= angle);
        assert_eq!(open_edges(&points(&geometry.positions, seen)), 0);
    }
    assert!((4..=40).contains(&cut_within(&geometry, 1e9).len()));
}

#[test]
fn errors_match_the_true_distance_from_a_sphere() {
    let geometry = Geometry::from_source(Source { uvs: Default::default(), ..shapes::sphere(1.0, 160) });
    for error in [0.003, 0.01, 0.03, 0.1] {
        let triangles = cut_within(&geometry, error);
        let samples = triangles
            .iter()
            .flat_map(|&[a, b, c]| [(a + b + c) / 3.0, a.midpoint(b), b.midpoint(c), c.midpoint(a)]);
        let worst = samples.map(|point| 1.0 - point.length()).fold(0.0, f32::max);
        assert!(worst <= error * 1.1 && worst >= error / 3.0, "{worst} at {error}");
    }
}

#[test]
fn a_large_smooth_mesh_is_compact_and_the_same_on_any_number_of_threads() {
    let build = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Geometry::from_source(bumpy_sphere(300)))
    };
    let geometry = build(1);
    assert!(geometry == build(5));
    let triangles: u32 = geometry.clusters.iter().map(Cluster::primitive_count).sum();
    assert!(triangles as usize >= 115 * geometry.clusters.len());
    assert!(geometry.byte_size() <= 24 * geometry.primitive_count as usize);
}

#[test]
fn primitives_of_one_mesh_stay_joined() {
    let whole = bumpy_sphere(100);
    let half = |indices: &[u32]| Source {
        positions: indices.iter().map(|vertex| whole.positions[*vertex as usize]).collect(),
        indices: (0..indices.len() as u32).collect(),
        ..Source::default()
    };
    let (top, bottom) = whole.indices.split_at(whole.indices.len() / 6 * 3);
    let (mut top, mut bottom) = (half(top), half(bottom));
    lock_shared_vertices(&mut [&mut top, &mut bottom]);
    let (top, bottom) = (Geometry::from_source(top), Geometry::from_source(bottom));
    let coarse = cut_within(&top, 1e9);
    assert!(coarse.len() < 300);
    assert_eq!(open_edges(&[coarse, cut_within(&bottom, 0.01)].concat()), 0);
}

#[test]
fn no_triangle_crosses_a_texture_seam() {
    let geometry = Geometry::from_source(bumpy_sphere(128));
    for error in [0.01, 0.03, 0.1] {
        for triangle in cut(&geometry, |lod| lod.error <= error) {
            let [a, b, c] = triangle.map(|vertex| geometry.uvs[0].get(vertex as usize).unwrap().x);
            assert!(a.max(b).max(c) - a.min(b).min(c) < 0.6);
        }
    }
}

#[test]
fn flat_shaded_boxes_simplify_and_keep_their_edges() {
    let mut source = Source::default();
    for [out, right, down] in shapes::CUBE_FACES {
        source.append(
            &shapes::plane(2.0, 32),
            Affine3A::from_cols(right.into(), out.into(), down.into(), out.into()),
        );
    }
    source.uvs = Default::default();
    let geometry = Geometry::from_source(source);
    let triangles = cut(&geometry, |lod| lod.error <= 0.01);
    assert!(triangles.len() <= 128, "{}", triangles.len());
    for (triangle, [a, b, c]) in triangles.iter().zip(points(&geometry.positions, triangles.clone())) {
        let face = (b - a).cross(c - a).normalize();
        assert!(
            triangle
                .iter()
                .all(|vertex| unpack_direction(geometry.normals[*vertex as usize]).dot(face) > 0.99)
        );
    }
}

#[test]
fn foliage_keeps_its_area() {
    let (mut source, mut random) = (Source::default(), fastrand::Rng::with_seed(1));
    for _ in 0..8000 {
        let [place, turn] = [(); 2].map(|()| Vec3::new(random.f32(), random.f32(), random.f32()));
        source.append(
            &shapes::plane(0.02, 1),
            Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn * 6.0), place),
        );
    }
    let geometry = Geometry::from_source(source);
    assert_contracts(&geometry);
    for error in [0.05, 0.1, 0.2, 0.4] {
        let kept = area(&cut_within(&geometry, error)) / (8000.0 * 0.02 * 0.02);
        assert!((0.85..1.15).contains(&kept), "{kept} at {error}");
    }
    assert!(cut_within(&geometry, 0.4).len() < 4000);
}

#[test]
fn a_flat_sheet_keeps_the_vertices_that_its_morph_needs() {
    let mut source = shapes::plane(1.0, 48);
    let positions = source.positions.iter().map(|point| Vec3::Y * 0.1 * (point.x * 30.0).sin()).collect();
    source.morph_targets = vec![MorphTarget { positions, ..MorphTarget::default() }];
    assert!(cut_within(&Geometry::from_source(source), 0.002).len() > 400);
}

#[test]
fn previews_lines_and_points_have_one_level() {
    let source = bumpy_sphere(64);
    let preview = Geometry::preview(&source);
    let [lines, dots] = [Topology::Lines, Topology::Points]
        .map(|topology| Geometry::from_source(Source { topology, ..source.clone() }));
    for (geometry, corners) in [(&preview, 3), (&lines, 2), (&dots, 1)] {
        assert_contracts(geometry);
        assert_eq!(
            (geometry.levels.len(), geometry.primitives().count()),
            (1, source.indices.len() / corners)
        );
    }
    assert!(
        lines.primitives().all(|[_, b, c]| b == c) && dots.primitives().all(|[a, b, c]| a == b && b == c)
    );
}

#[test]
fn attributes_are_packed_without_visible_loss() {
    for direction in shapes::sphere(1.0, 24).normals {
        assert!(unpack_direction(pack_direction(direction)).distance(direction) < 1e-4);
    }
    for (range, packed) in [(1.0, true), (7.9, true), (100.0, false)] {
        let values: Vec<Vec2> =
            (0..=1000).map(|step| Vec2::new(step as f32 * range / 1000.0 - 3.0, 0.5)).collect();
        let uvs = Uvs::new(&values);
        assert_eq!(matches!(uvs, Uvs::Packed { .. }), packed);
        assert!(
            values.iter().enumerate().all(|(at, uv)| uvs.get(at).unwrap().distance(*uv) <= 0.25 / 4096.0)
        );
    }
}

#[test]
fn generated_bitangents_point_up_the_image() {
    let geometry = Geometry::from_source(Source { tangents_from: Some(0), ..shapes::plane(1.0, 2) });
    assert_eq!(geometry.tangents.len(), 9);
    assert!(
        geometry
            .tangents
            .iter()
            .all(|tangent| unpack_tangent(*tangent).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 1e-3))
    );
}

#[test]
fn empty_broken_and_cancelled_sources_end_cleanly() {
    assert!(Geometry::from_source(Source::default()).clusters.is_empty());
    let broken = Source {
        indices: vec![0, 2, 1, 0, 0, 1, 0, 1, 99, 3],
        normals: vec![Vec3::Y],
        ..shapes::plane(1.0, 1)
    };
    let geometry = Geometry::from_source(broken);
    assert_eq!((geometry.primitive_count, geometry.positions.len(), geometry.normals.len()), (1, 3, 0));
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(Geometry::build(bumpy_sphere(32), &progress), Err(Cancelled));
}

#[test]
fn only_watertight_outward_surfaces_are_closed() {
    let closed = |source| Geometry::from_source(source).closed;
    let reversed =
        |source: Source| Source { indices: source.indices.iter().rev().copied().collect(), ..source };
    let with = |mut source: Source, other: Source, offset: Vec3| {
        source.append(&other, Affine3A::from_translation(offset));
        source
    };
    let (cube, ball, sheet) =
        (|| shapes::cuboid(Vec3::ONE), || shapes::sphere(0.1, 8), || shapes::plane(1.0, 2));
    assert!(closed(ball()) && closed(with(cube(), ball(), Vec3::X)));
    assert!(!closed(sheet()) && !closed(with(sheet(), reversed(sheet()), Vec3::ZERO)));
    assert!(!closed(reversed(cube())) && !closed(with(cube(), reversed(ball()), Vec3::X)));
}

#[test]
fn colours_and_textures_on_a_flat_sheet_do_not_slide() {
    let wave = |point: Vec3| (point.x * 12.0).sin() * (point.z * 12.0).sin();
    let plain = shapes::plane(1.0, 96);
    let colors = plain.positions.iter().map(|point| Vec4::splat(f32::from(wave(*point) > 0.0))).collect();
    let warp = |point: Vec3| Vec2::new(point.x + 0.04 * wave(point), point.z);
    let uvs = [plain.positions.iter().copied().map(warp).collect(), Vec::new()];
    let painted = Geometry::from_source(Source { colors, ..plain.clone() });
    let warped = Geometry::from_source(Source { uvs, ..plain });
    let middle = |geometry: &Geometry, triangle: [u32; 3]| {
        points(&geometry.positions, [triangle])[0].iter().sum::<Vec3>() / 3.0
    };

    for error in [0.002, 0.005, 0.01] {
        for triangle in cut(&warped, |lod| lod.error <= error) {
            let uv =
                triangle.iter().filter_map(|vertex| warped.uvs[0].get(*vertex as usize)).sum::<Vec2>() / 3.0;
            let slide = uv.distance(warp(middle(&warped, triangle)));
            assert!(slide <= 1.5 * error, "{slide} at {error}");
        }
        for triangle in cut(&painted, |lod| lod.error <= error) {
            let (shade, side) = (
                triangle.map(|vertex| painted.colors[vertex as usize][0] > 0),
                wave(middle(&painted, triangle)),
            );
            // Only near a border between colours, where the wave is near zero, may a corner differ.
            assert!(side.abs() < 12.0 * (0.01 + error) || shade == [side > 0.0; 3], "{side} at {error}");
        }
    }
    assert!([&painted, &warped].iter().all(|geometry| cut_within(geometry, 0.01).len() < 10_000));
}
