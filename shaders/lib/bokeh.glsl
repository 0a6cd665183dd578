// A disc as the sum of two separable complex Gaussians. After Olli Niemitalo, "Circularly symmetric
// convolution and lens blur", whose coefficients these are, and Kleber Garcia, "Circular Separable
// Convolution Depth of Field".

#include "lib/post.glsl"

// On each side of the centre.
const int BOKEH_TAPS = 10;
// The kernel is half way down at 1.1, which is the disc's radius, and has fallen to nothing at 1.2.
const float BOKEH_STEP = 1.2 / 1.1 / float(BOKEH_TAPS);
// How much of each component's real and imaginary part makes the disc.
const vec4 BOKEH_MIX = vec4(0.411259, -0.548794, 0.513282, 4.561110);

// Both components, each as a real and an imaginary part.
vec4 bokeh_kernel(int tap) {
    float x = 1.2 * float(tap) / float(BOKEH_TAPS);
    vec2 size = exp(-vec2(0.886528, 1.960518) * x * x) / float(BOKEH_TAPS), angle = vec2(5.268909, 1.558213) * x * x;
    return size.xxyy * vec4(cos(angle.x), sin(angle.x), cos(angle.y), sin(angle.y));
}

// The radius that a field is blurred by at a half-size pixel, in such pixels. Field 0 is the far one.
// The near one spreads over what lies behind it, so it takes the largest radius within reach.
float field_radius(Sampled radii, Sampled reach, ivec2 pixel, int field) {
    return 0.5 * (field == 0 ? load(radii, pixel).r : filtered(reach, center_uv(radii.size, pixel)).r);
}
