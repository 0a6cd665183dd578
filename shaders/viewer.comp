// Draws the texture viewer: whole texels when zoomed in, and an average of them when zoomed out.

#include "lib/levels.glsl"
#include "lib/sheet.glsl"

const vec3 GROUND = vec3(0.013);
// For a negative value, infinity and NaN.
const vec3 MARKS[3] = vec3[](vec3(0.0, 0.2, 1.0), vec3(1.0, 1.0, 0.0), vec3(1.0, 0.0, 1.0));
const float GRID_FROM_PX = 24.0;

bool value_at(vec2 place, bool shows_other, out vec4 value) {
    bool found = read_sheet(p.sheet, ivec2(floor(place)), value);
    bool subtracts = p.compares && p.sight.comparison == COMPARISON_DIFFERENCE;
    if (!found || !(shows_other || subtracts)) return found;
    vec4 other;
    read_sheet(p.other, ivec2(place * (vec2(p.other.size) / vec2(p.sheet.size))), other);
    value = subtracts ? abs(value - other) : other;
    return true;
}

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.picture.size, pixel)) return;
    Sight sight = p.sight;
    bool shows_other = p.compares && sight.comparison == COMPARISON_WIPE && float(pixel.x) + 0.5 > sight.wipe_px;
    // A difference in alpha shows only when alpha is alone.
    bool opaque = p.compares && sight.comparison == COMPARISON_DIFFERENCE;
    vec3 checker = vec3(((pixel.x ^ pixel.y) & 8) == 0 ? 0.1 : 0.17), sum = vec3(0.0);
    // Marks need every texel, lest a lone one be missed.
    int side = clamp(int(ceil(sight.texels_per_px)), 1, sight.marks_invalid || sight.marks_negative ? 64 : 3), mark = 0;
    [[dont_unroll]] for (int tap = 0; tap < side * side; tap++) {
        vec2 place = sight.corner + (vec2(pixel) + (vec2(tap % side, tap / side) + 0.5) / float(side)) * sight.texels_per_px;
        vec4 value;
        if (!value_at(place, shows_other, value)) {
            sum += GROUND;
            continue;
        }
        if (sight.marks_negative && any(lessThan(value, vec4(0.0)))) mark = max(mark, 1);
        if (sight.marks_invalid) mark = max(mark, any(isnan(value)) ? 3 : any(isinf(value)) ? 2 : 0);
        vec4 light = through(sight.levels, p.sheet.hint, value);
        bool on_grid = sight.texels_per_px * GRID_FROM_PX < 1.0 && any(lessThan(fract(place), vec2(sight.texels_per_px)));
        sum += mix(mix(checker, light.rgb, opaque ? 1.0 : light.a), vec3(0.05), on_grid ? 0.4 : 0.0);
    }
    store(p.picture, pixel, vec4(srgb_from_linear(mark > 0 ? MARKS[mark - 1] : sum / float(side * side)), 1.0));
}
