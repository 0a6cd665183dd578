// Where probes stand, and how their texels map to directions.

#include "lib/math.glsl"

const uint PROBE_TEXELS = PROBE_SIDE * PROBE_SIDE;

// The real spherical harmonics of bands 0 to 2.
float[9] harmonics(vec3 d) {
    return float[9](
        0.282095, 0.488603 * d.y, 0.488603 * d.z, 0.488603 * d.x, 1.092548 * d.x * d.y, 1.092548 * d.y * d.z,
        0.315392 * (3.0 * d.z * d.z - 1.0), 1.092548 * d.x * d.z, 0.546274 * (d.x * d.x - d.y * d.y));
}

uint probe_index(ProbeGrid grid, uvec3 cell) { return grid.base + (cell.z * grid.counts.y + cell.y) * grid.counts.x + cell.x; }

vec3 probe_home(ProbeGrid grid, uint index) {
    index -= grid.base;
    return grid.first + grid.cell_m * vec3(index % grid.counts.x, index / grid.counts.x % grid.counts.y, index / (grid.counts.x * grid.counts.y));
}

// Distances are kept as shares of this, which reaches any point that a probe lights.
float probe_reach_m(ProbeGrid grid) { return 1.6 * length(grid.cell_m); }

uvec2 probe_corner(uint index) { return uvec2(index % PROBES_A_ROW, index / PROBES_A_ROW) * PROBE_SIDE; }

// A direction within a texel, and the solid angle that the texel has there.
vec4 probe_direction(uint texel, vec2 within) {
    vec3 direction = from_octahedral((vec2(texel % PROBE_SIDE, texel / PROBE_SIDE) + within) * (2.0 / float(PROBE_SIDE)) - 1.0);
    float stretch = abs(direction.x) + abs(direction.y) + abs(direction.z);
    return vec4(direction, 4.0 / float(PROBE_TEXELS) * stretch * stretch * stretch);
}
