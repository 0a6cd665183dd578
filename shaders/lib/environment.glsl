// Light from far away, `p.lighting.environment`.

#include "lib/brdf.glsl"
#include "lib/sphere.glsl"

vec3 map_direction(vec3 direction) {
    vec2 turn = p.lighting.environment.turn;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// What a white diffuse surface with that normal returns.
vec3 environment_diffuse(vec3 normal) {
    return filtered(p.lighting.environment.diffuse, map_direction(normal), 0.0).rgb * p.lighting.environment.intensity;
}

vec3 environment_blurred(vec3 direction, float roughness) {
    float mip = mip_fraction_of(roughness) * float(SPECULAR_MIPS - 1u);
    float scale = prefilter_scale(AT(p.lighting.environment.mean, 0)) * p.lighting.environment.intensity;
    return filtered(p.lighting.environment.specular, map_direction(direction), mip).rgb * scale;
}

// A rough lobe's peak lies nearer the normal than the mirror direction does.
vec3 reflection_direction(Brdf brdf) {
    return mix(reflect(-brdf.to_viewer, mirror_normal(brdf)), brdf.normal, brdf.alpha * brdf.alpha);
}

vec3 environment_sharp(vec3 direction, float texel_rad) {
    EnvironmentMap map = p.lighting.environment.map;
    return sample_map(map.lat_long, map.cube, map_direction(direction), texel_rad) * p.lighting.environment.intensity;
}

vec3 background(vec3 direction, float pixel_rad) {
    if (p.lighting.environment.intensity == 0.0) return vec3(0.0);
    return tweaks.background.blur > 0.0 ? environment_blurred(direction, tweaks.background.blur) : environment_sharp(direction, pixel_rad);
}
