// What a white diffuse surface returns for each normal: every texel of a small cube, weighed by its cosine.

#include "lib/sphere.glsl"

void main() {
    if (!inside(p.target.size, thread_pixel())) return;
    vec3 normal = normalize(cube_point(vec2(thread_pixel()) + 0.5, gl_GlobalInvocationID.z, p.target.size.x));
    uint side = p.source.size.x;
    vec4 facing = vec4(0.0), all_round = vec4(0.0);
    for (uint texel = 0u; texel < 6u * side * side; texel++) {
        uvec3 at = uvec3(texel % side, texel / side % side, texel / (side * side));
        vec3 point = cube_point(vec2(at.xy) + 0.5, at.z, side);
        float per_length = inversesqrt(dot(point, point));
        vec4 light = vec4(load(p.source, ivec3(at)).rgb, 1.0) * (per_length * per_length * per_length);
        facing += light * max(dot(point, normal) * per_length, 0.0);
        all_round += light;
    }
    store(p.target, ivec3(gl_GlobalInvocationID), vec4(facing.rgb / facing.w, 1.0));
    if (gl_GlobalInvocationID == uvec3(0u)) AT(p.mean, 0) = all_round.rgb / all_round.w;
}
