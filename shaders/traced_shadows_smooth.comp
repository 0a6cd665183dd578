// Smooths ray-traced shadows along each surface, no further than the penumbras nearby are wide.

#include "lib/same_surface.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    vec4 center = load(p.source, pixel);
    vec2 radii = vec2(0.0);
    for (int index = 0; index < 25; index++) {
        float radius_px = load_clamped(p.source, pixel + (ivec2(index % 5, index / 5) - 2) * p.stride).a;
        if (radius_px > 0.0) radii += vec2(radius_px, 1.0);
    }
    float radius_px = radii.x / max(radii.y, 1.0);
    if (center.a >= 0.0 && radius_px > 0.5 * float(p.stride)) {
        Guide own = guide_at(pixel);
        vec4 sum = vec4(0.0);
        for (int index = 0; index < 25; index++) {
            ivec2 tap = (ivec2(index % 5, index / 5) - 2) * p.stride, other = clamp(pixel + tap, ivec2(0), ivec2(p.eye.size) - 1);
            vec4 texel = load(p.source, other);
            float distance_px = length(vec2(tap));
            if (texel.a >= 0.0) sum += vec4(texel.rgb, 1.0) * same_surface(own, guide_at(other), distance_px) * exp2(-square(2.0 * distance_px / radius_px));
        }
        if (sum.w > 0.0) center = vec4(sum.rgb / sum.w, radius_px);
    }
    store(p.target, pixel, center);
}
