// Finds the viewed surface's least and greatest values, and counts those that are not ordinary.

#include "lib/sheet.glsl"

void main() {
    bool is_depth = p.sheet.hint == HINT_DEPTH || p.sheet.hint == HINT_SHADOW_DEPTH || p.sheet.hint == HINT_LOCAL_SHADOW_DEPTH;
    uvec4 least = uvec4(0u), most = uvec4(0u);
    uvec3 counts = uvec3(0u);
    uint last_invalid = 0u;
    [[dont_unroll]] for (uint row = 0u; row < MEASURED_ROWS; row++) {
        ivec2 texel = thread_pixel() * ivec2(1, MEASURED_ROWS) + ivec2(0, row);
        vec4 value;
        if (!read_sheet(p.sheet, texel, value) || (is_depth && value.a == 0.0)) continue;
        uvec4 bits = floatBitsToUint(value), magnitude = bits & 0x7fffffffu;
        uvec4 ordered = mix(bits | 0x80000000u, ~bits, notEqual(bits, magnitude));
        bvec4 finite = lessThan(magnitude, uvec4(0x7f800000u));
        least = max(least, mix(uvec4(0u), ~ordered, finite));
        most = max(most, mix(uvec4(0u), ordered, finite));
        counts += uvec3(any(isnan(value)), any(isinf(value)), any(lessThan(value, vec4(0.0))));
        if (!all(finite)) last_invalid = uint(texel.y << 16 | texel.x);
    }
    least = subgroupMax(least);
    most = subgroupMax(most);
    counts = subgroupAdd(counts);
    last_invalid = subgroupMax(last_invalid);
    if (!subgroupElect()) return;
    [[unroll]] for (int channel = 0; channel < 4; channel++) {
        atomicMax(AT(p.extremes, 0).least[channel], least[channel]);
        atomicMax(AT(p.extremes, 0).most[channel], most[channel]);
    }
    if (counts == uvec3(0u)) return;
    atomicAdd(AT(p.extremes, 0).nan, counts.x);
    atomicAdd(AT(p.extremes, 0).infinite, counts.y);
    atomicAdd(AT(p.extremes, 0).negative, counts.z);
    atomicMax(AT(p.extremes, 0).last_invalid, last_invalid);
}
