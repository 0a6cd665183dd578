// Halves the light for bloom. Texels far above white count for less, so that a lone one cannot flicker.

#include "lib/exposed.glsl"

// Below this exposed luminance the average is very nearly a plain one, and so keeps energy.
const float FIREFLY = 64.0;

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 light = exposed(p.light, 2 * pixel + ivec2(i & 1, i >> 1)).rgb;
        sum += vec4(light, 1) / max(luminance(light), FIREFLY);
    }
    store(p.target, pixel, sum / sum.a);
}
