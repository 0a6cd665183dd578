// One round of a probe's bake: a path through each of its texels. The first rounds only move it out of
// walls and away from surfaces.

#define SAMPLES_SKY 0
#include "lib/path.glsl"
#include "lib/probe_grid.glsl"

// Direction and solid angle; then the light along it and how far the first surface is, negative from inside.
shared vec4 directions[PROBE_TEXELS];
shared vec4 lights[PROBE_TEXELS];
// Whether the ray found light on the inside of a two-sided shell, which is then a room and not a solid.
shared bool lit_within[PROBE_TEXELS];
// One sample of the emissive meshes.
shared vec3 emitter_directions[PROBE_TEXELS];
shared vec3 emitter_lights[PROBE_TEXELS];
// Where a path that bounced reached the sky, and what it would bring back.
shared vec3 sky_directions[PROBE_TEXELS];
shared vec3 sky_shares[PROBE_TEXELS];

// Moves a probe out through the nearest face if it is inside a wall, or back from one that it nearly touches.
vec4 placed(vec3 offset, bool may_move) {
    float cell_m = min3(p.grid.cell_m), inside_sr = 0.0, room_sr = 0.0;
    vec4 way_out = vec4(0.0, 0.0, 0.0, FAR), nearest = way_out;
    for (uint texel = 0u; texel < PROBE_TEXELS; texel++) {
        float distance = lights[texel].w;
        if (distance < 0.0 && -distance < 2.0 * probe_reach_m(p.grid)) inside_sr += directions[texel].w;
        if (lit_within[texel]) room_sr += directions[texel].w;
        if (distance < 0.0 && -distance < way_out.w) way_out = vec4(directions[texel].xyz, -distance);
        if (abs(distance) < nearest.w) nearest = vec4(directions[texel].xyz, abs(distance));
    }
    bool buried = inside_sr > 0.6 * 4.0 * PI && room_sr < 0.1 * 4.0 * PI;
    vec3 moved = offset + (buried ? way_out.xyz * (way_out.w + 0.15 * cell_m) : -nearest.xyz * max(0.15 * cell_m - nearest.w, 0.0));
    return vec4(may_move && all(lessThan(abs(moved), 0.48 * p.grid.cell_m)) ? moved : offset, buried ? 0.0 : 1.0);
}

float harmonic(vec3 direction, uint index) {
    float basis[9] = harmonics(direction), value = 0.0;
    [[unroll]] for (uint each = 0u; each < 9u; each++) value += each == index ? basis[each] : 0.0;
    return value;
}

vec3 project(uint index) {
    vec3 sum = vec3(0.0);
    for (uint texel = 0u; texel < PROBE_TEXELS; texel++) {
        vec4 direction = directions[texel];
        if (index < 9u) sum += lights[texel].rgb * (direction.w * harmonic(direction.xyz, index)) + emitter_lights[texel] * harmonic(emitter_directions[texel], index);
        else sum += sky_shares[texel] * (direction.w * harmonic(direction.xyz, (index - 9u) % 4u) * harmonic(sky_directions[texel], (index - 9u) / 4u));
    }
    return sum;
}

void main() {
    uint probe = p.first_probe + gl_WorkGroupID.x, texel = gl_LocalInvocationIndex;
    bool placing = p.round < PLACING_ROUNDS;
    uint round = placing ? 0u : p.round - PLACING_ROUNDS;
    vec4 offset = p.round == 0u ? vec4(0.0) : AT(p.baked, probe).offset;
    if (round > 0u && offset.w == 0.0) return;

    Path path;
    path.random = Random(round, probe * PROBE_TEXELS + texel);
    vec4 direction = probe_direction(texel, next2(path.random));
    path.ray = Ray(probe_home(p.grid, probe) + offset.xyz, direction.xyz, FAR, RAY_SEEN | RAY_CASTS, RAY_NEAREST, 0u);
    path.density = 1.0 / (4.0 * PI);
    path.bounces = placing ? 0u : tweaks.gi.bounces - 1u;
    path.pixel_rad = 0.0;
    Traced traced = follow(path);
    directions[texel] = direction;
    lights[texel] = vec4(traced.direct + traced.indirect, traced.inside ? -traced.distance : traced.distance);
    if (!(max3(lights[texel].rgb) < 1e18) || any(isnan(lights[texel]))) lights[texel].rgb = vec3(0.0);
    lit_within[texel] = traced.inside && traced.two_sided && max3(traced.direct) > 0.0;
    sky_directions[texel] = traced.sky_direction;
    sky_shares[texel] = traced.sky_bounces > 0u && max3(traced.sky_share) < 1e4 ? traced.sky_share : vec3(0.0);

    Incoming incoming = placing ? NO_LIGHT : sample_emitters(path.ray.origin, path.random);
    emitter_directions[texel] = incoming.direction;
    emitter_lights[texel] = vec3(0.0);
    if (incoming.density > 0.0) {
        vec3 passing = transmittance(Ray(path.ray.origin, incoming.direction, incoming.distance * 0.999, path.ray.mask, RAY_ANY, next_bits(path.random)));
        emitter_lights[texel] = incoming.strength * passing * (mis_weight(incoming.density, path.density) / float(PROBE_TEXELS));
    }
    barrier();

    if (texel == PROBE_TEXELS - 1u && round == 0u) AT(p.baked, probe).offset = placed(offset.xyz, placing);
    if (placing) return;
    float share = 1.0 / float(round + 1u), distance = min(traced.distance / probe_reach_m(p.grid), 1.0);
    if (texel < BAKED_HARMONICS) {
        vec3 mean = round == 0u ? vec3(0.0) : AT(p.baked, probe).harmonics[texel].rgb;
        AT(p.baked, probe).harmonics[texel] = vec4(mix(mean, project(texel), share), 0.0);
    }
    uvec2 bits = AT(p.baked, probe).texels[texel];
    vec3 found = vec3(distance, distance * distance, traced.sky_bounces == 0u ? luminance(traced.sky_share) : 0.0);
    found = mix(vec3(unpackUnorm2x16(bits.x), unpackUnorm2x16(bits.y).x), found, share);
    AT(p.baked, probe).texels[texel] = uvec2(packUnorm2x16(found.xy), packUnorm2x16(found.zz));
}
