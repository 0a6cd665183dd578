// Projects a small cube onto spherical harmonics, and convolves them with a cosine lobe: the result is
// what a white diffuse surface returns. The upper bands are damped as far as it takes to stop ringing.

#include "lib/color.glsl"
#include "lib/sphere.glsl"

const uint THREADS = gl_WorkGroupSize.x;

shared vec3 sums[THREADS][9];
shared float total_sr[THREADS];
shared float damping[THREADS];

float band_weight(int index, float strength) { return index == 0 ? 1.0 : index < 4 ? sqrt(strength) : strength * strength; }

void main() {
    uint thread = gl_LocalInvocationIndex, side = p.source.size.x;
    vec3 sum[9];
    for (int index = 0; index < 9; index++) sum[index] = vec3(0.0);
    float covered_sr = 0.0;
    for (uint texel = thread; texel < 6u * side * side; texel += THREADS) {
        uvec3 at = uvec3(texel % side, texel / side % side, texel / (side * side));
        vec3 point = cube_point(vec2(at.xy) + 0.5, at.z, side);
        float texel_sr = pow(dot(point, point), -1.5);
        vec3 radiance = load(p.source, ivec3(at)).rgb * texel_sr;
        float basis[9] = harmonics(normalize(point));
        for (int index = 0; index < 9; index++) sum[index] += radiance * basis[index];
        covered_sr += texel_sr;
    }
    sums[thread] = sum;
    total_sr[thread] = covered_sr;
    barrier();

    covered_sr = 0.0;
    for (int index = 0; index < 9; index++) sum[index] = vec3(0.0);
    for (uint other = 0u; other < THREADS; other++) {
        for (int index = 0; index < 9; index++) sum[index] += sums[other][index];
        covered_sr += total_sr[other];
    }
    for (int index = 0; index < 9; index++) sum[index] *= 4.0 * PI / covered_sr * (index == 0 ? 1.0 : index < 4 ? 2.0 / 3.0 : 0.25);

    // Each thread looks in one direction of a Fibonacci spiral, and damps until it sees no negative light.
    float z = 1.0 - (2.0 * float(thread) + 1.0) / float(THREADS), angle = 2.399963 * float(thread);
    float basis[9] = harmonics(vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
    float strength = 1.0;
    for (; strength > 0.05; strength -= 0.02) {
        vec3 light = vec3(0.0);
        for (int index = 0; index < 9; index++) light += sum[index] * basis[index] * band_weight(index, strength);
        if (luminance(light) >= 0.0) break;
    }
    damping[thread] = strength;
    barrier();

    if (thread == 0u) {
        for (uint other = 0u; other < THREADS; other++) strength = min(strength, damping[other]);
        for (int index = 0; index < 9; index++) AT(p.harmonics, index) = sum[index] * band_weight(index, strength);
    }
}
