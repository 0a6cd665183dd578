// Up to six mips of a depth pyramid. A texel's x is the farthest depth drawn under it, negated if any
// pixel there is empty, so that it hides nothing; y is the nearest. Nothing drawn at all is (-1, 0).

#include "lib/view_bounds.glsl"
#include "lib/visibility.glsl"

shared vec2 tile[16][16];

vec2 combine(vec2 a, vec2 b, vec2 c, vec2 d) {
    float farthest = min(min(abs(a.x), abs(b.x)), min(abs(c.x), abs(d.x)));
    bool has_gap = min(min(a.x, b.x), min(c.x, d.x)) < 0.0;
    return vec2(has_gap ? -farthest : farthest, max(max(a.y, b.y), max(c.y, d.y)));
}

vec2 from_depth(float depth) { return vec2(depth > 0.0 ? depth : -1.0, depth); }

// Repeating the last row and column changes neither extreme.
vec2 read_source(ivec2 pixel) {
    pixel = min(pixel, ivec2(p.size) - 1);
    if (SOURCE == SOURCE_VISIBILITY) return from_depth(depth_of(AT(p.visibility, pixel_index(p.size, pixel))));
    vec2 texel = load(p.image, ivec3(pixel, gl_WorkGroupID.z)).xy;
    return SOURCE == SOURCE_PYRAMID ? texel : from_depth(texel.x);
}

void write_mip(uint mip, ivec2 texel, vec2 value) {
    if (inside(p.mips[mip].size, texel)) store(p.mips[mip], ivec3(texel, gl_WorkGroupID.z), vec4(value, 0.0, 0.0));
}

void main() {
    if (SOURCE == SOURCE_ATLAS && group_index() >= p.blocks.count) return;
    ivec2 block = SOURCE == SOURCE_ATLAS ? ivec2(AT(p.blocks, group_index())) : ivec2(gl_WorkGroupID.xy);
    // What is left from earlier frames where nothing is needed now can only make coarser mips hide less.
    if (p.views.count > 0u) {
        ivec4 needed = needed_pixels(AT(p.views, gl_WorkGroupID.z)) >> 6;
        if (any(lessThan(block, needed.xy)) || any(greaterThan(block, needed.zw))) return;
    }
    ivec2 thread = ivec2(gl_LocalInvocationID.xy), place = block * 16 + thread;
    vec2 quad[4];
    [[unroll]] for (int index = 0; index < 4; index++) {
        ivec2 texel = place * 2 + ivec2(index & 1, index >> 1);
        ivec2 pixel = texel * 2;
        quad[index] = combine(read_source(pixel), read_source(pixel + ivec2(1, 0)), read_source(pixel + ivec2(0, 1)), read_source(pixel + 1));
        write_mip(0u, texel, quad[index]);
    }
    vec2 value = combine(quad[0], quad[1], quad[2], quad[3]);
    write_mip(1u, place, value);
    tile[thread.y][thread.x] = value;

    // Each step leaves its results where their top-left sources were.
    [[unroll]] for (int mip = 2; mip < 6; mip++) {
        barrier();
        int side = 32 >> mip, step = 1 << (mip - 2), index = int(gl_LocalInvocationIndex);
        if (index < side * side) {
            ivec2 texel = ivec2(index % side, index / side), at = texel * 2 * step;
            value = combine(tile[at.y][at.x], tile[at.y][at.x + step], tile[at.y + step][at.x], tile[at.y + step][at.x + step]);
            tile[at.y][at.x] = value;
            write_mip(uint(mip), block * side + texel, value);
        }
    }
}
