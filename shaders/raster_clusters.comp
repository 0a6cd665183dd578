// The compute rasteriser: a workgroup for each cluster, then a thread for each triangle. Triangles that
// are large or need clipping go on to raster_setup.

#include "lib/fill_together.glsl"
#include "lib/queue.glsl"

shared ivec2 snapped[CLUSTER_VERTICES];
shared float depths[CLUSTER_VERTICES];

// What this thread leaves for `fill_together`.
Walk waiting;

// That makes a brush for each pixel, which is too costly where there are holes or a tint.
bool fills_together(Drawn drawn) {
    return ON_CPU != 0 && INTO_TINT == 0 && !drawn.has_holes && tweaks.raster.method == RASTER_METHOD_AUTO;
}

// Returns whether the triangle is left for raster_setup.
bool draw_triangle(Drawn drawn, uint id) {
    uvec3 corners = triangle_corners(drawn.geometry.cluster_corners, drawn.cluster, triangle_of(id));
    ivec2 a = snapped[corners.x], b = snapped[corners.y], c = snapped[corners.z];
    if (max(a.x, max(b.x, c.x)) == UNSNAPPED) return true;
    ivec2 first, last;
    if (!pixel_bounds(a, b, c, drawn.view, first, last)) return false;
    ivec2 extent = max(a, max(b, c)) - min(a, min(b, c));
    if (max(extent.x, extent.y) > int(LARGEST_SMALL_PX) * PIXEL) return true;

    int area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area == 0 || sign(area) == drawn.culled_sign) return false;
    vec3 z = vec3(depths[corners.x], depths[corners.y], depths[corners.z]);
    bool swap = area < 0;
    Walk walk = walk_of(a, swap ? c : b, swap ? b : c, swap ? z.xzy : z, abs(area), first, last);
    if (fills_together(drawn)) waiting = walk;
    else fill_alone(brush_for(drawn, id), walk);
    return false;
}

void main() {
    if (group_index() >= min(AT(p.clusters, 0).wanted, p.list_capacity)) return;
    uint slot = p.first_slot + group_index();
    Drawn drawn = drawn_in(slot);
    for (uint vertex = local_index(); vertex < vertex_count(drawn.cluster); vertex += gl_WorkGroupSize.x) {
        vec4 clip = clip_vertex(drawn, vertex);
        snapped[vertex] = snap(clip, drawn.view.size);
        depths[vertex] = clip.z / clip.w;
    }
    barrier();

    bool is_surface = (drawn.geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) == 0u;
    uint triangles = triangle_count(drawn.cluster);
#if ON_CPU
    // Threads with no triangle stay, to take their share of the pixels.
    uint turns = (triangles + gl_WorkGroupSize.x - 1u) / gl_WorkGroupSize.x * gl_WorkGroupSize.x;
#else
    uint turns = triangles;
#endif
    for (uint triangle = local_index(); triangle < turns; triangle += gl_WorkGroupSize.x) {
        uint id = triangle_id(slot, triangle);
        waiting = NO_WALK;
        if (triangle < triangles && (!is_surface || draw_triangle(drawn, id))) put(p.large, reserve(p.large, 1u), uvec2(id, 0u));
#if ON_CPU
        if (fills_together(drawn)) fill_together(drawn, id, waiting);
#endif
    }
}
