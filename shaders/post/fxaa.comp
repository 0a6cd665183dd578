// Fast approximate anti-aliasing, after Timothy Lottes' paper: follow the edge through this pixel to its
// ends, and shift the sample across it by how far along it the pixel lies.

#include "lib/post.glsl"

const int STEPS = 8;
const float STRIDES[STEPS] = {1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 4.0, 8.0};

// The distance to where the edge's luma has changed by `limit`, and that change.
vec2 edge_end(vec2 uv, vec2 along, float luma, float limit) {
    vec2 end = vec2(0.0);
    for (int i = 0; i < STEPS && abs(end.y) < limit; i++) {
        end.x += STRIDES[i];
        end.y = filtered(p.luma, uv + along * end.x).r - luma;
    }
    return end;
}

// In pixels.
vec2 shift(ivec2 pixel) {
    vec4 before = gather_red(p.luma, pixel - 1), after = gather_red(p.luma, pixel);
    float nw = before.x, n = before.y, w = before.z, m = before.w, e = after.y, s = after.z, se = after.w;
    float highest = max(m, max(max(n, s), max(w, e))), range = highest - min(m, min(min(n, s), min(w, e)));
    if (range < max(0.04, 0.125 * highest)) return vec2(0.0);

    float ne = load_clamped(p.luma, pixel + ivec2(1, -1)).r, sw = load_clamped(p.luma, pixel + ivec2(-1, 1)).r;
    bool horizontal = abs(nw + sw - 2.0 * w) + 2.0 * abs(n + s - 2.0 * m) + abs(ne + se - 2.0 * e)
        >= abs(nw + ne - 2.0 * n) + 2.0 * abs(w + e - 2.0 * m) + abs(sw + se - 2.0 * s);
    vec2 sides = horizontal ? vec2(n, s) : vec2(w, e);
    bool first = abs(sides.x - m) >= abs(sides.y - m);
    float other = first ? sides.x : sides.y;
    vec2 along = horizontal ? vec2(1, 0) : vec2(0, 1), across = first ? -along.yx : along.yx;

    vec2 texel = 1.0 / vec2(p.luma.size), on_edge = (vec2(pixel) + 0.5 + 0.5 * across) * texel;
    float mean = 0.5 * (m + other), limit = 0.25 * abs(other - m);
    vec2 back = edge_end(on_edge, -along * texel, mean, limit), ahead = edge_end(on_edge, along * texel, mean, limit);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float by_edge = (nearer.y < 0.0) != (m < mean) ? 0.5 - (nearer.x - 0.5) / (back.x + ahead.x - 1.0) : 0.0;

    // A pixel unlike all its neighbours belongs to no edge, and is simply softened.
    float alone = smoothstep(0.0, 1.0, abs((2.0 * (n + s + w + e) + nw + ne + sw + se) / 12.0 - m) / range);
    return across * max(by_edge, 0.3 * alone * alone);
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    store(p.target, pixel, filtered(p.source, (vec2(pixel) + 0.5 + shift(pixel)) / vec2(p.source.size)));
}
