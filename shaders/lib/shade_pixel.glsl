// Shading a pixel of the G-buffer.

#include "lib/gbuffer.glsl"
#include "lib/shading.glsl"
#include "lib/sky_at.glsl"
#include "lib/visible.glsl"

// The G-buffer has no room for rare lobes, so they are fetched again through the triangle.
Surface read_whole_surface(ivec2 pixel, float depth) {
    Surface surface = read_surface(pixel, depth);
#if LOBES
    surface.has_lobes = (gbuffer_flags(load(p.gbuffer.material, pixel)) & GBUFFER_LOBES) != 0u;
    if (surface.has_lobes) {
        Hit hit = hit_at(pixel, id_of(visibility_at(pixel)));
        surface.lobes = evaluate_lobes(hit.triangle.instance, hit.material, hit.point);
    }
#endif
    return surface;
}

Surroundings surroundings_of(ivec2 pixel) {
    Surroundings around = Surroundings(pixel, 0u, 1.0, NOT_TRACED);
    if (p.lighting.traced_shadows.size.x > 0u) around.traced_share = load(p.lighting.traced_shadows, pixel).rgb;
    if (p.lighting.any_excludes) around.light_groups = INSTANCE(work_of(id_of(visibility_at(pixel))).instance).light_groups;
    if (p.lighting.ambient_occlusion.size.x > 0u) around.ambient_occlusion = load(p.lighting.ambient_occlusion, pixel).x;
    return around;
}

vec3 background_at(ivec2 pixel) { return tweaks.background.visible ? sky_at(pixel) : vec3(0.0); }
