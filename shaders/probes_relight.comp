// Adds the current sky to each baked probe, and packs it for shading.

#include "lib/environment.glsl"
#include "lib/probe_grid.glsl"

void main() {
    uint probe = p.first_probe + thread_index();
    if (probe >= p.baked.count) return;
    bool has_sky = p.lighting.environment.intensity > 0.0;
    vec3 light[9];
    vec4 sky_seen = vec4(0.0);
    mat4x3 sky = mat4x3(0.0);
    for (int index = 0; index < 9; index++) light[index] = AT(p.baked, probe).harmonics[index].rgb;

    for (uint texel = 0u; texel < PROBE_TEXELS; texel++) {
        uvec2 bits = AT(p.baked, probe).texels[texel];
        vec2 distances = unpackUnorm2x16(bits.x);
        ivec2 pixel = ivec2(probe_corner(probe) + uvec2(texel % PROBE_SIDE, texel / PROBE_SIDE));
        store(p.distances, pixel, vec4(distances.x, sqrt(max(distances.y - distances.x * distances.x, 0.0)), 0.0, 0.0));

        vec4 direction = probe_direction(texel, vec2(0.5));
        float basis[9] = harmonics(direction.xyz), open = unpackUnorm2x16(bits.y).x;
        vec4 linear = vec4(basis[0], basis[1], basis[2], basis[3]);
        // This roughness blurs the sky by about a texel.
        vec3 radiance = has_sky ? environment_blurred(direction.xyz, 0.25) * direction.w : vec3(0.0);
        for (int index = 0; index < 9; index++) light[index] += radiance * (open * basis[index]);
        sky += outerProduct(radiance, linear);
        sky_seen += linear * (open * direction.w);
    }
    for (int index = 0; index < 16; index++) light[index % 4] += AT(p.baked, probe).harmonics[9 + index].rgb * sky[index / 4];

    vec4 offset = AT(p.baked, probe).offset;
    // A probe that has been placed but not yet baked has seen no distance at all.
    bool is_used = offset.w > 0.0 && AT(p.baked, probe).texels[0].x != 0u;
    float unit = max(max3(abs(light[0])), 1e-25), halves[32];
    for (int index = 0; index < 27; index++) halves[index] = clamp(light[index / 3][index % 3] / unit, -1e4, 1e4);
    halves[27] = 0.0;
    for (int index = 0; index < 4; index++) halves[28 + index] = sky_seen[index];
    for (int word = 0; word < 16; word++) AT(p.light, probe)[word / 4][word % 4] = packHalf2x16(vec2(halves[2 * word], halves[2 * word + 1]));
    AT(p.places, probe) = vec4(offset.xyz, is_used ? unit : 0.0);
}
