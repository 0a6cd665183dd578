// Exposes and grades the light, adds its bloom, and applies the display transform.

#include "lib/exposed.glsl"
#include "lib/tonemap.glsl"

vec3 graded(vec3 light) {
    light = max(p.white_balance * light, 0.0);
    light = max(mix(vec3(luminance(light)), light, tweaks.grade.saturation), 0.0);
    if (tweaks.grade.contrast == 1.0) return light;
    return min(0.18 * pow(light / 0.18 + 1e-10, vec3(tweaks.grade.contrast)), BRIGHTEST);
}

vec3 looked_up(vec3 light) {
    vec3 key = light;
    switch (tweaks.tonemap.lut_input) {
    case LUT_INPUT_SRGB: key = srgb_from_linear(light); break;
    case LUT_INPUT_REINHARD: key = light / (1.0 + light); break;
    case LUT_INPUT_LOG2: key = (log2(max(light, 1e-10) / 0.18) + 10.0) / 16.5; break;
    }
    vec3 within = clamp((key - p.lut_domain[0]) / (p.lut_domain[1] - p.lut_domain[0]), 0.0, 1.0);
    vec3 uvw = (within * (p.lut_size - 1.0) + 0.5) / p.lut_size;
    vec3 found = textureLod(sampler3D(volume_textures[p.lut.slot], samplers[LINEAR_CLAMP]), uvw, 0.0).rgb;
    bool linear = tweaks.tonemap.lut_output == LUT_OUTPUT_LINEAR
        || (tweaks.tonemap.lut_output == LUT_OUTPUT_AUTO && tweaks.tonemap.lut_input == LUT_INPUT_REINHARD);
    return linear ? found : linear_from_srgb(clamp(found, 0.0, 1.0));
}

// Lift, gamma and gain act on encoded values, as they do on a colourist's panel.
vec3 finished(vec3 shown) {
    if (tweaks.grade.lift == 0.0 && tweaks.grade.gamma == 1.0 && tweaks.grade.gain == 1.0) return shown;
    vec3 encoded = mix(vec3(tweaks.grade.lift), vec3(tweaks.grade.gain), srgb_from_linear(shown));
    return linear_from_srgb(pow(clamp(encoded, 1e-10, 1.0), vec3(1.0 / tweaks.grade.gamma)));
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec4 light = exposed(p.light, pixel);
    if (p.bloom.image.size.x > 0) {
        vec2 uv = (vec2(pixel) + vec2(p.bloom.left_px + 0.5, 0.5)) * p.bloom.uv_per_px;
        light.rgb = mix(light.rgb, filtered(p.bloom.image, uv).rgb, tweaks.bloom.intensity);
    }
    vec3 color = graded(light.rgb);
    vec3 shown = finished(clamp(CURVE == CURVE_LUT ? looked_up(color) : tonemap(CURVE, color), 0.0, 1.0));
    // Premultiplied from here on, so that anti-aliasing does not mix in a hidden background.
    float alpha = tweaks.background.visible ? 1.0 : light.a;
    vec4 result = vec4(shown, 1.0) * alpha;
    store(p.target, pixel, p.luma.size.x > 0u ? result : encoded(result, pixel));
    // Coverage counts as luma too, so that a black outline against no background is still an edge.
    if (p.luma.size.x > 0u) store(p.luma, pixel, vec4(0.85 * sqrt(luminance(result.rgb)) + 0.15 * alpha));
}
