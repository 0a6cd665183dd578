// How much of the sun's light comes through blended and transmissive surfaces. See lib/tint.glsl.

#include "lib/cascades.glsl"
#include "lib/tint.glsl"

// A blended receiver is dimmed by the nearest surface alone, since the sum holds the receiver itself and
// whatever is behind it.
#ifndef SHADES_BLENDED
#define SHADES_BLENDED 0
#endif

// `normal` is the triangle's, on the side that is lit.
vec3 sun_tint(vec3 position, vec3 normal) {
#if TINTED
    float metres = metres_along_view(position);
    uint index = cascade_at(metres);
    if (index == CASCADES) return vec3(1.0);
    uvec2 size = p.lighting.cascades.tint.size;
    Receiver receiver = cascade_receiver(index, position, normal, pixel_size_m(metres), 0.0);
    vec2 coarseness = vec2(p.lighting.cascades.map.size) / vec2(size), at = receiver.texel / coarseness - 0.5;
    if (!inside(size, ivec2(floor(at + 0.5)))) return vec3(1.0);
    vec3 passing = vec3(0.0);
    [[unroll]] for (int tap = 0; tap < 4; tap++) {
        vec2 texel = floor(at) + vec2(tap & 1, tap >> 1), weights = 1.0 - abs(texel - at);
        uvec4 words = AT(p.lighting.cascades.tint.texels, tint_place(size, ivec3(clamp(texel, vec2(0.0), vec2(size) - 1.0), index)));
        uint64_t nearest = packUint2x32(words.xy);
        uvec3 steps = max(nearest_steps(nearest), SHADES_BLENDED != 0 ? uvec3(0u) : sum_steps(packUint2x32(words.zw)));
        bool is_behind = nearest_depth(nearest) > receiver.depth + dot(texel - at, receiver.slope * coarseness);
        passing += (is_behind ? tint_from_steps(steps) : vec3(1.0)) * (weights.x * weights.y);
    }
    return passing;
#else
    return vec3(1.0);
#endif
}
