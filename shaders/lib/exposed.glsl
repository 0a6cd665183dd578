// Reading light on the picture's scale.

#include "lib/exposure.glsl"
#include "lib/post.glsl"

// Fits a half float.
const float BRIGHTEST = 60000.0;

// Clamped to the image. One NaN would spread over the whole picture through bloom, so it reads as black.
vec4 exposed(Exposed light, ivec2 pixel) {
    vec4 texel = load_clamped(light.image, pixel);
    if (light.metered_ev.count > 0u) texel.rgb *= exposure_scale(light.metered_ev);
    texel.rgb = mix(max(texel.rgb, 0.0), vec3(0.0), isnan(texel.rgb));
    return vec4(texel.rgb * (BRIGHTEST / max(max3(texel.rgb), BRIGHTEST)), texel.a);
}
