// glTF's metallic-roughness BRDF. Light that bounces between facets is put back as in Turquin,
// "Practical multiple scattering compensation for microfacet models".

#include "lib/ggx.glsl"
#include "lib/surface.glsl"

const float DIELECTRIC_F0 = 0.04;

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
};

// Light sent towards the viewer, by lobe.
struct Reflected {
    vec3 diffuse;
    vec3 specular;
};

// A table's texel centres span 0 to 1.
vec2 table_uv(Sampled table, vec2 at) { return (at * (vec2(table.size) - 1.0) + 0.5) / vec2(table.size); }

Brdf brdf_of(Surface surface, vec3 to_viewer, Sampled albedo_table) {
    Brdf brdf;
    // Interpolated and mapped normals can face away from the viewer; they are bent back to the horizon.
    float facing = dot(surface.normal, to_viewer);
    brdf.normal = facing < 1e-3 ? normalize_or(surface.normal + to_viewer * (1e-3 - facing), to_viewer) : surface.normal;
    brdf.to_viewer = to_viewer;
    brdf.cos_v = clamp(facing, 1e-3, 1.0);
    brdf.roughness = surface.roughness;
    brdf.alpha = alpha_of(surface.roughness);
    brdf.diffuse_color = surface.base_color * (1.0 - surface.metallic);

    vec2 albedo = filtered(albedo_table, table_uv(albedo_table, vec2(sqrt(brdf.cos_v), surface.roughness))).xy;
    float lost = 1.0 / (albedo.x + albedo.y) - 1.0;
    float dielectric_gain = 1.0 + DIELECTRIC_F0 * lost;
    vec3 metal_gain = 1.0 + surface.base_color * lost;
    brdf.f0 = mix(vec3(DIELECTRIC_F0 * dielectric_gain), surface.base_color * metal_gain, surface.metallic);
    brdf.f90 = mix(vec3(dielectric_gain), metal_gain, surface.metallic);
    brdf.specular_albedo = brdf.f0 * albedo.x + brdf.f90 * albedo.y;
    brdf.diffuse_albedo = brdf.diffuse_color * (1.0 - (DIELECTRIC_F0 * albedo.x + albedo.y) * dielectric_gain);
    return brdf;
}

// The BRDF times the cosine, for a distant light of that angular radius.
Reflected reflect_light(Brdf brdf, vec3 to_light, float radius_rad) {
    float cos_l = dot(brdf.normal, to_light);
    if (cos_l <= 0.0) return Reflected(vec3(0.0), vec3(0.0));
    vec3 halfway = normalize(to_light + brdf.to_viewer);
    float weight = fresnel_weight(dot(halfway, brdf.to_viewer));
    float alpha = min(sqrt(square(brdf.alpha) + square(0.35 * radius_rad)), 1.0);
    float lobe = ggx_distribution(brdf.normal, halfway, alpha) * ggx_visibility(brdf.cos_v, cos_l, alpha);
    return Reflected(
        brdf.diffuse_color * ((1.0 - mix(DIELECTRIC_F0, 1.0, weight)) * cos_l / PI),
        mix(brdf.f0, brdf.f90, weight) * (lobe * cos_l));
}
