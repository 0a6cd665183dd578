// The GGX microfacet distribution, with height-correlated Smith masking. `alpha` is roughness squared.

#include "lib/math.glsl"

// A perfect mirror would show no highlight of a point light.
const float LEAST_ALPHA = 0.002;

float alpha_of(float roughness) { return max(roughness * roughness, LEAST_ALPHA); }

// The cross product keeps precision near the peak, where 1 - cos^2 has none.
float ggx_distribution(vec3 normal, vec3 halfway, float alpha) {
    vec3 sine = cross(normal, halfway);
    float k = alpha / (dot(sine, sine) + square(dot(normal, halfway) * alpha));
    return k * k / PI;
}

// Masking and shadowing, over 4 cos_v cos_l.
float ggx_visibility(float cos_v, float cos_l, float alpha) {
    float a2 = alpha * alpha;
    return 0.5 / (cos_l * sqrt(cos_v * cos_v * (1.0 - a2) + a2) + cos_v * sqrt(cos_l * cos_l * (1.0 - a2) + a2));
}

// The chance that a facet facing the viewer is not masked.
float ggx_unmasked(float cos_v, float alpha) {
    return 2.0 * cos_v / (cos_v + sqrt(cos_v * cos_v * (1.0 - alpha * alpha) + alpha * alpha));
}

// A facet normal as often as the viewer sees it, around +Z. Dupuy and Benyoub, "Sampling Visible GGX
// Normals with Spherical Caps".
vec3 ggx_visible_normal(vec3 to_viewer, float alpha, vec2 random) {
    vec3 v = normalize(vec3(to_viewer.xy * alpha, to_viewer.z));
    float z = (1.0 - random.x) * (1.0 + v.z) - v.z;
    float angle = 2.0 * PI * random.y;
    vec3 h = vec3(sqrt(saturate(1.0 - z * z)) * vec2(cos(angle), sin(angle)), z) + v;
    return normalize(vec3(h.xy * alpha, h.z));
}

// Schlick's weight of the grazing reflectance.
float fresnel_weight(float cosine) {
    float x = saturate(1.0 - cosine);
    return square(x * x) * x;
}

// Distribution times visibility, with one alpha along the first axis of `frame` and another across it.
float ggx_anisotropic(mat3 frame, vec3 to_viewer, vec3 to_light, vec3 halfway, vec2 alphas) {
    vec3 v = to_viewer * frame, l = to_light * frame, h = halfway * frame / vec3(alphas, 1.0);
    float masking = l.z * length(v * vec3(alphas, 1.0)) + v.z * length(l * vec3(alphas, 1.0));
    return 0.5 / (PI * alphas.x * alphas.y * square(dot(h, h)) * max(masking, 1e-9));
}
