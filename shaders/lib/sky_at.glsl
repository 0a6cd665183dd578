// The environment behind a pixel.

#include "lib/environment.glsl"
#include "lib/eye.glsl"

// An orthographic view shows the sky that a normal lens would.
vec3 sky_at(ivec2 pixel) {
    float spread = p.eye.orthographic ? 0.5 / p.eye.half_extent.y : 1.0;
    vec3 direction = normalize(p.eye.basis * vec3(across_view(vec2(pixel) + 0.5) * spread, 1.0));
    return background(direction, p.eye.across_per_px.x * spread);
}
