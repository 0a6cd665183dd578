// How a light's strength varies with place: its range, cone, profile, slide and hull.

#include "lib/scene.glsl"

// The light shines along its -Z.
vec3 in_light_axes(LightData light, vec3 v) {
    return vec3(dot(v, light.right), dot(v, cross(light.right, light.direction)), -dot(v, light.direction));
}

// How far inside the hull the deepest point of a box may be; negative if the box is outside.
float depth_in_hull(LightData light, vec3 center, mat3 half_axes) {
    float depth = HUGE;
    for (uint index = 0u; index < light.hull >> 24u; index++) {
        vec4 plane = AT(p.scene.light_planes, (light.hull & 0xffffffu) + index);
        depth = min(depth, dot(plane.xyz, center) + plane.w + dot(abs(plane.xyz * half_axes), vec3(1.0)));
    }
    return depth;
}

vec3 light_texel(uint slot, vec2 uv) {
    return textureLod(nonuniformEXT(sampler2DArray(layered_textures[nonuniformEXT(GUARD(slot, SAMPLED_SLOTS))], samplers[LINEAR_CLAMP])), vec3(uv, 0.0), 0.0).rgb;
}

// `from_light` runs from the light to the point.
vec3 shaping_at(LightData light, vec3 from_light) {
    float distance_squared = max(dot(from_light, from_light), 1e-20);
    vec3 direction = from_light * inversesqrt(distance_squared);
    // The cone and the window are those that KHR_lights_punctual recommends.
    vec3 factor = vec3(square(saturate(dot(direction, light.direction) * light.cone.x + light.cone.y)));
    if (light.range_m > 0.0) factor *= saturate(1.0 - square(distance_squared / square(light.range_m)));
#if SHAPED_LIGHTS
    if (factor.x == 0.0 || depth_in_hull(light, from_light, mat3(0.0)) < 0.0) return vec3(0.0);
    vec3 local = in_light_axes(light, direction);
    uvec2 slots = uvec2(light.textures & 0xffffu, light.textures >> 16u);
    if (slots.x != 0u) {
        float azimuth = local.xy == vec2(0.0) ? 0.0 : atan(local.y, local.x);
        factor *= light_texel(slots.x - 1u, vec2(acos(clamp(-local.z, -1.0, 1.0)) / PI, fract(azimuth / (2.0 * PI)))).r;
    }
    if (slots.y != 0u) {
        float cosine = light.cone.x > 0.0 ? max(-light.cone.y / light.cone.x, 0.1) : sqrt(0.5);
        vec2 slide = local.xy / max(-local.z, 1e-9) * (cosine * inversesqrt(1.0 - cosine * cosine));
        factor *= max(abs(slide.x), abs(slide.y)) <= 1.0 && local.z < 0.0 ? light_texel(slots.y - 1u, 0.5 + slide * vec2(0.5, -0.5)) : vec3(0.0);
    }
#endif
    return factor;
}
