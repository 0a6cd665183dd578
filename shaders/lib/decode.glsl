// The values that a target's texel stands for, by its hint.

#include "lib/color.glsl"

// `metres` is the texel read as the camera's depth.
vec4 decode(vec4 texel, uint hint, float metres) {
    switch (hint) {
    case HINT_SCALED_RADIANCE: return vec4(radiance_from_scaled(texel), 1.0);
    case HINT_RED: return vec4(texel.rrr, 1.0);
    case HINT_GREEN: return vec4(texel.ggg, 1.0);
    case HINT_BLUE: return vec4(texel.bbb, 1.0);
    case HINT_NORMAL: return vec4(from_octahedral(texel.xy * 2.0 - 1.0), 1.0);
    case HINT_SECOND_NORMAL: return vec4(from_octahedral(texel.zw * 2.0 - 1.0), 1.0);
    // A pyramid's texel that is not wholly covered hides nothing, and reads as empty.
    case HINT_DEPTH: return texel.x > 0.0 ? vec4(vec3(metres), 1.0) : vec4(0.0);
    case HINT_SHADOW_DEPTH: case HINT_LOCAL_SHADOW_DEPTH: return texel.x > 0.0 ? vec4(texel.xxx, 1.0) : vec4(0.0);
    }
    return texel;
}
