// The editor's selection outline and grid, over the finished picture.

#include "lib/color.glsl"
#include "lib/visible.glsl"

const vec3 OUTLINE = vec3(0.96, 0.67, 0.3);
const vec3 AXES[3] = vec3[](vec3(0.93, 0.36, 0.38), vec3(0.53, 0.78, 0.3), vec3(0.33, 0.58, 0.96));

// The scene may have been drawn larger than the picture.
vec2 in_scene(vec2 point_px) { return point_px * vec2(p.eye.size) / vec2(p.target.size); }

uint index_at(vec2 point_px) { return pixel_index(p.eye.size, clamp(ivec2(in_scene(point_px)), ivec2(0), ivec2(p.eye.size) - 1)); }

uint64_t seen_at(vec2 point_px) { return AT(p.visibility.pixels, index_at(point_px)); }

bool shows_selected(Visibility layer, vec2 point_px) {
    uint64_t seen = layer.pixels.count > 0u ? AT(layer.pixels, index_at(point_px)) : 0ul;
    return seen != 0ul && (INSTANCE(unpack_work(AT(layer.clusters, slot_of(id_of(seen)))).instance).flags & INSTANCE_SELECTED) != 0u;
}

float selected(vec2 point_px) { return float(shows_selected(p.visibility, point_px) || shows_selected(p.blended, point_px)); }

// How much of the line that straddles the selection's edge covers a point.
float outline(vec2 point_px) {
    float inside = selected(point_px), unlike = 0.0;
    for (int tap = 0; tap < 8; tap++) {
        float angle = float(tap) * PI / 4.0;
        unlike += abs(selected(point_px + vec2(cos(angle), sin(angle)) * max(p.outline_px * 0.5, 1.0)) - inside);
    }
    return saturate(unlike / 2.5);
}

// Where the ray through a point meets the plane through the origin across an axis, and how far off that is.
vec4 on_plane(vec2 point_px, int axis) {
    vec3 from = position_at(in_scene(point_px), 0.0), along = position_at(in_scene(point_px), 1.0) - from;
    float metres = (p.world_origin - from)[axis] / along[axis];
    return vec4(from + along * metres - p.world_origin, metres);
}

vec3 with_grid(vec3 color, vec2 point_px) {
    vec3 facing = abs(p.eye.basis[2]);
    int normal = p.eye.orthographic && facing.y < 1e-3 ? (facing.x > facing.z ? 0 : 2) : 1;
    vec4 here = on_plane(point_px, normal);
    float depth = depth_of(seen_at(point_px));
    // A floor that lies in the plane shows the grid, and does not fight with it.
    bool hidden = depth > 0.0 && here.w > metres_from_depth(depth) + 2e-3 * abs(here.w) + pixel_size_m(here.w);
    if (hidden || !(abs(here.w) < HUGE) || (!p.eye.orthographic && here.w <= 0.0)) return color;

    vec3 per_px = abs(on_plane(point_px + vec2(1, 0), normal) - here).xyz + abs(on_plane(point_px + vec2(0, 1), normal) - here).xyz;
    per_px = max(per_px, 1e-20);
    // Three powers of ten at once, each fading in as its lines move apart.
    float level = log2(pixel_size_m(here.w) * 12.0) / log2(10.0), strength = 0.0;
    for (int step = 0; step < 3; step++) {
        float cell = pow(10.0, floor(level) + float(step));
        vec3 lines = saturate(1.0 - abs(fract(here.xyz / cell - 0.5) - 0.5) * cell / per_px) * smoothstep(3.0, 30.0, cell / per_px);
        lines[normal] = 0.0;
        strength = max(strength, max(lines.x, max(lines.y, lines.z)) * saturate((float(step) + 1.0 - fract(level)) / 2.5));
    }
    float fade = p.eye.orthographic ? 1.0 : smoothstep(0.0, 0.12, abs(towards_eye(here.xyz + p.world_origin).y));
    color = mix(color, vec3(color.g > 0.55 ? 0.2 : 0.85), strength * fade * 0.45);
    for (int axis = 0; axis < 3; axis++) {
        int across = 3 - axis - normal;
        if (axis != normal) color = mix(color, AXES[axis], saturate(1.2 - abs(here[across]) / per_px[across]) * fade * 0.8);
    }
    return color;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.target.size, pixel)) return;
    vec4 texel = load(p.source, pixel);
    vec3 color = srgb_from_linear(texel.rgb);
    if (p.grid) color = with_grid(color, vec2(pixel) + 0.5);
    if (p.outline_px > 0.0) color = mix(color, OUTLINE, outline(vec2(pixel) + 0.5));
    store(p.target, pixel, vec4(color, texel.a));
}
