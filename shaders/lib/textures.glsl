// Sampling a material's textures.

#include "lib/scene.glsl"

bool has_texture(MaterialData material, uint slot) { return (material.textured & 1u << slot) != 0u; }

BindingData binding_of(uint material, uint slot) { return AT(p.scene.bindings, material * SLOT_COUNT + slot); }

bool uses_second_uv(BindingData binding) { return (binding.slots & BINDING_SECOND_UV) != 0u; }

#define BOUND(binding) nonuniformEXT(sampler2DArray(layered_textures[nonuniformEXT(image_of(binding))], samplers[nonuniformEXT(sampler_of(binding))]))

uint image_of(BindingData binding) { return GUARD(binding.slots & 0xffffu, SAMPLED_SLOTS); }
uint sampler_of(BindingData binding) { return binding.slots >> 16u & 0xffu; }
vec2 size_of(BindingData binding) { return vec2(textureSize(layered_textures[nonuniformEXT(image_of(binding))], 0).xy); }

// `uv` holds a coordinate and its two gradients.
vec4 sample_binding(BindingData binding, mat3x2 uv) {
    uv = mat2(binding.u_axis, binding.v_axis) * uv;
#if OWN_ANISOTROPY
    // Several samples along the footprint's longer axis, each from the mip that suits its share.
    vec2 size = size_of(binding), texels = vec2(length(uv[1] * size), length(uv[2] * size));
    float longer = max(texels.x, texels.y), taps = 1.0;
    if ((binding.slots & BINDING_ANISOTROPIC) != 0u) taps = clamp(ceil(longer / max(min(texels.x, texels.y), 1.0) - 0.25), 1.0, 8.0);
    vec2 along = (texels.x > texels.y ? uv[1] : uv[2]) / taps;
    float mip = log2(max(max(longer / taps, min(texels.x, texels.y)), 1e-6));
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (float tap = 0.5 - 0.5 * taps; tap < 0.5 * taps; tap++) sum += textureLod(BOUND(binding), vec3(uv[0] + binding.origin + along * tap, 0.0), mip);
    return sum / taps;
#else
    return textureGrad(BOUND(binding), vec3(uv[0] + binding.origin, 0.0), uv[1], uv[2]);
#endif
}

// A mask is read from no mip with fewer texels across than this, since it would have no shape left.
const float SMALLEST_MASK_PX = 8.0;

// A mask's alpha, and the mip that it came from. Anisotropic filtering would even it out by an amount that
// differs from card to card, so a slanted mask reads a sharper mip instead.
float sample_mask(BindingData binding, mat3x2 uv, out float mip) {
    vec2 size = size_of(binding);
    uv = mat2(binding.u_axis, binding.v_axis) * uv;
    vec2 texels = vec2(length(uv[1] * size), length(uv[2] * size));
    float footprint = max(min(texels.x, texels.y), 0.25 * max(texels.x, texels.y));
    mip = log2(max(min(footprint, max(size.x, size.y) / SMALLEST_MASK_PX), 1.0));
    return textureLod(BOUND(binding), vec3(uv[0] + binding.origin, 0.0), mip).a;
}
