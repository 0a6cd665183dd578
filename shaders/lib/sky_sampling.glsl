// Directions towards the environment, by its brightness. See sky_weights.comp.

#include "lib/environment.glsl"
#include "lib/light_sampling.glsl"

const int SKY_WEIGHT_MIPS = 8;

float sky_density(Sampled weights, vec3 direction) {
    vec2 uv = vec2(fract(atan(direction.z, direction.x + 1e-20) / (2.0 * PI)), 0.5 - 0.5 * direction.y);
    float mean = load_mip(weights, ivec3(0), SKY_WEIGHT_MIPS).x;
    return mean > 0.0 ? load_clamped(weights, ivec2(uv * vec2(weights.size))).x / (4.0 * PI * mean) : 0.0;
}

// Picks one of two by weight, and stretches the random number to serve again.
int pick(float first, float second, inout float random) {
    float share = first / max(first + second, 1e-37);
    bool is_first = random < share;
    random = min(is_first ? random / share : (random - share) / max(1.0 - share, 1e-30), 0.999999);
    return is_first ? 0 : 1;
}

// Descends the mips, as in Clarberg et al., "Wavelet Importance Sampling".
Incoming sample_sky(Sampled weights, vec2 random) {
    if (p.lighting.environment.intensity == 0.0) return NO_LIGHT;
    ivec3 texel = ivec3(0);
    for (int mip = SKY_WEIGHT_MIPS - 1; mip >= 0; mip--) {
        texel *= 2;
        vec2 top = vec2(load_mip(weights, texel, mip).x, load_mip(weights, texel + ivec3(1, 0, 0), mip).x);
        vec2 bottom = vec2(load_mip(weights, texel + ivec3(0, 1, 0), mip).x, load_mip(weights, texel + ivec3(1, 1, 0), mip).x);
        int row = pick(top.x + top.y, bottom.x + bottom.y, random.y);
        vec2 pair = row == 0 ? top : bottom;
        texel.xy += ivec2(pick(pair.x, pair.y, random.x), row);
    }
    vec3 direction = equal_area_direction((vec2(texel.xy) + random) / vec2(weights.size));
    float density = load(weights, texel).x / (4.0 * PI * load_mip(weights, ivec3(0), SKY_WEIGHT_MIPS).x);
    return density > 0.0 ? Incoming(direction, FAR, environment_sharp(direction, 1e-6) / density, density) : NO_LIGHT;
}
