// Adds a frame to the running mean of a still view.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.mean, pixel)) return;
    vec4 color = load(p.source, pixel);
    store(p.mean, pixel, p.share < 1.0 ? mix(load(p.mean, pixel), color, p.share) : color);
}
