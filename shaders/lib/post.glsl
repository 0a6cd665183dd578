// What the passes that work on finished images share.

#include "lib/color.glsl"

// Whether this thread has a pixel of the target, and which.
bool this_pixel(Storage target, out ivec2 pixel) {
    pixel = thread_pixel();
    return inside(target.size, pixel);
}

vec2 center_uv(uvec2 size, ivec2 pixel) { return (vec2(pixel) + 0.5) / vec2(size); }

// Trilinear, clamped to the edge.
vec4 filtered(Sampled image, vec2 uv, int layer, float mip) {
    return textureLod(LAYERS(image, LINEAR_CLAMP), vec3(uv, layer), mip);
}

// The first channel of the 2x2 pixels that start at this one, in reading order.
vec4 gather_red(Sampled image, ivec2 pixel) {
    return textureGather(LAYERS(image, NEAREST_CLAMP), vec3(vec2(pixel + 1) / vec2(image.size), 0.0)).wzxy;
}

// A premultiplied linear colour as the 8-bit picture stores it.
vec4 encoded(vec4 color, ivec2 pixel) {
    vec3 srgb = srgb_from_linear(color.rgb / max(color.a, 1e-6));
    if (tweaks.grade.dither) {
        // Less than half a step either way, so that a colour that 8 bits hold exactly stays as it is.
        srgb += (fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5) * (0.8 / 255.0);
    }
    return vec4(srgb, color.a);
}
