// The camera, `p.eye`. Positions are in world axes, relative to the camera.

// Depth is reversed: 1 at the near plane, and 0 where nothing was drawn.
float metres_from_depth(float depth) {
    return p.eye.orthographic ? mix(p.eye.far_m, p.eye.near_m, depth) : p.eye.near_m / max(depth, 1e-20);
}

// Where the ray through a point of the image is, at one metre or in an orthographic view.
vec2 across_view(vec2 point_px) {
    return point_px * p.eye.across_per_px + p.eye.across_at_corner;
}

vec3 position_at(vec2 point_px, float metres) {
    return p.eye.basis * vec3(across_view(point_px) * (p.eye.orthographic ? 1.0 : metres), metres);
}

vec3 position_from_depth(ivec2 pixel, float depth) {
    return position_at(vec2(pixel) + 0.5, metres_from_depth(depth));
}

vec3 towards_eye(vec3 position) {
    return p.eye.orthographic ? -p.eye.basis[2] : -normalize(position);
}

float metres_along_view(vec3 position) { return dot(position, p.eye.basis[2]); }

// How wide a pixel is at that distance.
float pixel_size_m(float metres) {
    return p.eye.across_per_px.x * (p.eye.orthographic ? 1.0 : metres);
}
