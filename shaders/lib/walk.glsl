// Filling a small triangle by walking the pixels of its bounds.

#include "lib/fragments.glsl"

// Rows at least this wide are cheaper to solve for than to walk.
const int SCANLINE_FROM_PX = 6;

struct Walk {
    // Its first pixel, and how far from there its last is.
    ivec2 first;
    ivec2 span;
    // At the first pixel. One that the triangle covers has none of them negative.
    ivec3 edges;
    ivec3 step_x;
    ivec3 step_y;
    float depth;
    vec2 slope;
    // The farthest and the nearest.
    vec2 depth_range;
};

const Walk NO_WALK = Walk(ivec2(0), ivec2(-1), ivec3(0), ivec3(0), ivec3(0), 0.0, vec2(0.0), vec2(0.0));

// The area must be positive.
Walk walk_of(ivec2 a, ivec2 b, ivec2 c, vec3 z, int area, ivec2 first, ivec2 last) {
    ivec2 start = first * PIXEL + PIXEL / 2;
    ivec3 x = ivec3(a.x, b.x, c.x) - start.x, y = ivec3(a.y, b.y, c.y) - start.y;
    // Each edge function is the weight of the opposite corner, times the area.
    ivec3 edges = x.yzx * y.zxy - y.yzx * x.zxy;
    ivec3 step_x = y.yzx - y.zxy, step_y = x.zxy - x.yzx;
    vec2 rise = (z.yz - z.x) / float(area);
    float depth = z.x + dot(vec2(edges.yz), rise);
    vec2 slope = vec2(dot(vec2(step_x.yz), rise), dot(vec2(step_y.yz), rise)) * float(PIXEL);
    // Whole pixels are all that is ever added, so the bits below cannot change a sign.
    edges = edges + fill_bias(step_x, step_y) >> SUBPIXEL_BITS;
    return Walk(first, last - first, edges, step_x, step_y, depth, slope, vec2(min3(z), max3(z)));
}

void fill_alone(Brush brush, Walk walk) {
    ivec3 row = walk.edges, step_x = walk.step_x;
    ivec2 first = walk.first, last = first + walk.span;
    float row_depth = walk.depth;
    int width = walk.span.x;
    uint method = tweaks.raster.method;
    bool scanline = method == RASTER_METHOD_AUTO ? subgroupAny(width >= SCANLINE_FROM_PX) : method == RASTER_METHOD_SCANLINE;
    vec3 per_step = 1.0 / vec3(step_x);
    for (int py = first.y; py <= last.y; py++, row += walk.step_y, row_depth += walk.slope.y) {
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
            if ((at.x | at.y | at.z) >= 0) paint(brush, ivec2(first.x + px, py), clamp(row_depth + walk.slope.x * float(px), walk.depth_range.x, walk.depth_range.y));
        }
    }
}
