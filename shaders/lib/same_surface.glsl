// How far a filter may trust a neighbouring pixel, by the G-buffer.

#include "lib/gbuffer.glsl"

struct Guide {
    vec3 position;
    vec3 normal;
    vec3 geometric_normal;
    // 0 where nothing was drawn.
    float pixel_m;
};

Guide guide_at(ivec2 pixel) {
    float depth = read_depth(pixel);
    vec4 normals = load(p.gbuffer.normals, pixel) * 2.0 - 1.0;
    if (depth == 0.0) return Guide(vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
    return Guide(position_from_depth(pixel, depth), from_octahedral(normals.xy), from_octahedral(normals.zw), pixel_size_m(metres_from_depth(depth)));
}

float same_surface(Guide own, Guide other, float distance_px) {
    float off_plane = abs(dot(other.position - own.position, own.geometric_normal)) / (own.pixel_m * (0.5 + 0.3 * distance_px));
    return exp2(-off_plane * off_plane) * pow(saturate(dot(own.normal, other.normal)), 24.0);
}

// A binomial kernel, from -2 to 2.
float binomial_weight(ivec2 tap) {
    vec2 weights = mix(mix(vec2(1.0), vec2(4.0), equal(abs(tap), ivec2(1))), vec2(6.0), equal(tap, ivec2(0)));
    return weights.x * weights.y;
}
