// Lays the far field behind the sharp image and the near field over it.

#include "lib/focus.glsl"

// A field's own colour. Where it holds next to nothing, that is not to be trusted.
vec3 over(vec3 behind, vec4 field, float share) {
    return mix(behind, max(field.rgb, 0.0) / max(field.a, 0.01), share * smoothstep(0.01, 0.05, field.a));
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(2 * p.fields.size);
    float radius = confusion_px(pixel);
    vec4 light = exposed(p.light, pixel), near = filtered(p.fields, uv, 1, 0.0);
    light.rgb = over(light.rgb, filtered(p.fields, uv, 0, 0.0), blurred_share(radius));
    // What a near object hides is unknown, so its blur must be opaque by its sharp outline, where it covers half.
    light.rgb = over(light.rgb, near, max(min(2.0 * near.a, 1.0), blurred_share(-radius)));
    store(p.target, pixel, light);
}
