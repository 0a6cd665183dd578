// Sampling a material's textures.

#include "lib/scene.glsl"

bool has_texture(MaterialData material, uint slot) { return (material.textured & 1u << slot) != 0u; }

BindingData binding_of(uint material, uint slot) { return AT(p.scene.bindings, material * SLOT_COUNT + slot); }

bool uses_second_uv(BindingData binding) { return (binding.slots & BINDING_SECOND_UV) != 0u; }

// `uv` holds a coordinate and its two gradients.
vec4 sample_binding(BindingData binding, mat3x2 uv) {
    uv = mat2(binding.u_axis, binding.v_axis) * uv;
    uint image = GUARD(binding.slots & 0xffffu, SAMPLED_SLOTS), filtering = binding.slots >> 16u & 0xffu;
    return textureGrad(
        nonuniformEXT(sampler2DArray(layered_textures[nonuniformEXT(image)], samplers[nonuniformEXT(filtering)])),
        vec3(uv[0] + binding.origin, 0.0), uv[1], uv[2]);
}

// A mask is read from no mip with fewer texels across than this, since it would have no shape left.
const float SMALLEST_MASK_PX = 8.0;

// The mip that sampling will read. Gradients that would reach past the smallest useful one are shortened.
float limit_mip(BindingData binding, inout mat3x2 uv) {
    vec2 size = vec2(textureSize(layered_textures[nonuniformEXT(GUARD(binding.slots & 0xffffu, SAMPLED_SLOTS))], 0).xy);
    mat2 turn = mat2(binding.u_axis, binding.v_axis);
    vec2 texels = vec2(length(turn * uv[1] * size), length(turn * uv[2] * size));
    float longer = max(texels.x, texels.y);
    float footprint = (binding.slots & BINDING_ANISOTROPIC) != 0u ? max(min(texels.x, texels.y), longer / 16.0) : longer;
    float limited = min(footprint, max(max(size.x, size.y) / SMALLEST_MASK_PX, 1.0));
    if (limited < footprint) uv = mat3x2(uv[0], uv[1] * (limited / footprint), uv[2] * (limited / footprint));
    return log2(max(limited, 1.0));
}
