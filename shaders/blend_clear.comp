// Empties the last frame's lists of blended fragments. Each ends at its first empty place.

void main() {
    uint index = thread_index(), pixels = p.merged.count;
    if (index >= pixels) return;
    uint place = index;
    for (; place < p.layers.count && AT(p.layers, place) != 0ul; place += pixels) AT(p.layers, place) = 0ul;
    if (place >= p.layers.count) AT(p.merged, index) = 0u;
}
