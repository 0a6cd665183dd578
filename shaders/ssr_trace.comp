// Marches each glossy pixel's mirror ray through the nearest-depth pyramid, and reads the light where it
// lands from a mip as wide as the lobe is there. Alpha is how far the result can be trusted.

#include "lib/screen.glsl"

const int STEPS = 64;

float nearest_in(ivec2 cell, int level) {
    return level == 0 ? read_depth(cell) : load_mip(p.nearest, ivec3(cell, 0), level - 1).r;
}

// Points are a position in pixels and a reversed depth, which changes linearly along a projected ray.
// Returns the point that was hit and how sure that is.
vec4 march(vec3 start, vec3 end) {
    vec3 direction = (end - start) / max(max(abs(end.x - start.x), abs(end.y - start.y)), 1e-3);
    direction.xy = mix(direction.xy, vec2(1e-6), lessThan(abs(direction.xy), vec2(1e-6)));
    vec2 forwards = step(0.0, direction.xy), per_pixel = 1.0 / direction.xy;
    vec2 to_border = (forwards * vec2(p.eye.size) - start.xy) * per_pixel;
    float last = min(min(to_border.x, to_border.y) - 0.05, max(abs(end.x - start.x), abs(end.y - start.y)));
    float t = 1.5;
    int level = 0;
    for (int i = 0; i < STEPS && t < last; i++) {
        vec3 point = start + direction * t;
        ivec2 cell = clamp(ivec2(point.xy), ivec2(0), ivec2(p.eye.size) - 1) >> level;
        vec2 exits = ((vec2(cell) + forwards) * float(1 << level) - start.xy) * per_pixel;
        float exit = max(min(exits.x, exits.y), t) + 0.01, exit_depth = start.z + direction.z * exit;
        float surface = nearest_in(cell, level);
        if (surface == 0.0 || min(point.z, exit_depth) > surface) {
            t = exit;
            level = min(level + 1, int(SSR_LEVELS));
        } else if (level > 0) {
            if (point.z > surface) t = (surface - start.z) / direction.z;
            level--;
        } else {
            vec3 position = view_position(point.xy, surface);
            float behind_m = position.z - view_position(point.xy, max(point.z, exit_depth)).z;
            float thickness_m = tweaks.ssr.thickness * float(p.eye.size.y) * pixel_size_m(-position.z);
            if (behind_m < thickness_m) return vec4(point.xy, surface, smoothstep(0.0, 8.0, float(STEPS - i)));
            t = exit;
        }
    }
    return vec4(0.0);
}

vec4 reflection(ivec2 pixel, float roughness) {
    vec3 position = view_position(pixel), normal = view_normal(pixel);
    vec3 ray = reflect(-towards_camera(position), normal);
    float pixel_m = pixel_size_m(-position.z), height_px = float(p.eye.size.y);
    vec3 origin = position + normal * 1.5 * pixel_m;
    // It runs until it has left the scene, or has come most of the way to the near plane.
    float length_m = 4.0 * max(p.eye.far_m - p.eye.near_m, abs(origin.z));
    if (ray.z > 0.0) length_m = min(length_m, 0.95 * (-origin.z - p.eye.near_m) / ray.z);
    vec4 hit = march(screen_point(origin), screen_point(origin + ray * length_m));
    if (hit.w == 0.0) return hit;

    vec2 margin = min(hit.xy, vec2(p.eye.size) - hit.xy) / height_px;
    float trust = hit.w * smoothstep(0.0, 0.04, min(margin.x, margin.y));
    trust *= 1.0 - smoothstep(0.7, 1.0, roughness / tweaks.ssr.max_roughness);
    // The far side of an object is not on screen, and its near side is no substitute.
    trust *= 1.0 - smoothstep(0.0, 0.25, dot(view_normal(ivec2(hit.xy)), ray));

    vec3 found = view_position(hit.xy, hit.z);
    float lobe_px = 2.0 * roughness * roughness * distance(found, position) / pixel_size_m(-found.z);
    float lod = log2(max(lobe_px, 1.0));
    vec3 blurred = filtered(p.blurred, hit.xy / vec2(2 * p.blurred.size), 0, clamp(lod - 1.0, 0.0, float(SSR_LEVELS - 1))).rgb;
    return vec4(mix(load(p.light, ivec2(hit.xy)).rgb, blurred, min(lod, 1.0)), 1) * trust;
}

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    float roughness = load(p.gbuffer.material, pixel).x;
    bool glossy = read_depth(pixel) > 0.0 && roughness < tweaks.ssr.max_roughness;
    store(p.target, pixel, glossy ? reflection(pixel, roughness) : vec4(0.0));
}
