// glTF's metallic-roughness BRDF, and the lobes that its extensions add. Light that bounces between facets
// is put back as in Turquin, "Practical multiple scattering compensation for microfacet models".

#include "lib/ggx.glsl"
#include "lib/sheen.glsl"
#include "lib/surface.glsl"
#include "lib/thin_film.glsl"

const float DIELECTRIC_F0 = 0.04;

// The rare lobes as one viewer sees them. Each colour allows for the layers above it.
struct Layers {
    // How much of the mirror image the coat shows, and how much light it lets out.
    float coat;
    float uncoated;
    float coat_roughness;
    vec3 coat_normal;
    vec3 sheen_color;
    vec3 sheen_albedo;
    float sheen_roughness;
    float anisotropy;
    vec3 grain;
    // What passes from the far side: scattered, and along the ray.
    vec3 translucency;
    vec3 transmittance;
    float transmitted_alpha;
};

// A surface as one viewer sees it.
struct Brdf {
    vec3 normal;
    vec3 to_viewer;
    float cos_v;
    float roughness;
    float alpha;
    vec3 diffuse_color;
    // The specular lobe's reflectance head on and at grazing angles.
    vec3 f0;
    vec3 f90;
    // What each lobe returns under a uniform sky.
    vec3 diffuse_albedo;
    vec3 specular_albedo;
    // The share of light that never reaches the diffuse lobe, head on and at grazing angles.
    vec2 gloss;
    // Constant where LOBES is 0. `layers` is set only where it holds.
    bool layered;
    Layers layers;
};

// Light sent towards the viewer, by lobe.
struct Reflected {
    vec3 diffuse;
    vec3 specular;
};

// A table's texel centres span 0 to 1.
vec2 table_uv(Sampled table, vec2 at) { return (at * (vec2(table.size) - 1.0) + 0.5) / vec2(table.size); }

vec3 albedos_at(Sampled table, float cos_v, float roughness) { return filtered(table, table_uv(table, vec2(sqrt(cos_v), roughness))).xyz; }

// Interpolated and mapped normals can face away from the viewer; they are bent back to the horizon.
vec3 facing_viewer(vec3 normal, vec3 to_viewer) {
    float facing = dot(normal, to_viewer);
    return facing < 1e-3 ? normalize_or(normal + to_viewer * (1e-3 - facing), to_viewer) : normal;
}

// A surface with the index of air bends nothing, however rough it is.
float transmitted_roughness(float roughness, float ior) { return roughness * saturate(ior * 2.0 - 2.0); }

// The reflectance of one substance, head on and at grazing angles.
struct Fresnel {
    vec3 f0;
    vec3 f90;
};

// The film's colour is taken at the viewer's angle, for light from any direction.
Fresnel under_film(Fresnel base, Lobes lobes, float cos_v) {
    float share = lobes.iridescence * smoothstep(0.0, 0.03, lobes.film_nm);
    if (share == 0.0) return base;
    vec3 film = film_reflectance(cos_v, lobes.film_ior, lobes.film_nm, base.f0);
    return Fresnel(mix(base.f0, film, share), mix(base.f90, film, share));
}

// Puts sheen and a coat on top, and takes what is transmitted from the diffuse lobe. `entering` is the
// share of light that gets below the specular lobe.
void add_layers(inout Brdf brdf, Surface surface, float entering, Sampled albedo_table) {
    Lobes lobes = surface.lobes;
    Layers layers;
    layers.coat_normal = facing_viewer(lobes.coat_normal, brdf.to_viewer);
    layers.coat_roughness = lobes.coat_roughness;
    layers.coat = lobes.coat * mix(DIELECTRIC_F0, 1.0, fresnel_weight(dot(layers.coat_normal, brdf.to_viewer)));
    layers.uncoated = 1.0 - layers.coat;

    float sheen = max3(lobes.sheen_color) > 0.0 ? saturate(albedos_at(albedo_table, brdf.cos_v, lobes.sheen_roughness).z) : 0.0;
    layers.sheen_color = lobes.sheen_color * layers.uncoated;
    layers.sheen_albedo = layers.sheen_color * sheen;
    layers.sheen_roughness = lobes.sheen_roughness;
    layers.anisotropy = lobes.anisotropy;
    layers.grain = normalize_or(lobes.grain - brdf.normal * dot(lobes.grain, brdf.normal), basis_around(brdf.normal)[0]);

    float uncovered = layers.uncoated * (1.0 - max3(lobes.sheen_color) * sheen);
    vec3 through = exp2(-lobes.absorption * lobes.thickness_m) * (uncovered * entering);
    layers.transmittance = brdf.diffuse_color * lobes.transmission * through;
    layers.transmitted_alpha = alpha_of(transmitted_roughness(surface.roughness, lobes.ior));
    float scattered = (1.0 - surface.metallic) * (1.0 - lobes.transmission) * lobes.diffuse_transmission;
    layers.translucency = lobes.diffuse_transmission_color * scattered * through;
    brdf.diffuse_color *= uncovered * (1.0 - lobes.transmission) * (1.0 - lobes.diffuse_transmission);
    brdf.f0 *= uncovered;
    brdf.f90 *= uncovered;
    brdf.layers = layers;
}

Brdf brdf_of(Surface surface, vec3 to_viewer, Sampled albedo_table) {
    Brdf brdf;
    brdf.normal = facing_viewer(surface.normal, to_viewer);
    brdf.to_viewer = to_viewer;
    brdf.cos_v = clamp(dot(surface.normal, to_viewer), 1e-3, 1.0);
    brdf.roughness = surface.roughness;
    brdf.alpha = alpha_of(surface.roughness);
    brdf.diffuse_color = surface.base_color * (1.0 - surface.metallic);
    brdf.layered = LOBES != 0 && surface.has_lobes;

    Fresnel dielectric = Fresnel(vec3(DIELECTRIC_F0), vec3(1.0)), metal = Fresnel(surface.base_color, vec3(1.0));
#if LOBES
    if (brdf.layered) {
        dielectric = under_film(Fresnel(surface.lobes.dielectric_f0, vec3(surface.lobes.dielectric_f90)), surface.lobes, brdf.cos_v);
        metal = under_film(metal, surface.lobes, brdf.cos_v);
    }
#endif
    vec2 albedo = albedos_at(albedo_table, brdf.cos_v, surface.roughness).xy;
    float lost = 1.0 / (albedo.x + albedo.y) - 1.0;
    vec3 dielectric_gain = 1.0 + dielectric.f0 * lost, metal_gain = 1.0 + metal.f0 * lost;
    brdf.f0 = mix(dielectric.f0 * dielectric_gain, metal.f0 * metal_gain, surface.metallic);
    brdf.f90 = mix(dielectric.f90 * dielectric_gain, metal.f90 * metal_gain, surface.metallic);
    brdf.gloss = vec2(max3(dielectric.f0), max3(dielectric.f90));
    float entering = saturate(1.0 - dot(brdf.gloss, albedo) * max3(dielectric_gain));
#if LOBES
    if (brdf.layered) add_layers(brdf, surface, entering, albedo_table);
#endif
    brdf.specular_albedo = brdf.f0 * albedo.x + brdf.f90 * albedo.y;
    brdf.diffuse_albedo = brdf.diffuse_color * entering;
    return brdf;
}

// Whether a light behind the surface can show.
bool lets_light_through(Brdf brdf) {
    return LOBES != 0 && brdf.layered && max3(brdf.layers.translucency + brdf.layers.transmittance) > 0.0;
}

// The triangle's normal on the side from which a shadow is looked up.
vec3 lit_side(Surface surface, Brdf brdf, vec3 to_light) {
    return lets_light_through(brdf) && dot(surface.geometric_normal, to_light) < 0.0 ? -surface.geometric_normal : surface.geometric_normal;
}

// The normal about which the specular lobe mirrors its surroundings. A grain bends it, as
// KHR_materials_anisotropy describes.
vec3 mirror_normal(Brdf brdf) {
    if (LOBES == 0 || !brdf.layered || brdf.layers.anisotropy == 0.0) return brdf.normal;
    vec3 across = cross(brdf.normal, brdf.layers.grain);
    vec3 bent = cross(cross(across, brdf.to_viewer), across);
    return normalize_or(mix(bent, brdf.normal, square(square(1.0 - brdf.layers.anisotropy * (1.0 - brdf.roughness)))), brdf.normal);
}

// A light's size spreads its highlight as roughness does.
float widened(float alpha, float radius_rad) { return min(sqrt(square(alpha) + square(0.35 * radius_rad)), 1.0); }

// Distribution times visibility times the cosine.
float ggx_lobe(vec3 normal, vec3 to_viewer, vec3 to_light, float alpha) {
    float cos_l = dot(normal, to_light), cos_v = max(dot(normal, to_viewer), 1e-3);
    return cos_l > 0.0 ? ggx_distribution(normal, normalize(to_light + to_viewer), alpha) * ggx_visibility(cos_v, cos_l, alpha) * cos_l : 0.0;
}

// What the coat, sheen and transmission add to `reflect_light`.
Reflected reflect_by_layers(Brdf brdf, vec3 to_light, float radius_rad) {
    Reflected light = Reflected(vec3(0.0), vec3(0.0));
    if (LOBES == 0 || !brdf.layered) return light;
    Layers layers = brdf.layers;
    float cos_l = dot(brdf.normal, to_light);
    if (layers.coat > 0.0) {
        light.specular += layers.coat * ggx_lobe(layers.coat_normal, brdf.to_viewer, to_light, widened(alpha_of(layers.coat_roughness), radius_rad));
    }
    if (cos_l <= 0.0) {
        light.diffuse = layers.translucency * (-cos_l / PI);
        vec3 mirrored = reflect(to_light, brdf.normal);
        light.specular += layers.transmittance * ggx_lobe(brdf.normal, brdf.to_viewer, mirrored, widened(layers.transmitted_alpha, radius_rad));
    } else if (max3(layers.sheen_color) > 0.0) {
        float cos_h = dot(brdf.normal, normalize(to_light + brdf.to_viewer));
        light.specular += layers.sheen_color * (sheen_lobe(brdf.cos_v, min(cos_l, 1.0), cos_h, layers.sheen_roughness) * cos_l);
    }
    return light;
}

// The BRDF times the cosine, for a distant light of that angular radius.
Reflected reflect_light(Brdf brdf, vec3 to_light, float radius_rad) {
    Reflected light = Reflected(vec3(0.0), vec3(0.0));
#if LOBES
    light = reflect_by_layers(brdf, to_light, radius_rad);
#endif
    float cos_l = dot(brdf.normal, to_light);
    if (cos_l <= 0.0) return light;
    vec3 halfway = normalize(to_light + brdf.to_viewer);
    float weight = fresnel_weight(dot(halfway, brdf.to_viewer));
    float alpha = widened(brdf.alpha, radius_rad);
    float lobe = ggx_distribution(brdf.normal, halfway, alpha) * ggx_visibility(brdf.cos_v, cos_l, alpha);
#if LOBES
    if (brdf.layered && brdf.layers.anisotropy > 0.0) {
        mat3 frame = mat3(brdf.layers.grain, cross(brdf.normal, brdf.layers.grain), brdf.normal);
        lobe = ggx_anisotropic(frame, brdf.to_viewer, to_light, halfway, vec2(mix(alpha, 1.0, square(brdf.layers.anisotropy)), alpha));
    }
#endif
    light.diffuse += brdf.diffuse_color * ((1.0 - mix(brdf.gloss.x, brdf.gloss.y, weight)) * cos_l / PI);
    light.specular += mix(brdf.f0, brdf.f90, weight) * (lobe * cos_l);
    return light;
}
