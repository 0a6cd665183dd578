// Finds the exposure that puts the scene's brighter half at middle grey, from a histogram over a grid
// of pixels. The background counts only if nothing else shows.

#include "lib/color.glsl"

const uint BINS = 512u;
const float LEAST_STOP = -32.0;
const float BINS_PER_STOP = 8.0;
const uint GRID = 96u;

shared uint surfaces[BINS];
shared uint everything[BINS];

void main() {
    uint thread = gl_LocalInvocationIndex, threads = gl_WorkGroupSize.x;
    for (uint bin = thread; bin < BINS; bin += threads) surfaces[bin] = everything[bin] = 0u;
    barrier();
    for (uint index = thread; index < GRID * GRID; index += threads) {
        vec2 at = (vec2(index % GRID, index / GRID) + 0.5) / float(GRID);
        vec4 texel = load(p.radiance, ivec2(at * vec2(p.radiance.size)));
        float light = luminance(texel.rgb);
        if (!(light > 0.0)) continue;
        uint bin = uint(clamp((log2(light) - LEAST_STOP) * BINS_PER_STOP, 0.0, float(BINS - 1u)));
        atomicAdd(everything[bin], 1u);
        if (texel.a > 0.0) atomicAdd(surfaces[bin], 1u);
    }
    barrier();
    if (thread != 0u) return;

    uvec2 counts = uvec2(0u);
    for (uint bin = 0u; bin < BINS; bin++) counts += uvec2(surfaces[bin], everything[bin]);
    float count = float(counts.x > 0u ? counts.x : counts.y), below = 0.0;
    vec2 stops = vec2(0.0);
    for (uint bin = 0u; bin < BINS; bin++) {
        float here = float(counts.x > 0u ? surfaces[bin] : everything[bin]);
        float share = max(min(below + here, count * 0.97) - max(below, count * 0.45), 0.0);
        stops += vec2(LEAST_STOP + (float(bin) + 0.5) / BINS_PER_STOP, 1.0) * share;
        below += here;
    }
    AT(p.metered_ev, 0) = stops.y > 0.0 ? log2(0.3) - stops.x / stops.y : 0.0;
}
