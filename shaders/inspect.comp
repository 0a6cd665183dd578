// Reads any target by its hint: into a buffer as the values that it stands for, or into a small image
// as a picture of them.

#include "lib/decode.glsl"
#include "lib/display.glsl"

vec3 show(vec4 value) {
    switch (p.hint) {
    case HINT_COLOR: return srgb_from_linear(value.rgb);
    case HINT_RADIANCE: case HINT_SCALED_RADIANCE: return show_radiance(value.rgb);
    case HINT_NORMAL: case HINT_SECOND_NORMAL: return show_direction(value.xyz);
    // Near planes differ from light to light, so this shows bands, a band for each doubling of distance.
    case HINT_LOCAL_SHADOW_DEPTH: return vec3(value.a > 0.0 ? 0.6 + 0.35 * sin(log2(value.x) * 2.0) : 0.0);
    case HINT_IDS: return color_of_ids(value.xyz) * value.a;
    case HINT_MOTION: return show_motion(value.xy);
    case HINT_DEPTH: return value.a > 0.0 ? show_metres(value.x, p.hiz_top) : vec3(0.0);
    case HINT_SHADOW_DEPTH: return value.a > 0.0 ? show_shadow_depth(value.x, p.source, p.layer) : vec3(0.0);
    }
    return value.rgb;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.size, pixel)) return;
    ivec2 texel = ivec2((vec2(pixel) + 0.5) * vec2(p.source.size) / vec2(p.size));
    if (p.values.count > 0u && p.size.x == p.source.size.x) texel = pixel + ivec2(0, p.first_row);
    vec4 value = load(p.source, ivec3(min(texel, ivec2(p.source.size) - 1), p.layer));
    value = decode(value, p.hint, metres_from_depth(value.x));
    if (p.as_shown) value = vec4(show(value), 1.0);
    if (p.values.count > 0u) AT(p.values, uint(pixel.y) * p.size.x + uint(pixel.x)) = value;
    else store(p.picture, pixel, value);
}
