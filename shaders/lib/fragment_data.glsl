// What a hardware triangle tells its fragments: its id, and in one word either where its view lies in
// the shadow map or its tie breaker.

#include "lib/raster.glsl"

const uint FRAGMENT_HAS_HOLES = 1u << 31u;

uvec2 fragment_data(Drawn drawn, uint id) {
    return uvec2(id, (DEPTH_ONLY != 0 ? pack_corner(drawn.view) : drawn.tie) | (drawn.has_holes ? FRAGMENT_HAS_HOLES : 0u));
}
