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

// How far to lift a point off its surface. The camera and the light each see a simplified surface,
// and the two may differ by both their errors.
float surface_offset_m(float texel_m, float pixel_m) {
    return texel_m * (0.6 + tweaks.lod.error_px) + pixel_m * (0.1 + tweaks.lod.error_px * 0.75);
}
