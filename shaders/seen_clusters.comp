// Counts the clusters that own at least one pixel.

#include "lib/visibility.glsl"

void main() {
    if (thread_index() >= p.visibility.pixels.count) return;
    uint64_t visibility = AT(p.visibility.pixels, thread_index());
    uint slot = slot_of(id_of(visibility)), bit = 1u << (slot & 31u);
    if (depth_of(visibility) == 0.0 || (AT(p.marks, slot >> 5u) & bit) != 0u) return;
    if ((atomicOr(AT(p.marks, slot >> 5u), bit) & bit) == 0u) atomicAdd(AT(p.count, 0), 1u);
}
