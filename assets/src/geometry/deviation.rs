//! How far vertices lie from a surface: a one-sided Hausdorff distance with early exits.

use glam::{Vec3, Vec3A};

use super::spatial::corners;

/// Triangles that share a box. Simplified indices keep their clusters' order, so runs are compact.
const RUN: usize = 16;

/// The greatest distance from any of the positions to the triangles, or `floor` if that is greater.
pub fn deviation(positions: &[Vec3], triangles: &[[u32; 3]], floor: f32) -> f32 {
    let mut kept = vec![false; positions.len()];
    triangles.as_flattened().iter().for_each(|vertex| kept[*vertex as usize] = true);
    let shapes: Vec<[Vec3A; 3]> =
        triangles.iter().map(|triangle| corners(positions, triangle).map(Vec3A::from)).collect();
    let boxes: Vec<_> = shapes.iter().map(|[a, b, c]| (a.min(*b).min(*c), a.max(*b).max(*c))).collect();
    let union =
        |run: &[(Vec3A, Vec3A)]| run.iter().fold(run[0], |all, one| (all.0.min(one.0), all.1.max(one.1)));
    let runs: Vec<_> = boxes.chunks(RUN).map(union).collect();

    let (mut worst, mut last_run) = (floor * floor, 0);
    for (point, _) in positions.iter().zip(kept).filter(|(_, kept)| !kept) {
        let point = Vec3A::from(*point);
        let to_box = |(min, max): (Vec3A, Vec3A)| point.distance_squared(point.max(min).min(max));
        // Most points are settled by some triangle within the worst distance so far, which is the cheaper search.
        let mut nearest = f32::INFINITY;
        'search: for reach in [worst, f32::INFINITY] {
            for run in (last_run..runs.len()).chain(0..last_run) {
                if to_box(runs[run]) > reach.min(nearest) {
                    continue;
                }
                for index in run * RUN..boxes.len().min((run + 1) * RUN) {
                    if to_box(boxes[index]) <= reach.min(nearest) {
                        nearest = nearest.min(distance_squared(point, shapes[index]));
                        if nearest <= worst {
                            last_run = run;
                            break 'search;
                        }
                    }
                }
            }
        }
        worst = worst.max(nearest);
    }
    worst.sqrt()
}

fn distance_squared(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> f32 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    let beside = |from: Vec3A, to: Vec3A| {
        let (edge, offset) = (to - from, point - from);
        if edge.cross(offset).dot(normal) > 0.0 {
            return f32::INFINITY;
        }
        let along = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        offset.distance_squared(edge * along.clamp(0.0, 1.0))
    };
    let to_edge = beside(a, b).min(beside(b, c)).min(beside(c, a));
    if to_edge.is_finite() { to_edge } else { (point - a).dot(normal).powi(2) }
}
