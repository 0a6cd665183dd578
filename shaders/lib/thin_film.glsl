// The colours of a thin film, as KHR_materials_iridescence takes them from Belcour and Barla, "A Practical
// Extension to Microfacet Theory for the Modeling of Varying Iridescence".

#include "lib/ggx.glsl"

// The eye's response, in linear sRGB, to interference over a difference in path.
vec3 interference(float path_nm, vec3 shift) {
    const mat3 RGB_FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    // Gaussians fitted to the colour matching functions. X has a second one.
    const vec4 HEIGHT = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
    const vec4 MIDDLE = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCE = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    float phase = 2.0 * PI * path_nm * 1e-9;
    vec4 response = HEIGHT * sqrt(2.0 * PI * VARIANCE) * cos(MIDDLE * phase + shift.xyzx) * exp(-phase * phase * VARIANCE);
    return RGB_FROM_XYZ * (response.xyz + vec3(response.w, 0.0, 0.0)) / 1.0685e-7;
}

// The reflectance of a film on a base that reflects `base_f0` head on.
vec3 film_reflectance(float cos_v, float ior, float thickness_nm, vec3 base_f0) {
    float cos_inside = sqrt(saturate(1.0 - (1.0 - cos_v * cos_v) / (ior * ior)));
    float top = mix(square((ior - 1.0) / (ior + 1.0)), 1.0, fresnel_weight(cos_v));
    vec3 root = sqrt(clamp(base_f0, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    vec3 step_in = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = mix(step_in * step_in, vec3(1.0), fresnel_weight(cos_inside));
    vec3 shift = PI + PI * vec3(lessThan(base_ior, vec3(ior)));

    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 returned = square(1.0 - top) * bottom / (1.0 - round_trip);
    vec3 reflectance = top + returned, amplitude = returned - (1.0 - top);
    [[dont_unroll]] for (float order = 1.0; order <= 2.0; order++) {
        amplitude *= sqrt(round_trip);
        reflectance += 2.0 * amplitude * interference(order * 2.0 * ior * thickness_nm * cos_inside, order * shift);
    }
    return saturate(reflectance);
}
