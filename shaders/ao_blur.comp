// Averages the occlusion of nearby pixels that lie on this pixel's plane: 4x4 of them at half size to
// remove the noise, then 2x2 to return to full size.

#include "lib/screen.glsl"

void main() {
    ivec2 target_pixel;
    if (!this_pixel(p.target, target_pixel)) return;
    ivec2 pixel = UPSAMPLE == 1 ? target_pixel : 2 * target_pixel;
    float depth = read_depth(pixel), seen = 1.0;
    if (depth > 0.0) {
        vec3 position = view_position(vec2(pixel) + 0.5, depth), normal = view_geometric_normal(pixel);
        float tolerance_m = 4.0 * pixel_size_m(-position.z);
        const int SIDE = UPSAMPLE == 1 ? 2 : 4;
        vec2 sum = vec2(0.0);
        for (int i = 0; i < SIDE * SIDE; i++) {
            ivec2 at = clamp(pixel / 2 + ivec2(i % SIDE, i / SIDE) + 1 - SIDE / 2, ivec2(0), ivec2(p.source.size) - 1);
            vec2 found = load(p.source, at).rg, nearness = 2.05 - abs(vec2(2 * at - pixel));
            float off_plane = dot(view_position(vec2(2 * at) + 0.5, found.g) - position, normal) / tolerance_m;
            float weight = 1e-4 + exp2(-min(off_plane * off_plane, 30.0));
            sum += vec2(found.r, 1) * weight * (UPSAMPLE == 1 ? nearness.x * nearness.y : 1.0);
        }
        seen = sum.x / sum.y;
    }
    store(p.target, target_pixel, vec4(UPSAMPLE == 1 ? pow(max(seen, 1e-4), tweaks.ao.strength) : seen, depth, 0, 0));
}
