// Blends the smaller level of bloom into the larger. The weights add up to 1, so no light is made.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec2 uv = center_uv(p.target.size, pixel), reach = 0.5 / vec2(p.source.size);
    vec4 wider = vec4(0.0);
    for (int i = 0; i < 4; i++) wider += 0.25 * filtered(p.source, uv + (2.0 * vec2(i & 1, i >> 1) - 1.0) * reach);
    store(p.target, pixel, mix(load(p.target, pixel), wider, tweaks.bloom.spread));
}
