// Reads a grid of the viewed surface's texels into a buffer.

#include "lib/levels.glsl"
#include "lib/sheet.glsl"

void main() {
    ivec2 place = thread_pixel();
    if (!inside(p.size, place)) return;
    vec4 value;
    if (read_sheet(p.sheet, ivec2(p.first) + place * int(p.step), value) && p.shown) {
        value = through(p.levels, p.sheet.hint, value);
        value.rgb = srgb_from_linear(value.rgb);
    }
    AT(p.values, uint(place.y) * p.size.x + uint(place.x)) = value;
}
