// Averages the samples of each pixel.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    int factor = int(p.source.size.x / p.target.size.x);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < factor * factor; i++) sum += load(p.source, pixel * factor + ivec2(i % factor, i / factor));
    store(p.target, pixel, sum / float(factor * factor));
}
