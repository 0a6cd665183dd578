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
