// Halves the image into a far and a near field, each premultiplied by how much of the pixel it holds.

#include "lib/focus.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.fields, pixel)) return;
    vec4 far = vec4(0.0), near = vec4(0.0);
    vec2 radii = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 at = 2 * pixel + ivec2(i & 1, i >> 1);
        float radius = confusion_px(at);
        // The filter's lobes add up to several times its input, which must still fit a half float.
        vec4 light = 0.25 * vec4(min(exposed(p.light, at).rgb, BRIGHTEST / 8.0), 1);
        far += light * blurred_share(radius);
        near += light * blurred_share(-radius);
        radii = max(radii, vec2(radius, -radius));
    }
    store(p.fields, ivec3(pixel, 0), far);
    store(p.fields, ivec3(pixel, 1), near);
    store(p.radii, pixel, vec4(radii, 0, 0));
}
