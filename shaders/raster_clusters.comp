// The compute rasteriser: a workgroup for each cluster, then a thread for each triangle. Triangles that
// are large or need clipping go on to raster_setup.

#include "lib/fragments.glsl"
#include "lib/queue.glsl"

// Rows at least this wide are cheaper to solve for than to walk.
const int SCANLINE_FROM_PX = 6;

shared ivec2 snapped[CLUSTER_VERTICES];
shared float depths[CLUSTER_VERTICES];

void fill_small(Brush brush, ivec2 a, ivec2 b, ivec2 c, vec3 z, int area, ivec2 first, ivec2 last) {
    ivec2 start = first * PIXEL + PIXEL / 2;
    ivec3 x = ivec3(a.x, b.x, c.x) - start.x, y = ivec3(a.y, b.y, c.y) - start.y;
    // Each edge function is the weight of the opposite corner, times the area.
    ivec3 edges = x.yzx * y.zxy - y.yzx * x.zxy;
    ivec3 step_x = y.yzx - y.zxy, step_y = x.zxy - x.yzx;
    vec2 rise = (z.yz - z.x) / float(area);
    float row_depth = z.x + dot(vec2(edges.yz), rise);
    vec2 slope = vec2(dot(vec2(step_x.yz), rise), dot(vec2(step_y.yz), rise)) * float(PIXEL);
    float farthest = min3(z), nearest = max3(z);
    // Whole pixels are all that is ever added, so the bits below cannot change a sign.
    ivec3 row = edges + fill_bias(step_x, step_y) >> SUBPIXEL_BITS;

    int width = last.x - first.x;
    uint method = tweaks.raster.method;
    bool scanline = method == RASTER_METHOD_AUTO ? subgroupAny(width >= SCANLINE_FROM_PX) : method == RASTER_METHOD_SCANLINE;
    vec3 per_step = 1.0 / vec3(step_x);
    for (int py = first.y; py <= last.y; py++, row += step_y, row_depth += slope.y) {
        int from = 0, to = width;
        if (scanline) {
            // Where each edge crosses the row, with a margin for rounding. The exact test follows.
            vec3 crossing = vec3(-row) * per_step;
            from = int(min(max3(mix(vec3(0.0), crossing + 0.99, greaterThan(step_x, ivec3(0)))), float(width + 1)));
            to = int(max(min3(mix(vec3(width), crossing + 0.01, lessThan(step_x, ivec3(0)))), -1.0));
            from = max(from, 0);
            to = min(to, width);
        }
        ivec3 at = row + step_x * from;
        for (int px = from; px <= to; px++, at += step_x) {
            if ((at.x | at.y | at.z) >= 0) paint(brush, ivec2(first.x + px, py), clamp(row_depth + slope.x * float(px), farthest, nearest));
        }
    }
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
    fill_small(brush_for(drawn, id), a, swap ? c : b, swap ? b : c, swap ? z.xzy : z, abs(area), first, last);
    return false;
}

void main() {
    if (group_index() >= min(AT(p.clusters, 0).wanted, p.list_capacity)) return;
    uint slot = p.first_slot + group_index();
    Drawn drawn = drawn_in(slot);
    for (uint vertex = gl_LocalInvocationIndex; vertex < vertex_count(drawn.cluster); vertex += gl_WorkGroupSize.x) {
        vec4 clip = clip_vertex(drawn, vertex);
        snapped[vertex] = snap(clip, drawn.view.size);
        depths[vertex] = clip.z / clip.w;
    }
    barrier();

    bool is_surface = (drawn.geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) == 0u;
    for (uint triangle = gl_LocalInvocationIndex; triangle < triangle_count(drawn.cluster); triangle += gl_WorkGroupSize.x) {
        uint id = triangle_id(slot, triangle);
        if (!is_surface || draw_triangle(drawn, id)) put(p.large, reserve(p.large, 1u), uvec2(id, 0u));
    }
}
