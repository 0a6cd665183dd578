// Low-discrepancy samples: Sobol's first two dimensions, shuffled and scrambled afresh for each pair.
// Burley, "Practical Hash-based Owen Scrambling".

#include "lib/math.glsl"

struct Random {
    // Which sample of the sequence this is.
    uint index;
    uint seed;
};

uint owen_scramble(uint x, uint seed) {
    x = bitfieldReverse(x) + seed;
    x ^= x * 0x6c50b47cu;
    x ^= x * 0xb82f1e52u;
    x ^= x * 0xc7afe638u;
    x ^= x * 0x8d22f6e6u;
    return bitfieldReverse(x);
}

// Its generator is Pascal's triangle modulo two, which five butterflies multiply by.
uint sobol_second(uint index) {
    index ^= (index & 0xaaaaaaaau) >> 1u;
    index ^= (index & 0xccccccccu) >> 2u;
    index ^= (index & 0xf0f0f0f0u) >> 4u;
    index ^= (index & 0xff00ff00u) >> 8u;
    index ^= index >> 16u;
    return bitfieldReverse(index);
}

vec2 next2(inout Random random) {
    random.seed = hash(random.seed);
    uint index = owen_scramble(random.index, random.seed);
    return vec2(unit_float(owen_scramble(bitfieldReverse(index), random.seed * 0x9e3779b9u)), unit_float(owen_scramble(sobol_second(index), hash(~random.seed))));
}

float next1(inout Random random) { return next2(random).x; }

// For choices too many, or too irregular, to stratify.
uint next_bits(inout Random random) {
    random.seed = hash(random.seed);
    return hash(random.seed ^ hash(random.index));
}

vec3 direction_around(vec3 axis, float cosine, float sine, float turn) {
    return basis_around(axis) * vec3(sine * cos(2.0 * PI * turn), sine * sin(2.0 * PI * turn), cosine);
}

vec3 cosine_direction(vec3 normal, vec2 random) { return direction_around(normal, sqrt(1.0 - random.x), sqrt(random.x), random.y); }

// Evenly within a cone, given as one less the cosine of its half angle.
vec3 cone_direction(vec3 axis, float versine, vec2 random) {
    float v = versine * random.x;
    return direction_around(axis, 1.0 - v, sqrt(v * (2.0 - v)), random.y);
}
