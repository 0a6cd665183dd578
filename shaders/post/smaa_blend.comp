// Mixes each pixel with its neighbours, along whichever axis has the larger areas.

#include "lib/post.glsl"

void main() {
    ivec2 pixel;
    if (!this_pixel(p.target, pixel)) return;
    vec4 own = load(p.weights, pixel);
    vec2 vertical = vec2(own.x, load_clamped(p.weights, pixel + ivec2(0, 1)).y);
    vec2 horizontal = vec2(own.z, load_clamped(p.weights, pixel + ivec2(1, 0)).w);
    bool sideways = max(horizontal.x, horizontal.y) > max(vertical.x, vertical.y);
    vec2 areas = sideways ? horizontal : vertical;
    vec4 color = load(p.source, pixel);
    if (areas != vec2(0.0)) {
        ivec2 axis = sideways ? ivec2(1, 0) : ivec2(0, 1);
        vec2 shares = areas * areas / (areas.x + areas.y);
        color += shares.x * (load_clamped(p.source, pixel - axis) - color) + shares.y * (load_clamped(p.source, pixel + axis) - color);
    }
    store(p.target, pixel, color);
}
