// Clips each large triangle and cuts it into tiles for raster_tiles. Lines and points are drawn here.

#include "lib/fragments.glsl"
#include "lib/queue.glsl"

// How far inside the near plane, and inside each side of a region of that half size in NDC, a vertex is.
float plane_distance(vec4 clip, int plane, vec2 half_size) {
    float side = (plane & 1) == 0 ? 1.0 : -1.0;
    precise float distance = plane == 0 ? clip.w - clip.z
        : plane < 3 ? clip.w * half_size.x + side * clip.x : clip.w * half_size.y + side * clip.y;
    return distance;
}

// Always from the inner vertex, so that both triangles along an edge get the same point.
vec4 crossing(vec4 inner, float inner_distance, vec4 outer, float outer_distance) {
    precise vec4 point = inner + (outer - inner) * (inner_distance / (inner_distance - outer_distance));
    return point;
}

void emit(Drawn drawn, uint id, vec4 clip_a, vec4 clip_b, vec4 clip_c) {
    uvec2 size = drawn.view.size;
    ivec2 a = snap_inside(clip_a, size), b = snap_inside(clip_b, size), c = snap_inside(clip_c, size);
    int winding = area_sign(a, b, c);
    ivec2 first, last;
    if (winding == 0 || winding == drawn.culled_sign || !pixel_bounds(a, b, c, drawn.view, first, last)) return;

    vec3 z = vec3(clip_a.z / clip_a.w, clip_b.z / clip_b.w, clip_c.z / clip_c.w);
    bool swap = winding < 0;
    uint place = reserve(p.setups, 1u);
    if (place >= p.setups.items.count) return;
    AT(p.triangles, place) = LargeTriangle(
        a, swap ? c : b, swap ? b : c, swap ? z.xzy : z, id, uint(last.x | last.y << 16), pack_corner(drawn.view));

    uvec2 tiles = uvec2(last - first) / TILE_PX + 1u;
    uint tile = reserve(p.tiles, tiles.x * tiles.y);
    for (uint y = 0u; y < tiles.y; y++) {
        for (uint x = 0u; x < tiles.x; x++) {
            uvec2 corner = uvec2(first) + uvec2(x, y) * TILE_PX;
            put(p.tiles, tile++, uvec2(place, corner.x | corner.y << 16u));
        }
    }
}

// Sutherland and Hodgman's algorithm, against the near plane and the guard band.
void clip_triangle(Drawn drawn, uint id, mat3x4 clip) {
    vec4 polygon[8], kept[8];
    polygon[0] = clip[0], polygon[1] = clip[1], polygon[2] = clip[2];
    int count = 3;
    vec2 guard_band = 2.0 * GUARD_BAND_PX / vec2(drawn.view.size);
    bool needs_clipping = false;
    [[unroll]] for (int plane = 0; plane < 5; plane++) {
        vec3 inside_view, inside_band;
        [[unroll]] for (int corner = 0; corner < 3; corner++) {
            inside_view[corner] = plane_distance(clip[corner], plane, vec2(1.0));
            inside_band[corner] = plane_distance(clip[corner], plane, guard_band);
        }
        if (!(max3(inside_view) >= 0.0)) return;
        needs_clipping = needs_clipping || min3(inside_band) < 0.0;
    }
    [[dont_unroll]] for (int plane = 0; needs_clipping && plane < 5 && count > 0; plane++) {
        int kept_count = 0;
        vec4 from = polygon[count - 1];
        for (int index = 0; index < count; index++) {
            vec4 to = polygon[index];
            float from_distance = plane_distance(from, plane, guard_band), to_distance = plane_distance(to, plane, guard_band);
            if (from_distance >= 0.0 != to_distance >= 0.0 && kept_count < 8) {
                kept[kept_count++] = to_distance < 0.0 ? crossing(from, from_distance, to, to_distance) : crossing(to, to_distance, from, from_distance);
            }
            if (to_distance >= 0.0 && kept_count < 8) kept[kept_count++] = to;
            from = to;
        }
        count = kept_count;
        polygon = kept;
    }
    for (int index = 2; index < count; index++) emit(drawn, id, polygon[0], polygon[index - 1], polygon[index]);
}

// One pixel for each step along the longer axis. A point is a line of no length.
void draw_line(Drawn drawn, uint id, vec4 from, vec4 to) {
    vec2 size = vec2(drawn.view.size);
    for (int plane = 0; plane < 5; plane++) {
        vec2 region = 1.0 + 2.0 / size;
        float from_distance = plane_distance(from, plane, region), to_distance = plane_distance(to, plane, region);
        if (from_distance < 0.0 && to_distance < 0.0) return;
        if (from_distance < 0.0) from = crossing(to, to_distance, from, from_distance);
        else if (to_distance < 0.0) to = crossing(from, from_distance, to, to_distance);
    }
    vec3 a = vec3((from.xy / from.w * 0.5 + 0.5) * size, from.z / from.w), b = vec3((to.xy / to.w * 0.5 + 0.5) * size, to.z / to.w);
    vec2 span = abs(b.xy - a.xy);
    vec2 ends = span.x >= span.y ? vec2(a.x, b.x) : vec2(a.y, b.y);
    float first = floor(min(ends.x, ends.y)) + 0.5;
    int steps = min(int(max(ends.x, ends.y) - first + 0.5), int(max(size.x, size.y)) + 2);
    for (int step = 0; step <= steps; step++) {
        vec3 point = mix(a, b, ends.x == ends.y ? 0.0 : saturate((first + float(step) - ends.x) / (ends.y - ends.x)));
        ivec2 pixel = ivec2(floor(point.xy));
        if (inside(drawn.view.size, pixel)) write_fragment(ivec3(0), pixel, line_depth(drawn.view, point.z), drawn.tie, id);
    }
}

// Keeps the part of a line that the section plane does. False if there is none.
bool section_line(Triangle line, inout mat3x4 clip) {
    vec2 distances = (p.target.section.xyz * line.world).xy + p.target.section.w;
    if (max(distances.x, distances.y) < 0.0) return false;
    if (distances.x < 0.0) clip[0] = crossing(clip[1], distances.y, clip[0], distances.x);
    else if (distances.y < 0.0) clip[1] = crossing(clip[0], distances.x, clip[1], distances.y);
    return true;
}

void main() {
    if (thread_index() >= min(AT(p.large.header, 0).wanted, p.large.items.count)) return;
    uint id = AT(p.large.items, thread_index()).x;
    Drawn drawn = drawn_in(slot_of(id));
    Triangle triangle = fetch_triangle(drawn.work, triangle_of(id));
    mat3x4 clip = clip_corners(triangle, drawn.view.clip_from_world);
    if ((drawn.geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) == 0u) clip_triangle(drawn, id, clip);
    else if (DEPTH_ONLY == 0 && section_line(triangle, clip)) draw_line(drawn, id, clip[0], clip[1]);
}
