// A pixel of the visibility buffer: 25 bits of depth, 7 that break ties, 25 of visible-cluster slot
// and 7 of triangle. The largest value wins. Slots differ from frame to frame, so ties in depth are
// broken by the instance and the cluster, which do not.

// Depths run from 2^-31 to 1, which leaves 5 bits of exponent and 20 of mantissa.
const uint DEPTH_FLOOR = 96u << 23u;

uint tie_breaker(uint instance, uint cluster) { return (instance + cluster * 37u) & 127u; }

uint triangle_id(uint slot, uint triangle) { return slot << 7u | triangle; }
uint slot_of(uint id) { return id >> 7u; }
uint triangle_of(uint id) { return id & 127u; }

uint64_t pack_visibility(float depth, uint tie, uint id) {
    uint bits = floatBitsToUint(clamp(depth, uintBitsToFloat(DEPTH_FLOOR + 8u), 1.0)) - DEPTH_FLOOR;
    return packUint2x32(uvec2(id, (bits >> 3u) << 7u | tie));
}

// 0 where nothing was drawn.
float depth_of(uint64_t visibility) {
    uint high = unpackUint2x32(visibility).y;
    return high == 0u ? 0.0 : uintBitsToFloat(((high >> 7u) << 3u) + DEPTH_FLOOR);
}

uint id_of(uint64_t visibility) { return unpackUint2x32(visibility).x; }

uint pixel_index(uvec2 size, ivec2 pixel) { return uint(pixel.y) * size.x + uint(pixel.x); }
