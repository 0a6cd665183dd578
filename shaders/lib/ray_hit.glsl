// Rays, what they hit, and whether a surface with holes or glass stops them.

#include "lib/material.glsl"

struct Ray {
    // Relative to the camera. The direction is of unit length.
    vec3 origin;
    vec3 direction;
    float reach;
    // The instances that it can hit: RAY_SEEN, RAY_CASTS or both.
    uint mask;
    uint kind;
    uint seed;
};

// Finds the nearest hit.
const uint RAY_NEAREST = 0u;
// Any hit will do.
const uint RAY_ANY = 1u;
// Any hit will do, glass only dims it, and it enters a lamp's bulb.
const uint RAY_TO_LIGHT = 2u;
const uint NO_HIT = ~0u;

struct RayHit {
    float distance;
    // Its index in `p.rays.instances`, or NO_HIT.
    uint place;
    uint triangle;
    // Of the second and third corner.
    vec2 weights;
    // What glass has left of the light.
    vec3 passing;
};

Triangle triangle_at(uint place, uint index) {
    RayTriangle corners = AT(AT(p.rays.instances, place).triangles, index);
    InstanceData instance = INSTANCE(AT(p.rays.instances, place).instance);
    return triangle_between(instance, GEOMETRY(instance.geometry), uvec3(corners.first, corners.second, corners.third));
}

// With no gradients, textures are read from their top mip.
Weights point_weights(vec2 weights) { return Weights(vec3(1.0 - weights.x - weights.y, weights), vec3(0.0), vec3(0.0)); }

vec4 texel_at(Triangle triangle, MaterialData material, uint slot, Weights weights) {
    if (!has_texture(material, slot)) return vec4(1.0);
    BindingData binding = binding_of(triangle.instance.material, slot);
    mat3x2 uvs = corner_uvs(uses_second_uv(binding) ? triangle.geometry.uvs[1] : triangle.geometry.uvs[0], triangle.vertices);
    return sample_binding(binding, uv_with_gradients(uvs, weights));
}

// Partial alpha stops that share of rays.
bool stops(Ray ray, uint place, uint index, vec2 at, inout vec3 passing) {
#if RAY_CUTOUTS
    Triangle triangle = triangle_at(place, index);
    MaterialData material = MATERIAL(triangle.instance.material);
    Weights weights = point_weights(at);
    vec4 color = vec4(material.base_color, material.alpha) * (corner_colors(triangle) * weights.at) * texel_at(triangle, material, SLOT_BASE_COLOR, weights);
    if ((material.flags & MATERIAL_MASKED) != 0u && color.a < material.alpha_cutoff - 1e-6) return false;
    bool partial = (material.flags & (MATERIAL_HASHED | MATERIAL_BLENDED)) != 0u;
    if (partial && color.a <= unit_float(hash(ray.seed ^ hash(place + hash(triangle.vertices.x + hash(triangle.vertices.y)))))) return false;
    if (ray.kind != RAY_TO_LIGHT || (material.flags & MATERIAL_GLASS) == 0u) return true;
    // Light enters a volume once, though the ray crosses two of its faces.
    float transmission = material.lobes.transmission * texel_at(triangle, material, SLOT_TRANSMISSION, weights).r;
    vec3 through = color.rgb * (transmission * (1.0 - material.metallic) * (1.0 - max3(material.lobes.specular_f0)));
    passing *= material.lobes.thickness > 0.0 ? sqrt(saturate(through)) : saturate(through);
    return max3(passing) < 1e-3;
#else
    return true;
#endif
}

// Lifts a point off its triangle by more than the rounding of its coordinates.
vec3 lifted(vec3 position, vec3 normal) {
    return position + normal * (4e-6 * (max3(abs(position)) + max3(abs(position + p.rays.origin))) + 1e-6 * p.rays.scene_radius_m);
}

bool casts_shadow(uint light) { return (AT(p.rays.shadowless, light >> 5u) & 1u << (light & 31u)) == 0u; }
