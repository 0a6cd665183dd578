// Holes in a triangle: alpha masks, hashed alpha, the two parts of a blended surface, and the section plane.

#include "lib/textures.glsl"
#include "lib/triangle.glsl"

// A blended surface is drawn as an opaque one where its alpha reaches the first, and is left out of the
// lists from the second. They overlap so that rounding leaves no gap.
const float CORE_FROM = 0.998;
const float FRINGE_UNTIL = 0.999;

bool is_core(uint material_flags, float alpha) {
    return alpha >= FRINGE_UNTIL && (material_flags & MATERIAL_CORED) != 0u && tweaks.transparency.opaque_cores;
}

// What the test needs of one triangle.
struct Cutout {
    uint material;
    uint flags;
    bool dithered;
    mat3x4 clip;
    mat3 local;
    vec3 section_distance;
    vec3 alpha;
    bool textured;
    BindingData binding;
    mat3x2 uvs;
};

bool has_holes(uint material_flags) {
    uint holed = MATERIAL_MASKED | MATERIAL_HASHED | (INTO_LAYERS != 0 ? MATERIAL_CORED | MATERIAL_PATCHY : MATERIAL_SEE_THROUGH);
    return CUTOUTS != 0 && INTO_TINT == 0 && ((material_flags & holed) != 0u || p.target.section.xyz != vec3(0.0));
}

Cutout cutout_of(Work work, uint index) {
    Triangle triangle = fetch_triangle(work, index);
    MaterialData material = MATERIAL(triangle.instance.material);
    mat3x4 colors = corner_colors(triangle);
    Cutout cutout;
    cutout.material = triangle.instance.material;
    cutout.flags = material.flags;
    // Only the sun's cascades have a tint beside their depths.
    cutout.dithered = DEPTH_ONLY != 0 && (material.flags & MATERIAL_SEE_THROUGH) != 0u && (AT(p.views, work.view).flags & VIEW_ORTHOGRAPHIC) == 0u;
    cutout.clip = clip_corners(triangle, AT(p.views, work.view).clip_from_world);
    cutout.local = triangle.local;
    cutout.section_distance = p.target.section.xyz * triangle.world + p.target.section.w;
    cutout.alpha = vec3(colors[0].a, colors[1].a, colors[2].a) * material.alpha;
    cutout.textured = has_texture(material, SLOT_BASE_COLOR);
    cutout.binding = binding_of(triangle.instance.material, SLOT_BASE_COLOR);
    cutout.uvs = corner_uvs(uses_second_uv(cutout.binding) ? triangle.geometry.uvs[1] : triangle.geometry.uvs[0], triangle.vertices);
    return cutout;
}

// Noise that sticks to the surface, with cells of about a pixel. Wyman and McGuire, "Hashed Alpha Testing".
float hashed_threshold(mat3 local, Weights weights) {
    float pixel = max(max(length(local * weights.dx), length(local * weights.dy)), 1e-12);
    uvec3 cell = uvec3(ivec3(floor(local * weights.at * exp2(-floor(log2(pixel))) + 0.37)));
    return max(unit_float(hash(cell.x + hash(cell.y + hash(cell.z)))), 1e-6);
}

// Bayer's pattern of four by four, which a shadow's filter all but smooths away.
float ordered_threshold(ivec2 pixel) {
    ivec2 bits = ivec2(pixel.x ^ pixel.y, pixel.y);
    return (float((bits.x & 1) << 3 | (bits.y & 1) << 2 | (bits.x & 2) | (bits.y & 2) >> 1) + 0.5) / 16.0;
}

// The cutoff that leaves as much of a mip as the material's own leaves of the first. The noise decides
// only where a mip is so even that no cutoff would part it. See mip_cutoffs.comp.
float cutoff_at(Cutout cutout, float mip, Weights weights) {
    if (mip <= 0.0) return MATERIAL(cutout.material).alpha_cutoff;
    uint below = min(uint(mip), MIP_CUTOFFS - 1u);
    float finer = below == 0u ? MATERIAL(cutout.material).alpha_cutoff : MATERIAL(cutout.material).mip_cutoffs[below - 1u];
    float cutoff = mix(finer, MATERIAL(cutout.material).mip_cutoffs[below], saturate(mip - float(below)));
    return cutoff + (hashed_threshold(cutout.local, weights) - 0.5) * saturate(mip) * MATERIAL(cutout.material).alpha / 255.0;
}

bool is_cut_out(Cutout cutout, ivec2 pixel, uvec2 size) {
    Weights weights = weights_at(cutout.clip, pixel, size);
    if (dot(cutout.section_distance, weights.at) < 0.0) return true;
    if ((cutout.flags & (MATERIAL_MASKED | MATERIAL_HASHED | MATERIAL_SEE_THROUGH)) == 0u) return false;
    // Written as differences, so that a constant alpha stays exactly itself.
    float alpha = cutout.alpha.x + dot(cutout.alpha.yz - cutout.alpha.x, weights.at.yz), mip = 0.0;
    bool masked = (cutout.flags & MATERIAL_MASKED) != 0u;
    if (cutout.textured) {
        mat3x2 uv = uv_with_gradients(cutout.uvs, weights);
        if (masked) alpha *= sample_mask(cutout.binding, uv, mip);
        else alpha *= sample_binding(cutout.binding, uv).a;
    }
    if (masked && alpha < cutoff_at(cutout, mip, weights)) return true;
    if ((cutout.flags & MATERIAL_HASHED) != 0u && alpha < hashed_threshold(cutout.local, weights)) return true;
    if ((cutout.flags & MATERIAL_BLENDED) == 0u) alpha = 1.0;
    if (INTO_LAYERS != 0) return alpha <= 0.0 || is_core(cutout.flags, alpha);
    if (cutout.dithered) return alpha * MATERIAL(cutout.material).solidity < ordered_threshold(pixel);
    return (cutout.flags & MATERIAL_BLENDED) != 0u && (alpha < CORE_FROM || !tweaks.transparency.opaque_cores);
}
