// Takes the environment's reflection out of the radiance where the screen had a better one, and puts that in.

#include "lib/post.glsl"
#include "lib/shade_pixel.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.radiance, pixel)) return;
    vec4 found = load(p.reflections, pixel);
    if (found.a == 0.0) return;
    Surface surface = read_whole_surface(pixel, read_depth(pixel));
    if (surface.unlit) return;
    Brdf brdf = brdf_of(surface, towards_eye(surface.position), p.lighting.albedo_table);
    // A coat and sheen keep their own reflections.
    brdf.layers.coat = 0.0;
    brdf.layers.sheen_albedo = vec3(0.0);
    vec3 replaced = reflect_ambient(surface, brdf, surroundings_of(pixel)).specular * found.a;
    vec4 radiance = load(p.radiance, pixel);
    radiance.rgb = max(radiance.rgb - replaced, 0.0) + found.rgb * brdf.specular_albedo * surface.occlusion;
    store(p.radiance, pixel, radiance);
}
