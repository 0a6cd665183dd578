// Blends this frame into the reprojected history, which is first confined to the colours now around the
// pixel so that nothing leaves a trail. After Brian Karis, "High Quality Temporal Supersampling".

#include "lib/post.glsl"

// What a new frame counts for, when still and when moving by a pixel a frame or more.
const vec2 SHARE = vec2(0.1, 0.2);

vec4 ycocg(vec4 c) {
    return vec4(dot(c.rgb, vec3(0.25, 0.5, 0.25)), 0.5 * (c.r - c.b), dot(c.rgb, vec3(-0.25, 0.5, -0.25)), c.a);
}

vec4 rgb(vec4 c) {
    return vec4(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z, c.a);
}

// Catmull-Rom without its four corner taps. Bilinear history would blur a little more each frame.
vec4 history_at(vec2 point) {
    vec2 center = floor(point - 0.5) + 0.5, f = point - center, texel = 1.0 / vec2(p.history.size);
    vec2 before = -0.5 * f * (1.0 - f) * (1.0 - f), after = -0.5 * f * f * (1.0 - f), inner = 1.0 - before - after;
    vec2 middle = (center + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) * texel;
    vec2 low = (center - 1.0) * texel, high = (center + 2.0) * texel;
    vec4 arms = vec4(before.x, after.x, before.y, after.y) * inner.yyxx;
    vec4 sum = inner.x * inner.y * filtered(p.history, middle)
        + arms.x * filtered(p.history, vec2(low.x, middle.y)) + arms.y * filtered(p.history, vec2(high.x, middle.y))
        + arms.z * filtered(p.history, vec2(middle.x, low.y)) + arms.w * filtered(p.history, vec2(middle.x, high.y));
    return sum / (inner.x * inner.y + dot(arms, vec4(1)));
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec4 color = load(p.source, pixel);
    vec4 low = vec4(HUGE), high = -low;
    // An edge moves with the nearer of its two sides.
    ivec2 nearest = pixel;
    float depth = load(p.depth, pixel).r;
    for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(p.source.size) - 1);
        vec4 around = ycocg(load(p.source, at));
        low = min(low, around);
        high = max(high, around);
        float there = load(p.depth, at).r;
        if (there > depth) {
            depth = there;
            nearest = at;
        }
    }
    vec2 motion = load(p.motion, nearest).xy, before = vec2(pixel) + 0.5 + motion;
    if (before == clamp(before, vec2(0.0), vec2(p.history.size))) {
        vec4 history = clamp(rgb(clamp(ycocg(history_at(before)), low, high)), 0.0, 1.0);
        color = mix(history, color, mix(SHARE.x, SHARE.y, min(length(motion), 1.0)));
    }
    store(p.target, pixel, color);
}
