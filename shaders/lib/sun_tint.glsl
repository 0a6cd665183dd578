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
    uvec2 size = p.lighting.cascades.map.size;
    Receiver receiver = cascade_receiver(index, position, normal, pixel_size_m(metres), 0.0);
    vec2 at = (receiver.texel - 0.5) / float(TINT_TEXEL_PX), middle = round(at);
    vec3 passing = vec3(0.0);
    [[dont_unroll]] for (int tap = 0; tap < 9; tap++) {
        ivec2 texel = ivec2(middle) + ivec2(tap % 3, tap / 3) - 1;
        // A quadratic B-spline.
        vec2 gap = abs(vec2(texel) - at), weights = mix(0.5 * (1.5 - gap) * (1.5 - gap), 0.75 - gap * gap, lessThan(gap, vec2(0.5)));
        uvec3 steps = uvec3(0u);
        if (inside(tint_size(size), texel)) {
            uint place = tint_place(size, ivec3(texel, index));
            uint64_t nearest = AT(p.lighting.cascades.tint.words, place);
            if (nearest_depth(nearest) > receiver.depth + dot(vec2(texel) - at, receiver.slope) * float(TINT_TEXEL_PX)) {
                steps = max(nearest_steps(nearest), SHADES_BLENDED != 0 ? steps : sum_steps(AT(p.lighting.cascades.tint.words, place + 1u)));
            }
        }
        passing += tint_from_steps(steps) * (weights.x * weights.y);
    }
    return passing;
#else
    return vec3(1.0);
#endif
}
