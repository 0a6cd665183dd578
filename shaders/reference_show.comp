// Puts the path-traced light in place of the real-time light, or beside it, or shows their difference.

#include "lib/color.glsl"
#include "lib/exposure.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(uvec2(p.radiance.size.x, p.rows), pixel)) return;
    vec4 shown = vec4(load(p.shown, pixel).rgb, load(p.mean, pixel).a), real_time = load(p.radiance, pixel);
    float grey = 0.18 / exposure_scale(p.metered_ev);
    if (tweaks.reference.compare == COMPARISON_WIPE) {
        float past_wipe = float(pixel.x) + 0.5 - tweaks.reference.wipe * float(p.radiance.size.x);
        shown = abs(past_wipe) < 0.75 ? vec4(vec3(8.0 * grey), 1.0) : past_wipe < 0.0 ? real_time : shown;
    } else if (tweaks.reference.compare == COMPARISON_ERROR) {
        // Blue is right, and red is wrong by as much as there is light.
        float error = luminance(abs(real_time.rgb - shown.rgb)) / (luminance(shown.rgb) + 0.02 * grey);
        shown = vec4(linear_from_srgb(heat(error)) * 3.0 * grey, 1.0);
    }
    store(p.radiance, pixel, shown);
}
