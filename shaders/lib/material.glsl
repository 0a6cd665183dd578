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
    bool has_grain = LOBES != 0 && material.lobes.anisotropy != vec2(0.0);
    if (material.textured != 0u || has_grain) {
        mat3x2 first = corner_uvs(triangle.geometry.uvs[0], triangle.vertices), second = corner_uvs(triangle.geometry.uvs[1], triangle.vertices);
        point.uv[0] = uv_with_gradients(first, weights);
        point.uv[1] = uv_with_gradients(second, weights);
        bool has_bumps = has_texture(material, SLOT_NORMAL);
        if (has_bumps || has_grain || (LOBES != 0 && has_texture(material, SLOT_CLEARCOAT_NORMAL))) {
            BindingData leading = binding_of(triangle.instance.material, has_bumps ? SLOT_NORMAL : SLOT_CLEARCOAT_NORMAL);
            find_tangents(triangle, weights, uses_second_uv(leading) ? second : first, mirror, point);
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

vec3 mapped_normal(BindingData binding, vec3 normal, float scale, Attributes point) {
    if ((binding.slots & BINDING_SIGNED) == 0u) normal = normal * 2.0 - 1.0;
    if ((binding.slots & BINDING_TWO_CHANNELS) != 0u) normal.z = sqrt(saturate(1.0 - dot(normal.xy, normal.xy)));
    return normalize_or(mat3(point.tangent, point.bitangent, point.normal) * vec3(normal.xy * scale, normal.z), point.normal);
}

Lobes evaluate_lobes(InstanceData instance, MaterialData material, Attributes point) {
    LobeData data = material.lobes;
    vec3 coat_normal = point.normal;
    vec2 grain = vec2(1.0, 0.0);
    float film = 1.0, stretch = 1.0;
    // One sampling site for all fifteen slots keeps the shader small.
    [[dont_unroll]] for (uint slots = material.textured & ~0u << SLOT_SPECULAR_GLOSSINESS; slots != 0u; slots &= slots - 1u) {
        uint slot = uint(findLSB(slots));
        vec4 texel = sample_slot(instance.material, slot, point);
        if (slot == SLOT_SPECULAR_GLOSSINESS || slot == SLOT_SPECULAR_COLOR) data.specular_f0 *= texel.rgb;
        if (slot == SLOT_SPECULAR) data.specular *= texel.a;
        if (slot == SLOT_CLEARCOAT) data.coat *= texel.r;
        if (slot == SLOT_CLEARCOAT_ROUGHNESS) data.coat_roughness *= texel.g;
        if (slot == SLOT_CLEARCOAT_NORMAL) coat_normal = mapped_normal(binding_of(instance.material, slot), texel.xyz, data.coat_normal_scale, point);
        if (slot == SLOT_SHEEN_COLOR) data.sheen_color *= texel.rgb;
        if (slot == SLOT_SHEEN_ROUGHNESS) data.sheen_roughness *= texel.a;
        if (slot == SLOT_ANISOTROPY) grain = texel.rg * 2.0 - 1.0, stretch = texel.b;
        if (slot == SLOT_IRIDESCENCE) data.iridescence *= texel.r;
        if (slot == SLOT_IRIDESCENCE_THICKNESS) film = texel.g;
        if (slot == SLOT_TRANSMISSION) data.transmission *= texel.r;
        if (slot == SLOT_THICKNESS) data.thickness *= texel.g;
        if (slot == SLOT_DIFFUSE_TRANSMISSION) data.diffuse_transmission *= texel.a;
        if (slot == SLOT_DIFFUSE_TRANSMISSION_COLOR) data.diffuse_transmission_color *= texel.rgb;
    }
    grain = mat2(data.anisotropy, -data.anisotropy.y, data.anisotropy.x) * grain;
    return Lobes(
        data.ior, min(data.specular_f0, 1.0) * data.specular, data.specular,
        data.coat, data.coat_roughness, coat_normal,
        data.sheen_color, data.sheen_roughness,
        length(data.anisotropy) * stretch, normalize_or(point.tangent * grain.x + point.bitangent * grain.y, point.tangent),
        data.iridescence, data.film_ior, mix(data.film_nm.x, data.film_nm.y, film),
        data.transmission, data.thickness * instance.scale, data.absorption, data.dispersion,
        data.diffuse_transmission, data.diffuse_transmission_color);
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
    surface.alpha = material.alpha * point.color.a;
    surface.roughness = material.roughness;
    surface.metallic = material.metallic;
    surface.occlusion = 1.0;
    surface.emissive = material.emissive;
    surface.unlit = (material.flags & MATERIAL_UNLIT) != 0u || has_no_normal;
    surface.has_lobes = (material.flags & MATERIAL_LOBES) != 0u;
    if (LOBES != 0 && surface.has_lobes) surface.lobes = evaluate_lobes(triangle.instance, material, point);
    if (material.textured == 0u) return surface;

    if (has_texture(material, SLOT_BASE_COLOR)) {
        vec4 texel = sample_slot(index, SLOT_BASE_COLOR, point);
        surface.base_color *= texel.rgb;
        surface.alpha *= texel.a;
    }
    bool has_gloss = has_texture(material, SLOT_SPECULAR_GLOSSINESS);
    if (has_gloss || has_texture(material, SLOT_METALLIC_ROUGHNESS)) {
        vec4 texel = sample_slot(index, has_gloss ? SLOT_SPECULAR_GLOSSINESS : SLOT_METALLIC_ROUGHNESS, point);
        surface.roughness = has_gloss ? mix(1.0, surface.roughness, texel.a) : surface.roughness * texel.g;
        surface.metallic *= texel.b;
    }
    if (has_texture(material, SLOT_NORMAL)) {
        surface.normal = mapped_normal(binding_of(index, SLOT_NORMAL), sample_slot(index, SLOT_NORMAL, point).xyz, material.normal_scale, point);
    }
    if (has_texture(material, SLOT_OCCLUSION)) surface.occlusion = mix(1.0, sample_slot(index, SLOT_OCCLUSION, point).r, material.occlusion_strength);
    if (has_texture(material, SLOT_EMISSIVE)) surface.emissive *= sample_slot(index, SLOT_EMISSIVE, point).rgb;
    return surface;
}
