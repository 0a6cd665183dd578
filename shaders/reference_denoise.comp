// One step of an edge-avoiding wavelet filter, which stops at changes in the G-buffer and at changes in
// light that are larger than the noise. Schied et al., "Spatiotemporal Variance-Guided Filtering".

#include "lib/same_surface.glsl"

// Radiance, and the variance of its luminance.
vec4 noisy_at(ivec2 pixel) {
    vec4 texel = load(p.source, pixel);
    if (p.mean_square.size.x == 0u) return texel;
    float light = luminance(texel.rgb);
    // A few samples say little of their own variance.
    return vec4(texel.rgb, (max(load(p.mean_square, pixel).x - light * light, 0.0) + light * light * 4.0 / float(p.samples)) / float(p.samples));
}

void main() {
    ivec2 pixel = thread_pixel(), last = ivec2(p.eye.size) - 1;
    if (!inside(p.eye.size, pixel)) return;
    Guide own = guide_at(pixel);
    vec4 center = noisy_at(pixel), sum = vec4(0.0);
    vec3 albedo = load(p.gbuffer.albedo, pixel).rgb;
    float variance = 0.0, total = 0.0;
    for (int tap = 0; tap < 9; tap++) variance += noisy_at(clamp(pixel + ivec2(tap % 3, tap / 3) - 1, ivec2(0), last)).w / 9.0;
    for (int index = 0; index < 25 && own.pixel_m > 0.0; index++) {
        ivec2 tap = ivec2(index % 5, index / 5) - 2, other = pixel + tap * p.stride;
        if (!inside(p.eye.size, other)) continue;
        vec4 texel = noisy_at(other);
        float unlike = abs(luminance(texel.rgb - center.rgb)) / (4.0 * sqrt(variance) + 1e-30);
        unlike += 25.0 * distance(sqrt(load(p.gbuffer.albedo, other).rgb), sqrt(albedo));
        float weight = binomial_weight(tap) * same_surface(own, guide_at(other), length(vec2(tap * p.stride))) * exp(-unlike);
        sum += texel * vec4(vec3(weight), weight * weight);
        total += weight;
    }
    store(p.target, pixel, total > 0.0 ? sum / vec4(vec3(total), total * total) : center);
}
