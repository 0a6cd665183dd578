// What a coat, sheen and diffuse transmission return of the environment.

#include "lib/environment.glsl"

Reflected ambient_of_layers(Brdf brdf) {
    Reflected light = Reflected(vec3(0.0), vec3(0.0));
#if LOBES
    if (!brdf.layered) return light;
    Layers layers = brdf.layers;
    if (layers.coat > 0.0) light.specular += layers.coat * environment_blurred(reflect(-brdf.to_viewer, layers.coat_normal), layers.coat_roughness);
    // Even smooth sheen gathers from a wide band of the sky.
    if (max3(layers.sheen_albedo) > 0.0) {
        light.specular += layers.sheen_albedo * environment_blurred(reflect(-brdf.to_viewer, brdf.normal), mix(0.6, 1.0, layers.sheen_roughness));
    }
    if (max3(layers.translucency) > 0.0) light.diffuse = layers.translucency * environment_diffuse(-brdf.normal);
#endif
    return light;
}
