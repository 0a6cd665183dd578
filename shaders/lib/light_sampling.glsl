// Directions towards a light, and the light that arrives from them.

#include "lib/lights.glsl"
#include "lib/random.glsl"

struct Incoming {
    vec3 direction;
    float distance;
    // Radiance over the density; for a light with no area, its illuminance.
    vec3 strength;
    // Of sampling that direction, per steradian; 0 for a light with no area.
    float density;
};

const float FAR = 1e30;
const Incoming NO_LIGHT = Incoming(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0);

// One less the cosine of the half angle of a sun's or a sphere's disc.
float disc_versine(LightData light, vec3 offset) {
    float sine_squared = light.kind == LIGHT_SUN ? square(sin(light.half_size.x)) : min(square(light.half_size.x) / dot(offset, offset), 1.0);
    return sine_squared / (1.0 + sqrt(1.0 - sine_squared));
}

bool has_area(LightData light, vec3 offset) {
    return light.kind == LIGHT_SUN ? light.half_size.x > 1e-4 : light.half_size.x > 1e-4 * length(offset);
}

// The distance to a sphere along a ray from the origin, or FAR.
float meet_sphere(vec3 center, float radius, vec3 direction) {
    float along = dot(center, direction), gap = radius * radius - dot(center - direction * along, center - direction * along);
    return gap >= 0.0 && along > sqrt(gap) ? along - sqrt(gap) : FAR;
}

// A tube is sampled over a strip that faces the point and covers its outline. Columns: half its width,
// half its length, and its centre.
mat3 tube_strip(LightData light, vec3 offset) {
    vec3 to_axis = offset - light.direction * dot(offset, light.direction);
    float radius = light.half_size.x, half_length = light.half_size.y;
    // Seen from nearly end on, a square in front of the nearer cap serves better.
    if (length(to_axis) < 2.0 * radius + 0.1 * abs(dot(offset, light.direction))) {
        float side = (half_length * length(to_axis) / max(length(offset) - half_length, radius) + radius) * 1.6;
        mat3 frame = basis_around(normalize(offset));
        return mat3(frame[0] * side, frame[1] * side, frame[2] * max(length(offset) - half_length, 2.0 * radius));
    }
    float widening = 1.2 * radius;
    float overhang = widening * (length(offset) + half_length) / (length(to_axis) - radius);
    return mat3(normalize(cross(light.direction, to_axis)) * widening, light.direction * (half_length + overhang), offset);
}

mat3 sampled_quad(LightData light, vec3 offset) {
    if (light.kind == LIGHT_TUBE) return tube_strip(light, offset);
    return mat3(light.right * light.half_size.x, cross(light.direction, light.right) * light.half_size.y, offset);
}

float meet_tube(LightData light, vec3 offset, vec3 direction) {
    vec3 axis = light.direction, to_axis = offset - axis * dot(offset, axis), across = direction - axis * dot(direction, axis);
    float side = meet_sphere(to_axis, light.half_size.x, normalize_or(across, -to_axis)) / max(length(across), 1e-6);
    if (abs(dot(direction * min(side, FAR) - offset, axis)) > light.half_size.y) side = FAR;
    vec3 end = axis * light.half_size.y;
    return min(side, min(meet_sphere(offset + end, light.half_size.x, direction), meet_sphere(offset - end, light.half_size.x, direction)));
}

// What arrives along one direction from a light that has an area. `offset` runs to its centre.
Incoming light_along(LightData light, vec3 offset, vec3 direction) {
    Incoming incoming = Incoming(direction, FAR, vec3(0.0), 0.0);
    if (light.kind <= LIGHT_ROUND) {
        float versine = disc_versine(light, offset);
        vec3 gap = direction - (light.kind == LIGHT_SUN ? -light.direction : normalize(offset));
        if (0.5 * dot(gap, gap) > versine * 1.002) return NO_LIGHT;
        incoming.density = 1.0 / (2.0 * PI * versine);
        if (light.kind == LIGHT_SUN) return Incoming(direction, FAR, light.intensity / (1.0 - 0.5 * versine), incoming.density);
        incoming.distance = max(min(meet_sphere(offset, light.half_size.x, direction), dot(offset, direction)), 0.0);
    } else {
        mat3 quad = sampled_quad(light, offset);
        vec3 normal = cross(quad[0], quad[1]);
        float distance = dot(quad[2], normal) / dot(direction, normal);
        vec3 point = direction * distance - quad[2];
        bool within = distance > 0.0 && abs(dot(point, quad[0])) <= dot(quad[0], quad[0]) * 1.0001 && abs(dot(point, quad[1])) <= dot(quad[1], quad[1]) * 1.0001;
        incoming.distance = light.kind == LIGHT_TUBE ? meet_tube(light, offset, direction) : dot(direction, light.direction) < 0.0 ? distance : FAR;
        if (!within || incoming.distance >= FAR) return NO_LIGHT;
        incoming.density = distance * distance / (4.0 * abs(dot(direction, normal)));
    }
    incoming.strength = light.intensity * shaping_at(light, -offset) / (facing_area(light, light.half_size.x) * incoming.density);
    return incoming;
}

Incoming sample_light(LightData light, vec3 offset, vec2 random) {
    if (light.kind == LIGHT_OFF) return NO_LIGHT;
    if (has_area(light, offset)) {
        mat3 quad = sampled_quad(light, offset);
        vec3 axis = light.kind == LIGHT_SUN ? -light.direction : normalize(offset);
        return light_along(light, offset, light.kind <= LIGHT_ROUND ? cone_direction(axis, disc_versine(light, offset), random) : normalize(quad * vec3(random * 2.0 - 1.0, 1.0)));
    }
    if (light.kind == LIGHT_SUN) return Incoming(-light.direction, FAR, light.intensity, 0.0);
    vec3 point = offset + (light.kind == LIGHT_TUBE ? light.direction * (light.half_size.y * (random.x * 2.0 - 1.0)) : vec3(0.0));
    float distance = max(length(point), 1e-10);
    vec3 strength = light.intensity * shaping_at(light, -offset) * (emitter_falloff(light, -point / distance) / (distance * distance));
    return Incoming(point / distance, distance, strength, 0.0);
}
