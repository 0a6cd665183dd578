// What glass shows: the opaque picture, with the environment behind it even where the background is hidden.

#include "lib/sky_at.glsl"

void main() {
    ivec2 pixel = thread_pixel();
    if (!inside(p.eye.size, pixel)) return;
    vec4 radiance = load(p.radiance, pixel);
    store(p.backdrop, pixel, vec4(radiance.a > 0.0 || tweaks.background.visible ? radiance.rgb : sky_at(pixel), 1.0));
}
