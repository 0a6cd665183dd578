// Sorts each pixel's list if it was appended to, and finds the farthest and the nearest depth at which the
// pixel is shaded, as a depth pyramid holds them.

#include "lib/visibility.glsl"

#if APPENDED_LAYERS

// Sorts the list, ends it, and leaves the count of what did not fit. Returns its first and last fragments.
u64vec2 ends_of_list(uint index, uint pixels) {
    uint arrived = AT(p.merged, index), count = min(arrived, APPENDED_LAYERS);
    if (arrived > 0u) AT(p.merged, index) = arrived - count;
    if (count < APPENDED_LAYERS) AT(p.layers, index + count * pixels) = 0ul;
    if (count == 0u) return u64vec2(0ul);
    uint64_t list[APPENDED_LAYERS];
    [[unroll]] for (uint layer = 0u; layer < APPENDED_LAYERS; layer++) list[layer] = layer < count ? AT(p.layers, index + layer * pixels) : 0ul;
    if (count == 1u) return u64vec2(list[0]);
    [[unroll]] for (uint sweep = 0u; sweep < APPENDED_LAYERS; sweep++) {
        [[unroll]] for (uint layer = sweep & 1u; layer + 1u < APPENDED_LAYERS; layer += 2u) {
            uint64_t nearer = max(list[layer], list[layer + 1u]);
            list[layer + 1u] = min(list[layer], list[layer + 1u]);
            list[layer] = nearer;
        }
    }
    uint64_t last;
    [[unroll]] for (uint layer = 0u; layer < APPENDED_LAYERS; layer++) {
        if (layer < count) AT(p.layers, index + layer * pixels) = last = list[layer];
    }
    return u64vec2(list[0], last);
}

#else

u64vec2 ends_of_list(uint index, uint pixels) {
    u64vec2 ends = u64vec2(AT(p.layers, index), 0ul);
    for (uint place = index; place < p.layers.count && AT(p.layers, place) != 0ul; place += pixels) ends.y = AT(p.layers, place);
    return ends;
}

#endif

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.range.size, pixel)) return;
    uint index = pixel_index(p.range.size, pixel);
    u64vec2 ends = ends_of_list(index, p.merged.count);
    float opaque = depth_of(AT(p.opaque, index)), nearest = max(opaque, depth_of(ends.x));
    store(p.range, pixel, vec4(opaque > 0.0 ? opaque : nearest > 0.0 ? depth_of(ends.y) : -1.0, nearest, 0.0, 0.0));
}
