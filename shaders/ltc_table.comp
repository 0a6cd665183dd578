// Fits a linearly transformed cosine to the GGX lobe for each view angle and roughness, by a pattern
// search for the greatest likelihood of the lobe's own samples. Heitz, Dupuy, Hill and Neubelt,
// "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines". Laid out like albedo_table.

#include "lib/ggx.glsl"

const uint SAMPLES = 128u;
const uint ROUNDS = 28u;

// A fit holds the lobe's angle from the normal, the angle of the plane that cuts it off, and the
// logarithms of its widths in and across the plane of incidence. This gives the rows (x, 0, y),
// (0, 1, 0) and (z, 0, w) of the matrix that takes the lobe to a cosine.
vec4 matrix_of(vec4 fit) {
    return vec4(vec2(cos(fit.x), -sin(fit.x)) * exp(fit.w - fit.z), vec2(sin(fit.y), cos(fit.y)) * exp(fit.w));
}

float log_density(vec4 m, vec3 direction) {
    vec3 v = vec3(dot(m.xy, direction.xz), direction.y, dot(m.zw, direction.xz));
    float inverse_length = inversesqrt(dot(v, v));
    // The floor keeps a few samples beyond the cut from deciding everything.
    return log(max(v.z * inverse_length, 0.02) * max(m.x * m.w - m.y * m.z, 1e-12) * inverse_length * inverse_length * inverse_length);
}

void main() {
    vec2 at = vec2(thread_pixel()) / (vec2(p.table.size) - 1.0);
    float cos_v = max(at.x * at.x, 0.01), alpha = alpha_of(at.y);
    vec3 to_viewer = vec3(sqrt(1.0 - cos_v * cos_v), 0.0, cos_v);
    float angle = -acos(cos_v) * (1.0 - alpha);
    vec4 fit = vec4(angle, angle, log(min(2.0 * alpha, 1.0)), log(min(2.0 * alpha * mix(cos_v, 1.0, alpha), 1.0)));
    vec4 steps = vec4(0.3 * alpha, 0.15, 0.2, 0.2);

    for (uint round = 0u; round < ROUNDS; round++) {
        vec4 current = matrix_of(fit), above[4], below[4];
        [[unroll]] for (int axis = 0; axis < 4; axis++) {
            vec4 step = vec4(equal(ivec4(axis), ivec4(0, 1, 2, 3))) * steps;
            above[axis] = matrix_of(fit + step);
            below[axis] = matrix_of(fit - step);
        }
        vec4 gain_above = vec4(0.0), gain_below = vec4(0.0);
        for (uint index = 0u; index < SAMPLES; index++) {
            vec2 random = hammersley(index, SAMPLES) + vec2(0.0, 0.5 / float(SAMPLES));
            vec3 to_light = reflect(-to_viewer, ggx_visible_normal(to_viewer, alpha, random));
            if (to_light.z <= 0.0) continue;
            float weight = ggx_visibility(cos_v, to_light.z, alpha) * to_light.z, here = log_density(current, to_light);
            [[unroll]] for (int axis = 0; axis < 4; axis++) {
                gain_above[axis] += weight * (log_density(above[axis], to_light) - here);
                gain_below[axis] += weight * (log_density(below[axis], to_light) - here);
            }
        }
        bvec4 improves = greaterThan(max(gain_above, gain_below), vec4(0.0));
        fit += mix(vec4(0.0), 0.7 * steps * sign(gain_above - gain_below), improves);
        steps *= mix(vec4(0.6), vec4(1.0), improves);
    }
    store(p.table, thread_pixel(), matrix_of(fit));
}
