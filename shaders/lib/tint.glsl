// The map of what blended and transmissive surfaces take from the sun's light. It is smaller than the
// cascades, and has two words for each texel: the surface nearest the sun, with its depth, and the sum of all
// that lie before the first opaque one. Both count stops of light, so they add.

#include "lib/math.glsl"

const float TINT_STEPS_PER_STOP = 100.0;

uvec3 tint_steps(vec3 passing) { return uvec3(clamp(-log2(max(passing, 1e-9)) * TINT_STEPS_PER_STOP + 0.5, 0.0, 1023.0)); }
vec3 tint_from_steps(uvec3 steps) { return exp2(vec3(steps) / -TINT_STEPS_PER_STOP); }

uint tint_place(uvec2 size, ivec3 texel) { return (uint(texel.z) * size.y + uint(texel.y)) * size.x + uint(texel.x); }

uint64_t pack_nearest(float depth, uvec3 steps) { return packUint2x32(uvec2(steps.r | steps.g << 10u | steps.b << 20u, floatBitsToUint(max(depth, 0.0)))); }
float nearest_depth(uint64_t nearest) { return uintBitsToFloat(unpackUint2x32(nearest).y); }
uvec3 nearest_steps(uint64_t nearest) { return uvec3(uint(nearest)) >> uvec3(0u, 10u, 20u) & 1023u; }

uint64_t pack_sum(uvec3 steps) { return uint64_t(steps.r) | uint64_t(steps.g) << 21u | uint64_t(steps.b) << 42u; }
uvec3 sum_steps(uint64_t sum) { return uvec3(uint(sum), uint(sum >> 21u), uint(sum >> 42u)) & 0x1fffffu; }
