// Encodes the finished image for the display.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    store(p.target, pixel, encoded(load(p.source, pixel), pixel));
}
