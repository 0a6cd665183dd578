// The largest near radius in a tile or, run again on that result, in the tiles whose blur reaches one.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    ivec2 first = pixel * p.stride - p.margin;
    int side = p.stride + 2 * p.margin;
    float largest = 0.0;
    for (int i = 0; i < side * side; i++) {
        ivec2 offset = ivec2(i % side, i / side);
        float radius = load_clamped(p.source, first + offset).g;
        // A tile and a half of slack covers the tile's own width, and filtering between tiles.
        float gap_px = (length(vec2(offset - p.margin)) - 1.5) * p.texel_px;
        if (p.margin == 0 || radius >= gap_px) largest = max(largest, radius);
    }
    store(p.target, pixel, vec4(largest));
}
