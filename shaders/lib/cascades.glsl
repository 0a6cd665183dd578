// The sun's shadow, from `p.lighting.cascades`.

#include "lib/eye.glsl"
#include "lib/shadow_filter.glsl"

// CASCADES if the point lies beyond them all.
uint cascade_at(float metres) {
    uint index = 0u;
    [[unroll]] for (uint cascade = 0u; cascade < CASCADES; cascade++) index += uint(metres > AT(p.lighting.cascades.fits, cascade).end_m);
    return index;
}

Receiver cascade_receiver(uint index, vec3 position, vec3 normal, float pixel_m, float sun_radius_rad) {
    Cascade cascade = AT(p.lighting.cascades.fits, index);
    Sampled map = p.lighting.cascades.map;
    vec3 clip = (cascade.clip_from_world * vec4(position + normal * surface_offset_m(cascade.texel_m, pixel_m), 1.0)).xyz;

    // The normal in the light's axes, with z towards the light.
    vec3 facing = mat3(cascade.clip_from_world) * normal * vec3(vec2(0.5 * cascade.texel_m * float(map.size.x)), cascade.depth_m);
    vec2 slope = -facing.xy / max(facing.z, 0.15) * (cascade.texel_m / cascade.depth_m);
    float penumbra_per_depth = sun_radius_rad * cascade.depth_m / cascade.texel_m;
    // The constant covers a few steps of a float near 1.
    return Receiver(
        (clip.xy * 0.5 + 0.5) * vec2(map.size), float(index), clip.z + 4e-7, slope, vec2(1.0), vec2(map.size) - 1.0,
        penumbra_per_depth, min(penumbra_per_depth * (1.0 - clip.z), widest_sun_penumbra(float(map.size.x), sun_radius_rad)));
}

float cascade_shadow(uint index, vec3 position, vec3 normal, float pixel_m, float sun_radius_rad, float noise) {
    Sampled map = p.lighting.cascades.map;
    Receiver receiver = cascade_receiver(index, position, normal, pixel_m, sun_radius_rad);
    return inside(map.size, ivec2(floor(receiver.texel))) ? filter_shadow(map, receiver, noise) : 1.0;
}

// 1 in full sun. `normal` is the triangle's, on the side that is lit.
float sun_shadow(vec3 position, vec3 normal, float sun_radius_rad, float noise) {
    float metres = metres_along_view(position);
    uint index = cascade_at(metres);
    if (index == CASCADES) return 1.0;
    Cascade cascade = AT(p.lighting.cascades.fits, index);
    bool fades = index + 1u < CASCADES || tweaks.shadows.distance > 0.0;
    float own = fades ? saturate((cascade.end_m - metres) / cascade.blend_m) : 1.0;
    float lit = 0.0, weight = own;
    [[dont_unroll]] for (uint last = index + uint(own < 1.0); index <= last; index++) {
        lit += weight * (index == CASCADES ? 1.0 : cascade_shadow(index, position, normal, pixel_size_m(metres), sun_radius_rad, noise));
        weight = 1.0 - own;
    }
    return lit;
}
