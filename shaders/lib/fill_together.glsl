// Filling a subgroup's small triangles together. They are walked in blocks of four by four pixels, and the
// covered pixels are dealt out evenly among the threads. On lavapipe an atomic costs as much for an idle
// thread as for a busy one, and with a triangle to each thread three in four are idle.

#include "lib/walk.glsl"

// A bit for each pixel of a block that the triangle covers, in reading order.
uint coverage(Walk walk, ivec2 block) {
    ivec3 corner = walk.edges + walk.step_x * block.x + walk.step_y * block.y;
    uint outside = 0u;
    [[unroll]] for (int place = 0; place < 16; place++) {
        ivec3 at = corner + walk.step_x * (place & 3) + walk.step_y * (place >> 2);
        outside |= uint(at.x | at.y | at.z) >> 31u << place;
    }
    ivec2 size = clamp(walk.span - block + 1, 0, 4);
    return ~outside & ((1u << size.x) - 1u) * 0x1111u & (1u << 4 * size.y) - 1u;
}

// The place of the set bit that has `rank` others below it.
int place_of(uint bits, int rank) {
    int place = 0;
    [[unroll]] for (int width = 8; width > 0; width >>= 1) {
        int below = bitCount(bits & (1u << place + width) - 1u);
        place += below <= rank ? width : 0;
    }
    return place;
}

// Every thread must call it. The ids of the subgroup's triangles are consecutive.
void fill_together(Drawn drawn, uint id, Walk walk) {
    uint lane = gl_SubgroupInvocationID, lanes = min(gl_SubgroupSize, gl_WorkGroupSize.x);
    for (ivec2 block = ivec2(0); subgroupAny(block.y <= walk.span.y);) {
        uint covered = coverage(walk, block);
        int end = bitCount(covered);
        [[unroll]] for (uint step = 1u; step < gl_WorkGroupSize.x; step *= 2u) {
            int before = subgroupShuffle(end, lane - step & lanes - 1u);
            end += lane >= step ? before : 0;
        }
        int start = end - bitCount(covered), total = subgroupShuffle(end, lanes - 1u);
        vec3 plane = vec3(walk.slope, walk.depth + dot(walk.slope, vec2(block)));
        for (int first = 0; first < total; first += int(lanes)) {
            int fragment = first + int(lane);
            uint owner = 0u;
            [[unroll]] for (uint step = gl_WorkGroupSize.x / 2u; step > 0u; step /= 2u) {
                uint next = min(owner + step, lanes - 1u);
                owner = subgroupShuffle(start, next) <= fragment ? next : owner;
            }
            int place = place_of(subgroupShuffle(covered, owner), fragment - subgroupShuffle(start, owner));
            ivec2 offset = ivec2(place & 3, place >> 2), pixel = subgroupShuffle(walk.first + block, owner) + offset;
            vec2 range = subgroupShuffle(walk.depth_range, owner);
            float depth = clamp(dot(subgroupShuffle(plane, owner), vec3(offset, 1.0)), range.x, range.y);
            if (fragment < total) paint(brush_for(drawn, id - lane + owner), pixel, depth);
        }
        block = block.x + 4 > walk.span.x ? ivec2(0, block.y + 4) : ivec2(block.x + 4, block.y);
    }
}
