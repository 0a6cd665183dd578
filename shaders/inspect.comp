// Reads any target by its hint: into a buffer as the values that it stands for, or into a small image
// as a picture of them.

#include "lib/eye.glsl"
#include "lib/display.glsl"

vec4 decode(vec4 texel) {
    switch (p.hint) {
    case HINT_SCALED_RADIANCE: return vec4(radiance_from_scaled(texel), 1.0);
    case HINT_RED: return vec4(texel.rrr, 1.0);
    case HINT_GREEN: return vec4(texel.ggg, 1.0);
    case HINT_BLUE: return vec4(texel.bbb, 1.0);
    case HINT_NORMAL: return vec4(from_octahedral(texel.xy * 2.0 - 1.0), 1.0);
    case HINT_SECOND_NORMAL: return vec4(from_octahedral(texel.zw * 2.0 - 1.0), 1.0);
    // A pyramid's texel that is not wholly covered hides nothing, and reads as empty.
    case HINT_DEPTH: return texel.x > 0.0 ? vec4(vec3(metres_from_depth(texel.x)), 1.0) : vec4(0.0);
    case HINT_SHADOW_DEPTH: case HINT_LOCAL_SHADOW_DEPTH: return texel.x > 0.0 ? vec4(texel.xxx, 1.0) : vec4(0.0);
    }
    return texel;
}

// A shadow map's depths span the whole scene, of which a cascade sees a thin slice, so this stretches
// the range that a grid of its texels has.
vec3 show_shadow_depth(float depth) {
    vec2 range = vec2(HUGE, 0.0);
    for (uint index = 0u; index < 25u; index++) {
        float other = load(p.source, ivec3((2u * uvec2(index % 5u, index / 5u) + 1u) * p.source.size / 10u, p.layer)).x;
        if (other > 0.0) range = vec2(min(range.x, other), max(range.y, other));
    }
    float along = range.y > range.x ? (depth - 0.5 * (range.x + range.y)) / (range.y - range.x) : depth * 2.0 - 1.0;
    return vec3(0.55 + 0.45 * along / (abs(along) + 0.5));
}

vec3 show(vec4 value) {
    switch (p.hint) {
    case HINT_COLOR: return srgb_from_linear(value.rgb);
    case HINT_RADIANCE: case HINT_SCALED_RADIANCE: return show_radiance(value.rgb);
    case HINT_NORMAL: case HINT_SECOND_NORMAL: return show_direction(value.xyz);
    // Near planes differ from light to light, so this shows bands, a band for each doubling of distance.
    case HINT_LOCAL_SHADOW_DEPTH: return vec3(value.a > 0.0 ? 0.6 + 0.35 * sin(log2(value.x) * 2.0) : 0.0);
    case HINT_MOTION: return show_motion(value.xy);
    case HINT_DEPTH: return value.a > 0.0 ? show_metres(value.x, p.hiz_top) : vec3(0.0);
    case HINT_SHADOW_DEPTH: return value.a > 0.0 ? show_shadow_depth(value.x) : vec3(0.0);
    }
    return value.rgb;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.size, pixel)) return;
    ivec2 texel = ivec2((vec2(pixel) + 0.5) * vec2(p.source.size) / vec2(p.size));
    if (p.values.count > 0u && p.size.x == p.source.size.x) texel = pixel + ivec2(0, p.first_row);
    vec4 value = decode(load(p.source, ivec3(min(texel, ivec2(p.source.size) - 1), p.layer)));
    if (p.values.count > 0u) AT(p.values, uint(pixel.y) * p.size.x + uint(pixel.x)) = value;
    else store(p.picture, pixel, vec4(show(value), 1.0));
}
