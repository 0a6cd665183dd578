// The largest near radius in a tile or, run again on that result, in the tiles around one.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    ivec2 first = pixel * p.stride - p.margin;
    int side = p.stride + 2 * p.margin;
    float largest = 0.0;
    for (int i = 0; i < side * side; i++) largest = max(largest, load_clamped(p.source, first + ivec2(i % side, i / side)).g);
    store(p.target, pixel, vec4(largest));
}
