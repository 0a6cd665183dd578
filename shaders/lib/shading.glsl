// All the light that a surface sends to the camera, from `p.lighting`.

#include "lib/cascades.glsl"
#include "lib/environment.glsl"
#include "lib/layers_ambient.glsl"
#include "lib/local_shadows.glsl"
#include "lib/sun_tint.glsl"

// A light that adds less than this share to a point gets a plainer shadow there.
const float FAINT_SHARE = 0.02;

// What is known of a point besides its material.
struct Surroundings {
    ivec2 pixel;
    // The instance's bits for light exclusion.
    uint light_groups;
    // How much of the sky the screen shows it to see.
    float ambient_occlusion;
};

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
        if (SUN_SHADOWS != 0 && lit && index == p.lighting.cascades.light) {
            vec3 normal = lit_side(surface, brdf, -light.direction);
            shadow = sun_shadow(surface.position, normal, light.half_size.x, shadow_noise(around.pixel));
            if (shadow > 0.0) reflected = scaled(reflected, sun_tint(surface.position, normal));
        }
        if (rank == 0u) shaded.sun_shadow = shadow;
        if (lit) add_light(shaded, index, reflected, shadow);
    }
}

void add_local_light(inout Shaded shaded, uint index, Surface surface, Brdf brdf, Surroundings around) {
    LightData light = AT(p.scene.lights, index);
    shaded.lights_tested++;
    vec3 offset = from_origin(light.position_high, light.position_low) - surface.position;
    if (light.range_m > 0.0 && dot(offset, offset) > square(light.range_m)) return;
    if ((light.excludes & around.light_groups) != 0u) return;
    Reflected reflected = reflect_local(light, brdf, offset);
    if (!is_lit(reflected)) return;
    float shadow = 1.0;
#if LOCAL_SHADOWS
    bool faint = max3(reflected.diffuse + reflected.specular) < FAINT_SHARE * max3(total(shaded));
    shadow = local_shadow(index, light, surface.position, lit_side(surface, brdf, offset), faint, shadow_noise(around.pixel));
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
    if (p.lighting.environment.intensity == 0.0) return Reflected(vec3(0.0), vec3(0.0));
    float open = min(surface.occlusion, around.ambient_occlusion);
    // Lagarde and de Rousiers, "Moving Frostbite to Physically Based Rendering".
    float specular_open = open < 1.0 ? saturate(pow(brdf.cos_v + open, exp2(-16.0 * brdf.alpha - 1.0)) - 1.0 + open) : 1.0;
    Reflected layers = ambient_of_layers(brdf);
    return Reflected(
        (layers.diffuse + brdf.diffuse_albedo * environment_diffuse(brdf.normal)) * open,
        (layers.specular + brdf.specular_albedo * environment_blurred(reflection_direction(brdf), brdf.roughness)) * specular_open);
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
