// Reading the G-buffer, `p.gbuffer`. resolve.comp writes it.

#include "lib/color.glsl"
#include "lib/eye.glsl"
#include "lib/surface.glsl"

// 0 where nothing was drawn.
float read_depth(ivec2 pixel) { return load(p.gbuffer.depth, pixel).x; }

vec3 read_normal(ivec2 pixel) { return from_octahedral(load(p.gbuffer.normals, pixel).xy * 2.0 - 1.0); }

uint gbuffer_flags(vec4 material) { return uint(material.w * 65535.0 + 0.5); }

// Without its rare lobes, for which see `read_whole_surface`.
Surface read_surface(ivec2 pixel, float depth) {
    vec4 normals = load(p.gbuffer.normals, pixel) * 2.0 - 1.0;
    vec4 material = load(p.gbuffer.material, pixel);
    uint flags = gbuffer_flags(material);
    Surface surface;
    surface.position = position_from_depth(pixel, depth);
    surface.normal = from_octahedral(normals.xy);
    surface.geometric_normal = from_octahedral(normals.zw);
    surface.base_color = load(p.gbuffer.albedo, pixel).rgb;
    surface.alpha = 1.0;
    surface.roughness = material.x;
    surface.metallic = material.y;
    surface.occlusion = material.z;
    surface.emissive = vec3(0.0);
    if ((flags & GBUFFER_EMISSIVE) != 0u) surface.emissive = radiance_from_scaled(load(p.gbuffer.emissive, pixel));
    surface.unlit = (flags & GBUFFER_UNLIT) != 0u;
    surface.has_lobes = false;
    return surface;
}
