// Halves one level of bloom, with a 6x6 binomial filter read as nine bilinear taps.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec2 uv = center_uv(p.target.size, pixel), reach = (5.0 / 3.0) / vec2(p.source.size);
    const float WEIGHTS[3] = {6.0 / 32.0, 20.0 / 32.0, 6.0 / 32.0};
    vec4 sum = vec4(0.0);
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) sum += WEIGHTS[x] * WEIGHTS[y] * filtered(p.source, uv + vec2(x - 1, y - 1) * reach);
    }
    store(p.target, pixel, sum);
}
