// Marks each pixel's left and top border where luma steps across it, unless a far stronger step lies beside it.

#include "lib/post.glsl"

const float THRESHOLD = 0.05;

void main() {
    ivec2 pixel;
    if (!this_pixel(p.edges, pixel)) return;
    vec4 before = gather_red(p.luma, pixel - 1);
    vec2 neighbours = before.zy, steps = abs(before.w - neighbours), edges = step(THRESHOLD, steps);
    if (edges != vec2(0.0)) {
        vec2 beyond = vec2(load_clamped(p.luma, pixel - ivec2(2, 0)).r, load_clamped(p.luma, pixel - ivec2(0, 2)).r);
        vec2 around = max(steps, max(abs(neighbours - beyond), abs(before.w - gather_red(p.luma, pixel).yz)));
        edges *= step(max(around.x, around.y), 2.0 * steps);
    }
    store(p.edges, pixel, vec4(edges, 0, 0));
}
