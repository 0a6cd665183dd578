// Resamples an environment map into a cube, four samples to a texel.

#include "lib/sphere.glsl"

void main() {
    vec3 radiance = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec2 texel = vec2(thread_pixel()) + vec2(tap & 1, tap >> 1) * 0.5 + 0.25;
        vec3 direction = normalize(cube_point(texel, gl_GlobalInvocationID.z, p.cube.size.x));
        radiance += sample_map(p.map.lat_long, p.map.cube, direction, 1.0 / float(p.cube.size.x));
    }
    store(p.cube, ivec3(gl_GlobalInvocationID), vec4(radiance * 0.25, 1.0));
}
