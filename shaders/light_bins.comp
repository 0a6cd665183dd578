// Marks the lights that reach each screen tile, between the depths that the pyramid finds there. A
// thread tests the 32 lights of one mask word. Small tiles test only what their large tile kept.

#include "lib/eye.glsl"
#include "lib/light_shaping.glsl"

// A tile's slice of the view, in the camera's axes.
struct Cell {
    vec2 low_across;
    vec2 high_across;
    vec3 center;
    vec3 half_size;
};

bool reaches(LightData light, Cell cell) {
    if (light.kind <= LIGHT_SUN) return false;
    vec3 position = from_origin(light.position_high, light.position_low) * p.eye.basis;
    if (!tweaks.culling.lights) return true;
    mat3 half_axes = mat3(p.eye.basis[0] * cell.half_size.x, p.eye.basis[1] * cell.half_size.y, p.eye.basis[2] * cell.half_size.z);
    if (depth_in_hull(light, p.eye.basis * (cell.center - position), half_axes) < 0.0) return false;
    if (light.range_m > 0.0) {
        float reach_m = light.range_m;
        if (length(max(abs(position - cell.center) - cell.half_size, 0.0)) > reach_m) return false;
        if (!p.eye.orthographic) {
            vec2 before = (cell.low_across * position.z - position.xy) * inversesqrt(1.0 + cell.low_across * cell.low_across);
            vec2 after = (position.xy - cell.high_across * position.z) * inversesqrt(1.0 + cell.high_across * cell.high_across);
            if (max(max(before.x, before.y), max(after.x, after.y)) > reach_m) return false;
        }
    }
    // A spot's cone, or the half space in front of a rectangle, against a sphere around the cell.
    if (light.cone.x == 0.0 && light.kind != LIGHT_RECT) return true;
    float cosine = light.kind == LIGHT_RECT ? 0.0 : -light.cone.y / light.cone.x;
    vec3 offset = cell.center - position, axis = light.direction * p.eye.basis;
    float along = dot(offset, axis);
    return cosine * length(offset - axis * along) - sqrt(saturate(1.0 - cosine * cosine)) * along <= length(cell.half_size) * 1.001;
}

void main() {
    uint words = p.grid.words, tile_index = thread_index() / words, word = thread_index() % words;
    if (tile_index >= p.grid.tiles.x * p.grid.tiles.y) return;
    uvec2 tile = uvec2(tile_index % p.grid.tiles.x, tile_index / p.grid.tiles.x);

    uint candidates = word + 1u < words ? ~0u : ~0u >> (words * 32u - p.scene.lights.count);
    if (p.parents.count > 0u) {
        uvec2 parent = tile >> (p.parent_grid.shift - p.grid.shift);
        candidates = AT(p.parents, (parent.y * p.parent_grid.tiles.x + parent.x) * words + word);
    }
    uint mask = 0u;
    vec2 depths = candidates == 0u ? vec2(0.0) : load_mip(p.hiz, ivec3(tile, 0), int(p.grid.shift) - 1).xy;
    if (candidates != 0u && depths.y > 0.0) {
        vec2 metres = vec2(metres_from_depth(depths.y), metres_from_depth(abs(depths.x)));
        vec2 first = across_view(vec2(tile << p.grid.shift)), last = across_view(vec2(tile + 1u << p.grid.shift));
        Cell cell;
        cell.low_across = min(first, last);
        cell.high_across = max(first, last);
        vec2 scale = p.eye.orthographic ? vec2(1.0) : metres;
        vec3 low = vec3(min(cell.low_across * scale.x, cell.low_across * scale.y), metres.x);
        vec3 high = vec3(max(cell.high_across * scale.x, cell.high_across * scale.y), metres.y);
        cell.center = 0.5 * (low + high);
        cell.half_size = 0.5 * (high - low) + 1e-5 * abs(cell.center);
        for (; candidates != 0u; candidates &= candidates - 1u) {
            uint bit = uint(findLSB(candidates));
            if (reaches(AT(p.scene.lights, word * 32u + bit), cell)) mask |= 1u << bit;
        }
    }
    // Shading reads only the words that the summary marks.
    if (mask != 0u || p.summaries.count == 0u) AT(p.masks, tile_index * words + word) = mask;
    if (mask != 0u && p.summaries.count > 0u) atomicOr(AT(p.summaries, tile_index * ((words + 31u) / 32u) + word / 32u), 1u << (word & 31u));
}
