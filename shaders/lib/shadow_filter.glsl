// Filtering one view of a shadow map.

#include "lib/math.glsl"

// A point to shade, as a shadow view sees it.
struct Receiver {
    // In texels of the whole map.
    vec2 texel;
    float layer;
    float depth;
    // How the surface's depth changes from texel to texel.
    vec2 slope;
    // The part of the map that may be read.
    vec2 first;
    vec2 last;
    // A penumbra's radius in texels: for each unit of depth between caster and receiver, and at most.
    float penumbra_per_depth;
    float widest_penumbra;
};

// The depths of the two by two texels that meet at a corner: top left, top right, bottom left, bottom right.
vec4 depths_around(Sampled map, Receiver receiver, vec2 corner) {
    return textureGather(LAYERS(map, NEAREST_CLAMP), vec3(corner / vec2(map.size), receiver.layer)).wzxy;
}

// The receiver's plane at those texels.
vec4 plane_around(Receiver receiver, vec2 corner) {
    float first = receiver.depth + dot(corner - 0.5 - receiver.texel, receiver.slope);
    return first + vec4(0.0, receiver.slope.x, receiver.slope.y, receiver.slope.x + receiver.slope.y);
}

// 1 for each of those texels that holds nothing in front of the receiver.
vec4 lit_around(Sampled map, Receiver receiver, vec2 corner) {
    return step(depths_around(map, receiver, corner), plane_around(receiver, corner));
}

float filter_bilinear(Sampled map, Receiver receiver, vec2 texel) {
    vec2 corner = round(texel), f = texel - corner + 0.5;
    vec4 taps = lit_around(map, receiver, corner);
    return mix(mix(taps.x, taps.y, f.x), mix(taps.z, taps.w, f.x), f.y);
}

// A tent three texels wide, from four by four comparisons.
float filter_narrow(Sampled map, Receiver receiver) {
    vec2 base = floor(receiver.texel - 0.5), f = receiver.texel - 0.5 - base;
    vec4 x = vec4(1.0 - f.x, 2.0 - f.x, 1.0 + f.x, f.x), y = vec4(1.0 - f.y, 2.0 - f.y, 1.0 + f.y, f.y);
    float lit = dot(lit_around(map, receiver, base), x.xyxy * y.xxyy);
    lit += dot(lit_around(map, receiver, base + vec2(2.0, 0.0)), x.zwzw * y.xxyy);
    lit += dot(lit_around(map, receiver, base + vec2(0.0, 2.0)), x.xyxy * y.zzww);
    lit += dot(lit_around(map, receiver, base + 2.0), x.zwzw * y.zzww);
    return lit / 16.0;
}

// Points spread evenly over the unit disc.
vec2 disc_point(int index, int count) {
    float angle = 2.399963 * float(index);
    return vec2(cos(angle), sin(angle)) * sqrt((float(index) + 0.5) / float(count));
}

// The share of the light that reaches the receiver. The penumbra widens with the distance to the
// casters that a search finds, as in Fernando, "Percentage-Closer Soft Shadows".
float filter_shadow(Sampled map, Receiver receiver, float noise) {
    const int SEARCH_TAPS = 7;
    // The radius that the narrow filter has anyway.
    const float NARROW = 1.5;
    if (!tweaks.shadows.soft || receiver.widest_penumbra <= NARROW) return filter_narrow(map, receiver);

    vec2 casters = vec2(0.0), heading = vec2(cos(2.0 * PI * noise), sin(2.0 * PI * noise));
    mat2 turn = mat2(heading, -heading.y, heading.x);
    [[unroll]] for (int tap = -1; tap < SEARCH_TAPS; tap++) {
        // Taps crowd towards the middle, where the casters of narrow penumbras are.
        vec2 point = tap < 0 ? vec2(0.0) : disc_point(tap, SEARCH_TAPS);
        vec2 offset = turn * point * (dot(point, point) * receiver.widest_penumbra);
        vec2 corner = round(clamp(receiver.texel + offset, receiver.first, receiver.last));
        vec4 penumbras = (depths_around(map, receiver, corner) - plane_around(receiver, corner)) * receiver.penumbra_per_depth;
        // A caster counts only if its penumbra reaches this far.
        vec4 counts = vec4(greaterThan(penumbras, vec4(max(length(point) * dot(point, point) * receiver.widest_penumbra - NARROW, 0.0) * 0.7)));
        casters += vec2(dot(min(penumbras, receiver.widest_penumbra), counts), dot(counts, vec4(1.0)));
    }
    if (casters.y == 4.0 * float(SEARCH_TAPS + 1)) return 0.0;
    float radius = casters.x / max(casters.y, 1.0);
    if (radius <= NARROW) return filter_narrow(map, receiver);

    float lit = 0.0;
    int taps = radius > 24.0 ? 48 : radius > 8.0 ? 32 : 16;
    [[dont_unroll]] for (int tap = 0; tap < taps; tap++) {
        vec2 texel = clamp(receiver.texel + turn * disc_point(tap, taps) * radius, receiver.first, receiver.last);
        lit += filter_bilinear(map, receiver, texel);
    }
    return lit / float(taps);
}

// How far to lift a point off its surface. The camera and the light each see a simplified surface,
// and the two may differ by both their errors.
float surface_offset_m(float texel_m, float pixel_m) {
    return texel_m * (0.6 + tweaks.lod.error_px) + pixel_m * (0.1 + tweaks.lod.error_px * 0.75);
}

// In texels: that of a caster somewhat more than a cascade's width away.
float widest_sun_penumbra(float side_px, float sun_radius_rad) { return min(side_px * sun_radius_rad * 1.2, 64.0); }
