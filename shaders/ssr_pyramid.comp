// One level of the two pyramids that reflections read: the nearest depth, and the mean light.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.nearest, pixel)) return;
    float nearest = 0.0;
    mat4x3 lights;
    vec4 peaks;
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 at = 2 * pixel + ivec2(i & 1, i >> 1);
        nearest = max(nearest, load_clamped(p.depth, at).r);
        lights[i] = load_clamped(p.light, at).rgb;
        peaks[i] = max3(lights[i]);
    }
    // One texel far brighter than the rest is a highlight, which would sparkle in every rough surface.
    vec2 higher = max(peaks.xy, peaks.zw), lower = min(peaks.xy, peaks.zw);
    float second = max(min(higher.x, higher.y), max(lower.x, lower.y));
    vec4 shares = p.tames_highlights ? min(4.0 * second / max(peaks, 1e-30), 1.0) : vec4(1.0);
    store(p.nearest, pixel, vec4(nearest));
    store(p.blurred, pixel, vec4(lights * shares * 0.25, 1.0));
}
