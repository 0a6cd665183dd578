// Fits the sun's cascades to the depths that the camera sees. Each covers a sphere around its slice of
// the view, so turning changes nothing; sizes and splits move in coarse steps and the centre in whole
// texels, so moving does not make edges crawl.

#include "lib/eye.glsl"
#include "lib/shadow_filter.glsl"

float step_up(float value) { return exp2(ceil(log2(value) * 2.0) * 0.5); }
float step_down(float value) { return exp2(floor(log2(value) * 2.0) * 0.5); }

// The box around the points that each cascade serves, in whole texels along the light's axes.
shared int receivers[CASCADES][5];

// Adds the part of each tile of the pyramid that lies in the slice.
void find_receivers(uint index, vec2 slice_m, vec3 first_texel, float texel_m) {
    vec3 low = vec3(HUGE), high = vec3(-HUGE);
    uvec2 tiles = p.hiz_tiles.size;
    for (uint tile = gl_LocalInvocationIndex / CASCADES; tile < tiles.x * tiles.y; tile += gl_WorkGroupSize.x / CASCADES) {
        uvec2 at = uvec2(tile % tiles.x, tile / tiles.x);
        vec2 depths = load(p.hiz_tiles, ivec2(at)).xy;
        vec2 metres = vec2(max(metres_from_depth(depths.y), slice_m.x), min(metres_from_depth(abs(depths.x)), slice_m.y));
        if (depths.y == 0.0 || metres.x > metres.y) continue;
        [[unroll]] for (uint corner = 0u; corner < 8u; corner++) {
            uvec2 point_px = min(at + uvec2(corner & 1u, corner >> 1u & 1u) << p.hiz_tiles.mip + 1u, p.eye.size);
            vec3 point = position_at(vec2(point_px), corner < 4u ? metres.x : metres.y) * p.light_basis;
            low = min(low, point);
            high = max(high, point);
        }
    }
    if (low.x > high.x) return;
    ivec3 first = ivec3(clamp(floor((low - first_texel) / texel_m), -1e9, 1e9)), last = ivec3(clamp(ceil((high - first_texel) / texel_m), -1e9, 1e9));
    atomicMax(receivers[index][0], -first.x);
    atomicMax(receivers[index][1], -first.y);
    atomicMax(receivers[index][2], last.x);
    atomicMax(receivers[index][3], last.y);
    atomicMax(receivers[index][4], last.z);
}

void main() {
    uint index = gl_LocalInvocationIndex % CASCADES;
    if (gl_LocalInvocationIndex < CASCADES * 5u) receivers[index][gl_LocalInvocationIndex / CASCADES] = -(1 << 30);
    barrier();
    vec2 depths = load(p.hiz_top, ivec2(0)).xy;
    vec2 seen_m = vec2(metres_from_depth(depths.y), metres_from_depth(abs(depths.x)));

    float end_m, start_m;
    if (p.eye.orthographic) {
        float unit = step_up(max(seen_m.y - seen_m.x, 1e-3 * (p.eye.far_m - p.eye.near_m)) / 8.0);
        float near_m = floor(seen_m.x / unit) * unit, far_m = (floor(seen_m.y / unit) + 1.0) * unit;
        start_m = mix(near_m, far_m, float(index) / float(CASCADES));
        end_m = mix(near_m, far_m, float(index + 1u) / float(CASCADES));
    } else {
        float far_m = tweaks.shadows.distance > 0.0 ? tweaks.shadows.distance : step_up(seen_m.y * 1.001);
        float near_m = min(step_down(seen_m.x), far_m * 0.7);
        float ratio = min(pow(far_m / near_m, 1.0 / float(CASCADES)), MOST_SPLIT_RATIO);
        end_m = far_m * pow(ratio, float(index + 1u) - float(CASCADES));
        start_m = index == 0u ? near_m : end_m / ratio;
    }
    float blend_m = (end_m - start_m) * CASCADE_BLEND;
    // It also serves the band in which the cascade before it fades out.
    if (index > 0u) start_m -= blend_m;

    // The smallest sphere on the view axis around the slice.
    vec2 spread = length(p.eye.half_extent) * (p.eye.orthographic ? vec2(1.0) : vec2(start_m, end_m));
    float middle_m = min(0.5 * (start_m + end_m) + 0.5 * (spread.y * spread.y - spread.x * spread.x) / (end_m - start_m), end_m);
    float radius_m = length(vec2(end_m - middle_m, spread.y));
    vec2 center = (p.eye.basis[2] * middle_m * p.light_basis).xy;
    // A scene smaller than the slice needs no more than its own outline.
    if (p.scene_radius_m < radius_m) {
        radius_m = p.scene_radius_m;
        center = p.scene_center.xy;
    }

    float side = float(p.side_px);
    float wanted_m = 2.0 * radius_m / (side - 2.0 * CASCADE_MARGIN_PX);
    int size = clamp(int(ceil(log2(wanted_m / AT(p.grids, 0).z) * float(GRIDS_PER_OCTAVE))), 0, int(p.grids.count) - 1);
    vec3 grid = AT(p.grids, size);
    float texel_m = grid.z;
    center = round((center + grid.xy) / texel_m) * texel_m - grid.xy;

    // Depth spans the whole scene, so casters outside the camera's view are never clipped.
    vec3 scale = vec3(vec2(2.0 / (texel_m * side)), -1.0 / (2.0 * p.scene_depth_m));
    mat3 rows = p.light_basis * mat3(scale.x, 0.0, 0.0, 0.0, scale.y, 0.0, 0.0, 0.0, scale.z);
    mat4 clip_from_world = mat4(transpose(rows));
    clip_from_world[3] = vec4(-vec3(center, p.scene_center.z + p.scene_depth_m) * scale, 1.0);

    // Only what can shadow a visible point is drawn. The margin holds the surface offset and the filter.
    vec3 first_texel = vec3(center - 0.5 * side * texel_m, p.scene_center.z - p.scene_depth_m);
    find_receivers(index, vec2(start_m, end_m), first_texel, texel_m);
    barrier();
    if (gl_LocalInvocationIndex >= CASCADES) return;
    float offset_m = surface_offset_m(texel_m, pixel_size_m(min(end_m, seen_m.y)));
    int margin = int(min(offset_m / texel_m + widest_sun_penumbra(side, p.sun_radius_rad), side)) + 8;
    ivec2 first = max(-ivec2(receivers[index][0], receivers[index][1]) - margin, 0);
    ivec2 last = min(ivec2(receivers[index][2], receivers[index][3]) + margin, int(p.side_px) - 1);
    bool used = all(lessThanEqual(first, last));
    CullView before = AT(p.views, index), view;
    view.clip_from_world = clip_from_world;
    view.previous_clip_from_world = before.clip_from_world;
    view.previous_clip_from_world[3] = before.clip_from_world * vec4(p.camera_step, 1.0);
    view.eye = p.light_basis[2];
    view.flags = VIEW_SHADOW | VIEW_ORTHOGRAPHIC | (p.has_history && before.size.x > 0u ? VIEW_HAS_HISTORY : 0u);
    view.corner = uvec2(0u);
    view.size = uvec2(used ? p.side_px : 0u);
    view.layer = index;
    view.viewport = 0u;
    view.error_per_m = tweaks.lod.error_px * texel_m;
    view.near_m = view.reach_m = 0.0;
    uvec2 from_last = p.side_px - 1u - uvec2(last);
    view.insets = used ? uvec2(first.x | first.y << 16, from_last.x | from_last.y << 16u) : uvec2(0u);
    // The filter follows the receiver's plane, which may slope away from the light.
    view.least_depth = 1.0 - (float(receivers[index][4]) + 10.0 * float(margin)) * texel_m / (2.0 * p.scene_depth_m) - 1e-6;
    AT(p.views, index) = view;
    AT(p.cascades, index) = Cascade(clip_from_world, end_m, blend_m, texel_m, 2.0 * p.scene_depth_m);
}
