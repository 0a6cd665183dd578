// Something to cull or draw in one view, in 64 bits.

struct Work {
    uint instance;
    // A batch, a place in batch order, a bundle, a group or a cluster.
    uint index;
    uint view;
    // For the indirect rasteriser: draw the back faces.
    bool reversed;
};

uvec2 pack_work(Work work) {
    return uvec2(work.instance | work.view << 24u, work.index | (work.view >> 8u) << 26u | uint(work.reversed) << 31u);
}

Work unpack_work(uvec2 bits) {
    return Work(bits.x & 0xffffffu, bits.y & 0x3ffffffu, bits.x >> 24u | (bits.y >> 26u & 31u) << 8u, bits.y >> 31u != 0u);
}
