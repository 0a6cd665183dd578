// For shaders that are being edited. Every shader has these.
//
//     PRINT(value);                  logs a scalar or vector, from the compute thread at the probed pixel
//     PRINT_IF(condition, value);    logs it from any thread, while a pixel is probed
//     SCRATCH(value);                writes it to the target `scratch`, at a compute thread's pixel
//
// In a watched folder, prints are rewritten to calls of `print_if`. Anywhere else they do nothing.

#define PRINT(value)
#define PRINT_IF(condition, value)
#define SCRATCH(value) write_scratch(thread_pixel(), as_scratch(value))

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer PrintedList { Printed v[]; };

void print_bits(uint site, bool wanted, uint kind, uint components, uvec4 bits) {
    if (!wanted || taps.capacity == 0u) return;
    uint place = atomicAdd(PrintedList(taps.printed).v[0].site, 1u) + 1u;
    if (place < taps.capacity) PrintedList(taps.printed).v[place] = Printed(site, kind, components, bits);
}

#define PRINTS(type, kind, components, bits) void print_if(uint site, bool wanted, type v) { print_bits(site, wanted, kind, components, bits); }
#define PRINTS_ALL(scalar, two, three, four, kind, cast_to_bits) \
    PRINTS(scalar, kind, 1u, cast_to_bits(four(v))) PRINTS(two, kind, 2u, cast_to_bits(four(v, 0, 0))) \
    PRINTS(three, kind, 3u, cast_to_bits(four(v, 0))) PRINTS(four, kind, 4u, cast_to_bits(v))
PRINTS_ALL(float, vec2, vec3, vec4, PRINTED_FLOAT, floatBitsToUint)
PRINTS_ALL(int, ivec2, ivec3, ivec4, PRINTED_INT, uvec4)
PRINTS_ALL(uint, uvec2, uvec3, uvec4, PRINTED_UINT, uvec4)
PRINTS_ALL(bool, bvec2, bvec3, bvec4, PRINTED_UINT, uvec4)

vec4 as_scratch(bool value) { return vec4(vec3(value), 1.0); }
vec4 as_scratch(float value) { return vec4(vec3(value), 1.0); }
vec4 as_scratch(vec2 value) { return vec4(value, 0.0, 1.0); }
vec4 as_scratch(vec3 value) { return vec4(value, 1.0); }
vec4 as_scratch(vec4 value) { return value; }

void write_scratch(ivec2 pixel, vec4 value) {
    if (inside(taps.scratch_size, pixel)) store(Storage(taps.scratch_slot, 0u, taps.scratch_size), pixel, value);
}
