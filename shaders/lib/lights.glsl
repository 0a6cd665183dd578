// What one light adds to a surface, before shadows.

#include "lib/area_lights.glsl"
#include "lib/light_shaping.glsl"

// The angular radius up to which a light is as good as a point, and from twice which it is a polygon.
// A lobe varies slowly on the scale of its width, and of the angle from its peak. The polygon's integral
// is a small difference of large terms, and has no precision below the least of these.
float largest_point_rad(LightData light, Brdf brdf, vec3 to_light) {
    float scale_rad = max(2.0 * brdf.alpha, distance(to_light, reflect(-brdf.to_viewer, brdf.normal)));
    return clamp(0.15 * scale_rad, 0.008, light.kind == LIGHT_ROUND ? 0.1 : 0.05);
}

Reflected scaled(Reflected light, vec3 factor) { return Reflected(light.diffuse * factor, light.specular * factor); }

Reflected reflect_sun(LightData light, Brdf brdf) {
    return scaled(reflect_light(brdf, -light.direction, light.half_size.x), light.intensity);
}

// The radius of a disc that would soften shadows as much.
float light_radius_m(LightData light) {
    return light.kind == LIGHT_ROUND ? light.half_size.x : 0.5 * (light.half_size.x + light.half_size.y);
}

// `offset` runs from the surface to the light.
Reflected reflect_local(LightData light, Brdf brdf, vec3 offset) {
    vec3 strength = shaping_at(light, -offset) * light.intensity;
    Reflected reflected = Reflected(vec3(0.0), vec3(0.0));
    if (max3(strength) == 0.0) return reflected;
    float per_m = inversesqrt(max(dot(offset, offset), 1e-20));
#if AREA_LIGHTS
    float as_area = saturate(length(light.half_size) * per_m / largest_point_rad(light, brdf, offset * per_m) - 1.0);
    if (as_area < 1.0) {
        float falloff = emitter_falloff(light, -offset * per_m) * per_m * per_m;
        reflected = scaled(reflect_light(brdf, offset * per_m, light_radius_m(light) * per_m), vec3(falloff * (1.0 - as_area)));
    }
    if (as_area > 0.0) {
        Reflected area = reflect_area(light, brdf, offset, p.lighting.ltc_table);
#if LOBES
        // The rare lobes take the light as a disc of its size.
        Reflected rare = reflect_by_layers(brdf, offset * per_m, min(light_radius_m(light) * per_m, 1.0));
        float falloff = emitter_falloff(light, -offset * per_m) / (dot(offset, offset) + square(light_radius_m(light)));
        area = Reflected(area.diffuse + rare.diffuse * falloff, area.specular + rare.specular * falloff);
#endif
        reflected = Reflected(reflected.diffuse + area.diffuse * as_area, reflected.specular + area.specular * as_area);
    }
    return scaled(reflected, strength);
#else
    return scaled(reflect_light(brdf, offset * per_m, 0.0), strength * (per_m * per_m));
#endif
}
