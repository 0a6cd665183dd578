// Adds up the real-time picture's absolute error, and the reference's light, over the pixels of a grid
// that show a surface. Blocks of two by two halve the reference's noise, which would count as error.

#include "lib/color.glsl"

void main() {
    uvec2 cells = clamp(p.mean.size / 2u, 1u, 256u);
    vec2 sums = vec2(0.0);
    for (uint cell = thread_index(); cell < cells.x * cells.y; cell += p.parts.count) {
        ivec2 corner = ivec2(uvec2(cell % cells.x, cell / cells.x) * p.mean.size / cells);
        vec4 reference = vec4(0.0), real_time = vec4(0.0);
        for (int tap = 0; tap < 4; tap++) {
            reference += load_clamped(p.mean, corner + ivec2(tap & 1, tap >> 1));
            real_time += load_clamped(p.radiance, corner + ivec2(tap & 1, tap >> 1));
        }
        if (reference.a > 3.99) sums += vec2(luminance(abs(real_time.rgb - reference.rgb)), luminance(reference.rgb));
    }
    AT(p.parts, thread_index()) = sums;
}
