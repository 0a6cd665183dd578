// The environment's brightness over an equal-area map.

#include "lib/color.glsl"
#include "lib/environment.glsl"

void main() {
    float light = 0.0;
    for (int tap = 0; tap < 4 && p.lighting.environment.intensity > 0.0; tap++) {
        vec2 uv = (vec2(thread_pixel()) + vec2(tap & 1, tap >> 1) * 0.5 + 0.25) / vec2(p.weights.size);
        light += luminance(environment_sharp(equal_area_direction(uv), PI / float(p.weights.size.x)));
    }
    store(p.weights, thread_pixel(), vec4(light));
}
