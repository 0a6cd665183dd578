// What all rasterisers share: a visible cluster, the snapping of its vertices, and writing a fragment.

#include "lib/blend_sinks.glsl"
#include "lib/cutout.glsl"
#include "lib/sidedness.glsl"
#include "lib/view_bounds.glsl"
#include "lib/visibility.glsl"

// Fixed-point screen positions have this many bits below the pixel, as hardware's do.
const int SUBPIXEL_BITS = 8;
const int PIXEL = 1 << SUBPIXEL_BITS;
// How far from the middle of the view a vertex may lie before its triangle is clipped.
const float GUARD_BAND_PX = 16000.0;
// The x of a vertex that needs clipping.
const int UNSNAPPED = 1 << 30;

struct Drawn {
    Work work;
    CullView view;
    Placement placement;
    GeometryData geometry;
    Cluster cluster;
    // The sign of the area of a triangle that is not drawn, or 0 if both sides are.
    int culled_sign;
    bool mirrored;
    bool has_holes;
    uint tie;
};

Drawn drawn_in(uint slot) {
    Drawn drawn;
    drawn.work = unpack_work(AT(p.visible, slot));
    drawn.view = AT(p.views, drawn.work.view);
    InstanceData instance = INSTANCE(drawn.work.instance);
    MaterialData material = MATERIAL(instance.material);
    drawn.placement = placement_of(instance);
    drawn.geometry = GEOMETRY(instance.geometry);
    drawn.cluster = AT(drawn.geometry.clusters, drawn.work.index);
    drawn.mirrored = (instance.flags & INSTANCE_MIRRORED) != 0u;
    // With y down, a front face has a negative area.
    drawn.culled_sign = draws_back_faces(drawn.view.flags, drawn.geometry.flags, material) ? 0 : drawn.mirrored ? -1 : 1;
    drawn.has_holes = has_holes(material.flags);
    drawn.tie = tie_breaker(drawn.work.instance, drawn.work.index);
    return drawn;
}

vec4 clip_vertex(Drawn drawn, uint vertex) {
    uint index = AT(drawn.geometry.cluster_vertices, drawn.cluster.first_vertex + vertex);
    return to_clip(drawn.view.clip_from_world, to_world(drawn.placement, AT(drawn.geometry.positions, index)));
}

ivec2 snap_inside(vec4 clip, uvec2 size) {
    precise vec2 half_size = vec2(size) * float(PIXEL / 2);
    precise vec2 position = clip.xy * (1.0 / clip.w) * half_size;
    return ivec2(roundEven(position)) + ivec2(size) * (PIXEL / 2);
}

ivec2 snap(vec4 clip, uvec2 size) {
    precise vec2 reach = abs(clip.xy) * vec2(size) * (0.5 / GUARD_BAND_PX);
    return clip.z <= clip.w && max(reach.x, reach.y) < clip.w ? snap_inside(clip, size) : ivec2(UNSNAPPED);
}

// A position that hardware will round as `snap` did, so that its triangles meet compute's without gaps.
vec4 presnapped(vec4 clip, ivec2 snapped, uvec2 size) {
    if (snapped.x == UNSNAPPED) return clip;
    return vec4(vec2(snapped - ivec2(size) * (PIXEL / 2)) / (vec2(size) * float(PIXEL / 2)) * clip.w, clip.zw);
}

// The first and last pixel centres within a triangle's bounds and the view. False if there are none.
bool pixel_bounds(ivec2 a, ivec2 b, ivec2 c, CullView view, out ivec2 first, out ivec2 last) {
    ivec4 needed = needed_pixels(view);
    first = max(min(a, min(b, c)) + (PIXEL / 2 - 1) >> SUBPIXEL_BITS, needed.xy);
    last = min(max(a, max(b, c)) - PIXEL / 2 >> SUBPIXEL_BITS, needed.zw);
    return all(lessThanEqual(first, last));
}

// The sign of the area of a triangle of any size.
int area_sign(ivec2 a, ivec2 b, ivec2 c) {
    int64_t area = int64_t(b.x - a.x) * int64_t(c.y - a.y) - int64_t(b.y - a.y) * int64_t(c.x - a.x);
    return area < 0l ? -1 : int(area > 0l);
}

// Where a view lies in its target: its first pixel and its layer, in 31 bits.
uint pack_corner(CullView view) { return view.corner.x | view.corner.y << 14u | view.layer << 28u; }
ivec3 unpack_corner(uint bits) { return ivec3(bits & 0x3fffu, bits >> 14u & 0x3fffu, bits >> 28u & 7u); }

// `corner` is the view's first pixel in the target, and its layer.
void write_fragment(ivec3 corner, ivec2 pixel, float depth, uint tie, uint id) {
#if INTO_LAYERS
    add_layer(pixel, depth, tie, id);
#elif INTO_TINT
    add_tint(ivec3(pixel, corner.z), depth, tint_at(id, pixel));
#elif DEPTH_ONLY
    store_max(p.target.depth, corner + ivec3(pixel, 0), max(depth, 0.0));
#else
    atomicMax(AT(p.target.visibility, pixel_index(p.target.size, pixel)), pack_visibility(depth, tie, id));
    if (COUNTS_FRAGMENTS != 0) atomicAdd(AT(p.target.fragments, pixel_index(p.target.size, pixel)), 1u);
#endif
}
