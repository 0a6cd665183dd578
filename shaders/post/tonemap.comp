// Exposure and the display transform.

#include "lib/color.glsl"
#include "lib/exposure.glsl"

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(
        0.842479062, 0.042328242, 0.042375655, 0.078433600, 0.878468636, 0.078433600, 0.079223745, 0.079166127, 0.879142974);
    vec3 x = saturate((log2(max(INSET * color, 1e-10)) + 12.47393) / 16.5);
    x = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(saturate(inverse(INSET) * x), vec3(2.2));
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.picture.size, pixel)) return;
    vec4 radiance = load(p.radiance, pixel);
    vec3 color = radiance.rgb * exposure_scale(p.metered_ev);
    if (tweaks.tonemap.curve == CURVE_AGX) color = agx(color);
    store(p.picture, pixel, vec4(srgb_from_linear(color), tweaks.background.visible ? 1.0 : radiance.a));
}
