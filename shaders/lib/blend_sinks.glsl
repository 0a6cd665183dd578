// Where the fragments of blended and transmissive surfaces go, in place of the visibility buffer.

#include "lib/cutout.glsl"
#include "lib/tint.glsl"
#include "lib/visibility.glsl"

#if INTO_LAYERS

// While no list overflows, a fragment is appended, and sorted later. Otherwise it is sorted in: each place
// keeps the nearer of two and hands on the other, so the nearest stay whatever the order of arrival. One
// that falls off the end is counted.
void add_layer(ivec2 pixel, float depth, uint tie, uint id) {
    uint index = pixel_index(p.target.size, pixel), pixels = p.target.size.x * p.target.size.y;
    // A decal in the plane of a wall shows.
    if (depth * 1.00001 < depth_of(AT(p.target.blend.opaque, index))) return;
    uint64_t fragment = pack_visibility(depth, tie, id);
    if (p.target.blend.appended) {
        uint layer = atomicAdd(AT(p.target.blend.merged, index), 1u);
        if (layer < APPENDED_LAYERS) AT(p.target.visibility, index + layer * pixels) = fragment;
        return;
    }
    for (uint place = index; place < p.target.visibility.count; place += pixels) {
        uint64_t held = atomicMax(AT(p.target.visibility, place), fragment);
        if (held == 0ul) return;
        fragment = min(held, fragment);
    }
    atomicAdd(AT(p.target.blend.merged, index), 1u);
}

#elif INTO_TINT

const uint TINTING_SLOTS = 1u << SLOT_BASE_COLOR | 1u << SLOT_METALLIC_ROUGHNESS | 1u << SLOT_TRANSMISSION | 1u << SLOT_THICKNESS;

// What a point of a triangle takes from the sun's light, and in w whether it is an opaque core.
uvec4 tint_at(uint id, ivec2 pixel) {
    Work work = unpack_work(AT(p.visible, slot_of(id)));
    Triangle triangle = fetch_triangle(work, triangle_of(id));
    MaterialData material = MATERIAL(triangle.instance.material);
    Weights weights = weights_at(clip_corners(triangle, AT(p.views, work.view).clip_from_world), pixel, p.target.size);
    vec4 color = vec4(material.base_color, material.alpha) * (corner_colors(triangle) * weights.at);
    float transmission = material.lobes.transmission, metallic = material.metallic, thickness = material.lobes.thickness;
    uint wanted = transmission > 0.0 ? TINTING_SLOTS : 1u << SLOT_BASE_COLOR;
    [[dont_unroll]] for (uint slots = material.textured & wanted; slots != 0u; slots &= slots - 1u) {
        uint slot = uint(findLSB(slots));
        BindingData binding = binding_of(triangle.instance.material, slot);
        mat3x2 uvs = corner_uvs(uses_second_uv(binding) ? triangle.geometry.uvs[1] : triangle.geometry.uvs[0], triangle.vertices);
        vec4 texel = sample_binding(binding, uv_with_gradients(uvs, weights));
        if (slot == SLOT_BASE_COLOR) color *= texel;
        if (slot == SLOT_METALLIC_ROUGHNESS) metallic *= texel.b;
        if (slot == SLOT_TRANSMISSION) transmission *= texel.r;
        if (slot == SLOT_THICKNESS) thickness *= texel.g;
    }
    float alpha = (material.flags & MATERIAL_MASKED) != 0u ? step(material.alpha_cutoff, color.a)
        : (material.flags & (MATERIAL_BLENDED | MATERIAL_HASHED)) != 0u ? saturate(color.a) : 1.0;
    if (is_core(material.flags, alpha)) return uvec4(tint_steps(vec3(0.0)), 1u);
    vec3 through = color.rgb * exp2(-material.lobes.absorption * thickness * triangle.instance.scale);
    through *= transmission * (1.0 - metallic) * (1.0 - max3(material.lobes.specular_f0) * material.lobes.specular);
    return uvec4(tint_steps(mix(vec3(1.0), through, alpha)), 0u);
}

// Whether all of a triangle lets the same light pass.
bool has_even_tint(Work work) {
    InstanceData instance = INSTANCE(work.instance);
    return (MATERIAL(instance.material).textured & TINTING_SLOTS) == 0u && GEOMETRY(instance.geometry).colors.count == 0u;
}

// A core is in the shadow map already. Being here too closes the seam between it and its fringe, but in the
// sum it would darken itself.
void add_tint(ivec3 texel, float depth, uvec4 tint) {
    uvec3 steps = tint.rgb;
    if (steps == uvec3(0u)) return;
    uint place = 2u * tint_place(p.target.size, texel);
    atomicMax(AT(p.target.visibility, place), pack_nearest(depth, steps));
    if (tint.w != 0u) return;
    Sampled opaque = p.target.blend.opaque_shadow;
    if (depth >= load(opaque, ivec3(uvec2(texel.xy) * opaque.size / p.target.size, texel.z)).x) atomicAdd(AT(p.target.visibility, place + 1u), pack_sum(steps));
}

#endif
