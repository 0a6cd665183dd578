// From a point of a triangle to the surface there: vertex attributes, then the material's textures.

#include "lib/surface.glsl"
#include "lib/textures.glsl"
#include "lib/triangle.glsl"

struct Attributes {
    vec3 position;
    // All four face the viewer's side.
    vec3 geometric_normal;
    vec3 normal;
    vec3 tangent;
    vec3 bitangent;
    bool back_face;
    vec4 color;
    // A coordinate and its two gradients, for each set.
    mat3x2 uv[2];
};

mat3 corner_directions(Read_uint stream, uvec3 vertices) {
    return mat3(
        from_octahedral(unpackSnorm2x16(AT(stream, vertices.x))),
        from_octahedral(unpackSnorm2x16(AT(stream, vertices.y))),
        from_octahedral(unpackSnorm2x16(AT(stream, vertices.z))));
}

// Without tangents in the mesh, the frame follows the triangle's texture coordinates.
void find_tangents(Triangle triangle, Weights weights, mat3x2 uvs, float mirror, inout Attributes point) {
    vec3 tangent;
    float handedness;
    if (triangle.geometry.tangents.count > 0u) {
        tangent = triangle.instance.basis * (corner_directions(triangle.geometry.tangents, triangle.vertices) * weights.at);
        handedness = (AT(triangle.geometry.tangents, triangle.vertices.x) & 1u) != 0u ? -mirror : mirror;
    } else {
        vec2 du = uvs[1] - uvs[0], dv = uvs[2] - uvs[0];
        float winding = cross2(du, dv) < 0.0 ? -1.0 : 1.0;
        tangent = ((triangle.world[1] - triangle.world[0]) * dv.y - (triangle.world[2] - triangle.world[0]) * du.y) * winding;
        // glTF's v runs down the image, and a normal map's green points up it.
        handedness = -winding * mirror;
    }
    point.tangent = normalize_or(tangent - point.normal * dot(tangent, point.normal), basis_around(point.normal)[0]);
    point.bitangent = cross(point.normal, point.tangent) * handedness;
}

// `to_viewer` tells which side is seen.
Attributes interpolate(Triangle triangle, Weights weights, MaterialData material, vec3 to_viewer) {
    Attributes point;
    point.position = triangle.world * weights.at;
    float mirror = (triangle.instance.flags & INSTANCE_MIRRORED) != 0u ? -1.0 : 1.0;
    mat3 world_from_normal = cofactors(triangle.instance.basis / triangle.instance.scale) * mirror;
    vec3 face = cross(triangle.local[1] - triangle.local[0], triangle.local[2] - triangle.local[0]);
    point.geometric_normal = normalize_or(world_from_normal * face, to_viewer);
    point.normal = point.geometric_normal;
    if (triangle.geometry.normals.count > 0u) {
        point.normal = normalize_or(world_from_normal * (corner_directions(triangle.geometry.normals, triangle.vertices) * weights.at), point.normal);
    }
    point.color = corner_colors(triangle) * weights.at;
    point.tangent = point.bitangent = vec3(0.0);
    point.uv[0] = point.uv[1] = mat3x2(0.0);
    if (material.textured != 0u) {
        mat3x2 first = corner_uvs(triangle.geometry.uvs[0], triangle.vertices), second = corner_uvs(triangle.geometry.uvs[1], triangle.vertices);
        point.uv[0] = uv_with_gradients(first, weights);
        point.uv[1] = uv_with_gradients(second, weights);
        if (has_texture(material, SLOT_NORMAL)) {
            find_tangents(triangle, weights, uses_second_uv(binding_of(triangle.instance.material, SLOT_NORMAL)) ? second : first, mirror, point);
        }
    }

    // A single-sided triangle that was drawn faces the viewer, whatever rounding says of a sliver.
    bool shows_back = (material.flags & MATERIAL_DOUBLE_SIDED) != 0u || !tweaks.culling.backface;
    point.back_face = shows_back && dot(point.geometric_normal, to_viewer) < 0.0;
    if (point.back_face) {
        point.geometric_normal = -point.geometric_normal;
        point.normal = -point.normal;
        point.tangent = -point.tangent;
        point.bitangent = -point.bitangent;
    }
    return point;
}

vec4 sample_slot(uint material, uint slot, Attributes point) {
    BindingData binding = binding_of(material, slot);
    return sample_binding(binding, uses_second_uv(binding) ? point.uv[1] : point.uv[0]);
}

vec3 mapped_normal(uint material, uint slot, float scale, Attributes point) {
    uint flags = binding_of(material, slot).slots;
    vec3 normal = sample_slot(material, slot, point).xyz;
    if ((flags & BINDING_SIGNED) == 0u) normal = normal * 2.0 - 1.0;
    if ((flags & BINDING_TWO_CHANNELS) != 0u) normal.z = sqrt(saturate(1.0 - dot(normal.xy, normal.xy)));
    return normalize_or(mat3(point.tangent, point.bitangent, point.normal) * vec3(normal.xy * scale, normal.z), point.normal);
}

Surface evaluate_material(Triangle triangle, MaterialData material, Attributes point) {
    uint index = triangle.instance.material;
    // Points and lines are lit only if they have normals.
    bool has_no_normal = (triangle.geometry.flags & (GEOMETRY_LINES | GEOMETRY_POINTS)) != 0u && triangle.geometry.normals.count == 0u;
    Surface surface;
    surface.position = point.position;
    surface.normal = point.normal;
    surface.geometric_normal = point.geometric_normal;
    surface.base_color = material.base_color * point.color.rgb;
    surface.roughness = material.roughness;
    surface.metallic = material.metallic;
    surface.occlusion = 1.0;
    surface.emissive = material.emissive;
    surface.unlit = (material.flags & MATERIAL_UNLIT) != 0u || has_no_normal;
    if (material.textured == 0u) return surface;

    if (has_texture(material, SLOT_BASE_COLOR)) surface.base_color *= sample_slot(index, SLOT_BASE_COLOR, point).rgb;
    if (has_texture(material, SLOT_METALLIC_ROUGHNESS)) {
        vec4 texel = sample_slot(index, SLOT_METALLIC_ROUGHNESS, point);
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if (has_texture(material, SLOT_NORMAL)) surface.normal = mapped_normal(index, SLOT_NORMAL, material.normal_scale, point);
    if (has_texture(material, SLOT_OCCLUSION)) surface.occlusion = mix(1.0, sample_slot(index, SLOT_OCCLUSION, point).r, material.occlusion_strength);
    if (has_texture(material, SLOT_EMISSIVE)) surface.emissive *= sample_slot(index, SLOT_EMISSIVE, point).rgb;
    return surface;
}
