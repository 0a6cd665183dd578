// Reading the surface that the texture viewer shows.

#include "lib/decode.glsl"

// The face in each cell of an unfolded cube, as it is seen from inside.
const int CROSS[12] = int[](-1, 2, -1, -1, 1, 4, 0, 5, -1, 3, -1, -1);

// False, with a value of zero, outside the surface and between the arms of a cross.
bool read_sheet(Sheet sheet, ivec2 texel, out vec4 value) {
    value = vec4(0.0);
    if (!inside(sheet.size, texel)) return false;
    ivec2 cell = texel / ivec2(sheet.image.size);
    int face = sheet.unfolded ? CROSS[cell.y * 4 + cell.x] : 0;
    if (face < 0) return false;
    value = load(sheet.image, ivec3(texel - cell * ivec2(sheet.image.size), int(sheet.layer) + face));
    float metres = sheet.lens.z != 0.0 ? mix(sheet.lens.y, sheet.lens.x, value.x) : sheet.lens.x / max(value.x, 1e-20);
    value = decode(sheet.grey ? value.rrra : value, sheet.hint, metres);
    // The lighting pass clamps what is not finite to this.
    if (sheet.hint == HINT_RADIANCE) value = mix(value, vec4(uintBitsToFloat(0x7f800000u)), equal(value, vec4(1e30)));
    if (sheet.whole_scale != vec4(0.0)) value = round(value * sheet.whole_scale);
    return true;
}
