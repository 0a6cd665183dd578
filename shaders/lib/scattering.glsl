// Choosing where a path goes next, and how likely each direction is.

#include "lib/brdf.glsl"
#include "lib/random.glsl"

// The chances of the diffuse, specular, coat and translucent lobes. What they leave goes through glass.
vec4 lobe_chances(Brdf brdf) {
    vec4 weights = vec4(max3(brdf.diffuse_albedo), max3(brdf.specular_albedo), 0.0, 0.0);
    float glass = 0.0;
    if (brdf.layered) {
        weights += vec4(max3(brdf.layers.sheen_albedo), 0.0, brdf.layers.coat, max3(brdf.layers.translucency));
        glass = max3(brdf.layers.transmittance);
    }
    // A dim highlight still needs enough samples.
    if (weights.y > 0.0) weights.y = max(weights.y, 0.15 * weights.x);
    return weights / max(dot(weights, vec4(1.0)) + glass, 1e-20);
}

// A grain widens the lobe, so this covers it.
float sampled_alpha(Brdf brdf) { return brdf.layered ? mix(brdf.alpha, 1.0, square(brdf.layers.anisotropy)) : brdf.alpha; }

vec3 ggx_facet(vec3 normal, vec3 to_viewer, float alpha, vec2 random) {
    mat3 frame = basis_around(normal);
    return frame * ggx_visible_normal(to_viewer * frame, alpha, random);
}

float ggx_density(vec3 normal, vec3 to_viewer, vec3 to_light, float alpha) {
    float cos_v = max(dot(normal, to_viewer), 1e-3);
    vec3 halfway = normalize_or(to_viewer + to_light, normal);
    return dot(normal, halfway) > 0.0 ? ggx_distribution(normal, halfway, alpha) * ggx_unmasked(cos_v, alpha) / (4.0 * cos_v) : 0.0;
}

// Per steradian.
float scatter_density(Brdf brdf, vec4 chances, vec3 direction) {
    float cosine = dot(brdf.normal, direction);
    float density = (cosine > 0.0 ? chances.x : chances.w) * abs(cosine) / PI + chances.y * ggx_density(brdf.normal, brdf.to_viewer, direction, sampled_alpha(brdf));
    if (brdf.layered && chances.z > 0.0) density += chances.z * ggx_density(brdf.layers.coat_normal, brdf.to_viewer, direction, alpha_of(brdf.layers.coat_roughness));
    return density;
}

// `choice` lies below the sum of the chances.
vec3 scatter(Brdf brdf, vec4 chances, float choice, vec2 random) {
    if (choice < chances.x + chances.w) return cosine_direction(choice < chances.x ? brdf.normal : -brdf.normal, random);
    bool coat = brdf.layered && choice >= chances.x + chances.w + chances.y;
    vec3 facet = ggx_facet(coat ? brdf.layers.coat_normal : brdf.normal, brdf.to_viewer, coat ? alpha_of(brdf.layers.coat_roughness) : sampled_alpha(brdf), random);
    return reflect(-brdf.to_viewer, facet);
}

// The BRDF times the cosine, for light from other surfaces and the sky. As in the rasteriser's ambient
// light, the diffuse lobe takes what the specular one leaves over all directions, so no energy is made.
vec3 reflect_indirect(Brdf brdf, vec3 direction) {
    Reflected light = reflect_light(brdf, direction, 0.0);
    float cosine = dot(brdf.normal, direction);
    return cosine > 0.0 ? light.specular + brdf.diffuse_albedo * (cosine / PI) : light.diffuse;
}

// Through a thin wall, or into or out of a volume.
vec3 pass_through(Brdf brdf, Lobes lobes, bool is_volume, bool leaving, vec2 random) {
    float alpha = is_volume ? brdf.alpha : brdf.layers.transmitted_alpha;
    vec3 facet = alpha > LEAST_ALPHA ? ggx_facet(brdf.normal, brdf.to_viewer, alpha, random) : brdf.normal;
    vec3 mirrored = reflect(-brdf.to_viewer, facet);
    if (!is_volume) return reflect(mirrored, brdf.normal);
    vec3 bent = refract(-brdf.to_viewer, facet, leaving ? lobes.ior : 1.0 / max(lobes.ior, 1e-3));
    return bent == vec3(0.0) ? mirrored : normalize(bent);
}

// Veach's power heuristic.
float mis_weight(float own, float other) { return 1.0 / (1.0 + square(min(other / own, 1e15))); }
