// Shading a pixel of the G-buffer.

#include "lib/gbuffer.glsl"
#include "lib/shading.glsl"
#include "lib/visible.glsl"

Surroundings surroundings_of(ivec2 pixel) {
    Surroundings around = Surroundings(pixel, 0u, 1.0);
    if (p.lighting.any_excludes) around.light_groups = INSTANCE(work_of(id_of(visibility_at(pixel))).instance).light_groups;
    if (p.lighting.ambient_occlusion.size.x > 0u) around.ambient_occlusion = load(p.lighting.ambient_occlusion, pixel).x;
    return around;
}

// An orthographic view shows the sky that a normal lens would.
vec3 background_at(ivec2 pixel) {
    if (!tweaks.background.visible) return vec3(0.0);
    float spread = p.eye.orthographic ? 0.5 / p.eye.half_extent.y : 1.0;
    vec3 direction = normalize(p.eye.basis * vec3(across_view(vec2(pixel) + 0.5) * spread, 1.0));
    return background(direction, p.eye.across_per_px.x * spread);
}
