// The farthest and the nearest depth at which each pixel is shaded, as a depth pyramid holds them.

#include "lib/visibility.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.range.size, pixel)) return;
    uint index = pixel_index(p.range.size, pixel);
    float opaque = depth_of(AT(p.opaque, index)), farthest = opaque > 0.0 ? opaque : 1.0;
    float nearest = max(opaque, depth_of(AT(p.layers, index)));
    for (uint place = index; opaque == 0.0 && place < p.layers.count && AT(p.layers, place) != 0ul; place += p.opaque.count) {
        farthest = depth_of(AT(p.layers, place));
    }
    store(p.range, pixel, vec4(nearest > 0.0 ? farthest : -1.0, nearest, 0.0, 0.0));
}
