// The G-buffer in view space: X right, Y up, and Z towards the viewer.

#include "lib/gbuffer.glsl"
#include "lib/post.glsl"

vec3 view_position(vec2 point_px, float depth) {
    float metres = metres_from_depth(depth);
    return vec3(across_view(point_px) * (p.eye.orthographic ? 1.0 : metres), -metres);
}

vec3 view_position(ivec2 pixel) { return view_position(vec2(pixel) + 0.5, read_depth(pixel)); }

vec3 view_direction(vec3 world) { return (world * p.eye.basis) * vec3(1.0, 1.0, -1.0); }

vec3 view_normal(ivec2 pixel) { return view_direction(read_normal(pixel)); }

vec3 view_geometric_normal(ivec2 pixel) {
    return view_direction(from_octahedral(load(p.gbuffer.normals, pixel).zw * 2.0 - 1.0));
}

vec3 towards_camera(vec3 position) { return p.eye.orthographic ? vec3(0.0, 0.0, 1.0) : -normalize(position); }

// A position in pixels, and a reversed depth.
vec3 screen_point(vec3 position) {
    float metres = -position.z;
    vec2 across = position.xy / (p.eye.orthographic ? 1.0 : metres);
    float depth = p.eye.orthographic ? (p.eye.far_m - metres) / (p.eye.far_m - p.eye.near_m) : p.eye.near_m / metres;
    return vec3((across - p.eye.across_at_corner) / p.eye.across_per_px, depth);
}
