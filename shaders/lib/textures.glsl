// Sampling a material's textures.

#include "lib/scene.glsl"

bool has_texture(MaterialData material, uint slot) { return (material.textured & 1u << slot) != 0u; }

BindingData binding_of(uint material, uint slot) { return AT(p.scene.bindings, material * SLOT_COUNT + slot); }

bool uses_second_uv(BindingData binding) { return (binding.slots & BINDING_SECOND_UV) != 0u; }

#define BOUND(binding) nonuniformEXT(sampler2DArray(layered_textures[nonuniformEXT(image_of(binding))], samplers[nonuniformEXT(sampler_of(binding))]))

uint image_of(BindingData binding) { return GUARD(binding.slots & 0xffffu, SAMPLED_SLOTS); }
uint sampler_of(BindingData binding) { return binding.slots >> 16u & 0xffu; }

// `uv` holds a coordinate and its two gradients.
vec4 sample_binding(BindingData binding, mat3x2 uv) {
    uv = mat2(binding.u_axis, binding.v_axis) * uv;
    return textureGrad(BOUND(binding), vec3(uv[0] + binding.origin, 0.0), uv[1], uv[2]);
}

// A mask is read from no mip with fewer texels across than this, since it would have no shape left.
const float SMALLEST_MASK_PX = 8.0;

// A mask's alpha, and the mip that it came from. Anisotropic filtering would even it out by an amount that
// differs from card to card, so a slanted mask reads a sharper mip instead.
float sample_mask(BindingData binding, mat3x2 uv, out float mip) {
    vec2 size = vec2(textureSize(layered_textures[nonuniformEXT(image_of(binding))], 0).xy);
    uv = mat2(binding.u_axis, binding.v_axis) * uv;
    vec2 texels = vec2(length(uv[1] * size), length(uv[2] * size));
    float footprint = max(min(texels.x, texels.y), 0.25 * max(texels.x, texels.y));
    mip = log2(max(min(footprint, max(size.x, size.y) / SMALLEST_MASK_PX), 1.0));
    return textureLod(BOUND(binding), vec3(uv[0] + binding.origin, 0.0), mip).a;
}
