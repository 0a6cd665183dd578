// For each mip of a masked material's texture, finds the cutoff that keeps the coverage of the first, so
// that foliage does not thin out with distance. Castaño, "Computing Alpha Mipmaps".

#include "lib/math.glsl"

const uint SAMPLES = 8192u;

shared uint histogram[256];
shared uint covered;

void main() {
    if (group_index() >= p.masked.count) return;
    uint index = AT(p.masked, group_index()), thread = gl_LocalInvocationIndex;
    uint slots = AT(p.bindings, index * SLOT_COUNT + SLOT_BASE_COLOR).slots;
    uint image = GUARD(slots & 0xffffu, SAMPLED_SLOTS), filtering = slots >> 16u & 0xffu;
    float factor = AT(p.materials, index).alpha, cutoff = AT(p.materials, index).alpha_cutoff;
    if (thread == 0u) covered = 0u;
    for (uint mip = 0u; mip <= MIP_CUTOFFS; mip++) {
        for (uint bin = thread; bin < 256u; bin += gl_WorkGroupSize.x) histogram[bin] = 0u;
        barrier();
        for (uint point = thread; point < SAMPLES; point += gl_WorkGroupSize.x) {
            // Roberts' sequence, which falls into step with no pattern of texels.
            vec2 uv = vec2(uvec2(3242174889u, 2447445414u) * point >> 8u) / 16777216.0;
            float alpha = textureLod(sampler2DArray(layered_textures[image], samplers[filtering]), vec3(uv, 0.0), float(mip)).a;
            if (mip > 0u) atomicAdd(histogram[uint(saturate(alpha) * 255.0 + 0.5)], 1u);
            else if (alpha * factor >= cutoff) atomicAdd(covered, 1u);
        }
        barrier();
        if (thread == 0u && mip > 0u && covered > 0u && covered < SAMPLES) {
            uint above = 0u, bin = 255u;
            for (; above + histogram[bin] < covered; bin--) above += histogram[bin];
            float level = float(bin) + 0.5 - float(covered - above) / float(histogram[bin]);
            AT(p.materials, index).mip_cutoffs[mip - 1u] = max(level, 0.51) / 255.0 * factor;
        }
        barrier();
    }
}
