// Holes in a triangle: alpha masks, hashed alpha and the section plane.

#include "lib/textures.glsl"
#include "lib/triangle.glsl"

// What the test needs of one triangle.
struct Cutout {
    uint flags;
    mat3x4 clip;
    mat3 local;
    vec3 section_distance;
    vec3 alpha;
    float cutoff;
    bool textured;
    BindingData binding;
    mat3x2 uvs;
};

bool has_holes(uint material_flags) {
    return CUTOUTS != 0 && ((material_flags & (MATERIAL_MASKED | MATERIAL_HASHED)) != 0u || p.target.section.xyz != vec3(0.0));
}

Cutout cutout_of(Work work, uint index) {
    Triangle triangle = fetch_triangle(work, index);
    MaterialData material = MATERIAL(triangle.instance.material);
    mat3x4 colors = corner_colors(triangle);
    Cutout cutout;
    cutout.flags = material.flags;
    cutout.clip = clip_corners(triangle, AT(p.views, work.view).clip_from_world);
    cutout.local = triangle.local;
    cutout.section_distance = p.target.section.xyz * triangle.world + p.target.section.w;
    cutout.alpha = vec3(colors[0].a, colors[1].a, colors[2].a) * material.alpha;
    cutout.cutoff = material.alpha_cutoff;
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

bool is_cut_out(Cutout cutout, ivec2 pixel, uvec2 size) {
    Weights weights = weights_at(cutout.clip, pixel, size);
    if (dot(cutout.section_distance, weights.at) < 0.0) return true;
    if ((cutout.flags & (MATERIAL_MASKED | MATERIAL_HASHED)) == 0u) return false;
    // Written as differences, so that a constant alpha stays exactly itself.
    float alpha = cutout.alpha.x + dot(cutout.alpha.yz - cutout.alpha.x, weights.at.yz);
    if (cutout.textured) alpha *= sample_binding(cutout.binding, uv_with_gradients(cutout.uvs, weights)).a;
    return alpha < ((cutout.flags & MATERIAL_HASHED) != 0u ? hashed_threshold(cutout.local, weights) : cutout.cutoff);
}
