// Ground-truth ambient occlusion at half size: finds the horizons in a few slices around the view
// direction, and integrates the cosine between them. Jimenez et al., "Practical Realtime Strategies for
// Accurate Indirect Occlusion" (2016).

#include "lib/screen.glsl"

const int SLICES = 2;
const int STEPS = 6;

// The cosine, from the view direction, of the highest occluder along one half of a slice.
float horizon(ivec2 pixel, vec3 position, vec3 view, vec2 reach_px, float radius_m, float jitter, float open) {
    float highest = open;
    for (int i = 0; i < STEPS; i++) {
        float along = (float(i) + jitter) / float(STEPS);
        ivec2 at = pixel + ivec2(round(reach_px * along * along + normalize(reach_px) * 1.5));
        if (!inside(p.eye.size, at)) break;
        vec3 offset = view_position(at) - position;
        float distance_m = length(offset);
        if (distance_m < radius_m) {
            highest = max(highest, mix(dot(offset, view) / distance_m, open, smoothstep(0.5, 1.0, distance_m / radius_m)));
        }
    }
    return highest;
}

float visibility(ivec2 pixel, vec3 position, vec2 noise) {
    vec3 view = towards_camera(position), normal = view_geometric_normal(pixel);
    float height_px = float(p.eye.size.y), pixel_m = pixel_size_m(-position.z);
    float radius_px = tweaks.ao.radius > 0.0 ? min(tweaks.ao.radius / pixel_m, 0.5 * height_px) : 0.25 * height_px;
    // Lifted off the surface, or rounding to pixels would let a plane occlude itself.
    position += normal * pixel_m;
    vec2 seen = vec2(0.0);
    for (int slice = 0; slice < SLICES; slice++) {
        float turn = (float(slice) + noise.x) * PI / float(SLICES);
        vec3 tangent = vec3(cos(turn), sin(turn), 0);
        tangent = normalize(tangent - view * dot(tangent, view));
        vec2 projected = vec2(dot(normal, view), dot(normal, tangent));
        projected.x = max(projected.x, 1e-3);
        float weight = length(projected), tilt = atan(projected.y, projected.x);
        vec2 unit = projected / weight;
        for (float side = -1.0; side <= 1.0; side += 2.0) {
            vec2 reach_px = side * radius_px * vec2(cos(turn), -sin(turn));
            float cosine = horizon(pixel, position, view, reach_px, radius_px * pixel_m, noise.y, -side * unit.y);
            float angle = side * acos(clamp(cosine, -1.0, 1.0));
            seen.x += 0.25 * weight * (unit.x + 2.0 * angle * unit.y - cos(2.0 * angle - tilt));
        }
        // What the same slice gives with nothing in the way. Dividing by it leaves open ground at exactly 1.
        seen.y += weight * (unit.x + tilt * unit.y);
    }
    return clamp(seen.x / seen.y, 0.0, 1.0);
}

void main() {
    ivec2 half_pixel;
    if (!this_pixel(p.target, half_pixel)) return;
    ivec2 pixel = 2 * half_pixel;
    float depth = read_depth(pixel);
    // Every 4x4 block holds sixteen directions and offsets, which the blur then averages.
    int cell = (half_pixel.x & 3) + 4 * (half_pixel.y & 3);
    vec2 noise = fract(vec2(cell * 7 & 15, cell * 3 + (cell >> 2) & 15) / 16.0 + 1.0 / 32.0 + float(p.seed) * vec2(0.7548777, 0.5698403));
    float seen = depth > 0.0 ? visibility(pixel, view_position(pixel), noise) : 1.0;
    store(p.target, half_pixel, vec4(seen, depth, 0, 0));
}
