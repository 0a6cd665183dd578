// Draws each probe as a white ball lit by itself, by stepping from cell to cell along the view ray.

#include "lib/eye.glsl"
#include "lib/probes.glsl"

// A ball within reach shortens it.
void draw_volume(ProbeGrid grid, ivec2 pixel, vec3 origin, vec3 direction, inout float reach) {
    float radius = 0.08 * min3(grid.cell_m);
    vec3 start = (origin - grid.first) / grid.cell_m + 0.5, pace = grid.cell_m / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    vec3 low = -start * pace, high = (vec3(grid.counts) - start) * pace;
    float along = max(max3(min(low, high)), 0.0), end = min(min3(max(low, high)), reach);
    for (int step = 0; step < 400 && along < end; step++) {
        vec3 cell = clamp(floor(start + (along + 1e-3 * radius) / pace), vec3(0.0), vec3(grid.counts - 1u));
        uint probe = probe_index(grid, uvec3(cell));
        vec4 own = AT(p.lighting.probes.places, probe);
        vec3 center = grid.first + cell * grid.cell_m + own.xyz - origin;
        float middle = dot(center, direction), gap = square(radius) - square(length(center - direction * middle));
        if (gap > 0.0 && middle > 4.0 * radius && middle - sqrt(gap) < reach) {
            Ambience ambience = NO_AMBIENCE;
            add_probe(ambience, probe, own.w, 1.0);
            vec3 ignored = vec3(max3(load(p.radiance, pixel).rgb), 0.0, 0.0);
            store(p.radiance, pixel, vec4(own.w > 0.0 ? ambient_diffuse(ambience, (direction * (middle - sqrt(gap)) - center) / radius) : ignored, 1.0));
            reach = middle - sqrt(gap);
            return;
        }
        along = max(min3((cell + vec3(greaterThan(pace, vec3(0.0))) - start) * pace), along + 1e-3 * radius);
    }
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    vec3 origin = position_at(vec2(pixel) + 0.5, p.eye.near_m);
    float depth = load(p.depth, pixel).x;
    float reach = depth > 0.0 ? distance(position_from_depth(pixel, depth), origin) : HUGE;
    for (uint volume = 0u; volume < p.lighting.probes.grids.count; volume++) {
        draw_volume(AT(p.lighting.probes.grids, volume), pixel, origin, -towards_eye(origin), reach);
    }
}
