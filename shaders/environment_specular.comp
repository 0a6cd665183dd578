// One mip of the GGX-prefiltered cube. Each sample reads a mip as wide as the gap to the next, as in
// Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling".

#include "lib/ggx.glsl"
#include "lib/sphere.glsl"

void main() {
    if (!inside(p.target.size, thread_pixel())) return;
    mat3 basis = basis_around(normalize(cube_point(vec2(thread_pixel()) + 0.5, gl_GlobalInvocationID.z, p.target.size.x)));
    float alpha = alpha_of(roughness_of(p.mip_fraction));
    float texel_sr = 4.0 * PI / (6.0 * square(float(p.source.size.x)));
    vec4 sum = vec4(0.0);
    for (uint index = 0u; index < p.samples; index++) {
        vec3 halfway = p.samples == 1u ? vec3(0.0, 0.0, 1.0) : ggx_visible_normal(vec3(0.0, 0.0, 1.0), alpha, hammersley(index, p.samples));
        vec3 to_light = reflect(vec3(0.0, 0.0, -1.0), halfway);
        float sample_sr = 4.0 / (ggx_distribution(vec3(0.0, 0.0, 1.0), halfway, alpha) * float(p.samples));
        float mip = p.samples == 1u ? 0.0 : 0.5 * log2(sample_sr / texel_sr) + 0.5;
        if (to_light.z > 0.0) sum += vec4(filtered(p.source, basis * to_light, mip).rgb, 1.0) * to_light.z;
    }
    store(p.target, ivec3(gl_GlobalInvocationID), vec4(min(sum.rgb / (sum.w * prefilter_scale(AT(p.mean, 0))), 65000.0), 1.0));
}
