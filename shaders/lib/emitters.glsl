// Directions towards the emissive meshes, by their power.

#include "lib/light_sampling.glsl"
#include "lib/ray_hit.glsl"

float emitted_power() { return AT(p.rays.emitters, p.rays.emitters.count - 1u).power; }

// How likely `sample_emitters` is to give a direction that meets that triangle, per steradian.
float emitter_density(uint place, Triangle triangle, vec3 direction, float distance) {
    float emission = AT(p.rays.instances, place).emission;
    if (emission == 0.0 || p.rays.emitters.count == 0u) return 0.0;
    vec3 local = cross(triangle.local[1] - triangle.local[0], triangle.local[2] - triangle.local[0]);
    return emission / emitted_power() * length(local) * distance * distance / max(abs(dot(cofactors(triangle.instance.basis) * local, direction)), 1e-30);
}

Incoming sample_emitters(vec3 position, inout Random random) {
    if (p.rays.emitters.count == 0u) return NO_LIGHT;
    vec2 choice = next2(random), at = next2(random);
    uint first = 0u;
    for (uint last = p.rays.emitters.count - 1u; first < last;) {
        uint middle = (first + last) / 2u;
        if (AT(p.rays.emitters, middle).power > choice.x * emitted_power()) last = middle;
        else first = middle + 1u;
    }
    uint place = AT(p.rays.emitters, first).place, index = 0u;
    Read_float areas = AT(p.rays.instances, place).areas;
    float area = choice.y * AT(areas, areas.count - 1u);
    for (uint last = areas.count - 1u; index < last;) {
        uint middle = (index + last) / 2u;
        if (AT(areas, middle) > area) last = middle;
        else index = middle + 1u;
    }

    Triangle triangle = triangle_at(place, index);
    MaterialData material = MATERIAL(triangle.instance.material);
    Weights weights = point_weights(vec2(1.0 - at.y, at.y) * sqrt(at.x));
    vec3 offset = triangle.world * weights.at - position, direction = normalize_or(offset, vec3(0.0, 1.0, 0.0));
    vec3 face = cross(triangle.world[1] - triangle.world[0], triangle.world[2] - triangle.world[0]);
    bool from_behind = dot(face, direction) > 0.0 != ((triangle.instance.flags & INSTANCE_MIRRORED) != 0u);
    float density = emitter_density(place, triangle, direction, length(offset));
    if (density == 0.0 || (from_behind && (material.flags & MATERIAL_DOUBLE_SIDED) == 0u)) return NO_LIGHT;
    float alpha = 1.0;
    if ((material.flags & (MATERIAL_MASKED | MATERIAL_HASHED | MATERIAL_BLENDED)) != 0u) {
        alpha = material.alpha * (corner_colors(triangle) * weights.at).a * texel_at(triangle, material, SLOT_BASE_COLOR, weights).a;
        if ((material.flags & MATERIAL_MASKED) != 0u) alpha = step(material.alpha_cutoff, alpha);
    }
    return Incoming(direction, length(offset), material.emissive * texel_at(triangle, material, SLOT_EMISSIVE, weights).rgb * (alpha / density), density);
}
