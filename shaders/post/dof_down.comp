// Filters each field along Y, and sums the complex products to a disc.

#include "lib/bokeh.glsl"

// The weights that multiply four parts by a tap of the kernel and mix the products.
vec4 mixed(vec4 kernel) {
    return BOKEH_MIX.xyzw * kernel.xxzz + BOKEH_MIX.yxwz * kernel.yyww * vec4(1, -1, 1, -1);
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    int field = int(gl_GlobalInvocationID.z);
    float radius = field_radius(p.radii, p.reach, pixel, field);
    vec4 sum = vec4(0.0);
    if (radius > 0.25) {
        vec2 uv = center_uv(p.target.size, pixel), stride = vec2(0, radius * BOKEH_STEP / float(p.target.size.y));
        vec4 whole = vec4(0.0);
        for (int tap = -BOKEH_TAPS; tap <= BOKEH_TAPS; tap++) {
            vec4 kernel = bokeh_kernel(tap), weights = mixed(kernel);
            whole += kernel;
            for (int part = 0; part < 4; part++) {
                sum += weights[part] * filtered(p.source, uv + stride * float(tap), 4 * field + part, 0.0);
            }
        }
        sum /= dot(whole, mixed(whole));
    }
    store(p.target, ivec3(pixel, field), sum);
}
