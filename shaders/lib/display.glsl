// Showing values that are not colours. Results are sRGB-encoded.

#include "lib/color.glsl"
#include "lib/exposure.glsl"
#include "lib/eye.glsl"

vec3 show_direction(vec3 direction) { return direction * 0.5 + 0.5; }

vec3 show_radiance(vec3 radiance) { return srgb_from_linear(radiance * exposure_scale(p.metered_ev)); }

// White at the nearest depth that the camera sees, and dark grey at the farthest.
vec3 show_metres(float metres, Sampled hiz_top) {
    vec2 depths = load(hiz_top, ivec2(0)).xy;
    vec3 range = vec3(metres, metres_from_depth(depths.y), metres_from_depth(abs(depths.x)));
    if (!p.eye.orthographic) range = log2(max(range, 1e-20));
    return vec3(mix(1.0, 0.12, saturate((range.x - range.y) / max(range.z - range.y, 1e-9))));
}

// Grey is at rest; red runs with x and green with y.
vec3 show_motion(vec2 motion_px) { return vec3(0.5 + 0.5 * motion_px / (abs(motion_px) + 4.0), 0.5); }

// A shadow map's depths span the whole scene, of which a cascade sees a thin slice, so this stretches
// the range that a grid of its texels has.
vec3 show_shadow_depth(float depth, Sampled map, uint layer) {
    vec2 range = vec2(HUGE, 0.0);
    for (uint index = 0u; index < 25u; index++) {
        float other = load(map, ivec3((2u * uvec2(index % 5u, index / 5u) + 1u) * map.size / 10u, layer)).x;
        if (other > 0.0) range = vec2(min(range.x, other), max(range.y, other));
    }
    float along = range.y > range.x ? (depth - 0.5 * (range.x + range.y)) / (range.y - range.x) : depth * 2.0 - 1.0;
    return vec3(0.55 + 0.45 * along / (abs(along) + 0.5));
}
