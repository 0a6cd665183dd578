// Bounce light and sky visibility at a point, from the eight probes around it in `p.lighting.probes`.

#include "lib/probe_grid.glsl"

struct Ambience {
    // Nine harmonics of radiance, three floats each, and in the last vector four of how much sky shows.
    vec4 values[8];
    // How far to trust it: 0 outside the volume.
    float presence;
};

const Ambience NO_AMBIENCE = Ambience(vec4[8](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0)), 0.0);

void add_probe(inout Ambience ambience, uint probe, float unit, float weight) {
    uvec4 words[4] = AT(p.lighting.probes.light, probe);
    [[unroll]] for (int index = 0; index < 8; index++) {
        uvec2 pair = index % 2 == 0 ? words[index / 2].xy : words[index / 2].zw;
        ambience.values[index] += vec4(unpackHalf2x16(pair.x), unpackHalf2x16(pair.y)) * (index < 7 ? weight * unit : weight);
    }
}

// The chance that nothing stands between a probe and a point, by Chebyshev's bound, sharpened.
float probe_visibility(ProbeGrid grid, uint probe, vec3 to_point) {
    Sampled map = p.lighting.probes.distances;
    vec2 texel = clamp((octahedral(to_point + vec3(0.0, 0.0, 1e-20)) * 0.5 + 0.5) * float(PROBE_SIDE), 0.5, float(PROBE_SIDE) - 0.5);
    vec2 known = filtered(map, (vec2(probe_corner(probe)) + texel) / vec2(map.size)).xy;
    float beyond = max(length(to_point) / probe_reach_m(grid) - known.x, 0.0), variance = square(known.y + 0.01);
    return square(square(variance / (variance + beyond * beyond)));
}

Ambience ambience_in(ProbeGrid grid, vec3 position, vec3 normal, vec3 to_viewer) {
    // Towards the viewer there is always room; along the normal there may be an overhang.
    vec3 point = position + (normal * 0.07 + to_viewer * 0.2) * min3(grid.cell_m);
    vec3 place = (point - grid.first) / grid.cell_m, last = vec3(grid.counts - 1u);
    Ambience ambience = NO_AMBIENCE;
    // The outer probes stand half a cell inside the volume. The surfaces that bound it are seen from outside too.
    float outside = max3(max(-place, place - last)) - 0.5;
    bool looks_out = any(greaterThan(max(-place, place - last), vec3(0.5)));
    float presence = saturate(1.0 - outside * 2.0);
    if (presence == 0.0) return ambience;

    place = clamp(place, vec3(0.0), last);
    uvec3 first = min(uvec3(place), grid.counts - 2u);
    vec3 along = place - vec3(first);
    float total = 0.0, seen = 0.0;
    for (uint corner = 0u; corner < 8u; corner++) {
        uvec3 step = uvec3(corner, corner >> 1u, corner >> 2u) & 1u;
        uint probe = probe_index(grid, first + step);
        vec4 own = AT(p.lighting.probes.places, probe);
        vec3 probe_position = grid.first + vec3(first + step) * grid.cell_m + own.xyz, nearness = max(mix(1.0 - along, along, vec3(step)), 0.002);
        float in_front = square(0.5 + 0.5 * dot(normalize_or(probe_position - position, normal), normal)) + 0.02;
        float visibility = own.w > 0.0 ? probe_visibility(grid, probe, point - probe_position) : 0.0;
        float weight = nearness.x * nearness.y * nearness.z * in_front * visibility;
        if (weight > 0.0) add_probe(ambience, probe, own.w, weight);
        total += weight;
        seen = max(seen, visibility);
    }
    if (total < 1e-30) return NO_AMBIENCE;
    [[unroll]] for (int index = 0; index < 8; index++) ambience.values[index] /= total;
    ambience.presence = looks_out ? presence * smoothstep(0.1, 0.6, seen) : 1.0;
    return ambience;
}

// From the finest volume that holds the point, fading into the next at its edge. `normal` is the triangle's.
Ambience ambience_at(vec3 position, vec3 normal, vec3 to_viewer) {
    Ambience sum = NO_AMBIENCE;
    [[dont_unroll]] for (uint volume = 0u; volume < p.lighting.probes.grids.count && sum.presence < 1.0; volume++) {
        Ambience own = ambience_in(AT(p.lighting.probes.grids, volume), position, normal, to_viewer);
        float share = own.presence * (1.0 - sum.presence);
        sum.presence += share;
        [[unroll]] for (int index = 0; index < 8; index++) sum.values[index] = mix(sum.values[index], own.values[index], share / max(sum.presence, 1e-20));
    }
    return sum;
}

// `bands` weighs the three bands.
vec3 ambient_radiance(Ambience ambience, vec3 direction, vec3 bands) {
    float basis[9] = harmonics(direction);
    vec3 sum = vec3(0.0);
    [[unroll]] for (int index = 0; index < 27; index++) sum[index % 3] += ambience.values[index / 4][index % 4] * basis[index / 3] * bands[index < 3 ? 0 : index < 12 ? 1 : 2];
    return max(sum, 0.0);
}

// What a white diffuse surface returns.
vec3 ambient_diffuse(Ambience ambience, vec3 normal) { return ambient_radiance(ambience, normal, vec3(1.0, 2.0 / 3.0, 0.25)); }

// The environment's own reflection where the sky is open that way, and the probes' light where it is not.
vec3 ambient_specular(Ambience ambience, vec3 direction, float roughness, vec3 environment) {
    float basis[9] = harmonics(direction);
    float open = smoothstep(0.2, 0.7, dot(ambience.values[7], vec4(basis[0], basis[1], basis[2], basis[3])));
    return mix(ambient_radiance(ambience, direction, mix(vec3(1.0, 0.85, 0.5), vec3(1.0, 2.0 / 3.0, 0.25), roughness)), environment, open);
}
