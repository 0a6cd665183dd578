// Turns each pixel's triangle id into the G-buffer.

#include "lib/color.glsl"
#include "lib/visible.glsl"

// Where a point was a frame ago, less where it is now, in pixels and without jitter.
vec2 motion_px(vec4 now, vec4 before) {
    vec2 motion = (before.xy / before.w - now.xy / now.w) * 0.5 * vec2(p.eye.size);
    return before.w > 0.0 ? clamp(motion, -60000.0, 60000.0) : vec2(60000.0);
}

mat3 previous_corners(Triangle triangle) {
    Read_vec3 positions = triangle.geometry.previous_positions;
    if (positions.count == 0u) return triangle.local;
    return mat3(AT(positions, triangle.vertices.x), AT(positions, triangle.vertices.y), AT(positions, triangle.vertices.z));
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    uint64_t visibility = visibility_at(pixel);
    float depth = depth_of(visibility);
    vec4 albedo = vec4(0.0), normals = vec4(0.5), material = vec4(0.0), emissive = vec4(0.0);
    vec4 now = vec4(position_at(vec2(pixel) + 0.5, 1.0), p.eye.orthographic ? 1.0 : 0.0), before = now;
    if (depth > 0.0) {
        Hit hit = hit_at(pixel, id_of(visibility));
        Surface surface = evaluate_material(hit.triangle, hit.material, hit.point);
        uint flags = (surface.unlit ? UNLIT_FLAG : 0u) | (surface.has_lobes ? LOBES_FLAG : 0u);
        if (max3(surface.emissive) > 0.0) {
            flags |= EMISSIVE_FLAG;
            emissive = scaled_from_radiance(surface.emissive);
        }
        albedo = vec4(srgb_from_linear(surface.base_color), 1.0);
        normals = vec4(octahedral(surface.normal), octahedral(surface.geometric_normal)) * 0.5 + 0.5;
        material = vec4(surface.roughness, surface.metallic, surface.occlusion, float(flags) / 65535.0);
        before = now = vec4(surface.position, 1.0);
        if (p.scene.any_moved) {
            Placement placement = placement_of(AT(p.scene.previous_instances, work_of(id_of(visibility)).instance));
            before.xyz = to_world(placement, previous_corners(hit.triangle) * hit.weights.at);
        }
    }
    store(p.depth, pixel, vec4(depth));
    store(p.albedo, pixel, albedo);
    store(p.normals, pixel, normals);
    store(p.material, pixel, material);
    store(p.emissive, pixel, emissive);
    store(p.motion, pixel, vec4(motion_px(p.eye.still_clip_from_world * now, p.eye.previous_clip_from_world * before), 0.0, 0.0));
}
