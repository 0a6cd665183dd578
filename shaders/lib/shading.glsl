// All the light that a surface sends to the camera, from `p.lighting`.

#include "lib/cascades.glsl"
#include "lib/environment.glsl"
#include "lib/layers_ambient.glsl"
#include "lib/local_shadows.glsl"
#include "lib/probes.glsl"
#include "lib/sun_tint.glsl"

// Through these the probe hears of each light, and of any part of the ambient light that has a name.
#ifndef REPORT_LIGHT
#define REPORT_LIGHT(index, unshadowed, shadow)
#endif
#ifndef REPORT_SHARE
#define REPORT_SHARE(kind, index, radiance, shadow)
#endif

// A light that adds less than this share to a point gets a plainer shadow there.
const float FAINT_SHARE = 0.02; // @tweak 0..0.5

// What is known of a point besides its material.
struct Surroundings {
    ivec2 pixel;
    // The instance's bits for light exclusion.
    uint light_groups;
    // How much of the sky the screen shows it to see.
    float ambient_occlusion;
    // The share of its direct light that rays found to arrive, or NOT_TRACED.
    vec3 traced_share;
};

const vec3 NOT_TRACED = vec3(-1.0);

// Returns whether rays stand in for the shadow maps, and if so shadows the light. The pass that traces
// them defines TRACE_SHADOW, to be told of each light.
bool takes_traced_shadow(uint index, LightData light, Surface surface, Brdf brdf, Surroundings around, inout Reflected reflected, inout float shadow) {
#ifdef TRACE_SHADOW
    TRACE_SHADOW(index, light, surface, brdf, reflected);
    return true;
#else
    if (around.traced_share.x < 0.0) return false;
    shadow = max3(around.traced_share);
    reflected = scaled(reflected, around.traced_share / max(shadow, 1e-9));
    return true;
#endif
}

// Radiance, by where it came from.
struct Shaded {
    Reflected direct;
    Reflected ambient;
    vec3 emitted;
    // The shadow of the brightest sun; 1 is fully lit.
    float sun_shadow;
    uint lights_tested;
};

vec3 total(Shaded shaded) {
    return shaded.direct.diffuse + shaded.direct.specular + shaded.ambient.diffuse + shaded.ambient.specular + shaded.emitted;
}

// Jimenez's interleaved gradient noise. It changes only with the camera's jitter, so it averages out
// over accumulated frames and stands still otherwise.
float shadow_noise(ivec2 pixel) {
    return fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + 7.31 * p.eye.jitter_px.x + 3.17 * p.eye.jitter_px.y);
}

bool is_lit(Reflected light) { return max3(light.diffuse + light.specular) > 0.0; }

void add_light(inout Shaded shaded, uint index, Reflected light, float shadow) {
    REPORT_LIGHT(index, light.diffuse + light.specular, shadow);
    shaded.direct.diffuse += light.diffuse * shadow;
    shaded.direct.specular += light.specular * shadow;
}

void add_suns(inout Shaded shaded, Surface surface, Brdf brdf, Surroundings around) {
    for (uint rank = 0u; rank < p.lighting.suns.count; rank++) {
        uint index = AT(p.lighting.suns, rank);
        LightData light = AT(p.scene.lights, index);
        Reflected reflected = reflect_sun(light, brdf);
        bool lit = is_lit(reflected) && (light.excludes & around.light_groups) == 0u;
        float shadow = lit ? 1.0 : 0.0;
        bool mapped = lit && !takes_traced_shadow(index, light, surface, brdf, around, reflected, shadow);
        if (SUN_SHADOWS != 0 && mapped && index == p.lighting.cascades.light) {
            vec3 normal = lit_side(surface, brdf, -light.direction);
            shadow = sun_shadow(surface.position, normal, light.half_size.x, shadow_noise(around.pixel));
            if (shadow > 0.0) reflected = scaled(reflected, sun_tint(surface.position, normal));
        }
        if (rank == 0u) shaded.sun_shadow = shadow;
        if (lit) add_light(shaded, index, reflected, shadow);
    }
}

void add_local_light(inout Shaded shaded, uint index, Surface surface, Brdf brdf, Surroundings around) {
    LightData light;
    LOAD_BY(index, light = AT(p.scene.lights, same));
    shaded.lights_tested++;
    vec3 offset = from_origin(light.position_high, light.position_low) - surface.position;
    if (light.range_m > 0.0 && dot(offset, offset) > square(light.range_m)) return;
    if ((light.excludes & around.light_groups) != 0u) return;
    Reflected reflected = reflect_local(light, brdf, offset);
    if (!is_lit(reflected)) return;
    float shadow = 1.0;
    bool mapped = !takes_traced_shadow(index, light, surface, brdf, around, reflected, shadow);
#if LOCAL_SHADOWS
    bool faint = max3(reflected.diffuse + reflected.specular) < FAINT_SHARE * max3(total(shaded));
    if (mapped) shadow = local_shadow(index, light, surface.position, lit_side(surface, brdf, offset), faint, shadow_noise(around.pixel));
#endif
    add_light(shaded, index, reflected, shadow);
}

// A tile has a bit for each light, and a summary with a bit for each word of those.
void add_local_lights(inout Shaded shaded, Surface surface, Brdf brdf, Surroundings around) {
    LightGrid grid = p.lighting.bins.grid;
    uvec2 tile = uvec2(around.pixel) >> grid.shift;
    uint tile_index = tile.y * grid.tiles.x + tile.x, summary_words = (grid.words + 31u) / 32u;
    for (uint summary_word = 0u; summary_word < summary_words; summary_word++) {
        for (uint words = AT(p.lighting.bins.summaries, tile_index * summary_words + summary_word); words != 0u; words &= words - 1u) {
            uint word = summary_word * 32u + uint(findLSB(words));
            for (uint lights = AT(p.lighting.bins.masks, tile_index * grid.words + word); lights != 0u; lights &= lights - 1u) {
                add_local_light(shaded, word * 32u + uint(findLSB(lights)), surface, brdf, around);
            }
        }
    }
}

Reflected reflect_ambient(Surface surface, Brdf brdf, Surroundings around) {
    Reflected around_it = Reflected(vec3(0.0), vec3(0.0)), layers = around_it;
    vec3 mirrored = reflection_direction(brdf);
    if (p.lighting.environment.intensity > 0.0) {
        around_it = Reflected(environment_diffuse(brdf.normal), environment_blurred(mirrored, brdf.roughness));
        layers = ambient_of_layers(brdf);
    }
#if HAS_PROBES
    Ambience ambience = ambience_at(surface.position, surface.geometric_normal, brdf.to_viewer);
    vec3 diffuse = mix(around_it.diffuse, ambient_diffuse(ambience, brdf.normal), ambience.presence);
    // The rare lobes keep the environment's shape, at the probes' strength.
    if (brdf.layered) layers = scaled(layers, min(diffuse / max(around_it.diffuse, 1e-30), 1.0));
    around_it = Reflected(diffuse, mix(around_it.specular, ambient_specular(ambience, normalize(mirrored), brdf.roughness, around_it.specular), ambience.presence));
#endif
    float open = min(surface.occlusion, around.ambient_occlusion);
    // Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering".
    float specular_open = open < 1.0 ? saturate(pow(brdf.cos_v + open, exp2(-16.0 * brdf.alpha - 1.0)) - 1.0 + open) : 1.0;
    Reflected ambient = Reflected(
        (layers.diffuse + brdf.diffuse_albedo * around_it.diffuse) * open,
        (layers.specular + brdf.specular_albedo * around_it.specular) * specular_open);
#if HAS_PROBES
    REPORT_SHARE(SHARE_BOUNCE, 0u, (ambient.diffuse + ambient.specular) * ambience.presence, 1.0);
#endif
    return ambient;
}

Shaded gather(Surface surface, Brdf brdf, Surroundings around) {
    Reflected none = Reflected(vec3(0.0), vec3(0.0));
    Shaded shaded = Shaded(none, none, surface.emissive, 1.0, 0u);
    if (brdf.layered) shaded.emitted *= brdf.layers.uncoated;
    add_suns(shaded, surface, brdf, around);
    shaded.ambient = reflect_ambient(surface, brdf, around);
    if (LOCAL_LIGHTS != 0) add_local_lights(shaded, surface, brdf, around);
    return shaded;
}

Shaded shade(Surface surface, Surroundings around) {
    Reflected none = Reflected(vec3(0.0), vec3(0.0));
    if (surface.unlit) return Shaded(none, none, surface.emissive + surface.base_color, 1.0, 0u);
    return gather(surface, brdf_of(surface, towards_eye(surface.position), p.lighting.albedo_table), around);
}
