// Display transforms. Each takes exposed linear light and gives the sRGB display's linear light.

#include "lib/color.glsl"

// Troy Sobotka's AgX. The sigmoid is the one that its default contrast table samples.
vec3 agx(vec3 light) {
    const mat3 inset = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661, 0.8791430);
    const mat3 outset = mat3(1.1968790, -0.0528969, -0.0529716, -0.0980209, 1.1519031, -0.0980435, -0.0990297, -0.0989612, 1.1510737);
    vec3 stops = clamp(log2(max(inset * light, 1e-10) / 0.18), -10.0, 6.5);
    bvec3 shoulder = greaterThan(stops, vec3(0));
    vec3 power = mix(vec3(3.0), vec3(3.25), shoulder);
    vec3 scale = mix(vec3(-0.5122774), vec3(0.5414642), shoulder);
    vec3 t = max(2.0 / 16.5 * stops / scale, 1e-10);
    vec3 shown = 0.5 + scale * t / pow(1.0 + pow(t, power), 1.0 / power);
    return linear_from_srgb(clamp(outset * shown, 0.0, 1.0));
}

// Khronos PBR Neutral, from its specification.
vec3 neutral(vec3 light) {
    const float FRESNEL = 0.04, KNEE = 0.8 - FRESNEL, DESATURATION = 0.15;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 2.0 * FRESNEL ? least - least * least / (4.0 * FRESNEL) : FRESNEL;
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= KNEE) return light;
    float compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(compressed), light * compressed / peak, 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Stephen Hill's fit of the ACES 1.0 rendering and sRGB output transforms.
vec3 aces(vec3 light) {
    const mat3 into = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 back = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = into * light;
    return back * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

// John Hable's curve for Uncharted 2, before it is scaled to its white point.
vec3 hable_curve(vec3 x) {
    const float A = 0.15, B = 0.5, C = 0.1, D = 0.2, E = 0.02, F = 0.3;
    return (x * (A * x + C * B) + D * E) / (x * (A * x + B) + D * F) - E / F;
}

// Jim Hejl and Richard Burgess-Dawson's fit of a film response. It includes the display's encoding.
vec3 filmic(vec3 light) {
    vec3 x = max(light - 0.004, 0.0);
    return linear_from_srgb(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06));
}

vec3 tonemap(uint curve, vec3 light) {
    switch (curve) {
    case CURVE_AGX: return agx(light);
    case CURVE_NEUTRAL: return neutral(light);
    case CURVE_ACES: return aces(light);
    case CURVE_REINHARD: return light / (1.0 + light);
    case CURVE_HABLE: return hable_curve(2.0 * light) / hable_curve(vec3(11.2));
    // Unreal Engine 3's mobile curve, which includes the encoding too.
    case CURVE_UNREAL: return linear_from_srgb(light / (light + 0.155) * 1.019);
    case CURVE_FILMIC: return filmic(light);
    default: return light;
    }
}
