// From a viewed value to linear light, with its coverage in alpha.

#include "lib/color.glsl"

vec4 through(Levels levels, uint hint, vec4 value) {
    bvec4 on = bvec4(levels.channels[0], levels.channels[1], levels.channels[2], levels.channels[3]);
    if (hint == HINT_IDS) return vec4(linear_from_srgb(color_of_ids(value.rgb * vec3(on))), value.a);
    bool solo = dot(vec4(on), vec4(1.0)) == 1.0;
    vec4 kept = mix(vec4(vec3(levels.range.x), 1.0), value, on);
    if (solo) kept = vec4(vec3(on.r ? value.r : on.g ? value.g : on.b ? value.b : value.a), 1.0);
    float span = levels.range.y - levels.range.x;
    vec3 share = clamp((kept.rgb - levels.range.x) / (span != 0.0 ? span : 1e-30), 0.0, 1e9);
    vec4 light = vec4((levels.linear && !(solo && on.a) ? share : linear_from_srgb(share)) * exp2(levels.exposure_ev), kept.a);
    return mix(clamp(light, 0.0, 1.0), vec4(0.0), isnan(kept));
}
