// The sheen of cloth, as KHR_materials_sheen takes it from Estevez and Kulla, "Production Friendly
// Microfacet Sheen BRDF".

#include "lib/math.glsl"

// The paper's fit for the logarithm of Smith's lambda.
float sheen_fit(float cosine, float alpha) {
    float t = square(1.0 - alpha);
    float power = pow(max(cosine, 1e-6), mix(0.19823, 0.16801, t));
    return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * power) + mix(-1.97760, -1.27393, t) * cosine + mix(-4.32054, -4.85967, t);
}

float sheen_lambda(float cosine, float alpha) {
    float fit = sheen_fit(min(cosine, 1.0 - cosine), alpha);
    return exp(cosine < 0.5 ? fit : 2.0 * sheen_fit(0.5, alpha) - fit);
}

// Distribution times visibility.
float sheen_lobe(float cos_v, float cos_l, float cos_h, float roughness) {
    float alpha = max(roughness * roughness, 0.005);
    float distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - cos_h * cos_h, 1e-9), 0.5 / alpha) / (2.0 * PI);
    return distribution * saturate(1.0 / ((1.0 + sheen_lambda(cos_v, alpha) + sheen_lambda(cos_l, alpha)) * 4.0 * cos_v * cos_l));
}
