// Reports the illuminance and the luminance at one pixel.

#include "lib/color.glsl"
#include "lib/shade_pixel.glsl"

// A perfect diffuser in the surface's place sends on the illuminance over pi.
float lux_at(ivec2 pixel, float depth) {
    Surface surface = read_surface(pixel, depth);
    surface.base_color = vec3(1.0);
    surface.metallic = 0.0;
    surface.roughness = 1.0;
    surface.has_lobes = false;
    Brdf brdf = brdf_of(surface, towards_eye(surface.position), p.lighting.albedo_table);
    brdf.gloss = vec2(0.0);
    brdf.diffuse_albedo = vec3(1.0);
    Shaded shaded = gather(surface, brdf, surroundings_of(pixel));
    return PI * luminance(shaded.direct.diffuse + shaded.ambient.diffuse);
}

void main() {
    float depth = read_depth(p.pixel);
    AT(p.reading, 0) = LightReading(depth > 0.0 ? lux_at(p.pixel, depth) : -1.0, luminance(load(p.radiance, p.pixel).rgb));
}
