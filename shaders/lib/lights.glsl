// What one light adds to a surface, before shadows.

#include "lib/brdf.glsl"
#include "lib/scene.glsl"

Reflected scaled(Reflected light, vec3 factor) { return Reflected(light.diffuse * factor, light.specular * factor); }

// The window that KHR_lights_punctual recommends.
float range_falloff(LightData light, float distance_squared) {
    return light.range_m > 0.0 ? saturate(1.0 - square(distance_squared / square(light.range_m))) : 1.0;
}

Reflected reflect_sun(LightData light, Brdf brdf) {
    return scaled(reflect_light(brdf, -light.direction, light.half_size.x), light.intensity);
}

// `offset` runs from the surface to the light.
Reflected reflect_local(LightData light, Brdf brdf, vec3 offset) {
    float distance_squared = max(dot(offset, offset), 1e-20);
    vec3 to_light = offset * inversesqrt(distance_squared);
    float cone = square(saturate(dot(to_light, -light.direction) * light.cone.x + light.cone.y));
    float falloff = cone * range_falloff(light, distance_squared) / distance_squared;
    if (falloff == 0.0) return Reflected(vec3(0.0), vec3(0.0));
    return scaled(reflect_light(brdf, to_light, 0.0), light.intensity * falloff);
}
