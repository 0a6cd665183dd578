// Filters each field along X, into four layers: the real and imaginary parts of two components.

#include "lib/bokeh.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    int field = int(gl_GlobalInvocationID.z);
    float radius = field_radius(p.radii, p.reach, pixel, field), step_px = radius * BOKEH_STEP;
    mat4 parts = mat4(0);
    if (radius > 0.25) {
        vec2 uv = center_uv(p.target.size, pixel), stride = vec2(step_px / float(p.target.size.x), 0);
        // Taps further apart than a pixel read a smaller mip, so that they miss no highlight.
        float lod = max(log2(step_px), 0.0);
        for (int tap = -BOKEH_TAPS; tap <= BOKEH_TAPS; tap++) {
            parts += outerProduct(filtered(p.source, uv + stride * float(tap), field, lod), bokeh_kernel(tap));
        }
    }
    for (int part = 0; part < 4; part++) store(p.target, ivec3(pixel, 4 * field + part), parts[part]);
}
