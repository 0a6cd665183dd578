// Lights the G-buffer. Alpha is coverage.

#include "lib/shade_pixel.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    float depth = read_depth(pixel);
    vec4 radiance;
    if (depth > 0.0) radiance = vec4(total(shade(read_whole_surface(pixel, depth), surroundings_of(pixel))), 1.0);
    else radiance = vec4(background_at(pixel), 0.0);
    store(p.radiance, pixel, min(radiance, 1e30));
}
